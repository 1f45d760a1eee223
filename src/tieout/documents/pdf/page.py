"""What stands on a page. Coordinates are points, turned so that text runs right and y grows down."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    def meets(self, other: "Box", slack: float = 0.0) -> bool:
        return (
            self.left - slack <= other.right
            and other.left <= self.right + slack
            and self.top - slack <= other.bottom
            and other.top <= self.bottom + slack
        )

    def holds(self, word: "Word") -> bool:
        middle, height = (word.left + word.right) / 2, word.base - 0.3 * word.size
        return self.left <= middle <= self.right and self.top <= height <= self.bottom


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def turned_point(x: float, y: float, turn: int) -> tuple[float, float]:
    """Convert from PDF's coordinates, for text that is rotated by `turn` quarters."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn]


def turned(box: Box, turn: int) -> Box:
    (x, y), (x2, y2) = turned_point(box[0], box[1], turn), turned_point(box[2], box[3], turn)
    return Box(min(x, x2), min(y, y2), max(x, x2), max(y, y2))


class Face(NamedTuple):
    is_bold: bool = False
    is_italic: bool = False
    is_fixed: bool = False
    is_math: bool = False


class Word(Struct, array_like=True):
    """Characters of one face and size on one baseline, without a space."""

    text: str
    left: float
    right: float
    base: float
    size: float
    face: Face
    order: int
    """Its place in the order of drawing, which nearly always follows a column or a cell to its end."""
    after_space: bool = False
    """A space was drawn before it. TeX draws none, and other programs draw none between cells."""
    is_unmapped: bool = False
    """Its font does not say which characters these are."""
    before_space: bool = False
    ends_broken_word: bool = False
    """It goes on from the line above, without a hyphen."""
    url: str = ""

    @property
    def box(self) -> Box:
        return Box(self.left, self.base - 0.8 * self.size, self.right, self.base + 0.2 * self.size)


class Drawing(NamedTuple):
    """All that is not text."""

    rules: list[Box]
    shapes: list[Box]
    """Rectangles."""
    curves: list[Box]
    """Paths with a curved or slanted part."""
    images: list[Box]
    inserts: list[Box]
    """Drawings that were included whole."""


class Page(Struct):
    number: int
    box: Box
    words: list[Word]
    drawing: Drawing
    sideways: list[Word]
    """Phrases at a right angle to the rest, each as a narrow word at the place where it begins."""


class Gap(NamedTuple):
    """Something on a page that was not read."""

    page: int
    reason: str
    hides_text: bool = False


class Line(Struct, array_like=True):
    words: list[Word]
    base: float
    size: float
    left: float
    right: float
    parts: list[list[Word]] = []
    """Its words, parted at the gaps that are too wide for a space."""
    is_tied: bool = False
    """The next line belongs to the same row of cells."""
    page: int = 0
    column: str = ""
    number: int = 0

    @property
    def text(self) -> str:
        return spelled(self.words)

    @property
    def place(self) -> str:
        return ", ".join(filter(None, (f"page {self.page}", self.column, f"line {self.number}")))

    @property
    def box(self) -> Box:
        return Box(self.left, self.base - 0.8 * self.size, self.right, self.base + 0.2 * self.size)


def is_spaced(before: Word, word: Word) -> bool:
    return word.after_space or word.left - before.right > 0.14 * max(before.size, word.size)


def spelled(words: list[Word]) -> str:
    return "".join(
        " " + word.text if at and is_spaced(words[at - 1], word) else word.text
        for at, word in enumerate(words)
    )
