"""What the matcher is told about a number in a document."""

from collections.abc import Mapping
from enum import Enum, auto

from msgspec import Struct

from tieout.model.citation import Reference
from tieout.model.document import Span
from tieout.model.quantity import Quantity
from tieout.model.report import Kind

Terms = Mapping[str, float]
"""Normalised words, each with a weight; 1 is a word that plainly belongs to the number."""
OWN_WORD = 0.8
"""A term of this weight stands in the number's own clause or header."""
LABEL = 0.55
"""One of this weight names the number, rather than its surroundings."""
IN_CONTEXT = 0.3
"""One of this weight is at least near it."""


class Bound(Enum):
    EXACT = auto()
    ABOUT = auto()
    ABOVE = auto()
    BELOW = auto()


class Part(Enum):
    """Its place in a compound such as 87.3 ± 0.2, 10–15% or 17/24."""

    VALUE = auto()
    SPREAD = auto()
    LOW = auto()
    HIGH = auto()
    NUMERATOR = auto()
    DENOMINATOR = auto()


class Sentence(Struct, frozen=True, eq=False):
    text: str
    span: Span
    passage: int
    """Shared by the sentences of one paragraph or list."""
    tentative: bool = False
    """About other work, or a plan or a hope: it reports nothing of the author's."""
    cited: tuple[Reference, ...] = ()
    cites_directly: bool = False
    """`cited` comes from its own markers, all of which have an entry."""


class Grid(Struct, frozen=True, eq=False):
    """Stands for one table, so that its cells can be told from those of another."""


class Place(Struct, frozen=True):
    """Where in a table a number stands."""

    grid: Grid
    row: int
    column: tuple[int, int]
    """The column, and the number's position within its cell."""
    row_labels: tuple[str, ...]
    column_labels: tuple[str, ...]


class Statement(Struct, frozen=True, eq=False, kw_only=True):
    span: Span
    quantity: Quantity
    kind: Kind
    sentence: Sentence
    extent: tuple[int, int]
    """Its characters in the sentence."""
    subject: Terms
    own_words: str
    """Its clause or its headers."""
    against: Terms
    """What it is compared with."""
    bound: Bound = Bound.EXACT
    part: Part = Part.VALUE
    has_spread: bool = False
    partner: "Statement | None" = None
    """For the second half of a compound, the first."""
    place: Place | None = None
    parameter: str = ""
    """For a setting, the well-known parameter that it sets."""
    credited: bool = False
    """Its sentence or row cites other work that has an entry."""
    cited: tuple[Reference, ...] = ()
    """The entries of the markers that cover it."""
    cites_directly: bool = False
    """They stand in its own clause or row, and none dangles. An inherited marker grounds no accusation."""
    about_own_work: bool = False
    used_at: Span | None = None
    """Where the macro that holds it is used."""
    tolerance: float | None = None
    """The configuration's slack for this number, in place of the check's."""
