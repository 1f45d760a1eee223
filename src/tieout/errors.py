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
        raise TieoutError(f"{job} needs the extra '{extra}': pip install 'tieout[{extra}]'") from error
