"""The report as CSV, in which no cell is a formula."""

import csv
import io
from collections.abc import Iterable, Iterator

from tieout.model.report import Claim, Report
from tieout.render.summary import outcomes
from tieout.render.text import printable

Row = dict[str, object]

COLUMNS = (
    "kind", "id", "file", "line", "col", "locator", "text", "verdict", "rule", "known", "reason", "context",
    "source", "source_locator", "quote", "origin", "rival_source", "rival_locator", "rival_quote",
)  # fmt: skip
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    stream = io.StringIO()
    # Quotes keep a cell whole where the spreadsheet splits at semicolons.
    writer = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return stream.getvalue()


def _inert(cell: str) -> str:
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell


def as_csv(report: Report) -> str:
    return csv_text([COLUMNS, *([row.get(column) for column in COLUMNS] for row in _rows(report))])


def _rows(report: Report) -> Iterator[Row]:
    yield from map(_claim, report.claims)
    for finding in report.findings:
        place = {"file": finding.file, "line": finding.line, "locator": finding.locator}
        judged = {"verdict": finding.severity, "rule": finding.rule, "reason": finding.message}
        yield {"kind": "finding", "known": finding.known, **place, **judged}
    for entry in report.skipped:
        yield {"kind": "skipped", "file": entry.source, "reason": entry.reason}
    for note in (*report.notes, *outcomes(report)):
        yield {"kind": "note", "reason": note}


def _claim(claim: Claim) -> Row:
    row: Row = {name: getattr(claim, name) for name in COLUMNS if name in Claim.__struct_fields__}
    if backing := next((e for e in claim.evidence if e.role != "rival"), None):
        row.update(
            source=backing.source, source_locator=backing.locator, quote=backing.quote, origin=backing.origin
        )
    if rival := next((e for e in claim.evidence if e.role == "rival"), None):
        row.update(rival_source=rival.source, rival_locator=rival.locator, rival_quote=rival.quote)
    return row
