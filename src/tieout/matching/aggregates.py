"""What no file stores: summaries of each series, and statistics over seeds, files and groups of records."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, count
from typing import NamedTuple

from msgspec.structs import replace

from tieout.matching.facet_terms import facet_terms
from tieout.matching.summaries import Summariser
from tieout.model.observation import ROWS, Facet, FacetKind, Observation, Record
from tieout.text.cues import COUNTERS, SPREAD
from tieout.text.terms import GENERIC, terms, words

MOST_AGGREGATES = 120_000
MOST_GROUPS = 60
"""For one way of grouping raw records. Nobody reports more."""
_MOST_AXES = 8
_SHAPE_FIELDS = 2
_SUMMARIES_TO_AVERAGE = frozenset({"last", "min", "max", "mean"})

_Group = tuple[Record, tuple[int, ...], int]
"""What its members share, their places, and the size of the group that it is a part of."""


class Aggregates(NamedTuple):
    observations: list[Observation]
    series: list[tuple[Observation, ...]]
    complete: bool


def aggregate(observations: Sequence[Observation], mentioned: Collection[str]) -> Aggregates:
    """Summarise the evidence, those keys and groups first whose terms the document mentions."""
    summariser = Summariser(mentioned)
    usable = [o for o in observations if o.record.origin != "generated" and not (o.in_prose or o.statistic)]
    found: list[Observation] = []
    series = []
    for record, points in series_in(usable):
        series.append(tuple(points))
        if len(found) < MOST_AGGREGATES // 2:
            found += summariser.of_series(points, record)

    in_lists = {point for points in series if points[0].record is points[1].record for point in points}
    summaries = [summary for summary in found if summary.statistic in _SUMMARIES_TO_AVERAGE]
    families = _families([o for o in (*usable, *summaries) if o not in in_lists and not o.totals])
    numbers = count(-1, -1)
    groupings: dict[tuple[Record, ...], list[_Group]] = {}
    for family in sorted(families, key=lambda family: not _is_mentioned(terms(family[0].key), mentioned)):
        if len(family) < 2 or not _is_worth_averaging(family[0].key):
            continue
        if len(found) > MOST_AGGREGATES:
            return Aggregates(found, series, False)
        records = tuple(member.record for member in family)
        if records not in groupings:
            groupings[records] = list(_groups(records, mentioned, numbers))
        for record, places, out_of in groupings[records]:
            members = tuple(map(family.__getitem__, places))
            if len(members) > 1 or members[0].key == ROWS:
                found += summariser.of_group(members, record)
            if members[0].key == ROWS and out_of > len(members):
                found.append(replace(found[-1], value=len(members) / out_of, statistic="share"))
    return Aggregates(found, series, True)


def _families(observations: list[Observation]) -> list[list[Observation]]:
    """Group the values that may be averaged together: one key, at one depth, in files of one shape."""
    families: defaultdict[tuple[object, ...], list[Observation]] = defaultdict(list)
    depths: dict[Record, tuple[str, ...]] = {}
    shapes: dict[tuple[str, str], tuple[str, ...]] = {}
    for o in observations:
        record = o.record
        if record not in depths:
            depths[record] = tuple(facet.axis for facet in record.facets if facet.axis.startswith("/"))
        if (record.source, o.key) not in shapes:
            fields = [
                facet.axis for facet in record.facets if not facet.axis.startswith(("/", "file", "folder"))
            ]
            shapes[record.source, o.key] = tuple(fields[-_SHAPE_FIELDS:]) if o.position >= 0 else ()
        families[o.key, o.statistic, o.unit, o.flag, depths[record], shapes[record.source, o.key]].append(o)
    return list(families.values())


def _is_mentioned(found: Collection[str], mentioned: Collection[str]) -> bool:
    return any(term in mentioned and term not in GENERIC for term in found)


def _is_worth_averaging(key: str) -> bool:
    found = words(key)
    return not (found and (found[-1] in ("id", "seed", "timestamp", "index") or found[-1] in SPREAD))


def series_in(observations: list[Observation]) -> Iterator[tuple[Record, list[Observation]]]:
    """Yield the values that a list, a counter or a log's repetition puts in order."""
    columns: defaultdict[tuple[object, ...], list[Observation]] = defaultdict(list)
    for observation in observations:
        if not observation.flag:
            columns[observation.key, observation.record.source, observation.unit].append(observation)
    identities: dict[tuple[Record, ...], list[tuple[Facet, ...]]] = {}
    for column in columns.values():
        if len(column) < 2:
            continue
        records = tuple(point.record for point in column)
        if records not in identities:
            identities[records] = _identities(records)
        by_identity: defaultdict[tuple[Facet, ...], list[Observation]] = defaultdict(list)
        for identity, point in zip(identities[records], column, strict=True):
            by_identity[identity].append(point)
        for identity, points in by_identity.items():
            first = points[0]
            if len(points) > 1 and (
                first.position < 0
                or len(by_identity) == 1
                or first.record is points[1].record
                or any(facet.kind in (FacetKind.STEP, FacetKind.INDEX) for facet in first.record.facets)
            ):
                yield Record(first.record.source, identity, first.record.origin), points


def _identities(records: tuple[Record, ...]) -> list[tuple[Facet, ...]]:
    """Return each record's facets without those that move along a series: counters, a decaying rate."""
    distinct = dict.fromkeys(records)
    facets = {facet for record in distinct for facet in record.facets}
    moving = {facet for facet in facets if facet.kind is FacetKind.STEP}
    if moving:
        values = Counter(facet.axis for facet in facets if facet.kind is FacetKind.PARAMETER)
        moving |= {
            facet
            for facet in facets
            if facet.kind is FacetKind.PARAMETER
            and (
                not facet.name.isdigit()
                or "batch" in facet.axis.lower()
                or COUNTERS.intersection(words(facet.axis))
            )
            and values[facet.axis] > min(12, len(distinct) // 2)
        }
    kept = {record: tuple(facet for facet in record.facets if facet not in moving) for record in distinct}
    return [kept[record] for record in records]


def _groups(
    records: tuple[Record, ...], mentioned: Collection[str], numbers: Iterator[int]
) -> Iterator[_Group]:
    """Yield the ways to group records: all together, by one or two axes, and by all axes but one."""
    by_axis: defaultdict[str, list[Facet | None]] = defaultdict(lambda: [None] * len(records))
    for at, record in enumerate(records):
        for facet in record.facets:
            by_axis[facet.axis][at] = facet
    axes: dict[tuple[int, ...], tuple[int, bool]] = {}
    for facets in by_axis.values():
        codes: dict[Facet | None, int] = {}
        pattern = tuple([codes.setdefault(facet, len(codes)) for facet in facets])
        if 1 < len(codes) < len(records):
            is_named = any(
                f and f.kind is not FacetKind.STEP and _is_mentioned(facet_terms(f), mentioned) for f in codes
            )
            axes[pattern] = len(codes), is_named or axes.get(pattern, (0, False))[1]
    ranked = sorted(axes, key=lambda axis: (not axes[axis][1], axes[axis][0]))[:_MOST_AXES]
    named = [axis for axis in ranked if axes[axis][1] or len(ranked) <= 3][:5]
    ways = [(), *((axis,) for axis in ranked), *combinations(named, 2)]
    ways += [tuple(axis for axis in ranked if axis is not left_out) for left_out in (None, *ranked)]
    seen: set[tuple[int, ...]] = set()
    for way in dict.fromkeys(ways):
        groups: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
        for at, code in enumerate(zip(*way, strict=True) if way else [()] * len(records)):
            groups[code].append(at)
        is_over_replicates = len(way) >= len(ranked) - 1 and len(ranked) <= 4
        if len(groups) > (10 if is_over_replicates else 1) * MOST_GROUPS:
            continue
        grouping = next(numbers)
        outer = Counter(way[0]) if len(way) == 2 else None
        for code, places in groups.items():
            if (key := tuple(places)) not in seen and (len(places) > 1 or len(way) == 1):
                seen.add(key)
                yield (
                    _shared([records[at] for at in places], grouping),
                    key,
                    outer[code[0]] if outer else len(records),
                )


def _shared(records: list[Record], grouping: int) -> Record:
    first = records[0]
    shared = set(first.facets).intersection(*(record.facets for record in records))
    source = first.source if all(record.source == first.source for record in records) else ""
    return Record(source, tuple(facet for facet in first.facets if facet in shared), first.origin, grouping)
