"""Whether scripts and results are committed, and which changed last."""

import ast
from collections.abc import Collection, Sequence
from functools import cached_property

from tieout.measurements import git
from tieout.measurements.discovery.uses import Uses, python_tree
from tieout.measurements.measurement import Measurement
from tieout.measurements.repository import Repository
from tieout.text.decoding import decode


class History:
    def __init__(self, repository: Repository, uses: Uses, results: Collection[str]) -> None:
        self._repository = repository
        self._uses = uses
        self._results = results
        self._states: dict[str, str] = {}
        self._changes: dict[tuple[str, Measurement], list[str]] = {}

    def uncommitted(self, path: str) -> str:
        """Return how a file falls short of being committed, or nothing."""
        repository = self._repository
        if path not in self._states:
            if not repository.has_git or not repository.changed_since(repository.committed, [path]):
                self._states[path] = ""
            elif path in repository.blobs(repository.committed):
                self._states[path] = "has uncommitted changes"
            elif path in repository.tracked:
                self._states[path] = "is staged but not committed"
            else:
                self._states[path] = "is untracked" if path in repository.files else "is ignored by git"
        return self._states[path]

    def code_of(self, measurement: Measurement) -> list[str]:
        return self._uses.of(measurement.scripts)

    def is_untracked(self, path: str) -> bool:
        return self._repository.has_git and path not in self._repository.blobs(self._repository.committed)

    @cached_property
    def commits(self) -> dict[str, str]:
        """The commit of each result."""
        repository = self._repository
        return git.last_commits(repository.root, set(self._results)) if repository.head else {}

    def changed_after(self, result: str, measurement: Measurement) -> list[str]:
        """Return the code that is not what it was when the result was committed."""
        if self.uncommitted(result) or not (commit := self.commits.get(result)):
            return []
        repository = self._repository
        if repository.blobs(repository.committed).get(result) != repository.blobs(repository.head).get(
            result
        ):
            return []  # it is being committed now
        if (commit, measurement) not in self._changes:
            changed = self._repository.changed_since(commit, self.code_of(measurement))
            self._changes[commit, measurement] = [
                path for path, old in changed.items() if not self._means_the_same(path, old)
            ]
        return self._changes[commit, measurement]

    def of_unknown_age(self) -> Sequence[str]:
        """Return the results that are at least as old as a shallow clone's first commit."""
        return sorted(path for path, commit in self.commits.items() if commit in self._repository.cut_off)

    def _means_the_same(self, path: str, old: bytes | None) -> bool:
        """Comments, docstrings and layout change no result."""
        if old is None or not path.endswith(".py"):
            return False
        before = _essence(decode(old, errors="replace"))
        return before is not None and before == _essence(self._repository.text(path, -1))


def _essence(source: str) -> str | None:
    if (tree := python_tree(source)) is None:
        return None
    for node in ast.walk(tree):
        is_documentable = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
        if is_documentable and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    try:
        return ast.dump(tree)
    except (RecursionError, ValueError):
        return None
