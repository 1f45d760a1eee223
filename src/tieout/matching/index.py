"""All observations, arranged to answer both questions: which have this value, and which fit this subject."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.matching.aggregates import Aggregates
from tieout.matching.facet_terms import MARK, facet_terms, key_terms
from tieout.matching.scales import Bare, readings
from tieout.matching.summaries import length_of
from tieout.model.observation import Facet, Observation, Record
from tieout.model.quantity import Quantity, Unit
from tieout.model.statement import Terms
from tieout.numbers.scanner import Floats, Ints
from tieout.text.cues import CHANGE, RATIO
from tieout.text.terms import terms, words

SHORT_SERIES = 8
"""Up to this length a list is more often seeds or classes than a curve."""
MID_SERIES_COST = 0.6
NOTABLE_POINT_COST = 0.3
"""For a point logged beside another series' best, such as the accuracy at the lowest loss."""
SHORT_SERIES_COST = 0.15
STATISTIC_COSTS = {
    "": 0.0,
    "last": 0.05,
    "mean": 0.25,
    "max": 0.3,
    "min": 0.3,
    "first": 0.35,
    "share": 0.35,
    "count": 0.4,
}
OTHER_STATISTIC_COST = 0.55
"""A statistic that the claim names earns its word back, and more."""
CROWD_COST = 0.2
SMALL_CROWD = 12
"""One of many like values is less likely to be meant: this much for each factor of e beyond a few."""
PROSE_COST = 0.5
WORDY_KEY_COST = 0.12
"""For each word of a label beyond the fourth: a long one shares words with anything."""
GENERATED_COST = 50.0
"""Puts typed numbers behind every other candidate."""
SIMILAR_WORD = 0.6

_RECORD = f"{MARK}record:"
_POSITION = f"{MARK}position:"
_EMPTY: Ints = np.empty(0, np.intp)


class View(NamedTuple):
    """Observations as they read in one unit, sorted by magnitude. One may appear at several scales."""

    sizes: Floats
    ids: Ints
    factors: Floats
    costs: Floats

    def between(self, low: float, high: float) -> "View":
        part = slice(self.sizes.searchsorted(low), self.sizes.searchsorted(high, side="right"))
        return View(self.sizes[part], self.ids[part], self.factors[part], self.costs[part])


class _Groups:
    """The observations that have each of some codes."""

    def __init__(self, codes: Ints, count: int) -> None:
        self._order = np.argsort(codes, kind="stable")
        self._starts = np.searchsorted(codes[self._order], np.arange(count + 1))

    def of(self, codes: Sequence[int]) -> Ints:
        chosen = np.array(codes, np.intp)
        starts, lengths = self._starts[chosen], self._starts[chosen + 1] - self._starts[chosen]
        found: Ints = self._order[
            np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        ]
        return found


class Index:
    def __init__(self, stored: Sequence[Observation], aggregates: Aggregates) -> None:
        self.observations = [
            observation for observation in stored if not observation.flag
        ] + aggregates.observations
        self.values = np.array([observation.value for observation in self.observations], np.float64)
        records: dict[Record, int] = {}
        keys: dict[tuple[str, str, str], int] = {}
        self.record_ids = np.array(
            [records.setdefault(o.record, len(records)) for o in self.observations], np.intp
        )
        self.key_ids = np.array(
            [
                keys.setdefault((o.key, o.statistic, o.members[0].statistic if o.members else ""), len(keys))
                for o in self.observations
            ],
            np.intp,
        )
        self._keys, self._records = list(keys), list(records)
        self._is_computed = np.array([bool(key[1]) for key in keys], bool)[self.key_ids]
        self._by_record, self._by_key = (
            _Groups(self.record_ids, len(records)),
            _Groups(self.key_ids, len(keys)),
        )
        self._positions = np.array([o.position for o in self.observations], np.intp)
        self._records_with: defaultdict[Facet, list[int]] = defaultdict(list)
        for record, at in records.items():
            for facet in record.facets:
                self._records_with[facet].append(at)
        self._facets_with: defaultdict[str, list[Facet]] = defaultdict(list)
        self._keys_with: defaultdict[str, list[int]] = defaultdict(list)
        for facet in self._records_with:
            for term in facet_terms(facet):
                self._facets_with[term].append(facet)
        for key, at in keys.items():
            for term in key_terms(*key):
                self._keys_with[term].append(at)
        self._by_beginning: defaultdict[str, list[str]] = defaultdict(list)
        for term in {*self._facets_with, *self._keys_with}:
            if len(term) >= 4 and term.isalpha():
                self._by_beginning[term[:4]].append(term)
        self._postings: dict[str, Ints] = {}
        self._terms: dict[int, frozenset[str]] = {}
        self._views: dict[tuple[Unit | None, float], View] = {}
        self.is_generated = np.array([record.origin == "generated" for record in records], bool)[
            self.record_ids
        ]
        self._note_series(aggregates.series)
        self.costs = np.maximum(self.costs, self._crowd_costs() + np.where(self._is_computed, self.costs, 0))
        self.is_whole = self.values == np.round(self.values)
        self.is_bare = np.array([o.unit is None for o in self.observations], bool)
        self.is_prose = np.array([o.in_prose for o in self.observations], bool)
        wordiness = np.array([max(0, len(words(key)) - 4) for key, _, _ in keys])[self.key_ids]
        self.costs += (
            PROSE_COST * self.is_prose + WORDY_KEY_COST * wordiness + GENERATED_COST * self.is_generated
        )
        self.centres = np.array([np.nan if o.centre is None else o.centre for o in self.observations])
        """For a computed spread, the mean that it goes with."""
        self._by_statistic: dict[str, Ints] = {}
        self._by_scale = self._scales()
        self.is_fraction = np.zeros(len(self.values), bool)
        self.is_fraction[self._by_scale.get(Bare.FRACTION, [])] = True

    def _crowd_costs(self) -> Floats:
        kinds: dict[tuple[str, int], int] = {}
        kind = [kinds.setdefault((r.source, len(r.facets)), len(kinds)) for r in self._records]
        codes = self.key_ids * len(kinds) + np.array(kind, np.intp)[self.record_ids]
        _, crowd, sizes = np.unique(codes, return_inverse=True, return_counts=True)
        costs: Floats = CROWD_COST * np.log(
            np.maximum(sizes[crowd] / np.where(self._is_computed, 2, SMALL_CROWD), 1)
        )
        return costs

    def _note_series(self, series: list[tuple[Observation, ...]]) -> None:
        key_costs = [
            STATISTIC_COSTS.get(statistic, OTHER_STATISTIC_COST) + STATISTIC_COSTS.get(inner, 0.0)
            for _, statistic, inner in self._keys
        ]
        self.costs = np.array(key_costs, np.float64)[self.key_ids]
        """What each observation gives up for being an unlikely thing to report."""
        self.mid_series = np.zeros(len(self.values), bool)
        self.hidden_density = np.zeros(len(self.values))
        """For a point of a thinned series: how many values the series had per unit of value."""
        place = self._places = {observation: at for at, observation in enumerate(self.observations)}
        notable = {
            pick(points, key=lambda point: point.value).record
            for points in series
            if len(points) > SHORT_SERIES and points[0].record is not points[1].record
            for pick in (min, max)
        }
        for points in series:
            ids = np.array([place[point] for point in points])
            length = length_of(points)
            if length <= SHORT_SERIES:
                self.costs[ids] = SHORT_SERIES_COST
                continue
            is_notable = np.array([point.record in notable for point in points])
            self.costs[ids] = np.where(is_notable, NOTABLE_POINT_COST, MID_SERIES_COST)
            self.mid_series[ids] = ~is_notable
            if length > len(points):
                self.mid_series[ids], self.costs[ids] = True, MID_SERIES_COST
                self.hidden_density[ids] = length / (float(np.ptp(self.values[ids])) or np.inf)

    def _scales(self) -> dict[Unit | Bare, list[int]]:
        greatest: defaultdict[tuple[str, str], float] = defaultdict(float)
        for o in self.observations:
            if o.unit is None and not o.statistic and abs(o.value) > greatest[o.key, o.record.source]:
                greatest[o.key, o.record.source] = abs(o.value)
        is_relative = {key: not (CHANGE | RATIO).isdisjoint(terms(key)) for key, _, _ in self._keys}
        by_scale: defaultdict[Unit | Bare, list[int]] = defaultdict(list)
        for at, o in enumerate(self.observations):
            if o.unit:
                by_scale[o.unit].append(at)
            elif is_relative[o.key]:
                by_scale[Bare.RELATIVE].append(at)
            else:
                origin = o.members[0] if o.members else o
                is_small = (
                    o.statistic not in ("count", "sum")
                    and max(abs(o.value), greatest[o.key, origin.record.source]) <= 1
                )
                by_scale[Bare.FRACTION if is_small else Bare.PLAIN].append(at)
        return by_scale

    def view(self, quantity: Quantity) -> View:
        key = quantity.unit, quantity.scale
        if key not in self._views:
            parts = [
                (np.array(ids, np.intp), factor, cost)
                for stored, ids in self._by_scale.items()
                for factor, cost in readings(stored, *key).items()
            ] or [(_EMPTY, 1.0, 0.0)]
            ids = np.concatenate([part[0] for part in parts])
            factors, costs = (
                np.concatenate([np.full(len(part[0]), part[at]) for part in parts]) for at in (1, 2)
            )
            with np.errstate(over="ignore"):
                sizes = np.abs(self.values[ids] * factors)
            order = np.argsort(sizes, kind="stable")
            self._views[key] = View(sizes[order], ids[order], factors[order], costs[order])
        return self._views[key]

    def posting(self, term: str) -> Ints:
        """Return, sorted, the observations that have a term."""
        if term not in self._postings:
            if term.startswith(_POSITION):
                found = np.flatnonzero(self._positions == int(term[len(_POSITION) :]))
            elif term.startswith(_RECORD):
                found = np.sort(self._by_record.of([int(term[len(_RECORD) :])]))
            elif term.startswith("~"):
                found = np.setdiff1d(
                    self._stored_posting(self._similar(term[1:])), self.posting(term[1:]), assume_unique=True
                )
            else:
                found = self._stored_posting([term])
            self._postings[term] = found
        return self._postings[term]

    def _stored_posting(self, wanted: list[str]) -> Ints:
        records = [
            at
            for term in wanted
            for facet in self._facets_with.get(term, ())
            for at in self._records_with[facet]
        ]
        keys = [at for term in wanted for at in self._keys_with.get(term, ())]
        if not records and not keys:
            return _EMPTY
        return _sorted_set(np.concatenate((self._by_record.of(records), self._by_key.of(keys))))

    def _similar(self, word: str) -> list[str]:
        """Return abbreviations of a word, and its cognates."""
        return [
            other
            for other in self._by_beginning.get(word[:4], ())
            if other != word
            and (
                word.startswith(other)
                or len(commonprefix([word, other])) >= max(5, len(word) - 2, len(other) - 3)
            )
        ]

    def teach(self, ids: Ints, taught: Iterable[str]) -> None:
        """Let these observations be found by the document's own words for them."""
        for term in taught:
            self._postings[term] = _sorted_set(np.concatenate((self.posting(term), ids)))
            self._postings.pop(f"~{term}", None)

    def forget(self) -> None:
        """Drop what was taught: one document's names do not hold for the next."""
        self._postings.clear()

    def known(self, subject: Terms) -> dict[str, float]:
        """Return the subject's terms that some observation has, or has something like."""
        found = {term: weight for term, weight in subject.items() if len(self.posting(term))}
        for term, weight in subject.items():
            if len(term) >= 4 and weight >= 0.4 and term.isalpha() and len(self.posting(f"~{term}")):
                found[f"~{term}"] = weight * SIMILAR_WORD
        return found

    def fit(self, weights: Terms) -> Floats:
        fit = np.zeros(len(self.values))
        for term, weight in weights.items():
            fit[self.posting(term)] += weight
        return fit

    def holds(self, wanted: Iterable[str], ids: Ints) -> NDArray[np.bool_]:
        """Return a row for each term and a column for each observation."""
        postings = [self.posting(term) for term in wanted]
        rows = [p.take(p.searchsorted(ids), mode="clip") == ids if len(p) else ids < 0 for p in postings]
        return np.array(rows, bool).reshape(len(rows), len(ids))

    def place_of(self, observation: Observation) -> int:
        return self._places[observation]

    def key_terms_of(self, at: int) -> frozenset[str]:
        return key_terms(*self._keys[self.key_ids[at]])

    def terms_of(self, at: int) -> frozenset[str]:
        if at not in self._terms:
            observation = self.observations[at]
            marks = {f"{_RECORD}{self.record_ids[at]}"}
            if 0 <= observation.position < 64:
                marks.add(f"{_POSITION}{observation.position}")
            self._terms[at] = self.key_terms_of(at).union(marks, *map(facet_terms, observation.record.facets))
        return self._terms[at]

    def with_statistic(self, statistic: str) -> Ints:
        if statistic not in self._by_statistic:
            self._by_statistic[statistic] = self._by_key.of(
                [at for at, key in enumerate(self._keys) if key[1] == statistic]
            )
        return self._by_statistic[statistic]

    def with_key_of(self, at: int) -> Ints:
        return self._by_key.of([self.key_ids[at]])

    def with_record_of(self, at: int) -> Ints:
        return self._by_record.of([self.record_ids[at]])


def _sorted_set(ids: Ints) -> Ints:
    ids = np.sort(ids)
    distinct: Ints = ids[np.concatenate(([True], ids[1:] != ids[:-1]))] if len(ids) else ids
    return distinct
