"""All observations, arranged to answer both questions: which have this value, and which fit this subject."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from tieout.matching.aggregates import Aggregates
from tieout.matching.costs import costs_of, points_of
from tieout.matching.facet_terms import key_terms
from tieout.matching.postings import Mask, Postings
from tieout.matching.scales import Bare, readings
from tieout.model.observation import Observation
from tieout.model.quantity import Quantity, Unit
from tieout.numbers.scanner import Floats, Ints
from tieout.text.cues import CHANGE, RATIO
from tieout.text.terms import term_set, terms, words

_SPREAD_KEYS = term_set("std stderr variance")
_COUNT_KEYS = term_set(
    "step epoch round run trial count cnt n index id seed thread fork repetition version "
    "connection row sample support fold"
)
_STATISTIC_KEYS = term_set("mean median min max std user system")
_TIME_KEYS = term_set("time latency")


class View(NamedTuple):
    """Observations as they read in one unit, sorted by magnitude. One may appear at several scales."""

    sizes: Floats
    ids: Ints
    factors: Floats
    costs: Floats

    def between(self, low: float, high: float) -> "View":
        return self.part(slice(self.sizes.searchsorted(low), self.sizes.searchsorted(high, side="right")))

    def part(self, which: slice | Ints) -> "View":
        return View(self.sizes[which], self.ids[which], self.factors[which], self.costs[which])

    def followed_by(self, other: "View") -> "View":
        """The result is not sorted."""
        return View._make(np.concatenate(parts) for parts in zip(self, other, strict=True))


class Index(Postings):
    """An observation is known by its place in `observations`, which also indexes the arrays."""

    def __init__(self, stored: Sequence[Observation], aggregates: Aggregates) -> None:
        super().__init__(
            [observation for observation in stored if not observation.flag] + aggregates.observations
        )
        observations = self.observations
        self.places = {observation: at for at, observation in enumerate(observations)}
        self.values = np.array([o.value for o in observations], np.float64)
        self.centres = np.array([o.centre for o in observations], np.float64)
        self.is_whole = self.values == np.round(self.values)
        self.is_bare = np.array([o.unit is None for o in observations], bool)
        self.is_prose = np.array([o.in_prose for o in observations], bool)
        self.is_generated = np.array([record.origin == "generated" for record in self.records], bool)[
            self.record_ids
        ]
        self.is_spread = np.array([not _SPREAD_KEYS.isdisjoint(key_terms(*key)) for key in self.keys], bool)[
            self.key_ids
        ]
        points = points_of(aggregates.series, self.places)
        self.mid_series, self.hidden_density = points.mid_series, points.hidden_density
        self.costs = costs_of(self, points, self.is_prose, self.is_generated)
        self._by_scale = self._scales()
        self.is_fraction = np.zeros(len(observations), bool)
        self.is_fraction[self._by_scale[Bare.FRACTION]] = True
        self._views: dict[tuple[Unit | None, float], View] = {}
        self._by_statistics: dict[frozenset[str], Mask] = {}

    def _scales(self) -> dict[Unit | Bare, Ints]:
        """Sort observations by their unit, or by the scale that their key shows throughout their file."""
        by_unit: defaultdict[Unit, list[int]] = defaultdict(list)
        for at in np.flatnonzero(~self.is_bare).tolist():
            if unit := self.observations[at].unit:
                by_unit[unit].append(at)
        labels: dict[str, int] = {}
        sources: dict[str, int] = {}
        label = np.array([labels.setdefault(key, len(labels)) for key, _, _ in self.keys], np.intp)[
            self.key_ids
        ]
        source = np.array([sources.setdefault(r.source, len(sources)) for r in self.records], np.intp)[
            self.record_ids
        ]
        statistics = [statistic for _, statistic, _ in self.keys]
        is_stored = np.array([not name for name in statistics], bool)[self.key_ids]
        is_tally = np.array([name in ("count", "sum") for name in statistics], bool)[self.key_ids]
        _, columns = np.unique(label * len(sources) + source, return_inverse=True)
        is_large = np.abs(self.values) > 1
        sets_scale = is_large & is_stored & self.is_bare
        for at in self.posting("total").tolist():  # a row of totals says nothing of its column's scale
            sets_scale[at] &= all(
                facet.name.lower() != "total" for facet in self.observations[at].record.facets
            )
        is_large |= is_tally | (np.bincount(columns, sets_scale) > 0)[columns]
        is_ratio = np.array([not RATIO.isdisjoint(words(key)[-1:]) for key in labels], bool)[label]
        is_relative = np.array([not (CHANGE | RATIO).isdisjoint(terms(key)) for key in labels], bool)[label]
        has_trials = np.bincount(label, [o.trials is not None for o in self.observations])[label] > 0
        is_time = np.array([not _TIME_KEYS.isdisjoint(words(key)[-1:]) for key in labels], bool)[label]
        is_statistic = np.array([not _STATISTIC_KEYS.isdisjoint(words(key)) for key in labels], bool)[label]
        is_time |= has_trials & is_statistic
        is_count = np.array([_names_a_count(key) for key in labels], bool)[label] & ~has_trials
        is_count &= np.bincount(columns, is_stored & ~self.is_whole)[columns] == 0
        is_count |= np.array([name == "count" for name in statistics], bool)[self.key_ids]
        is_level = self.is_bare & ~is_relative
        is_plain = is_level & ~is_count & ~is_time
        return {
            Bare.COUNT: np.flatnonzero(is_level & is_count),
            Bare.TIME: np.flatnonzero(is_level & is_time & ~is_count),
            **{unit: np.array(ids, np.intp) for unit, ids in by_unit.items()},
            Bare.RATIO: np.flatnonzero(self.is_bare & is_ratio),
            Bare.RELATIVE: np.flatnonzero(self.is_bare & is_relative & ~is_ratio),
            Bare.FRACTION: np.flatnonzero(is_plain & ~is_large),
            Bare.PLAIN: np.flatnonzero(is_plain & is_large),
        }

    def view(self, quantity: Quantity) -> View:
        key = quantity.unit, quantity.scale
        if key not in self._views:
            parts = [
                (ids, factor, cost)
                for stored, ids in self._by_scale.items()
                for factor, cost in readings(stored, *key).items()
            ]
            ids = np.concatenate([ids for ids, _, _ in parts])
            factors = np.concatenate([np.full(len(ids), factor) for ids, factor, _ in parts])
            costs = np.concatenate([np.full(len(ids), cost) for ids, _, cost in parts])
            with np.errstate(over="ignore"):
                sizes = np.abs(self.values[ids] * factors)
            self._views[key] = View(sizes, ids, factors, costs).part(np.argsort(sizes, kind="stable"))
        return self._views[key]

    def with_statistics(self, statistics: Collection[str]) -> Mask:
        names = frozenset(statistics)
        if names not in self._by_statistics:
            self._by_statistics[names] = np.array([key[1] in names for key in self.keys], bool)[self.key_ids]
        return self._by_statistics[names]


def _names_a_count(key: str) -> bool:
    """Tell `iterations` from `time_per_step`, and from the phrase before a number in a log."""
    found = words(key)
    is_measure = " " in key or "per" in key.lower() or not _TIME_KEYS.isdisjoint(found)
    return not _COUNT_KEYS.isdisjoint(found[-1:]) and not is_measure
