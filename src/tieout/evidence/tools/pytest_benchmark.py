"""pytest-benchmark: saved runs, `--benchmark-json` and the console's table."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from tieout.evidence.tools.entries import (
    SECONDS,
    Entry,
    Taken,
    number,
    parameters,
    read_rest,
    time_keys,
    trials_of,
)
from tieout.model.observation import Facet, Observation, Record, Trials
from tieout.numbers.units import PER_SECOND, UNITS
from tieout.patterns import lazy_regex

_TIMES = time_keys("min max mean stddev median iqr q1 q3 total")
_OPS = "ops throughput"
_HEADER = lazy_regex(r"Name \(time in (\w+)\)(.*)")
_RELATIVE = lazy_regex(r" \((>?[\d.]+|inf)\)")
_OPS_SCALES = {"OPS": 1.0, "OPS (Kops/s)": 1e3, "OPS (Mops/s)": 1e6}


def read_data(data: Any, file: Record, found: list[Observation]) -> None:
    for at, benchmark in enumerate(data["benchmarks"]):
        stats = benchmark["stats"]
        names = {"name": benchmark["name"].partition("[")[0], "group": benchmark["group"]}
        # The id in brackets spells the parameters, or is a name that the author gave them.
        facets = parameters({**(benchmark.get("params") or {}), "id": benchmark.get("param"), **names})
        entry = Entry(found, file, facets, f"/benchmarks/{at}")
        # Calibration runs the function first, and `pedantic` has warm-ups that are not recorded.
        trials = replace(
            trials_of(stats.get("data", ())),
            count=int(stats["rounds"]),
            spread=number(stats["stddev"]) or None,
        )
        entry.add_fields(stats, _TIMES, SECONDS, trials, "/stats")
        entry.add(_OPS, stats.get("ops"), PER_SECOND, Trials(trials.count), at="/stats/ops")
        entry.add_fields(stats, {"rounds": "rounds", "iterations": "iterations"}, at="/stats")
        read_rest(found, benchmark.get("extra_info") or {}, (), entry.record, f"{entry.place}/extra_info")
    if found:
        read_rest(found, data, {"benchmarks", "commit_info"}, file)


def read_console(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    taken: Taken = set()
    for start, line in enumerate(lines):
        if not (header := _HEADER.fullmatch(line.strip())):
            continue
        columns = re.split(r" {2,}", header[2].strip())
        group = re.search(r"benchmark '(.*)':", lines[start - 1])
        for at in range(start + 2, len(lines)):
            name, *cells = re.split(r" {2,}", lines[at].strip())
            if len(cells) != len(columns):
                break
            facets = [Facet("name", name), *([Facet("group", group[1])] if group else [])]
            _read_row(
                Entry(found, file, facets, f"line {at + 1}"),
                dict(zip(columns, cells, strict=True)),
                header[1],
            )
            taken |= {start, at}
    return taken


def _read_row(entry: Entry, cells: dict[str, str], unit: str) -> None:
    plain = {column: _RELATIVE.sub("", cell) for column, cell in cells.items()}
    count = int(plain["Rounds"]) if "Rounds" in plain else None
    trials = Trials(count, spread=number(plain.get("StdDev", 0)) or None)
    for column, cell in cells.items():
        at, key = f", column {column}", _TIMES.get(column.lower(), column)
        if column in _OPS_SCALES:
            rate = number(plain[column]) * _OPS_SCALES[column]
            entry.add(_OPS, rate, PER_SECOND, Trials(count), at=at, quote=cell)
            if _OPS_SCALES[column] != 1:
                entry.add(column, plain[column], None, Trials(count), at=at)
        elif key != column:
            entry.add(key, plain[column], UNITS[unit], trials, at=at)
        else:
            entry.add(key, plain[column], at=at)
        if relative := _RELATIVE.search(cell):
            entry.add(f"relative {key}", relative[1], at=at, quote=cell)
