"""Asks in the other direction: which observation fits the subject best, whatever its value?"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tieout.matching.facet_terms import IS_SPREAD, facet_terms
from tieout.matching.index import Index, View
from tieout.matching.search import Hit, Search
from tieout.model.observation import FacetKind
from tieout.model.statement import Bound, Part, Terms
from tieout.numbers.scanner import Floats, Ints
from tieout.text.terms import GENERIC, words

LIKE_SIZE = 5.0
"""A value further off than this factor is some other quantity."""
CONTENDERS = 40
PEER_LEAD = 0.45
STRANGER_LEAD = 1.4
"""The lead that a rival needs, if it shares the match's key or record, and if it shares neither."""
TELLING_WORD = 0.55
"""A rival must have a word that belongs to this number, not merely to its surroundings."""
CLEAR_LEAD = 0.9
ALIGNED_LEAD = 0.35
CLEAR_ALIGNMENT = 1.9
CLEAR_FIT = 2.0


class Weighing(NamedTuple):
    said: Terms
    expected: Terms
    nearby: Terms
    scores: Floats
    taken: Collection[int]
    """Observations that back the sentence's other numbers."""


class Rival(NamedTuple):
    at: int
    factor: float
    is_clear: bool
    """Certain enough to accuse the document."""


def _contenders(search: Search, scores: Floats, reach: float, floor: float) -> tuple[View, Floats]:
    size = max(abs(search.statement.quantity.value), search.statement.quantity.step)
    view = search.view.between(size / reach if search.statement.quantity.value else 0, size * reach)
    rated = scores[view.ids] - view.costs
    is_other = (view.sizes < search.low) | (view.sizes > search.high) | (search.rate(view, scores) == -np.inf)
    places = np.flatnonzero(is_other & (rated > floor))
    if len(places) > CONTENDERS:
        places = places[np.argpartition(-rated[places], CONTENDERS)[:CONTENDERS]]
    places = places[np.lexsort((places, -rated[places]))]
    return View(*(column[places] for column in view)), rated[places]


def _sums(index: Index, weights: Terms, at: int, ids: Ints) -> tuple[Floats, Floats, Floats]:
    """Return the weight that each of `ids` has and `at` lacks, the reverse, and the heaviest such term."""
    held = index.holds(weights, np.concatenate(([at], ids)))
    column = np.array(list(weights.values())).reshape(-1, 1)
    gains, losses = column * (held[:, 1:] & ~held[:, :1]), column * (held[:, :1] & ~held[:, 1:])
    return gains.sum(axis=0), losses.sum(axis=0), gains.max(axis=0, initial=0.0)


def find_rival(search: Search, hit: Hit, weighing: Weighing) -> Rival | None:
    """Return an observation with another value that fits the subject clearly better than the hit."""
    return _named_sibling(search, hit, weighing) or _better_fit(search, hit, weighing)


def _better_fit(search: Search, hit: Hit, weighing: Weighing) -> Rival | None:
    index = search.index
    view, rated = _contenders(search, weighing.scores, LIKE_SIZE, hit.score + min(PEER_LEAD, ALIGNED_LEAD))
    if not len(view.ids):
        return None
    gained, lost, telling = _sums(index, weighing.said, hit.at, view.ids)
    aligned, unaligned, _ = _sums(index, weighing.expected, hit.at, view.ids)
    for place, at in enumerate(view.ids.tolist()):
        if at in weighing.taken or not _is_comparable(search, at):
            continue
        lead = rated[place] - hit.score
        is_peer = _are_peers(index, at, hit.at)
        if aligned[place] - unaligned[place] >= ALIGNED_LEAD and unaligned[place] < aligned[place] / 2:
            return Rival(
                at,
                view.factors[place],
                aligned[place] - unaligned[place] >= 0.7 and lost[place] <= gained[place],
            )
        is_told = telling[place] >= TELLING_WORD or gained[place] - lost[place] >= 1.2
        if (
            is_told
            and lead >= (PEER_LEAD if is_peer else STRANGER_LEAD)
            and (is_peer or _key_is_named(search, at, weighing))
        ):
            is_clear = is_peer and telling[place] >= CLEAR_LEAD and lost[place] <= 0.35 and lead >= CLEAR_LEAD
            return Rival(at, view.factors[place], bool(is_clear))
    return None


def _named_sibling(search: Search, hit: Hit, weighing: Weighing) -> Rival | None:
    """A name that the document states outranks what a table's majority, or a neighbour, suggests."""
    index = search.index
    peers = index.with_key_of(hit.at)
    if len(peers) < 2 or not (weighing.expected or weighing.nearby):
        return None
    named = {
        term: weight
        for term, weight in weighing.said.items()
        if weight >= 0.55 and term[-1].isdigit() and term[0] != "#"
    }
    gained, _, _ = _sums(index, named, hit.at, peers)
    peers = peers[gained > 0][: CONTENDERS * 10]
    gained, lost, _ = _sums(index, weighing.said, hit.at, peers)
    own = set(index.observations[hit.at].record.facets)
    for place in np.flatnonzero((lost < 0.2) & (gained >= 0.55)).tolist():
        at = int(peers[place])
        differing = own.symmetric_difference(index.observations[at].record.facets)
        is_sibling = len(differing) == 2 and len({facet.axis for facet in differing}) == 1
        if (
            is_sibling
            and at not in weighing.taken
            and not search.low <= abs(index.values[at] * hit.factor) <= search.high
        ):
            return Rival(at, hit.factor, True)
    return None


def _are_peers(index: Index, a: int, b: int) -> bool:
    first, second = index.observations[a], index.observations[b]
    return (
        first.key == second.key
        or first.record.facets == second.record.facets
        or (first.record.source == second.record.source and not first.statistic and not second.statistic)
    )


def _is_comparable(search: Search, at: int) -> bool:
    is_spread = IS_SPREAD in search.index.terms_of(at)
    return is_spread if search.statement.part is Part.SPREAD else True


def _key_is_named(search: Search, at: int, weighing: Weighing) -> bool:
    key = set(words(search.index.observations[at].key)) - GENERIC - {"mean"}
    return bool(key) and 2 * sum(weighing.said.get(term, 0.0) >= 0.45 for term in key) > len(key)


def named_value(search: Search, weighing: Weighing) -> Rival | None:
    """Return the observation that best fits a subject whose value nothing holds."""
    index, statement = search.index, search.statement
    is_open = bool(weighing.expected) or statement.bound in (Bound.ABOVE, Bound.BELOW)
    view, rated = _contenders(search, weighing.scores, 1e12 if is_open else LIKE_SIZE, 0.6)
    usable = [
        place
        for place, at in enumerate(view.ids.tolist())
        if at not in weighing.taken and _is_comparable(search, at)
    ]
    if not usable:
        return None
    at, factor = int(view.ids[usable[0]]), float(view.factors[usable[0]])
    is_alone = all(
        rated[place] < rated[usable[0]] - 0.2
        or view.ids[place] == at
        or index.values[view.ids[place]] == index.values[at]
        for place in usable[1:]
    )
    own_terms = index.terms_of(at)
    aligned = sum(weight for term, weight in weighing.expected.items() if term in own_terms)
    is_aligned = aligned >= max(CLEAR_ALIGNMENT, 0.85 * sum(weighing.expected.values()))
    is_clear = is_alone and (is_aligned or _is_spelled_out(search, at, weighing, rated[usable[0]]))
    return Rival(at, factor, is_clear and not view.costs[usable[0]] > 0.2)


def _is_spelled_out(search: Search, at: int, weighing: Weighing, score: float) -> bool:
    """Tell whether the words name the key, and each facet in which the observation differs from its peers."""
    index, statement = search.index, search.statement
    observation = index.observations[at]
    if score < CLEAR_FIT or observation.statistic or search.is_change or statement.part is not Part.VALUE:
        return False
    key = set(words(observation.key)) - GENERIC
    if not key or any(weighing.said.get(term, 0.0) < 0.7 for term in key) or index.costs[at] > 0:
        return False
    peers = [index.observations[peer].record.facets for peer in index.with_key_of(at)[:200].tolist()]
    telling = set(observation.record.facets) - set(observation.record.facets).intersection(*peers)
    named = [
        any(weighing.said.get(term, 0.0) >= 0.6 for term in facet_terms(f))
        for f in telling
        if f.kind is not FacetKind.INDEX
    ]
    return (all(named) and bool(named)) or (statement.bound in (Bound.ABOVE, Bound.BELOW) and not telling)
