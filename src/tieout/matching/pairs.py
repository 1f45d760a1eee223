"""Derives a change or a ratio from two observations, one that fits the subject and one of its siblings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tieout.matching.chance import agreement_for, competition, is_coincidence, neighbourhood
from tieout.matching.explain import named
from tieout.matching.facet_terms import IS_SPREAD
from tieout.matching.formulas import DIFFERENCE, POINTS, RATIO, RELATIVE, SHARE, Formula
from tieout.matching.index import Index
from tieout.matching.search import Search
from tieout.model.judgement import Change, Doubt, Judgement
from tieout.model.quantity import Dimension
from tieout.model.statement import Bound, Part, Terms
from tieout.numbers.rounding import shown
from tieout.numbers.scanner import Floats, Ints
from tieout.numbers.units import conversion_factors
from tieout.text import cues
from tieout.text.terms import blend, term_set, words

ANCHORS = 40
SIBLINGS = 24
NAMED_SIBLINGS = 6
"""Further siblings, however far, that the words name as the other side of the comparison."""
ANCHOR_REACH = 1.3
"""An anchor scores within this of the best."""
FAR_SIBLING_COST = 0.35
"""For each facet in which a sibling differs, beyond those of the closest."""
UNUSUAL_FORMULA_COST = 0.3
TRIED_PAIRS = 3.0
"""Pairs are so many that their competition counts this much more than that of stored values."""
RIVAL_LEAD = 0.8

_BASELINES = dict.fromkeys(
    term_set("baseline control base original default reference vanilla before total"), 0.35
)


class Pairs(NamedTuple):
    first: Ints
    second: Ints
    scores: Floats
    named: Floats
    """How much of the score comes from naming the second as what the first is compared with."""


class Siblings:
    """For an observation, those that differ from it least."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._known: dict[int, tuple[Ints, Floats]] = {}

    def of(self, at: int) -> tuple[Ints, Floats]:
        if at not in self._known:
            self._known[at] = self._find(at)
        return self._known[at]

    def _find(self, at: int) -> tuple[Ints, Floats]:
        index = self._index
        observation = index.observations[at]
        own = set(observation.record.facets)
        peers = index.with_key_of(at)
        peers = peers[np.argsort(np.abs(peers - at), kind="stable")[1:400]]
        peers = (
            peers[[index.observations[peer].unit == observation.unit for peer in peers.tolist()]]
            if len(peers)
            else peers
        )
        distances = np.array(
            [
                len(own.symmetric_difference(index.observations[peer].record.facets)) / 2
                for peer in peers.tolist()
            ]
        )
        closest = np.argsort(distances, kind="stable")[:SIBLINGS]
        costs = FAR_SIBLING_COST * (distances[closest] - distances.min(initial=np.inf))
        costs += np.maximum(index.costs[peers[closest]] - index.costs[at], 0) + index.costs[at] / 2
        key = set(words(observation.key))
        beside = [
            other
            for other in index.with_record_of(at)[:60].tolist()
            if other != at
            and (mate := index.observations[other]).unit == observation.unit
            and mate.statistic == observation.statistic
            and IS_SPREAD not in index.key_terms_of(other)
            and cues.metric_groups(words(mate.key)) == cues.metric_groups(key)
        ]
        beside_costs = [
            0.1 if key.intersection(words(index.observations[other].key)) else 0.4 for other in beside
        ]
        return np.concatenate((peers[closest], beside)).astype(np.intp), np.concatenate((costs, beside_costs))

    def pairs(
        self, scores: Floats, said: Terms, against: Terms, usable: Floats | None = None
    ) -> Pairs | None:
        """Pair the observations that fit best with their siblings."""
        index = self._index
        scores = (
            np.where(index.mid_series & (scores < scores.max(initial=0)), -np.inf, scores)
            if usable is None
            else scores + usable
        )
        anchors = (
            np.argsort(-scores, kind="stable")[:ANCHORS] if len(scores) < 2000 else _top(scores, ANCHORS)
        )
        anchors = anchors[scores[anchors] > max(-1.0, scores.max(initial=0) - ANCHOR_REACH)]
        found = [self.of(at) for at in anchors.tolist()]
        if compared := index.known(against):
            fit = index.fit(compared)
            for place, at in enumerate(anchors[:NAMED_SIBLINGS].tolist()):
                peers = np.setdiff1d(index.with_key_of(at), np.append(found[place][0], at))
                peers = peers[fit[peers] >= max(fit[at] + RIVAL_LEAD, fit[peers].max(initial=0))][
                    :NAMED_SIBLINGS
                ]
                found[place] = (
                    np.append(found[place][0], peers),
                    np.append(found[place][1], FAR_SIBLING_COST + index.costs[peers]),
                )
        if not any(len(ids) for ids, _ in found):
            return None
        first = np.repeat(anchors, [len(ids) for ids, _ in found])
        second, costs = (np.concatenate(part) for part in zip(*found, strict=True))
        other_side = blend((said, 0.6), (index.known(against), 1.0), (index.known(_BASELINES), 1.0))
        gains = np.array(list(other_side.values())) @ (
            index.holds(other_side, second) & ~index.holds(other_side, first)
        )
        return Pairs(first, second, scores[first] + np.minimum(gains, 1.5) - costs, np.minimum(gains, 1.5))


def _top(scores: Floats, count: int) -> Ints:
    floor = np.partition(scores, -count)[-count]
    ids = np.flatnonzero(scores >= floor)
    return ids[np.argsort(-scores[ids], kind="stable")[:count]]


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
