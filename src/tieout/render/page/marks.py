"""Finds where in a document's text each statement and each finding stands."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.model.document import Block, Piece, Source, Span, Table, Text
from tieout.model.report import Finding
from tieout.model.statement import Statement

_QUOTED = re.compile(r'"([^"…]{12,40})')


class Mark(NamedTuple):
    start: int
    end: int
    at: int
    """The statement's place among all statements."""


class Marks:
    """Statements know their place in the source, and so does each piece of a text."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements
        self._placed: set[int] = set()
        # A macro's number has one place in the source, and a statement for each use.
        self._spans: defaultdict[tuple[Source, Span | None], list[Mark]] = defaultdict(list)
        for at, statement in enumerate(statements):
            span = statement.span
            self._spans[span.source, statement.used_at].append(Mark(span.start, span.end, at))
        for spans in self._spans.values():
            spans.sort()

    def take(self, text: Text) -> list[Mark]:
        """Return the marks of a text, in order and apart. Each statement is handed out once."""
        reach: dict[int, tuple[int, int]] = {}
        ends = [piece.at for piece in text.pieces[1:]]
        for piece, end in zip(text.pieces, [*ends, len(text.chars)], strict=False):
            for mark in self._within(piece, end):
                reach[mark.at] = reach.get(mark.at, mark)[0], mark.end
        marks: list[Mark] = []
        for at, (start, end) in sorted(reach.items(), key=lambda entry: (entry[1][0], entry[0])):
            free = marks[-1].end if marks else 0
            statement = self._statements[at]
            spelling = statement.sentence.text[slice(*statement.extent)]
            # A piece that is not verbatim can hold more than the number, and a unit can lie outside the span.
            found = text.chars.find(spelling, max(free, start - len(spelling) + 1), end + len(spelling) - 1)
            if text.chars[start:end] != spelling and found >= 0:
                start, end = found, found + len(spelling)
            if free <= start < end:
                marks.append(Mark(start, end, at))
                self._placed.add(at)
        return marks

    def left_over(self) -> list[int]:
        return [at for at in range(len(self._statements)) if at not in self._placed]

    def _within(self, piece: Piece, end: int) -> Iterator[Mark]:
        span, shift = piece.span, piece.at - piece.span.start
        spans = self._spans.get((span.source, piece.used_at), [])
        first = bisect_right(spans, span.start, key=lambda mark: mark.end)
        for mark in spans[first : bisect_left(spans, span.end, key=lambda mark: mark.start)]:
            if mark.at in self._placed:
                continue
            if piece.verbatim:
                yield Mark(max(piece.at, mark.start + shift), min(end, mark.end + shift), mark.at)
            else:
                yield Mark(piece.at, end, mark.at)


def texts_of(block: Block | Table) -> list[Text]:
    return [block.text] if isinstance(block, Block) else [cell.text for row in block.rows for cell in row]


def blocks_of(findings: Sequence[Finding], blocks: Sequence[Block | Table]) -> dict[int, int]:
    """Return, for each finding that points into these blocks, the place of its block."""
    places: defaultdict[tuple[str, int | str | None], list[int]] = defaultdict(list)
    for at, block in enumerate(blocks if findings else ()):
        spans = (piece.used_at or piece.span for text in texts_of(block) for piece in text.pieces)
        for place in dict.fromkeys(place for span in spans for place in _places(span)):
            places[place].append(at)
    found = {}
    for number, finding in enumerate(findings):
        if candidates := places.get((finding.file, finding.locator or finding.line)):
            # A page holds many blocks, and a message often quotes its sentence.
            quoted = match[1] if (match := _QUOTED.search(finding.message)) else ""
            quoting = (at for at in candidates if quoted in " ".join(_words(blocks[at])))
            found[number] = next(quoting, candidates[0])
    return found


def _places(span: Span) -> Iterator[tuple[str, int | str | None]]:
    first, last = span.position, span.source.position_of(max(span.start, span.end - 1))
    if first.line and last.line:
        yield from ((first.file, line) for line in range(first.line, last.line + 1))
    else:
        yield from ((first.file, first.locator), (last.file, last.locator))


def _words(block: Block | Table) -> Iterator[str]:
    return (word for text in texts_of(block) for word in text.chars.split())
