"""Derives a change or a ratio from two observations, one that fits the subject and one of its siblings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tieout.matching.chance import agreement_for, competition, is_coincidence, neighbourhood
from tieout.matching.explain import named
from tieout.matching.formulas import DIFFERENCE, POINTS, RATIO, RELATIVE, SHARE, Formula
from tieout.matching.index import Index
from tieout.matching.search import Search
from tieout.matching.siblings import (
    RIVAL_LEAD,
    Pairs,
    Siblings,
)
from tieout.model.judgement import Change, Doubt, Judgement
from tieout.model.quantity import Dimension
from tieout.model.statement import Bound, Part, Terms
from tieout.numbers.rounding import shown
from tieout.numbers.scanner import Floats
from tieout.numbers.units import conversion_factors
from tieout.text import cues

UNUSUAL_FORMULA_COST = 0.3
TRIED_PAIRS = 3.0
"""Pairs are so many that their competition counts this much more than that of stored values."""


def _formulas(search: Search) -> list[tuple[Formula, float]]:
    quantity = search.statement.quantity
    is_change = search.is_change or quantity.signed
    if quantity.dimension is Dimension.TIMES or (
        quantity.unit is None and not cues.RATIO.isdisjoint(search.own)
    ):
        return [(RATIO, 0.0)]
    if quantity.dimension is not Dimension.PERCENT:
        return (
            [(DIFFERENCE, 0.0), *([(POINTS, UNUSUAL_FORMULA_COST)] if quantity.unit is None else [])]
            if is_change
            else []
        )
    if quantity.unit and quantity.unit.symbol == "points":
        return [(DIFFERENCE, 0.0), (POINTS, 0.0)]
    if is_change or any(search.statement.subject.get(term, 0) >= 0.35 for term in cues.CHANGE):
        return [
            (RELATIVE, 0.0),
            (POINTS, UNUSUAL_FORMULA_COST),
            (DIFFERENCE, UNUSUAL_FORMULA_COST),
            (SHARE, 2 * UNUSUAL_FORMULA_COST),
        ]
    return [(SHARE, UNUSUAL_FORMULA_COST)]


class _Results(NamedTuple):
    formula: Formula
    is_reversed: bool
    values: Floats
    scores: Floats


def _results(search: Search, pairs: Pairs) -> Iterator[_Results]:
    index, unit = search.index, search.statement.quantity.unit
    a, b = index.values[pairs.first], index.values[pairs.second]
    for formula, cost in _formulas(search):
        scale: Floats | float = 1.0
        if formula is DIFFERENCE and unit:
            stored = [index.observations[at].unit for at in pairs.first.tolist()]
            factors = {
                other: (conversion_factors(other, unit) or [np.nan])[-1] if other else 1.0
                for other in set(stored)
            }
            scale = np.array([factors[other] for other in stored])
            if unit.dimension is Dimension.PERCENT and unit.symbol != "points":
                scale = np.where(
                    (np.maximum(abs(a), abs(b)) <= 100)
                    & ((a > 1) | np.array([other is not None for other in stored])),
                    scale,
                    np.nan,
                )
        yield _Results(formula, False, formula(a, b) * scale, pairs.scores - cost)
        if formula in (RELATIVE, RATIO):
            yield _Results(
                formula,
                True,
                formula(b, a),
                pairs.scores - cost - (formula is RELATIVE) * UNUSUAL_FORMULA_COST,
            )


def derive(search: Search, siblings: Siblings, extra: Terms) -> Judgement | None:
    """`extra` holds what the table or the sentence's other numbers suggest."""
    statement, index = search.statement, search.index
    if statement.part in (Part.SPREAD, Part.NUMERATOR, Part.DENOMINATOR) or not _formulas(search):
        return None
    said = {term: weight for term, weight in search.said().items() if term not in cues.CHANGE}
    pairs = siblings.pairs(search.scores(said, extra), said, statement.against)
    if pairs is None:
        return None
    results = list(_results(search, pairs))
    sizes, scores = (
        np.abs([result.values for result in results]),
        np.array([result.scores for result in results]),
    )
    is_right = (sizes >= search.low) & (sizes <= search.high)
    if not is_right.any():
        return None
    which, place = np.unravel_index(np.argmax(np.where(is_right, scores, -np.inf)), scores.shape)
    result, score = results[which], scores[which, place]
    size, width = (
        abs(statement.quantity.value),
        search.high - search.low if statement.bound is not Bound.EXACT else statement.quantity.step,
    )
    low, high = neighbourhood(size, width)
    is_near = (sizes >= low) & (sizes <= high) & ~is_right
    others = TRIED_PAIRS * competition(sizes[is_near], scores[is_near] - score, width)
    agreement = agreement_for(score)
    if is_coincidence(others, size, width, agreement):
        return None
    judgement = _judgement(index, pairs, result, int(place))
    is_better = (
        (pairs.first == pairs.first[place])
        & (pairs.named >= pairs.named[place] + RIVAL_LEAD)
        & np.isfinite(result.values)
    )
    if (
        is_better.any()
        and statement.against
        and index.key_ids[pairs.first[place]] == index.key_ids[pairs.second[place]]
    ):
        rival = _judgement(index, pairs, result, int(np.argmax(np.where(is_better, pairs.scores, -np.inf))))
        reason = f"it would be {judgement.reason}; the comparison that the words name gives {rival.reason}"
        return Judgement(
            verdict="unsupported",
            reason=reason,
            operands=judgement.operands,
            rival=rival.operands[-1],
            doubt=Doubt.RIVAL,
        )
    return judgement


def _judgement(index: Index, pairs: Pairs, result: _Results, place: int) -> Judgement:
    subject, other = index.observations[pairs.first[place]], index.observations[pairs.second[place]]
    a, b = (other, subject) if result.is_reversed else (subject, other)
    value = float(result.values[place])
    working = result.formula.spelled([shown(a.value), shown(b.value)])
    is_directed = result.formula.is_change and not result.is_reversed and pairs.named[place] >= RIVAL_LEAD
    return Judgement(
        verdict="derived",
        reason=f"{working} = {shown(value)}, from {named(a)} and {named(b)}",
        operands=(subject, other),
        exact=value,
        change=Change(other.value, subject.value, subject.key)
        if is_directed and subject.key == other.key
        else None,
    )
