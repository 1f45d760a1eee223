"""criterion: `estimates.json` with the files beside it, and the console. Also Rust's own `#[bench]`."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tieout.evidence.tools.entries import (
    NANOSECONDS,
    NUMBER,
    Entry,
    Taken,
    name_parts,
    neighbour,
    number,
    trials_of,
)
from tieout.model.observation import Facet, Observation, Record, Trials
from tieout.numbers.units import PER_SECOND, SCALE_LETTERS, UNITS
from tieout.patterns import lazy_regex

_ESTIMATES = {"mean": "mean", "median": "median", "std_dev": "stddev", "median_abs_dev": "mad deviation"}
_MEASURE = lazy_regex(r"(time|thrpt|change): +\[(.*?)\](?: \(p = ([\d.]+))?")
_VALUE = lazy_regex(rf"({NUMBER}) ?(\S+)")
_KEYS = {"time": "time", "thrpt": "throughput", "change": "time"}
_SAMPLES = lazy_regex(r"Collecting (\d+) samples|outliers among (\d+) measurements")
_LIBTEST = lazy_regex(
    rf"test (.*\S) +\.\.\. bench: +({NUMBER}) ns/iter \(\+/- ({NUMBER})\)(?: = (\d+) MB/s)?"
)


def read_data(data: Any, file: Record, found: list[Observation]) -> None:
    if "sampling_mode" in data and "iters" in data:
        # The times are of whole batches. Divided, they are the trials of the estimates beside this file.
        Entry(found, file, (), "/times").add("samples", len(data["times"]))
        return
    if "point_estimate" not in data["mean"]:
        return
    folder = Path(file.source).parent
    benchmark = json.loads(neighbour(folder / "benchmark.json") or "{}")
    entry = Entry(found, file, name_parts(benchmark.get("full_id", "")), "")
    if "std_dev" not in data:
        for field in ("mean", "median"):
            entry.add(f"{field} time change", data[field]["point_estimate"], at=f"/{field}/point_estimate")
        return
    sample = json.loads(neighbour(folder / "sample.json") or '{"times": [], "iters": []}')
    trials = trials_of(time / iters for time, iters in zip(sample["times"], sample["iters"], strict=True))
    printed = "slope" if data.get("slope") else "mean"
    for field, label in (_ESTIMATES | {printed: "" if printed == "slope" else "mean"}).items():
        key, estimate = f"{label} time".strip(), data[field]
        entry.add(key, estimate["point_estimate"], NANOSECONDS, trials, at=f"/{field}/point_estimate")
        if field in ("slope", "mean", "median"):
            bounds = {f"{end}_bound": f"{key} ci {end}" for end in ("lower", "upper")}
            entry.add_fields(
                estimate["confidence_interval"], bounds, NANOSECONDS, trials, f"/{field}/confidence_interval"
            )
    time = data[printed]["point_estimate"]
    for kind, amount in (benchmark.get("throughput") or {}).items():
        unit = UNITS["B/s"] if kind.startswith("Bytes") else PER_SECOND
        rate, quote = number(amount) / number(time) * 1e9, f"{amount} {kind.lower()} in {time} ns"
        entry.add(
            "throughput", rate, unit, Trials(trials.count), at=f"/{printed}/point_estimate", quote=quote
        )


def read_console(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    measures: list[tuple[str, int, re.Match[str]]] = []
    counts: dict[str, int] = {}
    taken: Taken = set()
    name = ""
    for at, line in enumerate(lines):
        if samples := _SAMPLES.search(line):
            counts[line.removeprefix("Benchmarking ").rpartition(":")[0] or name] = int(
                samples[1] or samples[2]
            )
        elif measure := _MEASURE.search(line):
            if measure[1] == "time" and "%" not in measure[2]:
                name = line[: measure.start()].strip() or lines[at - 1].strip()
                taken |= {at - 1} if lines[at - 1].strip() == name else set()
            measures.append((name, at, measure))
    entries: dict[str, Entry] = {}
    for name, at, measure in measures:
        values = _VALUE.findall(measure[2])
        if not name or len(values) != 3:
            continue
        entry = entries[name] = entries.get(name) or Entry(found, file, name_parts(name), "line ")
        key = _KEYS[measure[1]] + (" change" if "%" in measure[2] else "")
        for (value, spelling), end in zip(values, (" ci lower", "", " ci upper"), strict=True):
            unit = UNITS.get(spelling)
            scale = 1 if unit else SCALE_LETTERS.get(spelling[0], 1)
            trials = None if "%" in measure[2] else Trials(counts.get(name))
            entry.add(
                key + end, number(value) * scale, unit or PER_SECOND, trials, at=str(at + 1), quote=lines[at]
            )
        entry.add("p", measure[3], at=str(at + 1), quote=lines[at])
        taken.add(at)
    return taken


def read_libtest(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    results = {at: result for at, line in enumerate(lines) if (result := _LIBTEST.match(line))}
    for at, result in results.items():
        facets: Sequence[Facet] = name_parts(result[1].replace("::", "/"))
        entry = Entry(found, file, facets, f"line {at + 1}")
        entry.add("time per iter", result[2], NANOSECONDS, Trials(), quote=result[0])
        entry.add("time spread", result[3], NANOSECONDS, Trials(), quote=result[0])
        entry.add("throughput", result[4], UNITS["MB/s"], Trials(), quote=result[0])
    return set(results)
