"""pyperf: its JSON, which stores every value and no mean, and the console."""

from collections.abc import Sequence
from typing import Any

from tieout.evidence.tools.entries import (
    BYTES,
    NUMBER,
    SECONDS,
    TIME_UNIT,
    Entry,
    Taken,
    converted,
    trials_of,
)
from tieout.model.observation import Facet, Observation, Record, Trials
from tieout.numbers.units import UNITS
from tieout.patterns import lazy_regex

_MEASURES = {"second": ("time", SECONDS), "byte": ("memory", BYTES), "integer": ("value", None)}
_RESULT = lazy_regex(rf"(?:(.+): )?Mean \+- std dev: ({NUMBER}) ({TIME_UNIT}) \+- ({NUMBER}) ({TIME_UNIT})")


def read_data(data: Any, file: Record, found: list[Observation]) -> None:
    for at, benchmark in enumerate(data["benchmarks"]):
        metadata = data.get("metadata", {}) | benchmark.get("metadata", {})
        key, unit = _MEASURES[metadata.get("unit", "second")]
        runs = {place: run for place, run in enumerate(benchmark["runs"]) if "values" in run}
        values = {
            f"/{place}/values/{n}": value
            for place, run in runs.items()
            for n, value in enumerate(run["values"])
        }
        trials = trials_of(values.values(), min(len(run.get("warmups", ())) for run in runs.values()))
        entry = Entry(found, file, [Facet("name", metadata["name"])], f"/benchmarks/{at}/runs")
        for position, (pointer, value) in enumerate(values.items()):
            entry.add(key, value, unit, trials, at=pointer, position=position)


def read_console(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    taken: Taken = set()
    name = ""
    for at, line in enumerate(lines):
        if line.startswith("### "):  # pyperformance names a benchmark above its result
            name = line.strip("# ")
        elif result := _RESULT.fullmatch(line.strip()):
            entry = Entry(found, file, [Facet("name", result[1] or name)], f"line {at + 1}")
            unit, spread_unit = UNITS[result[3]], UNITS[result[5]]
            trials = Trials(spread=converted(result[4], spread_unit, unit))
            entry.add("mean time", result[2], unit, trials, quote=line)
            entry.add("stddev time", result[4], spread_unit, Trials(), quote=line)
            taken.add(at)
    return taken
