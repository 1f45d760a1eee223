"""The files of the audited project, and what git knows about them. Paths are relative to its root."""

import os
import stat
import tempfile
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from tieout.errors import TieoutError
from tieout.measurements import git
from tieout.measurements.discovery.kinds import Kind, kind_of
from tieout.text.decoding import decode

LARGEST_SCRIPT = 500_000
"""Only this much of a file is searched for the names of others."""
_STAGED = "staged"
"""Stands for the commit that is being made."""


def top_of(folder: Path) -> Path | None:
    """Return the top of the git repository that a folder belongs to."""
    if not folder.is_dir():
        raise TieoutError(f"{folder}: {'is not a folder' if folder.exists() else 'no such folder'}")
    try:
        top = Path(os.fsdecode(git.git(folder, "rev-parse", "--show-toplevel")).removesuffix("\n")).resolve()
    except git.GitError as error:
        if "not a git repository" in str(error):
            return None
        raise
    # `core.worktree` can name any folder at all.
    if not folder.resolve().is_relative_to(top) or not (top / ".git").exists():
        raise TieoutError(f"{folder}: git's configuration puts its working tree elsewhere, at {top}")
    try:
        git.git(folder, "check-ignore", "--quiet", ".")
    except git.GitError:
        return top
    return top if top == folder.resolve() else None


class Repository:
    def __init__(self, root: Path, has_git: bool, staged: bool = False) -> None:
        self.root = root
        """Spelled so that paths under it can be opened from the working folder, and read well in a report."""
        self.has_git = has_git
        self._real_root = root.resolve()
        self._prefix = f"{self._real_root}{os.sep}"
        self._trees: dict[str, dict[str, str]] = {}
        self._inside: dict[str, bool] = {}
        listing = "ls-files", "-z", "--others", "--exclude-standard"
        if has_git:
            self.tracked = frozenset(git.names_in(git.git(root, "ls-files", "-z", "--cached")))
            others = git.names_in(git.git(root, *listing))
        else:
            self.tracked = frozenset()
            with tempfile.TemporaryDirectory() as empty:  # lets git apply .gitignore to a plain folder
                git.git(Path(empty), "init", "--quiet", "--bare", "--template=")
                others = git.names_in(git.git(root, f"--git-dir={empty}", "--work-tree=.", *listing))
        if staged and has_git:
            self._trees[_STAGED] = git.staged_blobs(root)
            others = [path for path in others if kind_of(path) is not Kind.DOCUMENT]
        self.files = sorted(self.tracked.union(path for path in others if not path.endswith("/")))
        """Tracked or not, but never ignored."""
        self.head = git.commit_named(root, "HEAD") if has_git else None
        self.committed = _STAGED if staged and has_git else self.head
        """The files that count as committed, for `blobs` and `changed_since`."""

    def shown(self, path: str) -> str:
        return (self.root / path).as_posix()

    def holds(self, path: str) -> bool:
        """Tell whether this is a regular file, and no link leads out of the project on the way to it."""
        folder, file = path.rpartition("/")[0], f"{self._prefix}{path}"
        try:
            mode = os.lstat(file).st_mode
            if stat.S_ISLNK(mode):
                return self._is_inside(path) and Path(file).is_file()
            return stat.S_ISREG(mode) and self._is_inside(folder)
        except (OSError, ValueError):
            return False

    def _is_inside(self, path: str) -> bool:
        if path not in self._inside:
            real = Path(os.path.realpath(f"{self._prefix}{path}"))
            is_under_root = real.is_relative_to(self._real_root)
            self._inside[path] = is_under_root and ".git" not in real.parts[len(self._real_root.parts) :]
        return self._inside[path]

    def text(self, path: str, most: int = LARGEST_SCRIPT) -> str:
        """Return the beginning of a file, or nothing if it cannot be read."""
        if not self.holds(path):
            return ""
        try:
            with open(f"{self._prefix}{path}", "rb", buffering=0) as stream:  # noqa: PTH123 (a Path costs more)
                size = os.fstat(stream.fileno()).st_size
                return decode(stream.read(min(size, most)), errors="replace").replace("\r\n", "\n")
        except OSError:
            return ""

    def blobs(self, commit: str | None) -> dict[str, str]:
        if commit and commit not in self._trees:
            self._trees[commit] = git.blobs_of(self.root, commit)
        return self._trees[commit] if commit else {}

    def changed_since(self, commit: str | None, paths: Collection[str]) -> dict[str, bytes | None]:
        """Return the files that differ from a commit's, each with what it held then, if it was there."""
        blobs = self.blobs(commit)
        present = {path for path in paths if self.holds(path)}
        suspect = [
            path
            for path in paths
            if path not in blobs or path not in present or not git.has_id(self.root / path, blobs[path])
        ]
        stored = git.contents_of(self.root, {blobs[path] for path in suspect if path in blobs})
        earlier = {path: stored.get(blobs.get(path, "")) for path in suspect}
        return {
            path: old
            for path, old in earlier.items()
            if old is None or path not in present or not self._is_checkout_of(path, old)
        }

    def _is_checkout_of(self, path: str, stored: bytes) -> bool:
        file = self.root / path
        return git.is_checkout_of(
            os.fsencode(file.readlink()) if file.is_symlink() else file.read_bytes(), stored
        )

    @cached_property
    def cut_off(self) -> frozenset[str]:
        """The commits at which a shallow clone's history ends."""
        if not self.head or git.git(self.root, "rev-parse", "--is-shallow-repository").strip() != b"true":
            return frozenset()
        return frozenset(git.git(self.root, "rev-list", "--max-parents=0", "HEAD").decode().split())
