"""`check` for a folder: examines the paper against the logs, then adds the listed claims."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from tieout.checked import Checked
from tieout.claims.extraction import Claims
from tieout.documents.loading import read_document
from tieout.errors import TieoutError
from tieout.evaluation.submission import layout
from tieout.evaluation.submission.agreement import Agreement, findings
from tieout.evaluation.submission.attribution import judge_entries, judge_within
from tieout.evaluation.submission.entries import Entry, read_claims, read_results
from tieout.evaluation.submission.logs import Logs
from tieout.evaluation.submission.printed import add_printed
from tieout.evidence.collection import Progress
from tieout.examination import Examination, examine
from tieout.model.document import Document, Source
from tieout.model.report import Skipped
from tieout.model.statement import Statement
from tieout.policy.decision import published_interval, score


def check_submission(folder: Path, has_extras: bool, tolerance: float, progress: Progress | None) -> Checked:
    """`has_extras` says that the caller named more documents or evidence, or asked for the network."""
    layout.require_submission(folder)
    if has_extras:
        raise TieoutError(
            f"{folder}: a submission is checked by itself, offline and against its own logs; "
            f"for other evidence, name its {layout.PAPER}"
        )
    paper, claims, results, logs = (
        _read_paper(folder),
        read_claims(folder),
        read_results(folder),
        Logs(folder),
    )
    documents = [paper, claims.document, results.document]
    found = examine(documents, [], read=logs.collect, snapshots=False, tolerance=tolerance, progress=progress)
    in_paper = [statement for statement in found.claims[0].statements if statement.kind == "result"]
    own = [result for result in in_paper if result not in found.of_other_work]
    _explain_failures(found, own, logs, tolerance)

    entries = [*claims.entries, *results.entries]
    listed = [entry.statement for entry in entries]
    found.claims.append(Claims(listed, [], [], [], [], []))
    found.judgements |= judge_entries(entries, logs, tolerance)
    occurring = logs.occurring([published_interval(statement.quantity) for statement in listed])
    found.occurring |= {statement for statement, occurs in zip(listed, occurring, strict=True) if occurs}
    agreement = Agreement(own, claims, found.judgements, logs, tolerance)
    found.findings += findings(agreement)
    found.is_complete &= logs.is_whole
    found.notes[:0] = _notes(folder, paper)
    printed = add_printed(folder, found, logs, tolerance)

    report = found.report()
    counted = [*in_paper, *printed, *_not_repeated(entries, agreement)]
    cas = score(counted, found.judgements, [], found.of_other_work).cas
    return Checked(replace(report, scores=replace(report.scores, cas=cas)), found)


def _read_paper(folder: Path) -> Document:
    is_only_printed = os.path.lexists(folder / layout.PDF) and not os.path.lexists(folder / layout.PAPER)
    part = layout.PDF if is_only_printed else layout.PAPER
    path = folder / part
    try:
        return read_document(layout.regular_file(folder, part), within=folder)
    except TieoutError as error:
        name = path.as_posix()
        gap = Skipped(source=name, reason=layout.cause_of(error, path))
        return Document(name, (Source(name, ""),), (), (gap,), complete=False)


def _explain_failures(found: Examination, results: Sequence[Statement], logs: Logs, tolerance: float) -> None:
    """Say of a result in the paper that only a failed experiment has it."""
    unbacked = [result for result in results if found.judgements[result].verdict == "unsupported"]
    if unbacked and logs.failed:
        for result, judgement in judge_within(unbacked, logs.failed, tolerance).items():
            if judgement.verdict == "verified":
                reason = f"{judgement.reason}, but that run did not succeed, so it does not count"
                found.judgements[result] = replace(judgement, verdict="unsupported", reason=reason)


def _not_repeated(entries: Sequence[Entry], agreement: Agreement) -> Iterator[Statement]:
    """Yield the claims that say something new. A repeat that fares otherwise than the first does."""
    judgements = agreement.judgements
    repeats = {
        entry.statement
        for result, entry in agreement.stated.items()
        if judgements[result].passed == judgements[entry.statement].passed
    }
    said = {(entry.quantity.value, judgements[entry].passed) for entry in repeats}
    for entry in entries:
        saying = entry.statement.quantity.value, judgements[entry.statement].passed
        if entry.statement not in repeats and (entry.experiment or saying not in said):
            yield entry.statement
        said.add(saying)


def _notes(folder: Path, paper: Document) -> Iterator[str]:
    yield f"Checked as an AISB submission: only {(folder / layout.LOGS).as_posix()} is evidence."
    if not paper.sources[0].text:
        yield "The paper could not be read, so the submission cannot pass."
