"""Asks git about a repository that is not trusted.

Only commands that read the index and the objects are used. `git status` and `git diff` would pass working
files through the repository's own filters, which are programs, so working files are compared here instead.
"""

import hashlib
import os
import subprocess
from collections.abc import Collection, Iterable
from pathlib import Path

from tieout.errors import TieoutError

_SWITCHED_OFF = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "log.showSignature=false")
# A partial clone would fetch what it lacks, with a program that the repository names.
_NO_FETCHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# Git sets these for its hooks, where they may point at another repository than the audited one.
_OF_THE_CALLER = frozenset(
    "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_PREFIX".split()
)
_LFS_POINTER = b"version https://git-lfs."


class GitError(TieoutError):
    """Git ran, and refused."""


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _OF_THE_CALLER}


def git(folder: Path, *arguments: str, stdin: bytes = b"", index: Path | None = None) -> bytes:
    settings = [word for setting in _SWITCHED_OFF for word in ("-c", setting)]
    chosen = {"GIT_INDEX_FILE": os.fspath(index)} if index else {}
    try:
        done = subprocess.run(
            ["git", "-C", folder, "--no-pager", *settings, *arguments],
            input=stdin,
            capture_output=True,
            env=environment() | _NO_FETCHING | chosen | {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0"},
        )
    except FileNotFoundError as error:
        raise TieoutError("an audit needs git, which is not on the PATH") from error
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines() or [f"status {done.returncode}"]
        raise GitError(f"{folder}: git: {lines[0].removeprefix('fatal: ')}")
    return done.stdout


def names_in(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def commit_named(folder: Path, revision: str) -> str | None:
    try:
        found = git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    except GitError:
        return None
    return found.decode().strip()


def blobs_of(folder: Path, commit: str) -> dict[str, str]:
    """Return the id of each file that a commit has under the folder."""
    entries = (entry.split("\t", 1) for entry in names_in(git(folder, "ls-tree", "-r", "-z", commit)))
    return {path: about[about.rindex(" ") + 1 :] for about, path in entries if " blob " in about}


def staged_blobs(folder: Path) -> dict[str, str]:
    """Return the id of each file that the next commit will have under the folder."""
    # `git commit -a` and `git commit FILE` show their hooks an index of their own.
    own = Path(os.fsdecode(git(folder, "rev-parse", "--absolute-git-dir")).removesuffix("\n"))
    given = Path(os.environ.get("GIT_INDEX_FILE", "")).resolve()
    index = given if given.parent == own.resolve() and given.is_file() else None
    entries = (e.split("\t", 1) for e in names_in(git(folder, "ls-files", "--stage", "-z", index=index)))
    return {path: about.split()[1] for about, path in entries}


def contents_of(folder: Path, blobs: Iterable[str]) -> dict[str, bytes]:
    """Blobs that the clone lacks are left out."""
    wanted = "".join(f"{blob}\n" for blob in blobs)
    try:
        output = git(folder, "cat-file", "--batch", stdin=wanted.encode()) if wanted else b""
    except GitError:
        return {}
    found, at = {}, 0
    while at < len(output):
        start = output.index(b"\n", at) + 1
        blob, *about = output[at:start].decode().split()
        at = start
        if about[0] == "blob":
            found[blob] = output[start : start + int(about[1])]
            at += int(about[1]) + 1
    return found


def last_commits(folder: Path, paths: Collection[str]) -> dict[str, str]:
    """Return the commit that last changed each path."""
    specs = b"".join(os.fsencode(f":(literal){path}\n") for path in paths if "\n" not in path)
    if not specs:
        return {}
    commits = git(folder, "rev-list", "--topo-order", "--stdin", stdin=b"HEAD\n--\n" + specs)
    prefix = os.fsdecode(git(folder, "rev-parse", "--show-prefix")).removesuffix("\n")
    options = "--stdin -r -c -z --root --name-only --no-renames --no-ext-diff --no-textconv --format=/%H"
    found: dict[str, str] = {}
    commit = ""
    for name in names_in(git(folder, "diff-tree", *options.split(), stdin=commits)):
        name = name.removeprefix("\n")
        if name.startswith("/"):
            commit = name[1:]
        elif name.startswith(prefix) and name[len(prefix) :] in paths:
            found.setdefault(name[len(prefix) :], commit)
    return found


def has_id(path: Path, blob: str) -> bool:
    digest = hashlib.new("sha1" if len(blob) == 40 else "sha256", b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: digest).hexdigest() == blob


def is_checkout_of(working: bytes, stored: bytes) -> bool:
    """Allow for what git does on checkout: Windows line ends, and large files in place of their pointers."""
    if stored.startswith(_LFS_POINTER):
        return hashlib.sha256(working).hexdigest().encode() in stored
    return working.replace(b"\r\n", b"\n") == stored.replace(b"\r\n", b"\n")
