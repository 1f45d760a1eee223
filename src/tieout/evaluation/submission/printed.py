"""The PDF of a submission beside its source. Readers see the PDF, and nothing shows what it was made from."""

import os
from pathlib import Path

from tieout.claims.extraction import Claims
from tieout.documents.loading import read_document
from tieout.errors import TieoutError
from tieout.evaluation.submission import layout
from tieout.evaluation.submission.logs import Logs
from tieout.examination import Examination, examine
from tieout.matching.grouping import grouped
from tieout.model.report import ACCUSING, Skipped
from tieout.model.statement import Statement


def add_printed(folder: Path, found: Examination, logs: Logs, tolerance: float) -> list[Statement]:
    """Add and return the results that the PDF has and the source has not, or has for another subject."""
    path = folder / layout.PDF
    if not os.path.lexists(path) or found.documents[0].name == path.as_posix():
        return []
    try:
        document = read_document(layout.regular_file(folder, layout.PDF), within=folder)
    except TieoutError as error:
        found.skipped.append(Skipped(source=path.as_posix(), reason=layout.cause_of(error, path)))
        found.notes.append("The paper's source was checked; its PDF could not be read, and may differ.")
        return []
    printed = examine([document], [], read=logs.collect, snapshots=False, tolerance=tolerance)
    in_source = grouped(found.claims[0].statements, _magnitude)

    def differs(result: Statement) -> bool:
        same = in_source.get(_magnitude(result), [])
        is_sound = all(one.kind == "result" and found.judgements[one].passed for one in same)
        return not same or (is_sound and printed.judgements[result].verdict in ACCUSING)

    added = [one for one in printed.statements if one.kind == "result" and differs(one)]
    found.documents.append(document)
    found.claims.append(Claims(added, [], [], [], [], []))
    found.judgements |= {result: printed.judgements[result] for result in added}
    found.occurring |= printed.occurring.intersection(added)
    found.of_other_work |= printed.of_other_work.intersection(added)
    found.skipped += document.skipped
    found.notes.append(
        "The paper's PDF was checked too; its results are listed where they differ from the source."
    )
    return added


def _magnitude(statement: Statement) -> float:
    return abs(statement.quantity.value)
