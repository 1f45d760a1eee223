"""One pass over a project: examine its documents, follow each result to its script, and report."""

import dataclasses
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tieout.checked import Checked
from tieout.documents.loading import read_document
from tieout.errors import TieoutError
from tieout.examination import examine
from tieout.measurements.corrections import corrections
from tieout.measurements.fixing import Revision, edit_of, revisions
from tieout.measurements.following import follow
from tieout.measurements.history import History
from tieout.measurements.project import Project
from tieout.measurements.rerun.comparison import Comparison
from tieout.measurements.timings import TIMED
from tieout.measurements.trails import Tracker, is_absent
from tieout.model.document import Document, Position, Span
from tieout.model.report import Finding, Rerun, Skipped
from tieout.model.statement import Statement
from tieout.policy.enforcement import enforce
from tieout.policy.waivers import waive
from tieout.rules.audit.facts import AuditFacts
from tieout.rules.audit.registry import findings

if TYPE_CHECKING:
    from tieout.measurements.rerun.runs import Runner


class Review:
    def __init__(self, project: Project, since: str | None, online: bool, allow_hosts: Sequence[str]) -> None:
        self._project = project
        repository, selection = project.repository, project.selection
        self.notes = [] if repository.has_git else [_NO_GIT.format(repository.root.as_posix())]
        self._paths = {repository.shown(path): path for path in selection.documents}
        self._unread: list[Skipped] = []
        results = [repository.root / path for path in selection.results]
        self._examination = examine(
            self._read(), results, online=online, allow_hosts=allow_hosts, policy=project.policy
        )
        self._tracker = Tracker(project.inventory, project.producers, selection.results)
        self._examination, self._trails, self._headings = follow(
            self._examination, self._tracker, self._paths
        )
        files = {path for trail in self._trails.values() for path in trail.files}
        self._history = History(repository, project.uses, files)
        self._comparisons: dict[Statement, Comparison] = {}
        self._kept = [statement for claims in self._examination.claims for statement in claims.statements]
        self._apply_waivers()
        self._is_partial = since is not None
        if since is not None:
            self._narrow_to_changes(since)

    def _read(self) -> list[Document]:
        """One page that cannot be read does not stop the audit of the others."""
        documents = []
        for name, path in self._paths.items():
            try:
                documents.append(read_document(Path(name), within=self._project.repository.root))
            except TieoutError as error:
                if (reason := str(error).removeprefix(f"{Path(name)}: ")) != "is empty":
                    self._unread.append(Skipped(source=self._project.repository.shown(path), reason=reason))
        return documents

    def _apply_waivers(self) -> None:
        project = self._project
        sources = {
            self._paths[document.name]: document.sources[0] for document in self._examination.documents
        }
        # An audit of one folder says nothing of the waivers for another.
        declared = [
            w
            for w in project.configuration.waiver
            if w.file.startswith(project.folder) or any(map(w.file.covers, sources))
        ]
        waived = waive(self._kept, sources, declared, project.repository.shown)
        self._waivers = waived.waivers
        self.notes += waived.faults
        self._leave_out(waived.statements)

    def _narrow_to_changes(self, revision: str) -> None:
        from tieout.measurements.since import Changes, base_of

        repository, examination = self._project.repository, self._examination
        base = base_of(repository, revision)
        changes = Changes(repository, base, self._paths, examination)
        touched = changes.touched(self._trails, self._history, self._project.selection.results)
        older = len(self._trails.keys() - touched)
        self._leave_out(set(self._kept) - touched)
        lines = {_line_of(s.span) for s in self._kept} | {_line_of(s.span) for s in changes.sentences}
        examination.findings = [found for found in examination.findings if _line_at(found) in lines]
        changed = repository.changed_since(base, [self._paths[entry.source] for entry in self._unread])
        self._unread = [entry for entry in self._unread if self._paths[entry.source] in changed]
        self.notes.append(f"Results that have not changed since {revision} were left out: {older}.")

    def _leave_out(self, statements: Collection[Statement]) -> None:
        self._kept = [statement for statement in self._kept if statement not in statements]
        self._trails = {s: trail for s, trail in self._trails.items() if s not in statements}
        cleared = {_line_of(s.span) for s in statements} - {_line_of(s.span) for s in self._trails}
        examination = self._examination
        examination.findings = [found for found in examination.findings if _line_at(found) not in cleared]

    def runner(self, scratch: Path, announce: Callable[[str], None] | None) -> "Runner":
        from tieout.measurements.rerun.runs import Runner

        project, outputs = self._project, self._tracker.producers
        timeout = project.configuration.audit.timeout
        return Runner(project.repository, project.uses, outputs, scratch, timeout, announce)

    def remeasure(self, runner: "Runner") -> None:
        from tieout.measurements.rerun.remeasuring import Remeasurer
        from tieout.measurements.rerun.shell import lack_of_sandbox

        examination, tracker = self._examination, self._tracker
        declared = [
            self._project.producers.declared(m.command) for m in self._project.configuration.measurement
        ]
        in_use = [*declared, *(made for trail in self._trails.values() for made in trail.measurements)]
        wanted = {}
        for statement, trail in self._trails.items():
            judgement = examination.judgements[statement]
            # A value that no committed result holds may be what a script gives today.
            nearest = tracker.files_of(filter(None, [judgement.rival, judgement.support]))
            likely = [tracker.producers[path] for path in nearest if path in tracker.producers]
            is_open = judgement.verdict == "unsupported"
            if measurements := trail.measurements or ([*dict.fromkeys(likely or in_use)] if is_open else []):
                wanted[statement] = measurements
        remeasurer = Remeasurer(examination, runner, self._project.configuration.audit.drift)
        remeasurer.run(wanted, self._trails)
        examination.judgements |= remeasurer.judgements
        self._comparisons = remeasurer.comparisons
        for statement in remeasurer.judgements:
            # Its script has now had its say, unless this is a timing, which no two runs print alike.
            if is_absent(examination.judgements[statement]) and statement.quantity.dimension not in TIMED:
                self._trails[statement] = self._trails[statement]._replace(printers=())
        if not wanted:
            self.notes.append("No result has a script, so nothing was run.")
        elif lack := lack_of_sandbox():
            self.notes.append(
                f"There is no sandbox, since {lack}: the scripts ran on a copy, with your rights."
            )
        else:
            self.notes.append("The scripts ran on a clean copy, in a sandbox with no network.")

    def revisions(self) -> list[Revision]:
        edits = []
        for statement, value in corrections(self._trails, self._examination.judgements).items():
            if edit := edit_of(statement, value):
                edits.append(edit)
            else:
                self.notes.append(
                    f"{statement.span.position}: the number is written so that it must be fixed by hand."
                )
        if edits and any(found.status == "drift" for found in self._comparisons.values()):
            self.notes.append(
                "The fix has the values of the re-run. An audit without --rerun fails until you run "
                "the scripts and commit their results too."
            )
        return revisions(edits, self._paths)

    def checked(self) -> Checked:
        examination, project, kept = self._examination, self._project, set(self._kept)
        facts = AuditFacts(
            self._trails,
            examination.judgements,
            examination.collection.observations,
            self._history,
            self._comparisons,
            self._headings,
            project.inventory.text,
        )
        unknown = [
            Skipped(source=project.repository.shown(path), reason=_SHALLOW)
            for path in self._history.of_unknown_age()
        ]
        collection = examination.collection
        narrowed = dataclasses.replace(
            examination,
            claims=[
                c._replace(statements=[s for s in c.statements if s in kept]) for c in examination.claims
            ],
            # An approval is bound to the pages that could not be read, too.
            collection=dataclasses.replace(collection, unreadable=[*collection.unreadable, *self._unread]),
            findings=sorted([*examination.findings, *findings(facts)], key=lambda f: (f.file, f.line or 0)),
            skipped=[*self._unread, *project.selection.skipped, *examination.skipped, *unknown],
            notes=[*(note for note in examination.notes if "holds no numbers" not in note), *self.notes],
            is_complete=(project.repository.has_git or not self._trails)
            and not self._unread
            and not project.inventory.misnamed
            # What a reStructuredText page includes is audited as a page of its own.
            and all(d.complete or d.name.lower().endswith(".rst") for d in examination.documents),
        )
        enforce(narrowed)
        report = narrowed.report()
        if all(e.origin != "supplied" for c in report.claims if c.kind == "result" for e in c.evidence):
            report = replace(report, notes=tuple(note for note in report.notes if "was supplied" not in note))
        reruns = [
            Rerun(claim=claim.id, **found._asdict())
            for statement, claim in zip(self._kept, report.claims, strict=True)
            if (found := self._comparisons.get(statement))
        ]
        report = replace(report, waivers=tuple(dict.fromkeys(self._waivers)), reruns=tuple(reruns))
        return Checked(report, narrowed, "audit", self._is_partial)


_NO_GIT = "{} is not in a git repository, so no script can be shown to be committed, and no result can pass."
_SHALLOW = "whether it is stale cannot be told in a shallow clone; fetch the whole history"


def _line_of(span: Span) -> tuple[str, int | str | None]:
    return _line_at(span.position)


def _line_at(place: Finding | Position) -> tuple[str, int | str | None]:
    return place.file, place.line or place.locator
