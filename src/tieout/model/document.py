"""A document as its reader gives it: text that remembers where each character came from."""

from bisect import bisect_right
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from tieout.model.report import Skipped

CROSS_REFERENCE = "§"
"""Stands in the text for a reference whose number the source does not spell out."""


class Position(NamedTuple):
    """Where a person finds something: a line and column or, in a format without lines, a locator."""

    file: str
    line: int | None
    col: int | None
    locator: str | None

    def __str__(self) -> str:
        return f"{self.file}, {self.locator}" if self.locator else f"{self.file}:{self.line}"


class Source:
    """One file of a document.

    For a format without lines, `text` is what its reader extracted, and each of the `landmarks`, in order,
    names the stretch that begins at its offset: (0, "page 1, left column").
    """

    def __init__(self, name: str, text: str, landmarks: Sequence[tuple[int, str]] = ()) -> None:
        self.name = name
        self.text = text
        self.landmarks = landmarks
        self._line_starts = [0]
        for line in text.split("\n"):
            self._line_starts.append(self._line_starts[-1] + len(line) + 1)

    def line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def position_of(self, offset: int) -> Position:
        if not self.landmarks:
            return Position(self.name, *self.line_and_column(offset), None)
        passed = bisect_right(self.landmarks, offset, key=lambda landmark: landmark[0])
        return Position(self.name, None, None, self.landmarks[max(passed - 1, 0)][1])

    def start_of(self, line: int) -> "Span":
        offset = min(self._line_starts[min(line, len(self._line_starts)) - 1], len(self.text))
        return Span(self, offset, offset)


class Span(Struct, frozen=True):
    source: Source
    start: int
    end: int

    @property
    def position(self) -> Position:
        return self.source.position_of(self.start)


class Piece(Struct, frozen=True):
    """The text from `at` up to the next piece came from `span`."""

    at: int
    span: Span
    verbatim: bool
    """The text equals the source, character for character."""
    macro: str = ""
    """The author's macro whose definition holds the span."""
    used_at: Span | None = None


class Hyperlink(Struct, frozen=True):
    """The text from `start` to `end` links to `url`."""

    start: int
    end: int
    url: str


class Text(Struct, frozen=True):
    chars: str = ""
    pieces: tuple[Piece, ...] = ()
    math: tuple[tuple[int, int], ...] = ()
    code: tuple[tuple[int, int], ...] = ()
    citations: tuple[tuple[int, str, Span], ...] = ()
    """Position, key and source of each citation that leaves no characters in the text."""
    links: tuple[Hyperlink, ...] = ()

    def piece_at(self, index: int) -> Piece:
        return self.pieces[bisect_right(self.pieces, index, key=lambda piece: piece.at) - 1]

    def origin_of(self, index: int) -> Span:
        piece = self.piece_at(index)
        if not piece.verbatim:
            return piece.span
        start = piece.span.start + index - piece.at
        return Span(piece.span.source, start, start + 1)

    @property
    def is_blank(self) -> bool:
        return not (self.chars.strip() or self.citations or self.links)


class BlockKind(Enum):
    PROSE = auto()
    ITEM = auto()
    HEADING = auto()
    CAPTION = auto()
    FORMULA = auto()
    OUTPUT = auto()
    """A line of program output that the author pasted."""


class Block(Struct, frozen=True):
    kind: BlockKind
    text: Text
    depth: int = 0
    """The level of a heading, or the nesting of a list item."""
    key: str = ""
    """The name of the footnote that it defines."""
    number: str = ""
    """That of an item, where the source does not spell it out."""


class Cell(Struct, frozen=True):
    text: Text
    columns: int = 1
    rows: int = 1


class Table(Struct, frozen=True):
    rows: tuple[tuple[Cell, ...], ...]
    caption: str = ""

    def filled(self) -> list[list[Cell | None]]:
        """Return the table as a rectangle, with a spanning cell in every place that it covers."""
        places: dict[tuple[int, int], Cell] = {}
        for at, row in enumerate(self.rows):
            column = 0
            for cell in row:
                while (at, column) in places:
                    column += 1
                for down in range(min(cell.rows, len(self.rows) - at)):
                    places.update({(at + down, column + across): cell for across in range(cell.columns)})
                column += cell.columns
        width = max((column + 1 for _, column in places), default=0)
        return [[places.get((at, column)) for column in range(width)] for at in range(len(self.rows))]


class Entry(Struct, frozen=True):
    """A reference that the markup declares outside the running text."""

    key: str
    text: Text
    span: Span
    title: str = ""
    is_printed: bool = True
    """False for one that readers see only where it is cited, as in a BibTeX file."""


class Output(Struct, frozen=True):
    """What a cell of a notebook printed or showed."""

    name: str
    text: str
    suffix: str
    """That of a file which would hold such text."""
    code: str
    headings: tuple[str, ...]
    """The titles of the sections that the cell stands in."""


class Document(Struct, frozen=True):
    name: str
    sources: tuple[Source, ...]
    blocks: tuple[Block | Table, ...]
    skipped: tuple[Skipped, ...] = ()
    entries: tuple[Entry, ...] = ()
    complete: bool = True
    """False if a file that it includes could not be read."""
    has_all_entries: bool = True
    """False if its bibliography could not be read in full."""
    outputs: tuple[Output, ...] = ()
    """Evidence that the document holds itself."""
    missing_outputs: tuple[Skipped, ...] = ()
