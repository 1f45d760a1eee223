"""The open items of a report: failing results, error findings, and a check that is incomplete."""

import hashlib
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from tieout.model.document import Position, Source
from tieout.model.report import PASSING, Claim, Finding, Report
from tieout.model.statement import Sentence, Statement
from tieout.rules.catalogue import NOT_APPROVED

if TYPE_CHECKING:
    from tieout.examination import Examination

INCOMPLETE = "incomplete"
_MARGIN = 400
_FOLDERS = re.compile(r"[^\s\"'(]*/")


class Item(NamedTuple):
    id: str
    """A claim's own id. Like that, the others' survive edits elsewhere and a change of folder."""
    kind: Literal["claim", "finding", "gap"]
    name: str
    """The verdict or the rule."""
    position: Position
    text: str
    """The number as written. Empty for the other kinds."""
    message: str
    anchor: str
    """Words that tell it from others like it, wherever in its file it moves."""
    subject: Claim | Finding | None

    @property
    def place(self) -> str:
        position = self.position
        return str(position) if position.line or position.locator else position.file

    @property
    def title(self) -> str:
        return f"{self.text or self.name} at {self.place}"


def open_items(report: Report, examination: "Examination") -> list[Item]:
    statements = examination.statements
    extents: defaultdict[Sentence, list[tuple[int, int]]] = defaultdict(list)
    for statement in statements:
        extents[statement.sentence].append(statement.extent)
    items = [
        Item(c.id, "claim", c.verdict, s.span.position, c.text, c.reason, _around(s, extents[s.sentence]), c)
        for s, c in zip(statements, report.claims, strict=True)
        if c.kind == "result" and c.verdict not in PASSING
    ]
    sources = {source.name: source for document in examination.documents for source in document.sources}
    items += _of_findings(report, sources)
    if not examination.is_complete:
        name = examination.documents[0].name if examination.documents else ""
        message = "the check is incomplete; the report's notes and skipped files say why"
        if any(section.status in ("unsupported", "missing") for section in report.plan):
            message = "the check is incomplete; the report's plan, notes and skipped files say why"
        unread = sorted(_FOLDERS.sub("", s.source) for d in examination.documents for s in d.skipped)
        anchor = ", ".join(unread)
        position = Position(name, None, None, None)
        items.append(Item(_id(INCOMPLETE, anchor), "gap", INCOMPLETE, position, "", message, anchor, None))
    return items


def _around(statement: Statement, extents: Sequence[tuple[int, int]]) -> str:
    """Return its sentence or cell with `_` for itself, and `#` for the other numbers, which may be mended."""
    text, (start, end) = statement.sentence.text, statement.extent
    low, high = max(0, start - _MARGIN), end + _MARGIN
    pieces, at = [], low
    for begin, stop in sorted(extent for extent in set(extents) if extent[1] > low and extent[0] < high):
        pieces += [text[at:begin], "_" if (begin, stop) == (start, end) else "#"]
        at = stop
    return _tidy("".join(pieces) + text[at:high])


def _of_findings(report: Report, sources: Mapping[str, Source]) -> Iterator[Item]:
    seen: Counter[tuple[str, ...]] = Counter()
    for finding in (f for f in report.findings if f.severity == "error" and f.rule != NOT_APPROVED):
        anchor = _tidy(_passage(finding, sources.get(finding.file)) or _FOLDERS.sub("", finding.message))
        identity = finding.rule, finding.file.rpartition("/")[2], anchor
        seen[identity] += 1
        position = Position(finding.file, finding.line, None, finding.locator)
        name = _id(*identity, str(seen[identity]))
        yield Item(name, "finding", finding.rule, position, "", finding.message, anchor, finding)


def _passage(finding: Finding, source: Source | None) -> str:
    """Return the text that a finding points at. Its message would change with tieout's wording."""
    if source is None:
        return ""
    if finding.line is not None:
        start = source.start_of(finding.line).start
        return source.text[start : source.start_of(finding.line + 1).start]
    starts = [*(offset for offset, _ in source.landmarks), len(source.text)]
    return " ".join(
        source.text[offset : starts[min(bisect_right(starts, offset), len(starts) - 1)]]
        for offset, locator in source.landmarks
        if locator == finding.locator
    )


def _tidy(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().split())


def _id(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:8]
