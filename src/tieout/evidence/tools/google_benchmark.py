"""Google Benchmark: `--benchmark_out` as JSON, and the console. It does not record warm-ups."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from tieout.evidence.tools.entries import NUMBER, Entry, Taken, name_parts, number, read_rest, trials_of
from tieout.evidence.tree import pointer_part
from tieout.model.observation import Observation, Record, Trials
from tieout.model.quantity import Unit
from tieout.numbers.units import PERCENT, UNITS, unit_in_label
from tieout.patterns import lazy_regex

_CLOCKS = {"real_time": "real time", "cpu_time": "cpu time"}
_BOOKKEEPING = frozenset(
    "name family_index per_family_instance_index run_name run_type repetitions repetition_index threads "
    "time_unit aggregate_name aggregate_unit".split()
)
_ROW = lazy_regex(
    rf"(\S.*?)(?:_(mean|median|stddev|cv))? +({NUMBER}) ([num]?s|%) +({NUMBER}) \4 +(\d+)((?: .*)?)"
)
_COUNTER = lazy_regex(rf"(\S+)=({NUMBER})([kMGT]i?|[mun])?(/s|s|%)?(?!\S)")
_PREFIXES = {"k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "m": 1e-3, "u": 1e-6, "n": 1e-9}
_PREFIXES |= {f"{letter}i": 1024.0**power for power, letter in enumerate("kMGT", 1)}


class _Value(NamedTuple):
    key: str
    written: Any
    unit: Unit | None
    at: str
    quote: str = ""


class _Row(NamedTuple):
    statistic: str
    repetitions: int
    values: list[_Value]


def read_data(data: Any, file: Record, found: list[Observation]) -> None:
    rows: defaultdict[str, list[_Row]] = defaultdict(list)
    for at, row in enumerate(data["benchmarks"]):
        unit, statistic = UNITS[row["time_unit"]] if "rms" not in row else None, row.get("aggregate_name", "")
        if row.get("error_occurred") or row.get("skipped"):
            continue
        values = [
            _Value(
                _CLOCKS.get(key, key),
                value,
                None if statistic == "cv" else unit if key in _CLOCKS else unit_in_label(key),
                f"/benchmarks/{at}/{pointer_part(key)}",
            )
            for key, value in row.items()
            if key not in _BOOKKEEPING and not (statistic and key == "iterations")
        ]
        rows[row.get("run_name", row["name"])].append(_Row(statistic, int(row.get("repetitions", 1)), values))
    _add(rows, file, found)
    if found:
        read_rest(found, data, {"benchmarks"}, file)


def read_console(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    taken = {
        at for at, line in enumerate(lines) if line.split()[:4] == ["Benchmark", "Time", "CPU", "Iterations"]
    }
    rows: defaultdict[str, list[_Row]] = defaultdict(list)
    for at in range(min(taken, default=len(lines)), len(lines)):
        if row := _ROW.fullmatch(" ".join(lines[at].split())):
            place, unit = f"line {at + 1}", UNITS[row[4]]
            values = [
                _Value(key, row[group], unit, place, row[0])
                for key, group in (("real time", 3), ("cpu time", 5))
            ]
            values += [] if row[2] else [_Value("iterations", row[6], None, place, row[0])]
            for counter in _COUNTER.finditer(row[7]):
                own = PERCENT if counter[4] == "%" else unit_in_label(counter[1]) or UNITS.get(counter[4])
                values.append(
                    _Value(
                        counter[1], number(counter[2]) * _PREFIXES.get(counter[3], 1), own, place, counter[0]
                    )
                )
            rows[row[1]].append(_Row(row[2] or "", int(row[6]) if row[2] else 1, values))
            taken.add(at)
    _add(rows, file, found)
    return taken


def _add(benchmarks: dict[str, list[_Row]], file: Record, found: list[Observation]) -> None:
    for name, rows in benchmarks.items():
        entry = Entry(found, file, name_parts(name), "")
        samples: defaultdict[str, list[Any]] = defaultdict(list)
        spreads = {v.key: number(v.written) for row in rows if row.statistic == "stddev" for v in row.values}
        for value in (value for row in rows if not row.statistic for value in row.values):
            samples[value.key].append(value.written)
        trials = {key: trials_of(written) for key, written in samples.items()}
        for position, row in enumerate(rows):
            for key, written, unit, at, quote in row.values:
                own = trials.get(key) or Trials(row.repetitions, spread=spreads.get(key))
                entry.add(
                    f"{row.statistic} {key}".strip(),
                    written,
                    unit,
                    None if key == "iterations" or row.statistic == "cv" else own,
                    at=at,
                    quote=quote,
                    position=position if not row.statistic and len(samples[key]) > 1 else -1,
                )
