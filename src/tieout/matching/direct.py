"""Judges a statement against single observations: value, then rival, then chance, then origin."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tieout.matching import explain
from tieout.matching.chance import AS_GOOD, Agreement, is_coincidence, neighbourhood
from tieout.matching.facet_terms import MARK, facet_terms
from tieout.matching.rivals import Rival, Weighing, find_rival, named_value
from tieout.matching.search import GENERATED_COST, Hit, Search
from tieout.matching.summaries import SPREADS, stored_point
from tieout.model.judgement import Doubt, Judgement
from tieout.model.observation import FacetKind
from tieout.model.statement import Bound, Part, Terms
from tieout.numbers.rounding import rounds_to
from tieout.text.cues import SPREAD, metric_groups
from tieout.text.terms import GENERIC, term_set, words

CLOSE_SECOND = 0.3
"""A hit that scores within this of the best gets a hearing too."""
STRONG_FIT = 1.5
SOME_FIT = 0.45
NAMED_KEY = 0.45

_NEEDS_A_WORD = {"sum": term_set("total"), "median": term_set("median"), "variance": term_set("variance")}


class Outcome(NamedTuple):
    judgement: Judgement
    at: int | None
    """The observation that backs the statement."""


def judge(search: Search, expected: Terms, nearby: Terms, taken: Collection[int]) -> Outcome:
    """`expected` comes from the table, `nearby` and `taken` from the sentence's other numbers."""
    said = search.said()
    weighing = Weighing(said, expected, nearby, search.scores(said, expected, nearby), taken)
    hits = [hit for hit in search.hits(weighing.scores, 12) if _can_be_meant(search, hit, expected)]
    failures = []
    for hit in [hit for hit in hits if hit.score >= hits[0].score - CLOSE_SECOND][:4]:
        judgement = _judge_hit(search, hit, weighing)
        if judgement.passed:
            return Outcome(judgement, hit.at)
        failures.append(judgement)
    if failures and failures[0].doubt is not Doubt.COINCIDENCE:
        return Outcome(failures[0], None)
    rival = named_value(search, weighing)
    if rival and rival.is_clear and not _satisfies_bound(search, rival):
        return Outcome(explain.contradicted(search, rival), None)
    if rival and rival.is_clear:
        return Outcome(explain.passed(search, Hit(rival.at, rival.factor, 0.0)), rival.at)
    return Outcome(explain.with_nearest(failures[0] if failures else explain.absent(), search, rival), None)


def _can_be_meant(search: Search, hit: Hit, expected: Terms) -> bool:
    statement, observation = search.statement, search.index.observations[hit.at]
    if observation.statistic in SPREADS:
        return statement.part is Part.SPREAD or not SPREAD.isdisjoint(statement.subject)
    if observation.statistic == "count":
        return statement.quantity.unit is None and statement.quantity.whole
    if observation.statistic and not stored_point(observation):
        return statement.part is not Part.SPREAD
    return True


def _satisfies_bound(search: Search, rival: Rival) -> bool:
    value, bound = search.index.values[rival.at] * rival.factor, search.statement.bound
    limit = search.statement.quantity.value
    return bool((bound is Bound.ABOVE and value >= limit) or (bound is Bound.BELOW and value <= limit))


def _judge_hit(search: Search, hit: Hit, weighing: Weighing) -> Judgement:
    index = search.index
    if index.is_generated[hit.at]:
        hit = hit._replace(score=hit.score + GENERATED_COST)
        agreement = _agreement(search, hit, weighing)
        is_typed = (
            agreement is not Agreement.NONE
            and search.statement.quantity.digits > 1
            and not _is_chance(search, hit, weighing, agreement)
        )
        return explain.generated(search, hit) if is_typed else explain.absent()
    if rival := find_rival(search, hit, weighing):
        is_real = not _is_chance(search, hit._replace(score=-np.inf), weighing, Agreement.SOME)
        return explain.outranked(search, hit, rival, is_real)
    if _is_other_metric(search, hit):
        return explain.doubted(search, hit, Doubt.RIVAL, "which is another metric")
    if search.is_about_an_end and index.mid_series[hit.at]:
        return explain.doubted(
            search, hit, Doubt.COINCIDENCE, "in the middle of a series, so neither final nor best"
        )
    if _is_chance(search, hit, weighing, _agreement(search, hit, weighing)):
        return explain.doubted(search, hit, Doubt.COINCIDENCE, "which may be a coincidence")
    return explain.passed(search, hit)


def _agreement(search: Search, hit: Hit, weighing: Weighing) -> Agreement:
    index, ids = search.index, np.array([hit.at])
    held = {
        term: weight
        for (term, weight), row in zip(weighing.said.items(), index.holds(weighing.said, ids), strict=True)
        if row[0]
    }
    own_terms = index.terms_of(hit.at)
    aligned = sum(weight for term, weight in weighing.expected.items() if term in own_terms)
    beside = sum(weight for term, weight in weighing.nearby.items() if term in own_terms)
    key = set(words(index.observations[hit.at].key)) - GENERIC
    names_key = any(held.get(term, 0.0) >= NAMED_KEY for term in key)
    fit = (
        sum(weight for term, weight in held.items() if term[0] != MARK)
        + aligned
        + beside
        - index.costs[hit.at]
    )
    if fit >= STRONG_FIT or (names_key and fit >= SOME_FIT + 0.3):
        return Agreement.STRONG
    return Agreement.SOME if fit >= SOME_FIT or names_key else Agreement.NONE


def _is_chance(search: Search, hit: Hit, weighing: Weighing, agreement: Agreement) -> bool:
    index, quantity = search.index, search.statement.quantity
    size = abs(quantity.value)
    is_rounded = search.statement.bound is Bound.EXACT and rounds_to(
        index.values[hit.at] * hit.factor, quantity
    )
    width = quantity.step if is_rounded else search.high - search.low
    view = search.view.between(*neighbourhood(size, width))
    rated = search.rate(view, weighing.scores)
    as_good = (rated >= hit.score - AS_GOOD) & (rated > -GENERATED_COST / 2)
    sizes = view.sizes[as_good & ((view.sizes < search.low) | (view.sizes > search.high))]
    others = float(np.count_nonzero(np.diff(sizes))) + bool(len(sizes))
    if index.hidden_density[hit.at] and not _names_its_step(search, hit, weighing):
        others += index.hidden_density[hit.at] / hit.factor * 2 * 0.2 * size
    return is_coincidence(others, size, width, agreement)


def _names_its_step(search: Search, hit: Hit, weighing: Weighing) -> bool:
    facets = search.index.observations[hit.at].record.facets
    return any(
        facet.kind is FacetKind.STEP and not facet_terms(facet).isdisjoint(weighing.said) for facet in facets
    )


def _is_other_metric(search: Search, hit: Hit) -> bool:
    claimed = metric_groups(search.own)
    stored = metric_groups(search.index.key_terms_of(hit.at))
    in_sentence = metric_groups(term for term, weight in search.statement.subject.items() if weight >= 0.45)
    return bool(claimed and stored) and in_sentence.isdisjoint(metric_groups(search.index.terms_of(hit.at)))
