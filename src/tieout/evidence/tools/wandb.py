"""Weights & Biases: `wandb-summary.json` with the `config.yaml` beside it, and the console's summary."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tieout.evidence.literals import parse_yaml
from tieout.evidence.tools.entries import NUMBER, SECONDS, Entry, Taken, neighbour, parameters, read_rest
from tieout.model.observation import Facet, Observation, Record, Trials
from tieout.numbers.units import unit_in_label
from tieout.patterns import lazy_regex

_MOST_SETTINGS = 24
_VALUE = lazy_regex(rf"wandb: +(\S.*) ({NUMBER})")
_RUN = lazy_regex(r"wandb: (?:Syncing run|\W*View run) (\S+)")


def read_data(data: Any, file: Record, found: list[Observation]) -> None:
    if "_wandb" not in data and not {"_runtime", "_timestamp"} <= data.keys():
        return
    documents = parse_yaml(text) if (text := neighbour(Path(file.source).with_name("config.yaml"))) else []
    config = documents[0] if documents else {}
    settings = {
        key: held.get("value") for key, held in config.items() if isinstance(held, dict) and key[:1] != "_"
    }
    entry = Entry(found, file, parameters(settings)[:_MOST_SETTINGS], "")
    entry.add_fields(data, {"_runtime": "runtime"}, SECONDS, Trials(count=1))
    entry.add_fields(data, {"_step": "step"})
    read_rest(found, data, [key for key in data if key.startswith("_")], entry.record)


def read_console(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    taken: Taken = set()
    name: list[Facet] = []
    entry = None
    for at, line in enumerate(lines):
        if run := _RUN.match(line):
            name = [Facet("run", run[1])]
        if line.startswith("wandb: Run summary"):
            entry = Entry(found, file, name, "line ")
        elif line.strip() == "wandb:" or not line.startswith("wandb:"):
            entry = None
        elif entry and (value := _VALUE.fullmatch(line)):
            entry.add(value[1], value[2], unit_in_label(value[1]), at=str(at + 1), quote=line)
            taken.add(at)
    return taken
