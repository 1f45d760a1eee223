"""Word: the body with its tables, text boxes and charts, and then the footnotes and endnotes.

A Word file has no pages until it is laid out, so a locator counts from the nearest heading.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from tieout.documents.code_blocks import is_printed_output
from tieout.documents.gaps import CODE, skipped_in
from tieout.documents.limits import extent
from tieout.documents.office.drawings import label_of, read_graphic
from tieout.documents.office.package import (
    Element,
    Package,
    Part,
    children,
    content,
    find,
    name_of,
    value,
    whole,
)
from tieout.documents.office.runs import Run, joined, phrase_of
from tieout.documents.office.word_styles import Role, Styles
from tieout.documents.office.word_text import Content, Inlines
from tieout.documents.plain import heading_depth
from tieout.documents.transcript import PlacedCell, Transcript
from tieout.errors import TieoutError
from tieout.model.document import BlockKind, Document

_WRAPPERS = frozenset({"sdt", "sdtContent", "customXml", "ins", "moveTo"})
_LONGEST_TITLE = 50


def read_word(name: str, data: bytes) -> Document:
    reader = _Reader(Package(data, "DOCX").main())
    reader.read()
    source, blocks = reader.transcript.finish(name)
    if not source.text.strip():
        raise TieoutError("has no text; numbers in pictures are not read")
    return Document(name, (source,), blocks, skipped_in(name, reader.gaps), complete=reader.is_complete)


def _unwrapped(parent: Element | None, *names: str) -> Iterator[Element]:
    """Yield the children of these names, also from within content controls."""
    for child in () if parent is None else content(parent):
        if name_of(child) in names:
            yield child
        elif name_of(child) in _WRAPPERS:
            yield from _unwrapped(child, *names)


def _ordinal(count: int, what: str) -> str:
    ending = "th" if count % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(count % 10, "th")
    return what if count == 1 else f"{count}{ending} {what}"


class _Reader:
    def __init__(self, document: Part) -> None:
        self.transcript = Transcript()
        self.gaps: list[tuple[str, str]] = []
        self.is_complete = True
        self._document = document
        self._styles = Styles(document)
        self._notes: dict[tuple[str, str], str] = {}
        self._inlines = Inlines(document, self._styles, self._notes)
        self._section = ""
        self._titles = Counter[str]()
        self._counts = Counter[str]()
        self._code: list[str] = []
        self._code_place = ""

    def read(self) -> None:
        document = self._document
        self._flow(find(document.root, "body"))
        if self._inlines.has_hidden_numbers:
            self.gaps.append(("", "numbers in hidden text are not read"))
        for kind in ("footnote", "endnote"):
            for part in document.related(f"{kind}s"):
                self._read_notes(part, kind)
        if next(document.root.iter("{*}ins", "{*}del", "{*}moveFrom"), None) is not None:
            self.gaps.append(("", "tracked changes are read as accepted, so deleted text is not read"))
        if next(document.root.iter("{*}commentReference"), None) is not None:
            self.gaps.append(("", "comments are not read"))
        for kind in ("header", "footer"):
            if any(map(self._has_numbers, document.related(kind))):
                self.gaps.append(("", f"numbers in the pages' {kind} are not read"))

    def _has_numbers(self, part: Part) -> bool:
        inlines = Inlines(part, self._styles, {})
        return any(
            re.search(r"\d", run.chars) for p in part.root.iter("{*}p") for run in inlines.read(p).runs
        )

    def _read_notes(self, part: Part, kind: str) -> None:
        self._inlines = Inlines(part, self._styles, {})
        for note in children(part.root, kind):
            # One whose mark was deleted is not printed.
            if key := self._notes.get((kind, value(note, "id"))):
                self._section = f"{key}, "
                paragraphs = [self._inlines.read(paragraph) for paragraph in _unwrapped(note, "p")]
                if (phrase := joined(found.runs for found in paragraphs)).chars:
                    self.transcript.block(BlockKind.PROSE, phrase, [(0, key)], key=key)
                self._graphics([graphic for found in paragraphs for graphic in found.graphics], key)
                for table in _unwrapped(note, "tbl"):
                    self._table(table)

    def _next(self, what: str) -> str:
        self._counts[what] += 1
        count = self._counts[what]
        return self._section + (f"{what} {count}" if what == "paragraph" else _ordinal(count, what))

    def _flow(self, parent: Element | None, place: str = "") -> None:
        """With `place`, all paragraphs have that locator."""
        carried = Content()
        elements = list(_unwrapped(parent, "p", "tbl", "altChunk"))
        for element, following in zip(elements, [*elements[1:], None], strict=False):
            if name_of(element) == "p":
                found = self._inlines.read(element)
                carried.runs += found.runs
                carried.graphics += found.graphics
                carried.is_formula |= found.is_formula
                # Deleting the end of a paragraph joins it to the next.
                is_joined = children(find(element, "pPr", "rPr"), "del", "moveFrom")
                if not (is_joined and following is not None and name_of(following) == "p"):
                    self._paragraph(carried, self._styles.role_of(find(element, "pPr")), place)
                    carried = Content()
                continue
            self._end_code()
            if name_of(element) == "tbl":
                self._table(element)
            else:
                self.gaps.append(("", "a part in another format is not read; save the file again in Word"))
                self.is_complete = False
        self._end_code()

    def _paragraph(self, found: Content, role: Role | None, place: str) -> None:
        chars = "".join(run.chars for run in found.runs)
        if role and role.kind is BlockKind.OUTPUT:
            self._code_place = self._code_place or place or self._next("listing")
            self._code.append(phrase_of(found.runs, strip=False).chars)
            self._graphics(found.graphics, self._code_place)
            return
        self._end_code()
        if role is None:
            self.gaps.append(("", "the table of contents is not read"))
        elif chars.strip():
            if role.kind is BlockKind.PROSE and (depth := heading_depth(chars.strip())):
                role = Role(BlockKind.HEADING, depth)
            if role.kind is BlockKind.HEADING:
                place = place or self._open_section(chars)
                self.transcript.block(role.kind, phrase_of(found.runs), [(0, place)], role.depth)
            else:
                place = place or self._next("paragraph")
                self._lines(found, role, place)
        self._graphics(found.graphics, place or self._section.removesuffix(", "))

    def _open_section(self, chars: str) -> str:
        title = " ".join(chars.split())
        title = title[:_LONGEST_TITLE] + "…" * (len(title) > _LONGEST_TITLE)
        self._titles[title] += 1
        self._section = _ordinal(self._titles[title], f'section "{title}", ')
        self._counts.clear()
        return self._section + "heading"

    def _lines(self, found: Content, role: Role, place: str) -> None:
        """A line break or a displayed formula ends a block, as in Markdown."""
        is_whole = role.kind is BlockKind.CAPTION

        def sort(run: Run) -> str:
            return (
                "break"
                if run.chars == "\n" and not is_whole
                else "formula" * (found.is_formula and run.is_math)
            )

        for what, runs in groupby(found.runs, key=sort):
            phrase = phrase_of(runs)
            if what == "formula":
                self.transcript.block(BlockKind.FORMULA, phrase, [(0, place)])
            elif phrase.chars:
                self.transcript.block(role.kind, phrase, [(0, place)], role.depth, marker=role.marker)
                role = role if role.kind is BlockKind.CAPTION else Role(BlockKind.PROSE)

    def _end_code(self) -> None:
        chars = "\n".join(self._code)
        if chars.strip() and is_printed_output(chars):
            self.transcript.lines(chars, [(0, self._code_place)])
        elif re.search(r"\d", chars):
            self.gaps.append((self._code_place, CODE))
        self._code, self._code_place = [], ""

    def _graphics(self, graphics: list[Element], place: str) -> None:
        for graphic in graphics:
            if name_of(graphic) == "txbxContent":
                self._flow(graphic, self._next("text box"))
            else:
                where = self._next(label) if (label := label_of(graphic)) else place
                reasons = read_graphic(graphic, self._inlines.part, where, self.transcript)
                self.gaps += [(where, reason) for reason in reasons]

    def _table(self, table: Element) -> None:
        rows = [
            (row, [cell for cell in _unwrapped(row, "tc") if find(cell, "tcPr", "cellDel") is None])
            for row in _unwrapped(table, "tr")
            if find(row, "trPr", "del") is None
        ]
        cells = [cell for _, row in rows for cell in row]
        # Such a table only frames or arranges what it holds.
        if len(cells) == 1 or any(
            next(_unwrapped(cell, "tbl", "altChunk"), None) is not None for cell in cells
        ):
            for cell in cells:
                self._flow(cell)
            return
        place = self._next("table")
        graphics: list[Element] = []
        self.transcript.table(self._grid(rows, place, graphics))
        self._graphics(graphics, place)

    def _grid(
        self, rows: list[tuple[Element, list[Element]]], place: str, graphics: list[Element]
    ) -> list[list[PlacedCell]]:
        grid: list[list[PlacedCell]] = []
        above: dict[int, tuple[list[PlacedCell], int]] = {}
        for number, (row, cells) in enumerate(rows, 1):
            indent = find(row, "trPr", "gridBefore")
            column = extent(value(indent)) if whole(indent) else 0
            placed = [PlacedCell(joined([]), place, column)] if column else []
            merging, above = above, {}
            for cell in cells:
                paragraphs = [self._inlines.read(paragraph) for paragraph in _unwrapped(cell, "p")]
                graphics += [graphic for found in paragraphs for graphic in found.graphics]
                phrase, width = (
                    joined(p.runs for p in paragraphs),
                    extent(value(find(cell, "tcPr", "gridSpan"))),
                )
                if _continues(cell, "vMerge") and column in merging and not phrase.chars:
                    first_row, at = above[column] = merging[column]
                    first_row[at] = first_row[at]._replace(rows=first_row[at].rows + 1)
                elif _continues(cell, "hMerge") and placed and not phrase.chars:
                    placed[-1] = placed[-1]._replace(columns=placed[-1].columns + width)
                else:
                    above[column] = placed, len(placed)
                    placed.append(PlacedCell(phrase, f"{place}, row {number}, column {column + 1}", width))
                column += width
            grid.append(placed)
        return grid


def _continues(cell: Element, merge: str) -> bool:
    stated = find(cell, "tcPr", merge)
    return stated is not None and value(stated) != "restart"
