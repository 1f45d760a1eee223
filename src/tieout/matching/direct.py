"""Judges a statement against single observations: value, then rival, then chance, then origin."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tieout.matching import explain
from tieout.matching.chance import (
    NEIGHBOURHOOD,
    Agreement,
    agreement_for,
    chance,
    competition,
    neighbourhood,
)
from tieout.matching.costs import GENERATED_COST
from tieout.matching.facet_terms import MARK, facet_terms
from tieout.matching.index import View
from tieout.matching.nearest import named_values
from tieout.matching.neighbours import Neighbours
from tieout.matching.review.docket import Docket, docket_of
from tieout.matching.review.naming import Naming
from tieout.matching.rivals import find_rival
from tieout.matching.search import CLOSE_SECOND, Hit, Search
from tieout.matching.weighing import LIKE_SIZE, Rival, Weighing, contenders
from tieout.matching.wording import names_key
from tieout.model.judgement import Doubt, Judgement
from tieout.model.observation import FacetKind
from tieout.model.quantity import Dimension
from tieout.model.statement import Bound, Part, Terms
from tieout.text.cues import metric_groups
from tieout.text.terms import GENERIC, words

MOST_HITS = 4
BEYOND_CHANCE = 4
"""A match of this many digits needs no review if it has no rival, and no other number claims it."""
SAME_UNIT_BONUS = 0.4
NAMED_KEY = 0.45
NAMED_KEY_BONUS = 0.75
"""Naming what was measured counts for more than naming a folder."""


class Outcome(NamedTuple):
    judgement: Judgement
    at: int | None
    """The observation that backs the statement."""
    is_aligned: bool = False
    """The failure rests on the rest of the table."""
    is_stated: bool = False
    """It rests on a name that the document states, which no pattern of other numbers outweighs."""
    hits: Sequence[Hit] = ()
    nearest: View | None = None
    """The observations that fit the subject best, with the value or not. The best comes first."""
    docket: Docket | None = None
    """For the review, unless the matter is beyond doubt."""
    fit: float = 0.0
    chance: float = 0.0
    """How well the docket's first hit agrees with the subject, and how easily a made-up number would."""


def judge(search: Search, expected: Terms, neighbours: Neighbours, naming: Naming) -> Outcome:
    """`expected` holds what the rest of its table leads one to expect."""
    said, nearby = search.said(), neighbours.suggested
    scores = search.scores(said, expected, nearby)
    weighing = Weighing(said, expected, nearby, scores, neighbours.taken, neighbours.taken_nearby)
    hits = search.hits(MOST_HITS, said, expected, nearby)
    outcome = _outcome(search, hits, weighing)
    hits = [hit for hit in hits if not search.index.is_generated[hit.at]]
    admissible = [hit for hit in hits if not _objection(search, hit)]
    is_plain = outcome.judgement.passed and not search.is_contested
    if (
        not admissible
        or admissible[0].score < hits[0].score - CLOSE_SECOND
        or search.statement.bound in (Bound.ABOVE, Bound.BELOW)
        or (is_plain and search.statement.quantity.digits >= BEYOND_CHANCE)
    ):
        return outcome._replace(hits=hits, nearest=_nearest(search, hits, weighing))
    first = admissible[0]
    docket = docket_of(search, admissible, weighing, naming)
    return outcome._replace(
        hits=hits,
        nearest=docket.view,
        docket=docket,
        fit=_fit(search, first, weighing),
        chance=_chance(search, first, weighing, Agreement.NONE),
    )


def _nearest(search: Search, hits: Sequence[Hit], weighing: Weighing) -> View:
    others, rated = contenders(search, weighing, LIKE_SIZE, 0.0, MOST_HITS)
    scores = np.concatenate(([hit.score for hit in hits], rated))
    return search.view_of(hits).followed_by(others).part(np.argsort(-scores, kind="stable"))


def _outcome(search: Search, hits: Sequence[Hit], weighing: Weighing) -> Outcome:
    said, failures = weighing.said, []
    for hit in hits:
        if hit.score >= hits[0].score - CLOSE_SECOND:
            failures.append(_judge_hit(search, hit, weighing))
            if failures[-1].judgement.passed:
                return failures[-1]
    failure = failures[0].judgement if failures else explain.absent()
    if failure.doubt is Doubt.RIVAL or failure.verdict == "generated":
        return failures[0]
    rivals = named_values(search, weighing)
    if rivals and all(
        _satisfies_bound(search, rival) and names_key(search, rival.at, said) for rival in rivals
    ):
        return Outcome(explain.passed(search, Hit(rivals[0].at, rivals[0].factor, 0.0)), rivals[0].at)
    if rivals and rivals[0].is_clear and not _satisfies_bound(search, rivals[0]):
        return Outcome(explain.contradicted(search, rivals[0]), None, rivals[0].is_aligned)
    return Outcome(explain.with_nearest(failure, search, rivals[0] if rivals else None), None)


def _satisfies_bound(search: Search, rival: Rival) -> bool:
    value, bound = search.index.values[rival.at] * rival.factor, search.statement.bound
    limit = search.statement.quantity.value
    return bool((bound is Bound.ABOVE and value >= limit) or (bound is Bound.BELOW and value <= limit))


def _judge_hit(search: Search, hit: Hit, weighing: Weighing) -> Outcome:
    index = search.index
    agreement = agreement_for(_fit(search, hit, weighing))
    if index.is_generated[hit.at]:
        hit = hit._replace(score=hit.score + GENERATED_COST)
        is_typed = search.statement.quantity.digits >= (2 if agreement is Agreement.STRONG else 3)
        return Outcome(explain.generated(search, hit) if is_typed else explain.absent(), None)
    if rival := find_rival(search, hit, weighing):
        if search.statement.bound is Bound.ABOUT or search.statement.part in (Part.LOW, Part.HIGH):
            rival = rival._replace(is_clear=False)  # a rough figure seldom stands for one stored value
        is_real = search.statement.quantity.digits > 1 and index.costs[hit.at] <= 0.4
        return Outcome(
            explain.outranked(search, hit, rival, is_real), None, rival.is_aligned, rival.is_stated
        )
    if objection := _objection(search, hit):
        return Outcome(explain.doubted(search, hit, *objection), None)
    if _chance(search, hit, weighing, agreement) > agreement.value.limit:
        return Outcome(explain.coincidence(search, hit), None)
    return Outcome(explain.passed(search, hit), hit.at)


def _objection(search: Search, hit: Hit) -> tuple[Doubt, str] | None:
    """Return why an observation cannot back the number, however well all else fits."""
    if _is_other_metric(search, hit):
        return Doubt.RIVAL, "which is another metric"
    if search.is_about_an_end and search.index.mid_series[hit.at]:
        return Doubt.COINCIDENCE, "in the middle of a series, so neither final nor best"
    return None


def _fit(search: Search, hit: Hit, weighing: Weighing) -> float:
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
    is_named = any(held.get(term, 0.0) >= NAMED_KEY for term in key)
    cost = index.costs[hit.at] - GENERATED_COST * index.is_generated[hit.at] + hit.cost
    fit = sum(weight for term, weight in held.items() if term[0] != MARK) + aligned + beside - cost
    unit = index.observations[hit.at].unit
    fit += SAME_UNIT_BONUS * (unit is not None and unit == search.statement.quantity.unit)
    return float(max(fit, 0) + NAMED_KEY_BONUS if is_named else fit)


def _chance(search: Search, hit: Hit, weighing: Weighing, agreement: Agreement) -> float:
    index, quantity = search.index, search.statement.quantity
    size, width = abs(quantity.value), search.width_for(index.values[hit.at] * hit.factor)
    view = search.view.between(*neighbourhood(size, width))
    rated = search.rate(view, weighing.scores[view.ids])
    is_other = ((view.sizes < search.low) | (view.sizes > search.high)) & (rated > -GENERATED_COST / 2)
    is_other &= (view.sizes[:, None] != np.abs(index.values[list(weighing.taken)] * hit.factor)).all(axis=1)
    others = competition(view.sizes[is_other], rated[is_other] - hit.score, width)
    if index.hidden_density[hit.at] and not _names_its_step(search, hit, weighing):
        others += index.hidden_density[hit.at] / hit.factor * 2 * NEIGHBOURHOOD * size
    return chance(others, size, width, agreement)


def _names_its_step(search: Search, hit: Hit, weighing: Weighing) -> bool:
    facets = search.index.observations[hit.at].record.facets
    return any(
        facet.kind is FacetKind.STEP and not facet_terms(facet).isdisjoint(weighing.said) for facet in facets
    )


def _is_other_metric(search: Search, hit: Hit) -> bool:
    claimed = metric_groups(search.own)
    stored = metric_groups(search.index.key_terms_of(hit.at))
    if search.statement.quantity.dimension is Dimension.TIME and search.index.is_bare[hit.at] and stored:
        return stored.isdisjoint(metric_groups(["time"]))
    in_sentence = metric_groups(term for term, weight in search.statement.subject.items() if weight >= 0.45)
    return bool(claimed and stored) and in_sentence.isdisjoint(metric_groups(search.index.terms_of(hit.at)))
