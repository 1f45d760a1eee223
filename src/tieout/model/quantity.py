"""A number as it was written."""

from enum import Enum, auto

from msgspec import Struct


class Dimension(Enum):
    PERCENT = auto()
    TIMES = auto()
    TIME = auto()
    SIZE = auto()
    BANDWIDTH = auto()
    RATE = auto()
    MONEY = auto()
    COUNT = auto()
    OTHER = auto()


class Unit(Struct, frozen=True, cache_hash=True):
    symbol: str
    dimension: Dimension
    factors: tuple[float, ...] = (1.0,)
    """Its size in the dimension's base unit. "MB" has two, since people mean either."""


class Quantity(Struct, frozen=True):
    value: float
    """With `scale` applied: 1.5M is 1,500,000."""
    step: float
    """What one unit in the last written digit is worth."""
    unit: Unit | None = None
    scale: float = 1.0
    signed: bool = False
    """Written with + or −."""
    whole: bool = False
    """Written as plain digits, with no fraction or exponent."""

    @property
    def dimension(self) -> Dimension | None:
        return self.unit.dimension if self.unit else None

    @property
    def digits(self) -> int:
        """Significant digits, trailing zeros included."""
        return len(str(round(abs(self.value) / self.step)))


class Written(Struct, frozen=True):
    """A quantity and the characters that spell it, sign and unit included."""

    start: int
    end: int
    quantity: Quantity
