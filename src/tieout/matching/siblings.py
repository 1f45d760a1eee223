"""Pairs the observations that fit a subject with those that differ from them least."""

from typing import NamedTuple

import numpy as np

from tieout.matching.facet_terms import IS_SPREAD
from tieout.matching.index import Index
from tieout.model.observation import Facet
from tieout.model.statement import Terms
from tieout.numbers.scanner import Floats, Ints
from tieout.text import cues
from tieout.text.cues import REPLICATES
from tieout.text.terms import blend, term_set, words

ANCHORS = 40
SIBLINGS = 24
NAMED_SIBLINGS = 6
"""Further siblings, however far, that the words name as the other side of the comparison."""
OTHER_SEED = 10
"""In facets. One method's best seed against another's worst is no comparison."""
ANCHOR_REACH = 1.3
"""An anchor scores within this of the best."""
FAR_SIBLING_COST = 0.35
"""For each facet in which a sibling differs, beyond those of the closest."""
RIVAL_LEAD = 0.8
BASELINES = dict.fromkeys(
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
        distances[[_mixes_seeds(own, index.observations[peer].record.facets) for peer in peers.tolist()]] += (
            OTHER_SEED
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

    def pairs(self, scores: Floats, said: Terms, against: Terms) -> Pairs | None:
        """Pair the observations that fit best with their siblings."""
        index = self._index
        if not len(scores):
            return None
        scores = np.where(index.mid_series & (scores < scores.max()), -np.inf, scores)
        anchors = _top(scores, min(ANCHORS, len(scores)))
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
        other_side = blend((said, 0.6), (index.known(against), 1.0), (index.known(BASELINES), 1.0))
        gains = np.array(list(other_side.values())) @ (
            index.holds(other_side, second) & ~index.holds(other_side, first)
        )
        return Pairs(first, second, scores[first] + np.minimum(gains, 1.5) - costs, np.minimum(gains, 1.5))


def _top(scores: Floats, count: int) -> Ints:
    floor = np.partition(scores, -count)[-count]
    ids = np.flatnonzero(scores >= floor)
    return ids[np.argsort(-scores[ids], kind="stable")[:count]]


def _mixes_seeds(own: set[Facet], other: tuple[Facet, ...]) -> bool:
    is_seed = [not REPLICATES.isdisjoint(words(facet.axis)[-1:]) for facet in own.symmetric_difference(other)]
    return any(is_seed) and not all(is_seed)
