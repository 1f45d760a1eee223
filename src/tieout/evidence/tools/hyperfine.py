"""hyperfine: `--export-json`, `--export-csv` and the console. It does not record warm-ups."""

import math
import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from tieout.evidence.tools.entries import (
    BYTES,
    NUMBER,
    SECONDS,
    TIME_UNIT,
    Entry,
    Taken,
    converted,
    parameters,
    read_rest,
    time_keys,
    trials_of,
)
from tieout.model.observation import Facet, Observation, Record, Trials
from tieout.numbers.units import TIMES, UNITS
from tieout.patterns import lazy_regex

_TIMES = time_keys("mean stddev median min max")
_CPU_TIMES = {"user": "user", "system": "system"}
_KNOWN = {*_TIMES, *_CPU_TIMES, "command", "times", "exit_codes", "parameters", "memory_usage_byte"}
_TIME = rf"({NUMBER}) ({TIME_UNIT})"
_HEAD = lazy_regex(r"\s*Benchmark #?\d+: (.+)")
_MEAN = lazy_regex(
    rf"\s*Time \((?:mean ± σ|abs ≡)\): +{_TIME}(?: ± +{_TIME})? +\[User: {_TIME}, System: {_TIME}\]"
)
_RANGE = lazy_regex(rf"\s*Range \(min … max\): +{_TIME} … +{_TIME} +(\d+) runs")
_WINNER = lazy_regex(r"\s*(\S.*) ran")
_RATIO = lazy_regex(rf"\s*({NUMBER})(?: ± ({NUMBER}))? times (faster|slower) than (.+)")


def read_data(data: Any, file: Record, found: list[Observation]) -> None:
    if not all({"command", "mean", "user", "system"} <= result.keys() for result in data["results"]):
        return
    for at, result in enumerate(data["results"]):
        facets = (Facet("command", result["command"]), *parameters(result.get("parameters", {})))
        entry = Entry(found, file, facets, f"/results/{at}")
        trials = trials_of(result.get("times", ()))
        entry.add_fields(result, _TIMES, SECONDS, trials)
        entry.add_fields(result, _CPU_TIMES, SECONDS, Trials(trials.count))
        entry.add_samples(result.get("times", ()), SECONDS, trials, "/times")
        for run, size in enumerate(result.get("memory_usage_byte", ())):
            entry.add("memory", size, BYTES, at=f"/memory_usage_byte/{run}", position=run)
        read_rest(found, result, _KNOWN, entry.record, entry.place)
    if found:
        found += _relative([o for o in found if o.key == _TIMES["mean"] and o.value > 0])
        read_rest(found, data, {"results"}, file)


def _relative(means: list[Observation]) -> list[Observation]:
    """Return what hyperfine prints and does not store: each mean over the least, with its spread."""
    if len(means) < 2:
        return []
    fastest = min(means, key=lambda mean: mean.value)
    found = []
    for mean in means:
        ratio = Observation(
            mean.value / fastest.value,
            "relative",
            mean.record,
            "",
            "",
            TIMES,
            statistic="ratio",
            members=(mean, fastest),
        )
        found.append(ratio)
        errors = [o.trials.spread / o.value for o in (mean, fastest) if o.trials and o.trials.spread]
        if len(errors) == 2 and mean is not fastest:
            spread = ratio.value * math.hypot(*errors)
            found.append(replace(ratio, value=spread, key="relative std", centre=ratio.value))
    return found


def explain_rows(rows: list[Observation]) -> list[Observation]:
    """Give the cells of hyperfine's CSV file their unit. Any other file's stay as they are."""
    keys = _TIMES | _CPU_TIMES
    if not keys.keys() <= {cell.key.lower() for cell in rows[:100]}:
        return rows
    spreads = {cell.record: cell.value for cell in rows if cell.key.lower() == "stddev"}
    return [
        replace(cell, key=key, unit=SECONDS, trials=Trials(spread=spreads.get(cell.record) or None))
        if (key := keys.get(cell.key.lower())) and not cell.unit
        else cell
        for cell in rows
    ]


def read_console(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    taken: Taken = set()
    name = ""
    for at, line in enumerate(lines):
        if head := _HEAD.fullmatch(line) or (lines[at - 1].strip() == "Summary" and _WINNER.fullmatch(line)):
            name = head[1]
            taken.add(at)
        elif name and (mean := _MEAN.match(line)):
            extremes = _RANGE.match(lines[at + 1]) if at + 1 < len(lines) else None
            _read_block(Entry(found, file, [Facet("command", name)], "line "), at + 1, mean, extremes)
            taken |= {at, at + 1} if extremes else {at}
        elif name and (ratio := _RATIO.fullmatch(line)):
            entry = Entry(found, file, [Facet("command", name), Facet("than", ratio[4])], f"line {at + 1}")
            entry.add(f"relative, {ratio[3]}", ratio[1], TIMES, quote=line)
            entry.add(f"relative, {ratio[3]} std", ratio[2], TIMES, quote=line)
            taken.add(at)
    return taken if found else set()


def _read_block(entry: Entry, line: int, mean: re.Match[str], extremes: re.Match[str] | None) -> None:
    count = int(extremes[5]) if extremes else None if mean[3] else 1
    values = [(key, mean, group) for key, group in (("mean", 1), ("stddev", 3), ("user", 5), ("system", 7))]
    values += [("min", extremes, 1), ("max", extremes, 3)] if extremes else []
    for field, match, group in values:
        if match[group]:
            unit = UNITS[match[group + 1]]
            spread = converted(mean[3], UNITS[mean[4]], unit) if mean[3] and field in _TIMES else None
            at = str(line + (match is extremes))
            entry.add(
                _TIMES.get(field, field),
                match[group],
                unit,
                Trials(count, spread=spread),
                at=at,
                quote=match[0],
            )
    if extremes:
        entry.add("runs", count, at=str(line + 1), quote=extremes[0])
