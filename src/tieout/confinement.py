"""Keeps a job's reading under given folders, whichever reader or library opens the file.

Links, includes, a configuration's paths and the files that tools keep beside their results can all lead
elsewhere. So the rule is applied once, where Python opens a file or lists a folder.
"""

import errno
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

OUTSIDE = "outside the folders that tieout was given"

_READS = frozenset({"open", "os.listdir", "os.scandir", "sqlite3.connect"})
_TEMPORARY = frozenset({"tempfile.mkdtemp", "tempfile.mkstemp"})


class _Bounds(NamedTuple):
    folders: list[Path]
    """Those that were given, and the job's own temporary ones."""
    libraries: list[Path]


_bounds: ContextVar[_Bounds | None] = ContextVar("bounds", default=None)


@contextmanager
def confined_to(folders: Sequence[Path]) -> Iterator[None]:
    """In this thread, opening anything else raises `PermissionError`. Other programs are not bound."""
    _install()
    real = [*map(_real, folders)]
    # A folder above the given ones may be on the path too, and holds more than libraries.
    libraries = [
        library
        for library in map(Path, filter(os.path.isabs, sys.path))
        if not any(folder.is_relative_to(_real(library)) for folder in real)
    ]
    token = _bounds.set(_Bounds([*real, Path(os.devnull)], [*libraries, Path(__file__).parent]))
    try:
        yield
    finally:
        _bounds.reset(token)


def is_within_reach(path: str | Path) -> bool:
    bounds = _bounds.get()
    return bounds is None or any(map(_real(path).is_relative_to, bounds.folders))


@cache
def _install() -> None:
    tempfile.gettempdir()  # finds its folder by writing to it, once
    sys.addaudithook(_guard)


def _guard(event: str, arguments: tuple[Any, ...]) -> None:
    if (event not in _READS and event not in _TEMPORARY) or (bounds := _bounds.get()) is None:
        return
    if isinstance(arguments[0], int):
        return  # a descriptor, which was judged when it was opened
    path = Path(os.fsdecode(arguments[0] or "."))
    if event in _TEMPORARY:
        bounds.folders.append(_real(path))
    elif not is_within_reach(path) and not _is_library(path, bounds):
        raise PermissionError(errno.EACCES, f"leads {OUTSIDE}", os.fspath(path))


def _is_library(path: Path, bounds: _Bounds) -> bool:
    """Modules load on first use. Their own spelling is asked for, which a link to one does not have."""
    is_import = sys._getframe(2).f_code.co_filename.startswith("<frozen importlib")
    return is_import or (".." not in path.parts and any(map(path.is_relative_to, bounds.libraries)))


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))
