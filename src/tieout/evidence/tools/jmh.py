"""JMH: `-rf json`, and the table that ends its console output."""

import re
from collections.abc import Sequence
from typing import Any

from tieout.evidence.timings import unit_named
from tieout.evidence.tools.entries import Entry, Taken, parameters, trials_of
from tieout.evidence.tree import pointer_part
from tieout.model.observation import Facet, Observation, Record, Trials
from tieout.model.quantity import Dimension
from tieout.patterns import lazy_regex

_HEADER = lazy_regex(r"Benchmark +((?:\(\w+\) +)*)Mode +Cnt +Score +Error +Units")
_ROW = lazy_regex(r"(\S+) (.*?) ?\b(thrpt|avgt|sample|ss) (?:(\d+) )?([-\d.,]+)(?: ± ([\d.,]+))? (\S+)")
_WARMUP = lazy_regex(r"# Warmup: (\d+|<none>)")
_ITERATION = lazy_regex(r"(?:# Warmup )?Iteration +\d+:|\s+·?gc\.[\w.]+: ")
_PERCENTILES = {"0.0": "min", "50.0": "median", "100.0": "max"}


def _names(benchmark: str, mode: str) -> tuple[Facet, ...]:
    *outer, method = benchmark.split(".")
    return (*(Facet("class", name) for name in outer[-1:]), Facet("name", method), Facet("mode", mode))


def _key(metric: str, mode: str, written_unit: str) -> str:
    unit = unit_named(written_unit)
    if metric:
        return metric.lstrip("·") + (" memory" if unit and unit.dimension is Dimension.SIZE else "")
    return "throughput score" if mode == "thrpt" else "time score"


def read_data(data: Any, file: Record, found: list[Observation]) -> None:
    if not isinstance(data, list):
        return
    for at, run in enumerate(data):
        facets = (*_names(run["benchmark"], run["mode"]), *parameters(run.get("params", {})))
        entry = Entry(found, file, facets, f"/{at}")
        metrics = {"": run["primaryMetric"], **run.get("secondaryMetrics", {})}
        for name, metric in metrics.items():
            place = f"/secondaryMetrics/{pointer_part(name)}" if name else "/primaryMetric"
            key, unit = _key(name, run["mode"], metric["scoreUnit"]), unit_named(metric["scoreUnit"])
            samples = (sample for fork in metric.get("rawData", ()) for sample in fork)
            trials = None if name else trials_of(samples, int(run["warmupIterations"]))
            entry.add_fields(metric, {"score": key, "scoreError": f"{key} error ci"}, unit, trials, place)
            if trials:
                entry.add("cnt", trials.count, at=f"{place}/rawData")
                for end, word in enumerate(("lower", "upper")):
                    bound = metric["scoreConfidence"][end]
                    entry.add(f"{key} ci {word}", bound, unit, trials, at=f"{place}/scoreConfidence/{end}")
                shares = metric.get("scorePercentiles", {})
                keys = {
                    share: f"{_PERCENTILES.get(share, 'p' + share.removesuffix('.0'))} {key}"
                    for share in shares
                }
                entry.add_fields(shares, keys, unit, trials, f"{place}/scorePercentiles")
        entry.add_fields(
            run, {key: key for key in ("forks", "threads", "warmupIterations", "measurementIterations")}
        )


def read_console(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    warmups = {match[1].replace("<none>", "0") for line in lines if (match := _WARMUP.match(line))}
    warmup = int(warmups.pop()) if len(warmups) == 1 else None
    taken: Taken = set()
    entries: dict[tuple[Facet, ...], Entry] = {}
    axes: list[str] | None = None
    for at, line in enumerate(lines):
        line = " ".join(line.removeprefix("[info]").split())
        if header := _HEADER.fullmatch(line):
            axes = re.findall(r"\w+", header[1])
            taken.add(at)
        elif axes is not None and (row := _ROW.fullmatch(line)):
            benchmark, _, metric = row[1].partition(":")
            values = row[2].split(maxsplit=len(axes) - 1)
            given = {axis: value for axis, value in zip(axes, values, strict=False) if value != "N/A"}
            facets = (*_names(benchmark, row[3]), *parameters(given))
            entry = entries[facets] = entries.get(facets) or Entry(found, file, facets, "line ")
            key, trials = _key(metric, row[3], row[7]), None if metric else Trials(int(row[4] or 1), warmup)
            # JMH writes no thousands separators, so a comma is the locale's decimal mark.
            for label, written in ((key, row[5]), (f"{key} error ci", row[6] or "")):
                entry.add(
                    label, written.replace(",", "."), unit_named(row[7]), trials, at=str(at + 1), quote=line
                )
            entry.add("cnt", None if metric else row[4], at=str(at + 1), quote=line)
            taken.add(at)
    if found:
        # Warm-ups back no result, and the iterations' lines, which the table sums up, name no benchmark.
        taken |= {at for at, line in enumerate(lines) if _ITERATION.match(line)}
    return taken
