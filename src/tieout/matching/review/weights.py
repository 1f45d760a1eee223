"""The review's weights. `benchmarks/fit_review.py` fits them, and writes weights.json."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec

FILE = Path(__file__).with_name("weights.json")
CONSTANT = "always"
KINDS = ("prose", "claimed prose", "cell", "claimed cell")
"""A sign means something else in a table, and where another number claims the same value."""


class Weights(msgspec.Struct, frozen=True):
    cues: dict[str, float]
    """Rank the observations of a docket."""
    coincidence: dict[str, list[float]]
    misplaced: dict[str, list[float]]
    """Turn signs into the log odds of each fault against a right match: a weight for each of `KINDS`."""


@cache
def fitted() -> Weights:
    return msgspec.json.decode(FILE.read_bytes(), type=Weights)


def kind_of(signs: Mapping[str, float], is_cell: bool) -> int:
    return 2 * is_cell + bool(signs["claimed"])


def log_odds(weights: Mapping[str, list[float]], signs: Mapping[str, float], kind: int) -> float:
    return weights[CONSTANT][kind] + sum(weights[name][kind] * value for name, value in signs.items())
