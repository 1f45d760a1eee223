"""The values behind an observation, for a small plot."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from tieout.matching.aggregates import series_in
from tieout.matching.summaries import length_of, stored_point
from tieout.model.observation import PRIME, FacetKind, Observation
from tieout.render.text import printable

_BUCKETS = 100
"""A long series keeps the least and the greatest value of each, so that its peaks stay."""
_ON_ANOTHER_SCALE = frozenset({"count", "sum", "share", "variance"})


class Series(Struct):
    key: str
    axis: str
    """What it runs along. Empty for values that have no order, such as those of several seeds."""
    length: int
    xs: list[float]
    ys: list[float]


class Plot(Struct, omit_defaults=True):
    series: int
    point: tuple[float, float] | None = None
    """The stored value that the observation is."""
    level: float | None = None
    """The value computed from the series or, for a spread, the mean that it lies around."""
    spread: float | None = None


class Plots:
    """Collects each series once, however many claims rest on it."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        self.series: list[Series] = []
        self._numbers: dict[tuple[Observation, ...], int] = {}
        self._places: list[dict[Observation, float]] = []
        self._columns: defaultdict[tuple[str, str], list[Observation]] = defaultdict(list)
        for observation in observations:
            self._columns[observation.record.source, observation.key].append(observation)
        self._series_of: dict[Observation, tuple[Observation, ...]] = {}

    def of(self, observation: Observation) -> Plot | None:
        if observation.statistic in _ON_ANOTHER_SCALE or observation.in_prose:
            return None
        members = observation.members or self._around(observation)
        if len(members) < 2 or members[0].flag:
            return None
        if (number := self._numbers.get(members)) is None:
            number = self._numbers[members] = self._add(members)
        if observation.centre is not None:
            return Plot(number, level=observation.centre, spread=observation.value)
        if stored_point(observation) is None:
            return Plot(number, level=observation.value)
        equal = [m for m in members if m.value == observation.value] if observation.members else [observation]
        point = equal[-1 if observation.statistic == "last" else 0]
        return Plot(number, point=(self._places[number][point], point.value))

    def _around(self, point: Observation) -> tuple[Observation, ...]:
        for _, points in series_in(self._columns.pop((point.record.source, point.key), [])):
            self._series_of.update(dict.fromkeys(points, tuple(points)))
        return self._series_of.get(point, ())

    def _add(self, members: tuple[Observation, ...]) -> int:
        is_ordered = self._around(members[-1])[-len(members) :] == members
        axis, xs = _steps(members) if is_ordered else ("", None)
        places = dict(zip(members, xs or map(float, range(1, len(members) + 1)), strict=True))
        kept = _thinned(members)
        key, axis = printable(members[0].key.rstrip(PRIME)), printable(axis)
        self.series.append(
            Series(key, axis, length_of(members), [places[m] for m in kept], [m.value for m in kept])
        )
        self._places.append(places)
        return len(self.series) - 1


def _steps(members: Sequence[Observation]) -> tuple[str, list[float] | None]:
    """Return the counter that rises along a series, with its values."""
    for axis in (facet.axis for facet in members[0].record.facets if facet.kind is FacetKind.STEP):
        names = [next((f.name for f in member.record.facets if f.axis == axis), "") for member in members]
        if all(name.isdecimal() and len(name) < 16 for name in names):
            steps = [float(name) for name in names]
            if steps == sorted(set(steps)):
                return axis, steps
    return "position", None


def _thinned(members: tuple[Observation, ...]) -> list[Observation]:
    size, kept = -(-len(members) // _BUCKETS), {0, len(members) - 1}
    for start in range(0, len(members), size):
        bucket = range(start, min(start + size, len(members)))
        kept |= {pick(bucket, key=lambda at: members[at].value) for pick in (min, max)}
    return [members[at] for at in sorted(kept)]
