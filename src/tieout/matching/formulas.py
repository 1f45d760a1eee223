"""The arithmetic that reports do on two values, and the operands that they do it on."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tieout.model.judgement import Doubt, Judgement
from tieout.model.observation import Observation
from tieout.model.quantity import Dimension, Quantity
from tieout.model.report import ACCUSING
from tieout.model.statement import Statement
from tieout.numbers.scanner import Floats

Judgements = dict[Statement, Judgement]


class Formula(NamedTuple):
    pattern: str
    compute: Callable[[Floats, Floats], Floats]
    is_change: bool = False
    """Its sign is the direction from b to a."""
    needs_like_units: bool = True

    keeps_unit: bool = False

    def spelled(self, operands: Sequence[str]) -> str:
        return self.pattern.format(a=operands[0], b=operands[1])

    def __call__(self, a: Floats, b: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.compute(a, b)


DIFFERENCE = Formula("{a} − {b}", lambda a, b: a - b, True, keeps_unit=True)
POINTS = Formula(
    "100 × ({a} − {b})", lambda a, b: np.where(np.maximum(abs(a), abs(b)) <= 1, 100 * (a - b), np.nan), True
)
RELATIVE = Formula("100 × ({a} − {b}) / {b}", lambda a, b: 100 * (a - b) / abs(b), True)
SHARE = Formula("100 × {a} / {b}", lambda a, b: 100 * a / b)
RATIO = Formula("{a} / {b}", lambda a, b: a / b)
QUOTIENT = RATIO._replace(needs_like_units=False)
SUM = Formula("{a} + {b}", lambda a, b: a + b, keeps_unit=True)


def formulas_for(quantity: Quantity) -> list[Formula]:
    if quantity.dimension is Dimension.PERCENT:
        is_points = quantity.unit is not None and quantity.unit.symbol == "points"
        return [DIFFERENCE, POINTS] if is_points else [RELATIVE, DIFFERENCE, POINTS, SHARE]
    if quantity.dimension is Dimension.TIMES:
        return [RATIO]
    return [DIFFERENCE, POINTS, QUOTIENT, SUM] if quantity.unit is None else [DIFFERENCE, QUOTIENT, SUM]


def in_unit_of(target: Quantity, quantity: Quantity) -> float:
    """Return the factor that brings an operand to the target's unit, or else to its base unit."""
    if quantity.unit is None:
        return 1.0
    same_kind = target.unit is not None and target.dimension is quantity.dimension
    return quantity.unit.factors[-1] / (target.unit.factors[-1] if target.unit and same_kind else 1.0)


def exact_value(statement: Statement, judgements: Mapping[Statement, Judgement]) -> float:
    """Return the unrounded value behind a statement, with the sign that the document gives it."""
    exact = judgements[statement].exact if statement in judgements else None
    return statement.quantity.value if exact is None else float(np.copysign(exact, statement.quantity.value))


def observations_behind(operands: Sequence[Statement], judgements: Judgements) -> tuple[Observation, ...]:
    found: list[Observation] = []
    for judgement in (judgements[operand] for operand in operands):
        found += [judgement.support] if judgement.support else judgement.operands
    return tuple(dict.fromkeys(found))


def derived_from(
    operands: Sequence[Statement], working: str, exact: float, judgements: Judgements
) -> Judgement:
    """Judge correct arithmetic: it passes only if its operands do."""
    behind = observations_behind(operands, judgements)
    failing = [operand for operand in operands if operand.kind == "result" and not judgements[operand].passed]
    if not failing:
        return Judgement(
            verdict="derived", reason=working, operands=behind, derived_from=tuple(operands), exact=exact
        )
    worst = max(failing, key=lambda operand: judgements[operand].verdict in ACCUSING)
    cause = judgements[worst]
    return Judgement(
        verdict=cause.verdict,
        reason=f"{working}, but {spelled(worst)} does not hold: {cause.reason}",
        operands=behind,
        derived_from=tuple(operands),
        rival=cause.rival,
        doubt=Doubt.OPERAND,
    )


def spelled(statement: Statement) -> str:
    return statement.sentence.text[slice(*statement.extent)]
