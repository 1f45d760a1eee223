"""Which claims a change touched: by their own words, their result files or the code behind those."""

import tempfile
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping
from pathlib import Path
from posixpath import basename

from tieout.claims.extraction import extract
from tieout.documents.loading import read_document
from tieout.errors import TieoutError
from tieout.examination import Examination, examine
from tieout.measurements import git
from tieout.measurements.discovery.kinds import Kind, kind_of
from tieout.measurements.history import History
from tieout.measurements.repository import Repository
from tieout.measurements.surroundings import Surroundings
from tieout.measurements.trails import Trail
from tieout.model.document import Document
from tieout.model.statement import Sentence, Statement


def base_of(repository: Repository, revision: str) -> str:
    """Return where the current branch left a revision, so that others' later changes do not count."""
    if not repository.head:
        raise TieoutError(f"{repository.root}: has no commit, so there is nothing to compare with {revision}")
    if "\0" in revision or not (commit := git.commit_named(repository.root, revision)):
        hint = "; this clone is shallow, so fetch it first" if repository.cut_off else ""
        raise TieoutError(f"{revision}: no such commit{hint}")
    try:
        return git.git(repository.root, "merge-base", commit, "HEAD").decode().strip()
    except git.GitError:
        return commit


class Changes:
    def __init__(
        self, repository: Repository, base: str, documents: Mapping[str, str], examination: Examination
    ) -> None:
        """`documents` leads from each document's name in the report to its path in the project."""
        self._repository, self._base, self._examination = repository, base, examination
        self._reworded: set[Statement] = set()
        self.sentences: list[Sentence] = []
        """Those that are new."""
        changed = repository.changed_since(base, list(documents.values()))
        for document, claims in zip(examination.documents, examination.claims, strict=True):
            if (path := documents[document.name]) not in changed:
                continue
            before, said = _as_it_was(path, changed[path])
            for statement, wording in zip(
                claims.statements, _wordings(document, claims.statements), strict=True
            ):
                before[wording] -= 1
                self._reworded.update([statement] * (before[wording] < 0))
            self.sentences += [sentence for sentence in claims.sentences if _plain(sentence.text) not in said]

    def touched(
        self, trails: Mapping[Statement, Trail], history: History, results: Collection[str]
    ) -> set[Statement]:
        repository = self._repository
        measurements = {made for trail in trails.values() for made in trail.measurements}
        code = {made: history.code_of(made) for made in measurements}
        gone = [path for path in repository.blobs(self._base) if path not in repository.tracked]
        gone = [path for path in gone if kind_of(path) in (Kind.RESULT, Kind.DATA)]
        changed = repository.changed_since(self._base, {*results, *gone}.union(*code.values()))
        recoded = {made for made, paths in code.items() if not changed.keys().isdisjoint(paths)}
        orphans = self._orphans({path for trail in trails.values() for path in trail.unscripted})
        return (
            self._reworded
            | self._once_backed({path: old for path in (*results, *gone) if (old := changed.get(path))})
            | {
                statement
                for statement, trail in trails.items()
                if any(path in changed or path in orphans for path in trail.files)
                or not recoded.isdisjoint(trail.measurements)
            }
        )

    def _orphans(self, unscripted: Collection[str]) -> set[str]:
        """Return the results that a script named, before it was changed or deleted."""
        blobs = self._repository.blobs(self._base) if unscripted else {}
        scripts = [path for path in blobs if kind_of(path) in (Kind.SCRIPT, Kind.COMMANDS)]
        earlier = [old for old in self._repository.changed_since(self._base, scripts).values() if old]
        return {
            path
            for path in unscripted
            if any(basename(path).encode(errors="replace") in old for old in earlier)
        }

    def _once_backed(self, earlier: Mapping[str, bytes]) -> set[Statement]:
        """A claim whose value has left a result file no longer leads to that file."""
        if not earlier:
            return set()
        now = self._examination
        with tempfile.TemporaryDirectory() as folder:
            paths = {
                Path(folder, path): data for path, data in earlier.items() if ".." not in path.split("/")
            }
            for path, data in paths.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            then = examine(now.documents, list(paths), policy=now.policy)
        return {
            statement
            for new, old in zip(now.claims, then.claims, strict=True)
            for statement, same in zip(new.statements, old.statements, strict=True)
            if then.judgements[same].passed
        }


def _as_it_was(path: str, data: bytes | None) -> tuple[Counter[Hashable], set[str]]:
    """Return the wordings of an earlier version's numbers, and its sentences."""
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, basename(path))).write_bytes(data or b"")
        try:
            document = read_document(copy)
        except TieoutError:
            return Counter(), set()
    claims = extract(document)
    return Counter(_wordings(document, claims.statements)), {
        _plain(sentence.text) for sentence in claims.sentences
    }


def _wordings(document: Document, statements: list[Statement]) -> Iterator[Hashable]:
    """A number that moved or was wrapped anew is the same claim. One under another heading is not."""
    surroundings = Surroundings(document)
    for statement in statements:
        own_heading = surroundings.section_of(statement.span).headings.rpartition(" / ")[2]
        yield _plain(statement.sentence.text), statement.quantity.value, own_heading


def _plain(text: str) -> str:
    return " ".join(text.split())
