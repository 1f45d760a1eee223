"""airspeed velocity: a commit's result file, and the console. The stated value is a median."""

import json
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tieout.evidence.tools.entries import (
    BYTES,
    SECONDS,
    Entry,
    Taken,
    name_parts,
    neighbour,
    parameters,
    trials_of,
)
from tieout.evidence.tree import pointer_part
from tieout.model.observation import Facet, Observation, Record, Trials
from tieout.model.quantity import Unit
from tieout.numbers.units import UNITS
from tieout.patterns import lazy_regex

_STATISTICS = {
    "stats_ci_99_a": "ci lower",
    "stats_ci_99_b": "ci upper",
    "stats_q_25": "q1",
    "stats_q_75": "q3",
}
_HEAD = lazy_regex(r"\[ *[\d.]+%\] ··· ([\w.]+) +(\S+)")
_TIMING = lazy_regex(r"([\d.]+)(?:±([\d.]+))?([nμum]?s)")


def _measure(name: str) -> tuple[str, Unit | None]:
    """asv tells a benchmark's kind by the start of its name."""
    kind = name.rpartition(".")[2].lower()
    if kind.startswith("time"):
        return "time", SECONDS
    return ("memory", BYTES) if kind.startswith(("mem", "peakmem")) else ("value", None)


def read_data(data: Any, file: Record, found: list[Observation]) -> None:
    columns = data["result_columns"]
    definitions = json.loads(neighbour(Path(file.source).parent / ".." / "benchmarks.json") or "{}")
    for name, cells in data["results"].items():
        row, (key, unit) = dict(zip(columns, cells, strict=False)), _measure(name)
        choices = row.get("params") or []
        axes = definitions.get(name, {}).get("param_names") or [
            f"param{at + 1}" for at in range(len(choices))
        ]
        for at, chosen in enumerate(product(*choices)):
            own = {
                column: cell[at]
                for column, cell in row.items()
                if isinstance(cell, list) and column != "params"
            }
            given = parameters({axis: value.strip("'") for axis, value in zip(axes, chosen, strict=True)})
            entry = Entry(
                found, file, (*name_parts(name.replace(".", "/")), *given), f"/results/{pointer_part(name)}"
            )
            trials = trials_of(own.get("samples") or ()) if unit is SECONDS else None
            if trials and own.get("stats_repeat"):
                trials = replace(trials, count=int(own["stats_repeat"]))
            for column, label in {"result": "", **_STATISTICS}.items():
                if column in own:
                    entry.add(
                        f"{key} {label}".strip(),
                        own[column],
                        unit,
                        trials,
                        at=f"/{columns.index(column)}/{at}",
                    )


def read_console(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    taken: Taken = set()
    name: tuple[Facet, ...] = ()
    for at, line in enumerate(lines):
        if head := _HEAD.fullmatch(line):
            name = name_parts(head[1].replace(".", "/"))
        *labels, last = head.groups()[1:] if head else line.split() or [""]
        timing = _TIMING.fullmatch(last)
        if name and timing and not any(map(_TIMING.fullmatch, labels)):
            given = parameters({f"param{place + 1}": label for place, label in enumerate(labels)})
            entry = Entry(found, file, (*name, *given), f"line {at + 1}")
            entry.add("time", timing[1], UNITS[timing[3]], Trials(), quote=line)
            entry.add("time spread", timing[2], UNITS[timing[3]], Trials(), quote=line)
            taken.add(at)
    return taken
