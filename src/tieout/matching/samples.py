"""The samples in the evidence, and which of them a subject could be comparing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from tieout.matching.facet_terms import facet_terms
from tieout.matching.index import Index
from tieout.matching.search import Search
from tieout.model.observation import Facet, Observation, Record
from tieout.model.statement import OWN_WORD, Statement
from tieout.numbers.scanner import Floats
from tieout.text.terms import GENERIC, term_set, terms

MOST_SAMPLES = 40
MOST_COMPARISONS = 40
SUBGROUP_COST = 0.5
"""For each halving of a sample beyond the first: a test on a small subgroup is seldom meant."""
SALIENCE = 0.8
"""For arms that the document keeps naming, as it does its treatment and its control."""
REUSED_BONUS = 0.8
"""A paper reports several figures for the same arms."""

_UNITS = term_set("participant subject patient seed run")

Comparison = tuple[tuple[int, ...], float]
"""The observations that are the samples' means, and how well they fit."""


class Samples:
    def __init__(self, index: Index, statements: Sequence[Statement]) -> None:
        self._index = index
        means = {
            at: o
            for at, o in enumerate(index.observations)
            if o.statistic == "mean" and len(o.members) > 2 and not o.members[0].totals
        }
        self.ids = np.array(list(means), np.intp)
        widest: Counter[tuple[str, str]] = Counter()
        self._arms: defaultdict[Hashable, list[int]] = defaultdict(list)
        for at, mean in means.items():
            widest[mean.key, mean.record.source] = max(
                widest[mean.key, mean.record.source], len(mean.members)
            )
            self._arms[_kind(mean)].append(at)
        halvings = np.log2(
            [widest[mean.key, mean.record.source] / len(mean.members) for mean in means.values()]
        )
        self._costs = SUBGROUP_COST * np.clip(halvings - 1, 0, 3)
        self._mentions = Counter(
            t for s in statements for t, w in (*s.subject.items(), *s.against.items()) if w >= OWN_WORD
        )
        self._reused: set[frozenset[Facet]] = set()
        self._levels: dict[int, dict[str, Floats]] = {}

    def fitting(self, search: Search) -> dict[int, float]:
        said = {term: weight for term, weight in search.said().items() if weight > 0 and term != "mean"}
        scores = search.fit(said, self.ids) - self._costs
        best = np.argsort(-scores, kind="stable")[:MOST_SAMPLES]
        return dict(zip(self.ids[best].tolist(), scores[best].tolist(), strict=True))

    def columns(self, fits: dict[int, float]) -> Iterator[Comparison]:
        """Yield two measurements of the same records."""
        for a, b in combinations(list(fits)[: MOST_SAMPLES // 3], 2):
            first, second = self._index.observations[a], self._index.observations[b]
            if (
                first.key != second.key
                and first.record.facets == second.record.facets
                and len(first.members) == len(second.members)
            ):
                yield (a, b), (fits[a] + fits[b]) * 0.75

    def arms(self, search: Search, fits: dict[int, float], together: bool) -> list[Comparison]:
        """Return one measurement in two arms, and with `together` in all arms."""
        index, statement = self._index, search.statement
        found: dict[tuple[int, ...], float] = {}
        for at, score in fits.items():
            mean = index.observations[at]
            peers = [
                peer for peer in self._arms[_kind(mean)][:200] if 0 < len(self._differing((at, peer))) <= 4
            ]
            for peer in peers[:12]:
                other_terms = index.terms_of(peer) - index.terms_of(at)
                named = sum(
                    max(statement.subject.get(t, 0) * 0.6, statement.against.get(t, 0)) for t in other_terms
                )
                key = (min(at, peer), max(at, peer))
                fit = score + min(named, 1.5) - 0.1 * min(len(peers) - 1, 4) + self._familiarity(key)
                found[key] = max(found.get(key, fit), fit)
            if together and len(peers) > 1:
                found.setdefault(tuple(sorted((at, *peers))), score + SALIENCE)
        return sorted(found.items(), key=lambda comparison: -comparison[1])[:MOST_COMPARISONS]

    def _differing(self, ids: tuple[int, ...]) -> frozenset[Facet]:
        facets = [frozenset(self._index.observations[at].record.facets) for at in ids]
        axes = set.intersection(*({facet.axis for facet in found} for found in facets))
        return frozenset(
            f for f in frozenset.union(*facets) - frozenset.intersection(*facets) if f.axis in axes
        )

    def _familiarity(self, ids: tuple[int, ...]) -> float:
        differing = self._differing(ids)
        mentions = min(
            max((self._mentions[term] for term in facet_terms(f) - GENERIC), default=0) for f in differing
        )
        return SALIENCE * min(mentions, 5) / 5 + REUSED_BONUS * (differing in self._reused)

    def note_used(self, ids: tuple[int, ...]) -> None:
        self._reused.add(self._differing(ids))

    def values(self, ids: tuple[int, ...]) -> Iterator[tuple[str, list[Floats]]]:
        """Yield the samples as they are, and averaged per participant or other unit that repeats in them."""
        for at in ids:
            if at not in self._levels:
                self._levels[at] = _at_each_level(self._index.observations[at])
        for level in self._levels[ids[0]]:
            if all(level in self._levels[at] for at in ids):
                yield level, [self._levels[at][level] for at in ids]


def _kind(mean: Observation) -> Hashable:
    """Arms are groups of one grouping, or lists in the same place of different records."""
    return (
        mean.key,
        mean.members[0].statistic,
        mean.record.grouping or frozenset(facet.axis for facet in mean.record.facets),
    )


def _at_each_level(mean: Observation) -> dict[str, Floats]:
    levels = {"": np.array([member.value for member in mean.members])}
    axis = next(
        (facet.axis for facet in mean.members[0].record.facets if not _UNITS.isdisjoint(terms(facet.axis))),
        None,
    )
    if axis:
        groups: defaultdict[tuple[Facet, ...], list[float]] = defaultdict(list)
        for member in mean.members:
            groups[_unit_of(member.record, axis)].append(member.value)
        if 2 < len(groups) < len(mean.members):
            levels[f" over the means per {axis}"] = np.array(
                [sum(group) / len(group) for group in groups.values()]
            )
    return levels


@lru_cache(maxsize=1 << 16)
def _unit_of(record: Record, axis: str) -> tuple[Facet, ...]:
    return tuple(facet for facet in record.facets if facet.axis in (axis, f"{axis} number"))
