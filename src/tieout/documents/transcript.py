"""Writes blocks and tables out as one text, which is the source of a format without lines."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from tieout.documents.plain import blocks_of
from tieout.model.document import Block, BlockKind, Cell, Hyperlink, Piece, Source, Span, Table, Text

Places = Sequence[tuple[int, str]]
"""Locators, each with the offset from which it holds."""


class Phrase:
    """The text of one block or cell."""

    def __init__(self, chars: str = "") -> None:
        self.chars = chars
        self.math: list[tuple[int, int]] = []
        self.code: list[tuple[int, int]] = []
        self.links: list[Hyperlink] = []
        self.notes: list[tuple[int, str]] = []
        """Where the mark of a footnote stood, and its key."""

    def text(self, source: Source, start: int) -> Text:
        return Text(
            self.chars,
            (Piece(0, Span(source, start, start + len(self.chars)), True),),
            tuple(self.math),
            tuple(self.code),
            tuple((at, key, Span(source, start + at, start + at)) for at, key in self.notes),
            tuple(self.links),
        )


class PlacedCell(NamedTuple):
    phrase: Phrase
    place: str
    columns: int = 1
    rows: int = 1


class Transcript:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._landmarks: list[tuple[int, str]] = []
        # Blocks point into the source, which exists only once all its text does.
        self._pending: list[Callable[[Source], Iterable[Block | Table]]] = []

    def block(
        self, kind: BlockKind, phrase: Phrase, places: Places, depth: int = 0, key: str = "", marker: str = ""
    ) -> None:
        """`marker` is the bullet or number of an item."""
        self._write(f"{marker} " if marker else "", places[:1] if marker else ())
        start = self._write(phrase.chars + "\n\n", places)
        self._pending.append(lambda source: [Block(kind, phrase.text(source, start), depth, key)])

    def lines(self, chars: str, places: Places, prose: bool = False) -> None:
        """Add text of a fixed width, which is read spaces and all."""
        start = self._write(chars + "\n\n", places)
        self._pending.append(lambda source: blocks_of(source, start, start + len(chars), prose))

    def table(self, rows: Sequence[Sequence[PlacedCell]], caption: str = "") -> None:
        written = []
        for row in rows:
            written.append([(cell, self._write(cell.phrase.chars + "\t", [(0, cell.place)])) for cell in row])
            self._write("\n")
        self._write("\n")

        def table(source: Source) -> list[Table]:
            cells = (
                tuple(Cell(c.phrase.text(source, at), c.columns, c.rows) for c, at in row) for row in written
            )
            return [Table(tuple(cells), caption)]

        self._pending.append(table)

    def finish(self, name: str) -> tuple[Source, tuple[Block | Table, ...]]:
        source = Source(name, "".join(self._parts), self._landmarks or [(0, "the start")])
        return source, tuple(block for pending in self._pending for block in pending(source))

    def _write(self, chars: str, places: Places = ()) -> int:
        start = self._length
        self._landmarks += [(start + at, place) for at, place in places]
        self._parts.append(chars)
        self._length += len(chars)
        return start
