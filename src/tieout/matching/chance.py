"""How likely it is that a made-up number would have matched as well."""

import math
from enum import Enum
from typing import NamedTuple

import numpy as np

from tieout.numbers.scanner import Floats

NEIGHBOURHOOD = 0.2
"""Density is measured this far either side of a value, as a share of it."""
FEWEST_SLOTS = 3
STRONG_FIT = 1.5
SOME_FIT = 0.45
"""One word of a number's own weighs 1."""
AS_GOOD = 0.12
"""Candidates that score within this of the match fit as well as it does."""


SHARPNESS = 2.5
"""Turns a difference in score into odds."""
MOST_ODDS = 10.0
"""Words mislead too often for a better fit to count for more than this many equal ones."""


class _Allowance(NamedTuple):
    limit: float
    own_weight: float
    """How much the match itself counts: nothing, if the subject picks it out."""


class Agreement(Enum):
    """The more the subject agrees, the likelier a coincidence may be."""

    STRONG = _Allowance(0.3, 0.0)
    SOME = _Allowance(0.1, 0.4)
    NONE = _Allowance(0.025, 1.0)


def agreement_for(fit: float) -> Agreement:
    return Agreement.STRONG if fit >= STRONG_FIT else Agreement.SOME if fit >= SOME_FIT else Agreement.NONE


def neighbourhood(size: float, width: float) -> tuple[float, float]:
    reach = max(NEIGHBOURHOOD * size, FEWEST_SLOTS * width / 2)
    return size - reach, size + reach


def competition(sizes: Floats, leads: Floats, width: float) -> float:
    """Count the other values that fit as well as the match, a better fit counting for more."""
    as_good = leads >= -AS_GOOD
    order = np.argsort(-leads[as_good], kind="stable")
    _, distinct = np.unique(np.round(sizes[as_good][order] / width * 4), return_index=True)
    return float(np.exp(np.clip(SHARPNESS * leads[as_good][order][distinct], 0, math.log(MOST_ODDS))).sum())


def chance(others: float, size: float, width: float, agreement: Agreement) -> float:
    """`others` is the competition in the neighbourhood."""
    low, high = neighbourhood(size, width)
    return -math.expm1(-(others + agreement.value.own_weight) * width / (high - low))


def is_coincidence(others: float, size: float, width: float, agreement: Agreement) -> bool:
    return chance(others, size, width, agreement) > agreement.value.limit
