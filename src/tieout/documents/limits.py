"""How much a document may hold. Each limit is far above what people write."""

import re

from tieout.documents.gaps import place_of
from tieout.errors import TieoutError
from tieout.model.document import Block, Document, Table

LARGEST_TEXT = 10_000_000
"""Bytes of a file of text, and characters of any document with all that it includes."""
LARGEST_WITH_IMAGES = 200_000_000
"""For formats that hold their pictures, which are most of the file and are never decoded."""
LARGEST_PAGE = 50_000_000
"""For HTML and notebooks, whose pictures and scripts are kept in memory with the text."""
LONGEST_BLOCK = 250_000
"""Characters in a paragraph, a cell or a line of output: eighty pages."""
MOST_NUMBERS = 100_000
MOST_MARKS = 300_000
"""Line ends and signs of markup in a text. A parser makes an object or two of each."""
MOST_CELLS = 300_000
"""Places in all tables, counting each that a merged cell covers or a short row leaves empty."""
WIDEST_SPAN = 200

_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def extent(written: str | None) -> int:
    """Return the number of rows or columns that a cell says it covers."""
    digits = (written or "").strip()[:4]
    return max(1, min(int(digits), WIDEST_SPAN)) if digits.isdecimal() else 1


def refuse_larger(size: int, limit: int) -> None:
    if size > limit:
        raise TieoutError(f"is larger than the limit of {limit // 10**6} MB for a document")


def refuse_more_markup(text: str) -> None:
    if sum(map(text.count, "\n*_[|<>`$&\\")) > MOST_MARKS:
        raise TieoutError(f"has more than the limit of {MOST_MARKS:,} lines and signs of markup")


def refuse_excess(document: Document) -> None:
    """Refuse what a reader could read, and the search for claims could not in any fair time."""
    if sum(_places(block) for block in document.blocks if isinstance(block, Table)) > MOST_CELLS:
        raise TieoutError(f"its tables have more than the limit of {MOST_CELLS:,} cells")
    length = numbers = 0
    for block in document.blocks:
        texts = [block.text] if isinstance(block, Block) else [c.text for row in block.rows for c in row]
        for text in texts:
            length += len(text.chars)
            if len(text.chars) > LONGEST_BLOCK:
                raise TieoutError(
                    f"{place_of(text.origin_of(0))}: the paragraph is longer than the limit of "
                    f"{LONGEST_BLOCK:,} characters; divide it with blank lines"
                )
            numbers += len(_NUMBER.findall(text.chars))
        if numbers > MOST_NUMBERS:
            raise TieoutError(f"has more than the limit of {MOST_NUMBERS:,} numbers; is it evidence?")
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
