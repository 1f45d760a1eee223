"""What evidence readers give the matcher."""

from enum import IntEnum
from typing import NamedTuple

from msgspec import Struct

from tieout.model.quantity import Unit
from tieout.model.report import Origin


class FacetKind(IntEnum):
    NAME = 1
    PARAMETER = 2
    """A number that names a condition, such as a batch size or a seed."""
    STEP = 3
    """A counter along which a series runs."""
    INDEX = 4
    """A position, which tells records apart but has no words."""


class Facet(NamedTuple):
    """One thing that is known about whose value this is: axis "model", name "small"."""

    axis: str
    name: str
    kind: FacetKind = FacetKind.NAME


class Record(Struct, frozen=True, eq=False, gc=False):
    """A row, an object or a log line: the values in it share their facets."""

    source: str
    facets: tuple[Facet, ...]
    origin: Origin = "supplied"
    grouping: int = 0
    """For a group that the matcher formed: a negative number, shared by the groups of one way to group."""


class Totals(Struct, frozen=True):
    """Statistics of a whole series of which only some points were kept."""

    count: int
    mean: float
    variance: float


class Observation(Struct, frozen=True, eq=False, gc=False):
    value: float
    key: str
    """What was measured: a field, a column or a label."""
    record: Record
    locator: str
    quote: str
    unit: Unit | None = None
    position: int = -1
    """Its place in the innermost list, if it is in one."""
    flag: bool = False
    """A yes or no, which only counts and shares can use."""
    totals: Totals | None = None
    statistic: str = ""
    """For a value that the matcher computed: how, from `members`."""
    members: tuple["Observation", ...] = ()
    centre: float | None = None
    """For a computed spread, the mean of the same values."""
    in_prose: bool = False
    """Read from a free text inside structured data, so its label is a guess."""


ROWS = "rows"
"""The key of the flag that stands for a record's mere existence."""


PRIME = "'"
"""Marks the key of a number that follows another without a label of its own."""
