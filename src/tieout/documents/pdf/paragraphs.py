"""Joins lines into paragraphs, items, headings, captions, formulas and footnotes, over columns and pages."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from msgspec import Struct

from tieout.documents.pdf.grid import Grid, grid_of
from tieout.documents.pdf.lines import BULLET, CAPTION, SCRIPT, is_prose, marker_of
from tieout.documents.pdf.page import Gap, Line, Page
from tieout.documents.pdf.tables import is_formula, tables_in
from tieout.model.document import BlockKind

_SENTENCE_END = re.compile(r"[.!?:。：][)\"”’]?$")
_NOTE_MARK = re.compile(r"\d{1,3}|[*†‡§¶]{1,2}|[a-z]")


class Paragraph(Struct, tag=True):
    kind: BlockKind
    lines: list[Line]
    marker: str = ""
    """The bullet or number of an item, or the mark of a footnote."""
    depth: int = 0
    is_note: bool = False

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


class Layout(Struct):
    found: list[Paragraph | Grid]
    gaps: list[Gap]
    vocabulary: set[str]
    is_plain_text: bool
    """All of it is set in type of a fixed width, as a printed text file is."""


class Measures:
    """How the document sets its running text."""

    def __init__(self, columns: list[tuple[Page, list[Line]]]) -> None:
        lines = [line for _, column in columns for line in column]
        prose = [line for line in lines if len(line.parts) == 1 and is_prose(line)]
        self.size = Counter(line.size for line in prose or lines).most_common(1)[0][0]
        self.is_fixed = sum(map(_is_fixed, lines)) > 0.95 * len(lines)
        self.draws_final_spaces = sum(line.words[-1].before_space for line in prose) > len(prose) / 10
        self._pages = {page.number: page.box for page, _ in reversed(columns)}
        self._prose: defaultdict[tuple[str, float], list[Line]] = defaultdict(list)
        for line in prose:
            self._prose[self._key(line)].append(line)
        self._edges = {
            key: (
                sorted(one.left for one in alike)[len(alike) // 10],
                sorted(one.right for one in alike)[len(alike) * 17 // 20],
            )
            for key, alike in self._prose.items()
        }
        steps = Counter(
            round((lower.base - upper.base) / upper.size, 1)
            for _, column in columns
            for upper, lower in pairwise(column)
            if is_prose(upper) and lower.text[0].islower() and upper.size == lower.size
        )
        self.leading = steps.most_common(1)[0][0] if steps else 1.25

    def _key(self, line: Line) -> tuple[str, float]:
        return line.column, round(self._pages[line.page].width)

    def edges(self, line: Line) -> tuple[float, float]:
        left, right = self._edges.get(self._key(line), (line.left, line.right))
        if not line.column and len(self._prose[self._key(line)]) < 8:
            page = self._pages[line.page]
            right = max(right, page.right - max(left - page.left, 0.12 * page.width))
        return left, right


def paragraphs_of(columns: list[tuple[Page, list[Line]]], measures: Measures) -> list[Paragraph | Grid]:
    flow = _Flow(measures)
    for page, lines in columns:
        at = 0
        notes = _notes_start(lines, measures)
        for start, end in tables_in(lines[:notes], page.drawing.rules):
            if all(_is_fixed(line) for line in lines[start:end]):
                continue
            flow.add(lines[at:start])
            rows = _with_sideways(lines[start:end], page)
            flow.add_table(grid_of(rows, page.drawing.rules, measures.draws_final_spaces))
            at = end
        flow.add(lines[at:notes])
        flow.add_notes(lines[notes:])
        flow.end_column()
    return flow.found


def _with_sideways(lines: list[Line], page: Page) -> list[Line]:
    """Give a table the headers that are set on end above its columns."""
    left, right, top = min(line.left for line in lines), max(line.right for line in lines), lines[0]
    headers = [
        w
        for w in page.sideways
        if left < w.right and w.left < right and -3 * w.size < w.base - top.base < w.size
    ]
    if not headers:
        return lines
    page.sideways = [word for word in page.sideways if word not in headers]
    parts = [[word] for word in sorted(headers, key=lambda word: word.left)]
    base = min(word.base for word in headers)
    return [
        Line(
            [part[0] for part in parts],
            base,
            top.size,
            parts[0][0].left,
            parts[-1][0].right,
            parts,
            page=top.page,
        ),
        *lines,
    ]


def _is_fixed(line: Line) -> bool:
    return (
        all(word.face.is_fixed or not word.text.isascii() for word in line.words)
        and line.words[-1].face.is_fixed
    )


def _note_mark(line: Line, measures: Measures) -> str:
    first = line.words[0]
    is_raised = first.size < SCRIPT * line.size and first.base < line.base - 0.15 * line.size
    return first.text if is_raised and line.size <= measures.size and _NOTE_MARK.fullmatch(first.text) else ""


def _notes_start(lines: list[Line], measures: Measures) -> int:
    start = len(lines)
    for at in reversed(range(len(lines))):
        if lines[at].size > 0.95 * measures.size and not _note_mark(lines[at], measures):
            break
        start = at if _note_mark(lines[at], measures) else start
    return start


class _Flow:
    def __init__(self, measures: Measures) -> None:
        self.found: list[Paragraph | Grid] = []
        self._measures = measures
        self._open: Paragraph | None = None
        self._interrupted: Paragraph | None = None
        """The running text at the end of the last column, which floats at the top of this one may hold up."""

    def end_column(self) -> None:
        if self._open and self._open.kind in (BlockKind.PROSE, BlockKind.ITEM, BlockKind.OUTPUT):
            self._interrupted = self._open
        self._open = None

    def add_table(self, grid: Grid) -> None:
        self.end_column()
        self.found.append(grid)

    def add_notes(self, lines: list[Line]) -> None:
        for line in lines:
            if mark := _note_mark(line, self._measures):
                self.found.append(note := Paragraph(BlockKind.PROSE, [], mark, is_note=True))
            note.lines.append(line)

    def add(self, lines: list[Line]) -> None:
        for line in lines:
            if self._open and self._continues(self._open, line):
                self._open.lines.append(line)
                continue
            paragraph = self._begun_by(line)
            if paragraph.kind is BlockKind.CAPTION:
                self.end_column()
            elif self._interrupted and self._resumes(self._interrupted, line):
                self._open, self._interrupted = self._interrupted, None
                self._open.lines.append(line)
                continue
            else:
                self._interrupted = None
            self.found.append(paragraph)
            self._open = paragraph

    def _begun_by(self, line: Line) -> Paragraph:
        if CAPTION.match(line.text):
            return Paragraph(BlockKind.CAPTION, [line])
        if _is_fixed(line):
            return Paragraph(BlockKind.OUTPUT, [line])
        if marker := marker_of(line):
            return Paragraph(BlockKind.ITEM, [line], marker)
        is_displayed = line.left > self._measures.edges(line)[0] + 2 * line.size or len(line.parts) > 1
        return Paragraph(BlockKind.FORMULA if is_displayed and is_formula(line) else BlockKind.PROSE, [line])

    def _continues(self, paragraph: Paragraph, line: Line) -> bool:
        last = paragraph.lines[-1]
        step = (line.base - last.base) / max(line.size, last.size)
        if paragraph.kind is BlockKind.OUTPUT:
            return _is_fixed(line) and step < 3.5
        if paragraph.kind is BlockKind.FORMULA:
            is_displayed = line.left > self._measures.edges(line)[0] + 2 * line.size
            return (
                step < 1.6
                and is_displayed
                and (is_formula(line) or not is_prose(line))
                and not marker_of(line)
            )
        if step < 0.75:
            return True  # a large operator, or the parts of a fraction
        if step > max(self._measures.leading, 1.15) + 0.22:
            return False
        if paragraph.kind is BlockKind.CAPTION and re.fullmatch(r"\S+ \S+", paragraph.text):
            return True
        is_indented = line.left > last.left + 0.7 * line.size
        is_centred = abs(line.left + line.right - last.left - last.right) < line.size
        if is_indented and not is_centred and len(paragraph.lines) > 1 and _SENTENCE_END.search(last.text):
            return False
        is_outdented = line.left < last.left - 0.7 * line.size and not is_centred
        if is_outdented and (len(paragraph.lines) > 1 or paragraph.marker) and not line.text[0].islower():
            return False
        return self._follows(paragraph, line)

    def _resumes(self, paragraph: Paragraph, line: Line) -> bool:
        last = paragraph.lines[-1]
        if paragraph.kind is BlockKind.OUTPUT:
            return _is_fixed(line)
        return not _SENTENCE_END.search(last.text) and self._follows(paragraph, line)

    def _follows(self, paragraph: Paragraph, line: Line) -> bool:
        """Tell by the words and the type alone whether the line goes on where the paragraph stopped."""
        last, marker = paragraph.lines[-1], marker_of(line)
        is_unfinished = not _SENTENCE_END.search(last.text)
        if abs(line.size - last.size) > 0.1 * last.size and not (_is_fixed(line) or _is_fixed(last)):
            return False
        if marker and (BULLET.fullmatch(marker) and marker not in "–-*·"):
            return False
        if marker and paragraph.marker and line.left < paragraph.lines[0].left + 0.7 * line.size:
            return False
        if not is_unfinished and (marker or CAPTION.match(line.text)):
            return False
        if is_unfinished and not marker and (last.text[-1] in "-,") and line.text[0].islower():
            return True
        left, right = self._measures.edges(last)
        if not paragraph.marker and last.left > left + 2.5 * last.size:
            right = max(line.right if line.page == last.page else 0, right - (last.left - left))
        room = right - last.right - last.size
        if last.words[-1].face.is_bold and all(word.face.is_bold for word in last.words):
            return room < _first_width(line) and line.words[0].face.is_bold
        is_wrapped = is_unfinished and line.text[0].islower() and not marker and room < 0.3 * (right - left)
        return is_wrapped or room < _first_width(line)


def _first_width(line: Line) -> float:
    """The width of what would have had to fit on the line before."""
    end = line.words[0].right
    for word in line.words[1:]:
        if word.after_space or word.left - end > 0.14 * line.size:
            break
        end = word.right
    return min(end - line.left, 12 * line.size)
