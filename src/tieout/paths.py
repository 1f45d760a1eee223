"""Arguments that take one path or several."""

import errno
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from tieout.errors import TieoutError

StrPath = str | os.PathLike[str]

_IN_MEMORY = "check takes text and data as tieout.InMemory(name, content)"


def each(given: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return list(map(_usable, one_or_several(given)))


def paths_of(given: StrPath | Iterable[StrPath]) -> list[Path]:
    return list(dict.fromkeys(map(Path, each(given))))


def path_of(given: StrPath) -> Path:
    path = Path(_usable(given))
    try:
        path.stat()
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise TieoutError(f"{path}: {error.strerror}") from error
    return path


def one_or_several(given: object) -> list[object]:
    """A dict or a data frame is one thing, although it can be iterated."""
    is_one = isinstance(given, str | bytes | os.PathLike | Mapping) or hasattr(given, "columns")
    return list(given) if isinstance(given, Iterable) and not is_one else [given]


def _usable(given: object) -> StrPath:
    """Refuse what can name no file, on which `Path` would raise errors of its own."""
    if not isinstance(given, str | os.PathLike) or not isinstance(spelled := os.fspath(given), str):
        raise TieoutError(f"a path was expected, not {type(given).__name__}; {_IN_MEMORY}")
    if not spelled:
        raise TieoutError("a path is empty")
    try:
        Path(spelled).stat()
    except ValueError as error:
        raise TieoutError(f"{spelled[:40]!a}: is not a file name") from error
    except OSError as error:
        if error.errno == errno.ENAMETOOLONG or ("\n" in spelled and error.errno == errno.ENOENT):
            raise TieoutError(f"{spelled[:40]!r}...: is not a file name; {_IN_MEMORY}") from error
        if error.errno == errno.EACCES:
            raise TieoutError(f"{spelled}: {error.strerror}") from error
    return given
