"""The exceptions that callers catch."""

from collections.abc import Iterator
from contextlib import contextmanager


class TieoutError(Exception):
    """tieout could not do its job. The message is one line that names the cause."""


class SealError(TieoutError):
    """A run does not verify. The message names the first thing that is wrong."""


@contextmanager
def needing(extra: str, job: str) -> Iterator[None]:
    """Wraps the import of an optional part, to say how it is installed."""
    try:
        yield
    except ModuleNotFoundError as error:
        # By path, since a registry may hold another package under this name.
        advice = f'in a clone of tieout, run pip install ".[{extra}]"'
        raise TieoutError(f"{job} needs the extra '{extra}': {advice}") from error
