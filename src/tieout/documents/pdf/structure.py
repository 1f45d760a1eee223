"""Tells headings from paragraphs, nests lists, and ties tables to their captions and continuations."""

import re

from tieout.documents.pdf.grid import Grid, Slot
from tieout.documents.pdf.lines import BULLET, CAPTION
from tieout.documents.pdf.page import spelled
from tieout.documents.pdf.paragraphs import Measures, Paragraph
from tieout.documents.plain import heading_depth
from tieout.model.document import BlockKind

_SECTION_NUMBER = re.compile(r"(\d{1,2}|[A-Z](?=\.| [A-Z])|[IVX]+(?=\.))((?:\.\d{1,2})*)\.? +(?=[^\W\d])")
_LONGEST_HEADING = 160


def mark_headings(paragraphs: list[Paragraph], measures: Measures) -> None:
    headings = [paragraph for paragraph in paragraphs if _is_heading(paragraph, measures)]
    sizes = sorted({round(heading.lines[0].size * 2) for heading in headings}, reverse=True)
    is_titled = sum(round(heading.lines[0].size * 2) == sizes[0] for heading in headings) == 1
    for heading in headings:
        number = _SECTION_NUMBER.match(heading.text)
        heading.kind, heading.marker = BlockKind.HEADING, ""
        heading.depth = sizes.index(round(heading.lines[0].size * 2)) + (1 if is_titled else 2)
        if heading.lines[0].size < 1.05 * measures.size and heading.depth > 1:
            # Type of one size leaves only the numbers to show the levels.
            heading.depth += number[2].count(".") if number else 0 if heading_depth(heading.text) else 4


def _is_heading(paragraph: Paragraph, measures: Measures) -> bool:
    first, text = paragraph.lines[0], paragraph.text
    if paragraph.kind not in (BlockKind.PROSE, BlockKind.ITEM) or paragraph.is_note:
        return False
    if (
        len(text) > _LONGEST_HEADING
        or BULLET.fullmatch(paragraph.marker)
        or not re.search(r"[^\W\d]{2}", text)
    ):
        return False
    words = [word for line in paragraph.lines for word in line.words if word.text[0].isalpha()]
    is_bold = all(word.face.is_bold or word.face.is_math or word.face.is_fixed for word in words)
    if first.size > 1.12 * measures.size:
        return is_bold or not text.endswith(".")
    if first.size < 0.88 * measures.size or text.endswith((".", ",", ";")):
        return False
    is_bold &= any(word.face.is_bold for word in words)
    if text.endswith(":") or (paragraph.marker and not text.isupper()):
        return is_bold and first.size > 1.04 * measures.size
    is_set_off = text.isupper() or all(word.face.is_italic for word in words) or len(first.parts) == 2
    return is_bold or bool(heading_depth(text)) or bool(is_set_off and _SECTION_NUMBER.match(text))


def nest_lists(paragraphs: list[Paragraph], measures: Measures) -> None:
    indents: list[float] = []
    for paragraph in paragraphs:
        first = paragraph.lines[0]
        indent = (first.words[0].right - measures.edges(first)[0]) / first.size
        if paragraph.kind is BlockKind.ITEM:
            indents = [*(outer for outer in indents if outer < indent - 0.8), indent]
            paragraph.depth = len(indents)
        elif paragraph.kind is BlockKind.HEADING or (
            paragraph.kind is BlockKind.PROSE and not paragraph.is_note
        ):
            indents = []


def tie_captions(found: list[Paragraph | Grid]) -> None:
    """Give each table the caption above it or, if the document sets them so, the one below."""

    def caption_at(at: int) -> str:
        one = found[at] if 0 <= at < len(found) else None
        label = (
            CAPTION.match(one.text) if isinstance(one, Paragraph) and one.kind is BlockKind.CAPTION else None
        )
        return label.string if label and label["table"] else ""

    grids = [(at, one) for at, one in enumerate(found) if isinstance(one, Grid)]
    above, below = (sum(bool(caption_at(at + side)) for at, _ in grids) for side in (-1, 1))
    taken = set()
    for side in (-1, 1) if above >= below else (1, -1):
        for at, grid in grids:
            if not grid.caption and at + side not in taken and caption_at(at + side):
                grid.caption = caption_at(at + side)
                taken.add(at + side)


def continues(grid: Grid, earlier: Grid) -> bool:
    """Tell whether a table that follows another directly is its rest, on the next page."""
    is_continued = not grid.caption or "cont" in grid.caption.lower()
    if grid.page != earlier.page + 1 or not is_continued or len(grid.columns) != len(earlier.columns):
        return False
    has_figures = any(re.match(r"\W?\d", spelled(slot.lines[0])) for slot in grid.rows[0][1:])
    is_aligned = all(a[0] < b[1] and b[0] < a[1] for a, b in zip(grid.columns, earlier.columns, strict=True))
    return is_aligned and (has_figures or len(earlier.rows) == 1 or repeated_rows(grid, earlier) > 0)


def repeated_rows(grid: Grid, first: Grid) -> int:
    """Count the rows of the header that a later page repeats."""

    def texts(row: list[Slot]) -> list[str]:
        return [spelled(words) for slot in row for words in slot.lines]

    pairs = list(zip(grid.rows[:3], first.rows, strict=False))
    return next((at for at, (row, header) in enumerate(pairs) if texts(row) != texts(header)), len(pairs))
