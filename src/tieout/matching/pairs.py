"""Derives a change or a ratio from two observations, one that fits the subject and one of its siblings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tieout.matching.chance import AS_GOOD, agreement_for, competition, is_coincidence, neighbourhood
from tieout.matching.explain import named
from tieout.matching.formulas import DIFFERENCE, POINTS, RATIO, RELATIVE, SHARE, Formula
from tieout.matching.repeats import labels_of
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
from tieout.text.cues import are_other_metrics
from tieout.text.terms import term_for

UNUSUAL_FORMULA_COST = 0.3
TRIED_PAIRS = 3.0
"""Pairs are so many that their competition counts this much more than that of stored values."""


def likely_formulas(search: Search) -> list[tuple[Formula, float]]:
    """Return the formulas on two values that could give this number, each with its cost."""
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
    for formula, cost in likely_formulas(search):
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
    if statement.part in (Part.SPREAD, Part.NUMERATOR, Part.DENOMINATOR) or not likely_formulas(search):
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
    labels = labels_of(statement)
    scores[:, [are_other_metrics(labels, index.terms_of(at)) for at in pairs.first.tolist()]] = -np.inf
    is_right = (sizes >= search.low) & (sizes <= search.high) & (scores > -np.inf)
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
    # The mean and the median of the same two benchmarks make one comparison, not two.
    firsts, seconds = index.record_ids[pairs.first], index.record_ids[pairs.second]
    is_same = (firsts == firsts[place]) & (seconds == seconds[place]) & (firsts != seconds)
    is_same &= np.array([index.observations[at].trials is not None for at in pairs.first.tolist()])
    is_near[which] &= ~is_same | (scores[which] > score + AS_GOOD)
    others = TRIED_PAIRS * competition(sizes[is_near], scores[is_near] - score, width)
    agreement = agreement_for(score)
    if is_coincidence(others, size, width, agreement):
        return None
    judgement = _judgement(search, pairs, result, int(place))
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
        rival = _judgement(search, pairs, result, int(np.argmax(np.where(is_better, pairs.scores, -np.inf))))
        reason = f"it would be {judgement.reason}; the comparison that the words name gives {rival.reason}"
        return Judgement(
            verdict="unsupported",
            reason=reason,
            operands=judgement.operands,
            rival=rival.operands[-1],
            doubt=Doubt.RIVAL,
        )
    return judgement


def _judgement(search: Search, pairs: Pairs, result: _Results, place: int) -> Judgement:
    index = search.index
    subject, other = index.observations[pairs.first[place]], index.observations[pairs.second[place]]
    a, b = (other, subject) if result.is_reversed else (subject, other)
    value = float(result.values[place])
    working = result.formula.spelled([shown(a.value), shown(b.value)])
    is_directed = (
        bool(search.statement.against)
        and pairs.named[place] >= RIVAL_LEAD
        and _names_subject(search, pairs, place)
    )
    return Judgement(
        verdict="derived",
        reason=f"{working} = {shown(value)}, from {named(a)} and {named(b)}",
        operands=(subject, other),
        exact=value,
        change=Change(other.value, subject.value, subject.key)
        if is_directed and subject.key == other.key
        else None,
    )


def _names_subject(search: Search, pairs: Pairs, place: int) -> bool:
    """Tell whether the words say which of the two values is the one compared, and which the yardstick."""
    first, second = (search.index.terms_of(int(side[place])) for side in (pairs.first, pairs.second))
    return not (second - first).isdisjoint(search.statement.against) and (first - second).isdisjoint(
        search.statement.against
    )


def complement(search: Search) -> Judgement | None:
    """Derive an error rate from the accuracy that best fits the rest of the subject."""
    index, quantity = search.index, search.statement.quantity
    accuracies = index.posting(term_for("accuracy"))
    if term_for("error") not in search.own or search.is_change or not len(accuracies) or quantity.digits < 2:
        return None
    scores = search.scores(search.said(), ids=accuracies)
    for at in accuracies[scores >= scores.max() - AS_GOOD][:3].tolist():
        whole = 1 if index.is_fraction[at] else 100
        value = (whole - index.values[at]) * (100 if quantity.unit or quantity.value > 1 else 1) / whole
        if search.low <= value <= search.high:
            observation = index.observations[at]
            reason = f"{whole} − {shown(observation.value)}, from {named(observation).rstrip(',')}"
            return Judgement(verdict="derived", reason=reason, operands=(observation,), exact=float(value))
    return None
