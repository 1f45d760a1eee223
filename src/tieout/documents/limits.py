"""How much a document may hold. Each limit is far above what people write."""

from tieout.documents.gaps import place_of
from tieout.errors import TieoutError
from tieout.model.document import Block, Document, Table

LARGEST_TEXT = 10_000_000
"""Bytes of a file of text, and characters of any document with all that it includes."""
LARGEST_WITH_IMAGES = 200_000_000
"""For formats that hold their pictures, which are most of the file and are never decoded."""
LARGEST_PAGE = 50_000_000
"""For HTML and notebooks, whose pictures and scripts are kept in memory with the text."""
LONGEST_BLOCK = 100_000
"""Characters in a paragraph, a cell or a line of output: thirty pages."""
MOST_CELLS = 1_000_000
"""Places in all tables, counting each that a merged cell covers or a short row leaves empty."""
WIDEST_SPAN = 200


def extent(written: str | None) -> int:
    """Return the number of rows or columns that a cell says it covers."""
    digits = (written or "").strip()[:4]
    return max(1, min(int(digits), WIDEST_SPAN)) if digits.isdecimal() else 1


def refuse_larger(size: int, limit: int) -> None:
    if size > limit:
        raise TieoutError(f"is larger than the limit of {limit // 10**6} MB for a document")


def refuse_excess(document: Document) -> None:
    """Refuse what a reader could read, and the search for claims could not in any fair time."""
    if sum(_places(block) for block in document.blocks if isinstance(block, Table)) > MOST_CELLS:
        raise TieoutError(f"its tables have more than the limit of {MOST_CELLS:,} cells")
    length = 0
    for block in document.blocks:
        texts = [block.text] if isinstance(block, Block) else [c.text for row in block.rows for c in row]
        for text in texts:
            length += len(text.chars)
            if len(text.chars) > LONGEST_BLOCK:
                raise TieoutError(
                    f"{place_of(text.origin_of(0))}: the paragraph is longer than the limit of "
                    f"{LONGEST_BLOCK:,} characters; divide it with blank lines"
                )
    refuse_more_text(length)


def refuse_more_text(length: int) -> None:
    if length > LARGEST_TEXT:
        raise TieoutError(f"has more than the limit of {LARGEST_TEXT:,} characters of text")


def _places(table: Table) -> int:
    """Return no less than the size of the table's rectangle, without laying it out."""
    widths = [0] * len(table.rows)
    covered = 0
    for at, row in enumerate(table.rows):
        for cell in row:
            for below in range(at, min(at + cell.rows, len(widths))):
                widths[below] += cell.columns
                covered += cell.columns
        if covered > MOST_CELLS:
            return covered
    return max(widths, default=0) * len(widths)
