"""lm-evaluation-harness: its result file and its table."""

from collections.abc import Sequence
from typing import Any

from tieout.evidence.tools.entries import Entry, Taken, parameters, read_rest
from tieout.evidence.tree import pointer_part
from tieout.model.observation import Facet, Observation, Record
from tieout.patterns import lazy_regex
from tieout.text.grids import barred_cells

_PROMPTS_AND_REPEATS = frozenset(
    "results groups group_subtasks configs versions n-shot n-samples higher_is_better pretty_env_info "
    "chat_template task_hashes date".split()
)
_MODEL = lazy_regex(r"\b(?:pretrained|model)=([^,)]+)")


def _subject(model: Any, task: str, shots: Any) -> tuple[Facet, ...]:
    return parameters({"model": model, "task": task, "shot": shots})


def _key(metric: str, chosen_by: str) -> str:
    return metric if chosen_by in ("", "none") else f"{metric}, {chosen_by}"


def read_data(data: Any, file: Record, found: list[Observation]) -> None:
    if "versions" not in data:
        return
    named = _MODEL.search(str(data.get("config", {}).get("model_args", "")))
    model = data.get("model_name") or (named and named[1])
    for task, metrics in data["results"].items():
        facets = _subject(model, task, data.get("n-shot", {}).get(task))
        entry = Entry(found, file, facets, "")
        keys = {field: _key(*field.partition(",")[::2]) for field in metrics if field != "alias"}
        entry.add_fields(metrics, keys, at=f"/results/{pointer_part(task)}")
        samples = data.get("n-samples", {}).get(task, {})
        entry.add_fields(samples, {"effective": "n samples"}, at=f"/n-samples/{pointer_part(task)}")
    if found:
        read_rest(found, data, _PROMPTS_AND_REPEATS, file)


def read_console(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    taken: Taken = set()
    header: list[str] = []
    model, task, chosen_by = "", "", ""
    for at, line in enumerate(lines):
        cells = [cell.text for cell in barred_cells(line)]
        if named := _MODEL.search(line):
            model = named[1]
        elif {"Metric", "Value", "Stderr"} <= set(cells) and cells[0] in ("Task", "Tasks", "Groups"):
            header = cells
            taken.add(at)
        elif header and len(cells) == len(header) and any(map(str.isdigit, line)):
            row = dict(zip(header, cells, strict=True))
            # A blank cell repeats the one above it.
            task, chosen_by = cells[0].lstrip("- ") or task, row.get("Filter") or chosen_by
            entry = Entry(found, file, _subject(model, task, row.get("n-shot")), f"line {at + 1}")
            entry.add(_key(row["Metric"], chosen_by), row["Value"], quote=line)
            entry.add(_key(f"{row['Metric']}_stderr", chosen_by), row["Stderr"], quote=line)
            taken.add(at)
        elif len(cells) != len(header):
            header = []
    return taken
