"""How likely it is that a made-up number would have matched as well."""

import math
from enum import Enum
from typing import NamedTuple

NEIGHBOURHOOD = 0.2
"""Density is measured this far either side of a value, as a share of it."""
FEWEST_SLOTS = 3
AS_GOOD = 0.12
"""Candidates that score within this of the match fit as well as it does."""


class _Allowance(NamedTuple):
    limit: float
    own_weight: float
    """How much the match itself counts: nothing, if the subject picks it out."""


class Agreement(Enum):
    """The more the subject agrees, the likelier a coincidence may be."""

    STRONG = _Allowance(0.3, 0.0)
    SOME = _Allowance(0.1, 0.4)
    NONE = _Allowance(0.025, 1.0)


def neighbourhood(size: float, width: float) -> tuple[float, float]:
    reach = max(NEIGHBOURHOOD * size, FEWEST_SLOTS * width / 2)
    return size - reach, size + reach


def chance(others: float, size: float, width: float, agreement: Agreement) -> float:
    """`others` counts the distinct values in the neighbourhood that fit as well as the match."""
    low, high = neighbourhood(size, width)
    return -math.expm1(-(others + agreement.value.own_weight) * width / (high - low))


def is_coincidence(others: float, size: float, width: float, agreement: Agreement) -> bool:
    return chance(others, size, width, agreement) > agreement.value.limit
