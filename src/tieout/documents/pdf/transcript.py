"""Writes the paragraphs and tables of a PDF to a transcript, each with its page."""

import re
from collections import Counter, defaultdict
from statistics import median

from tieout.documents.code_blocks import is_printed_output
from tieout.documents.pdf.grid import Grid
from tieout.documents.pdf.lines import CAPTION
from tieout.documents.pdf.page import Line, Word
from tieout.documents.pdf.paragraphs import Paragraph
from tieout.documents.pdf.structure import continues, repeated_rows
from tieout.documents.pdf.tables import EQUATION_NUMBER
from tieout.documents.pdf.wording import Spelling, Wording
from tieout.documents.transcript import PlacedCell, Transcript
from tieout.model.document import BlockKind

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_LEADER = re.compile(r"(?:\. ?){5,}\s*\d+$")


class Transcriber:
    def __init__(self, found: list[Paragraph | Grid], spelling: Spelling, is_plain_text: bool) -> None:
        self.pages_with_code: list[int] = []
        self._spelling = spelling
        self._is_plain_text = is_plain_text
        self.transcript = Transcript()
        self._tables_on = Counter[int]()
        self._footnotes: defaultdict[int, dict[str, str]] = defaultdict(dict)
        for note in (one for one in found if isinstance(one, Paragraph) and one.is_note):
            page = note.lines[0].page
            self._footnotes[page][note.marker] = f"footnote {note.marker} on page {page}"
        grids: list[Grid] = []
        for one in found:
            if grids and not (isinstance(one, Grid) and continues(one, grids[-1])):
                self._table(grids)
                grids = []
            if isinstance(one, Grid):
                grids.append(one)
            elif one.kind is BlockKind.OUTPUT:
                self._output(one.lines)
            else:
                self._paragraph(one)
        if grids:
            self._table(grids)

    def _paragraph(self, paragraph: Paragraph) -> None:
        wording, first, marker = Wording(self._spelling), paragraph.lines[0], paragraph.marker
        # In a list of references the number in brackets is the entry's key.
        is_cut = marker and not marker.startswith("[")
        for line in paragraph.lines:
            words = _after(marker, line.words) if is_cut and line is first else line.words
            if paragraph.kind is BlockKind.FORMULA and EQUATION_NUMBER.fullmatch(words[-1].text):
                words = words[:-1]
            if _LEADER.search(line.text):
                words = words[:-1]  # the page, in a table of contents
            wording.add(words, line.place, self._footnotes[line.page])
        if paragraph.kind is BlockKind.FORMULA:
            wording.math = [(0, len(wording.chars))]
        if not wording.chars:
            return
        key = self._footnotes[first.page][marker] if paragraph.is_note else ""
        self.transcript.block(
            paragraph.kind, wording, wording.places, paragraph.depth, key, marker if is_cut else ""
        )

    def _output(self, lines: list[Line]) -> None:
        """Type of a fixed width is read as the text that it was, spaces and all."""
        width = (
            median((word.right - word.left) / len(word.text) for line in lines for word in line.words) or 1
        )
        margins = {(line.page, line.column): 1e9 for line in lines}
        for line in lines:
            margins[line.page, line.column] = min(line.left, margins[line.page, line.column])
        chars, places = "", []
        for above, line in zip([lines[0], *lines], lines, strict=False):
            chars += "\n" * (line.base - above.base > 1.9 * line.size)
            places.append((len(chars), line.place))
            row, reach = "", margins[line.page, line.column]
            for word in line.words:
                row += (
                    " " * min(200, max(round((word.left - reach) / width), bool(row) and word.after_space))
                    + word.text
                )
                reach = word.right
            chars += row + "\n"
        if self._is_plain_text or is_printed_output(chars):
            self.transcript.lines(chars, places, self._is_plain_text)
        elif re.search(r"\d", chars):
            self.pages_with_code.append(lines[0].page)

    def _table(self, grids: list[Grid]) -> None:
        rows: list[list[PlacedCell]] = []
        covered: set[tuple[int, int]] = set()
        for grid in grids:
            name = self._name(grid, grids[0].caption)
            skipped = repeated_rows(grid, grids[0]) if grid is not grids[0] else 0
            for number, row in enumerate(grid.rows[skipped:], skipped + 1):
                slots, cells, column = {slot.first: slot for slot in row}, [], 0
                while column < len(grid.columns):
                    slot, wording = slots.get(column), Wording(self._spelling)
                    for words in slot.lines if slot else ():
                        wording.add(words, "", self._footnotes[grid.page])
                    across, down = (slot.last - slot.first + 1, slot.height) if slot else (1, 1)
                    if slot or (len(rows), column) not in covered:
                        place = f"page {grid.page}, {name}, row {number}, column {column + 1}"
                        cells.append(PlacedCell(wording, place, across, down))
                        covered.update(
                            (len(rows) + y, column + x) for y in range(1, down) for x in range(across)
                        )
                    column += across
                rows.append(cells)
        self.transcript.table(rows, grids[0].caption)

    def _name(self, grid: Grid, caption: str) -> str:
        count = self._tables_on[grid.page] = self._tables_on[grid.page] + 1
        if label := CAPTION.match(caption):
            return f"table {label['number']}"
        return (
            f"{_ORDINALS[count - 1]} table" if count <= len(_ORDINALS) else f"table no. {count} of the page"
        )


def _after(marker: str, words: list[Word]) -> list[Word]:
    length = 0
    for at, word in enumerate(words):
        if length >= len(marker):
            return words[at:]
        length += len(word.text)
    return []
