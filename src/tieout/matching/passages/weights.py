"""What each trait counts for. `benchmarks/fit_passages.py` fits these numbers and writes `weights.json`."""

from functools import cache
from importlib.resources import files
from operator import mul
from typing import NamedTuple

import msgspec

BIAS = "bias"


class Scale(NamedTuple):
    weights: tuple[float, ...]
    bias: float = 0.0

    def __call__(self, traits: tuple[float, ...]) -> float:
        """Return the natural logarithm of the odds."""
        return self.bias + sum(map(mul, self.weights, traits))


@cache
def scale_for(traits: type[NamedTuple]) -> Scale:
    text = files(__package__).joinpath("weights.json").read_bytes()
    named = msgspec.json.decode(text, type=dict[str, dict[str, float]])[traits.__name__]
    return Scale(tuple(named[trait] for trait in traits._fields), named[BIAS])
