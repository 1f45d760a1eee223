"""Git is another program, which `confined_to` does not bind, so what it would read is looked at first."""

import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tieout.confinement import OUTSIDE, is_within_reach
from tieout.errors import TieoutError
from tieout.measurements import git
from tieout.measurements.repository import top_of

_NAMES_A_FILE = re.compile(r"include(?:if\..*)?\.path|core\.(?:excludes|attributes)file|mailmap\.file")
_NEVER_READ = ("hooks", "lfs", "modules", "worktrees")


def require_own_store(folder: Path) -> None:
    """Refuse a folder whose repository, or any part of its history, lies out of reach."""
    real = folder.resolve()
    nearest = next((above for above in (real, *real.parents) if os.path.lexists(above / ".git")), None)
    if nearest:
        _require_all(folder, nearest)
    # Git passes over a `.git` that is no repository.
    if (top := top_of(folder)) and top != nearest:
        _require_all(folder, top)


def _require_all(folder: Path, top: Path) -> None:
    for place in _places(top):
        if not is_within_reach(place):
            raise TieoutError(
                f"{folder}: an audit would make git read {os.path.normpath(place)}, which leads {OUTSIDE}. "
                "Use `check`, or ask the user to add that place to the server's folders"
            )


def _places(top: Path) -> Iterator[Path]:
    """Each place is yielded before it is read."""
    yield top
    yield (own := top / ".git")
    for line in _lines(own):
        yield (own := top / line.removeprefix("gitdir: "))
    waiting, seen = [own], set()
    while waiting:
        yield (store := waiting.pop())
        if (real := os.path.realpath(store)) in seen:
            continue
        seen.add(real)
        for link in _links(store):
            yield link
            waiting.append(link)
        waiting += (store / line for line in _lines(store / "commondir"))
        for objects in (store, store / "objects"):
            waiting += (objects / line for line in _lines(objects / "info" / "alternates"))
        for name in ("config", "config.worktree"):
            yield from _named_by(store / name, top, set())


def _links(store: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(store):
        if Path(folder) == store:
            folders[:] = (name for name in folders if name not in _NEVER_READ)
        yield from filter(Path.is_symlink, (Path(folder, name) for name in folders + files))


def _lines(file: Path) -> list[str]:
    lines = os.fsdecode(file.read_bytes()).splitlines() if file.is_file() else []
    # Git reads a line in quotes as an escaped path. Such a line is taken to lead anywhere.
    return [os.sep if line.startswith('"') else line for line in lines if line and not line.startswith("#")]


def _named_by(configuration: Path, top: Path, seen: set[str]) -> Iterator[Path]:
    if not configuration.is_file() or (real := os.path.realpath(configuration)) in seen:
        return
    seen.add(real)
    with tempfile.TemporaryDirectory() as elsewhere:  # in the repository, git would follow the includes
        listed = git.git(Path(elsewhere), "config", "--file", real, "--no-includes", "--list", "-z")
    for key, _, value in (entry.partition("\n") for entry in git.names_in(listed)):
        if value and _NAMES_A_FILE.fullmatch(key):
            is_include = key.startswith("include")
            spelled = os.path.expanduser(value.replace("%(prefix)", os.sep))  # noqa: PTH111 (Path's may raise)
            yield (place := (configuration.parent if is_include else top) / spelled)
            yield from _named_by(place, top, seen) if is_include else ()
