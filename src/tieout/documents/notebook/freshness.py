"""Says which outputs are missing, and which may not be what the code gives now.

A notebook records when each cell ran, but not when it was edited.
"""

from collections.abc import Iterator
from typing import NamedTuple

from tieout.documents.notebook.cells import Cell, joined


class Fault(NamedTuple):
    cell: int
    """Counted from 1, over cells of all kinds."""
    reason: str
    lacks_output: bool


def faults_in(cells: list[Cell]) -> Iterator[Fault]:
    code = [(number, cell) for number, cell in enumerate(cells, 1) if _does_something(cell)]
    if unrun := [number for number, cell in code if cell.execution_count is None and not cell.outputs]:
        more = f", nor were {len(unrun) - 1} more" * (len(unrun) > 1)
        yield Fault(unrun[0], f"the cell was not run, or its outputs were cleared{more}", True)
    latest = above = 0
    for number, cell in code:
        count = cell.execution_count
        errors = [result.ename for result in cell.outputs if result.output_type == "error"]
        if errors and "raises-exception" not in cell.metadata.tags:
            yield Fault(number, f"the cell ended in an error ({errors[0][:60]})", True)
        elif cell.outputs and (
            count is None or any(r.execution_count not in (None, count) for r in cell.outputs)
        ):
            yield Fault(number, "its output may be stale, since it is not from the cell's last run", False)
        elif count is not None and above and count <= latest:
            yield Fault(number, f"its output may be stale, since cell {above} above it ran later", False)
        if count is not None and (count > latest or not above):
            latest, above = count, number


def _does_something(cell: Cell) -> bool:
    lines = (line.strip() for line in joined(cell.source).split("\n"))
    return cell.cell_type == "code" and bool(cell.outputs or any(line[:1] not in ("", "#") for line in lines))
