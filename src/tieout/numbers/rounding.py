"""A written number is an interval: the values that could honestly have been written so."""

from tieout.model.quantity import Quantity
from tieout.model.statement import Bound

FLOAT_SLACK = 1e-6
"""In steps. Keeps a value on the very edge of an interval inside it."""
ABOUT_AT_LEAST = 0.015
ABOUT_AT_MOST = 0.1
"""How far, as a share of the value, "about" may stretch a round number."""
BOUND_REACH = 0.5
"""Nobody writes "over 20" for 40, so a bound reaches only this share of its value."""


def roundness(quantity: Quantity) -> float:
    """Return the place value of the last digit that is not a trailing zero of a whole number."""
    step, steps = quantity.step, round(abs(quantity.value) / quantity.step)
    while quantity.whole and steps and steps % 10 == 0:
        step, steps = step * 10, steps // 10
    return step


def interval(quantity: Quantity, bound: Bound = Bound.EXACT, tolerance: float = 0.0) -> tuple[float, float]:
    """Return the least and greatest magnitude that the quantity stands for."""
    size, step = abs(quantity.value), quantity.step
    below, above = step * (0.5 + FLOAT_SLACK), step * (1 - FLOAT_SLACK)
    if size == 0:
        above = below
    if bound is Bound.EXACT and size >= 10 * roundness(quantity):
        below, above = (
            max(below, roundness(quantity) / 2),
            max(above, roundness(quantity) / 2),
        )  # 670 for 671.99
    elif bound is Bound.ABOUT:
        reach = max(ABOUT_AT_LEAST * size, min(roundness(quantity) / 2, ABOUT_AT_MOST * size))
        below, above = max(below, reach), max(above, reach)
    elif bound is Bound.ABOVE:
        above = max(above, min(roundness(quantity), BOUND_REACH * size))
    elif bound is Bound.BELOW:
        below, above = max(below, min(roundness(quantity), BOUND_REACH * size)), below
    return max(0.0, size - max(below, tolerance * size)), size + max(above, tolerance * size)


def rounds_to(value: float, quantity: Quantity) -> bool:
    """Tell ordinary rounding from truncation and hedging, which are weaker matches."""
    return abs(abs(value) - abs(quantity.value)) <= quantity.step * (0.5 + FLOAT_SLACK)


def shown(value: float) -> str:
    """Format a computed value for a person."""
    return f"{value:.0f}" if abs(value) >= 1e5 and abs(value) < 1e15 else f"{value:.6g}"
