"""The leaderboard as text, JSON and CSV."""

import math

import msgspec

from tieout.evaluation.leaderboard.model import Entry, Leaderboard, Standing
from tieout.render.spreadsheet import csv_text
from tieout.render.text import columns, printable

_CSV_FIELDS = [name for name in Standing.__struct_fields__ if name != "tasks"]


def as_json(board: Leaderboard) -> str:
    return msgspec.json.format(msgspec.json.encode(board), indent=2).decode() + "\n"


def as_csv(board: Leaderboard) -> str:
    header = [*_CSV_FIELDS, *(f"dual_score:{task}" for task in task_names(board))]
    rows = ([*(getattr(row, name) for name in _CSV_FIELDS), *row.tasks.values()] for row in board.systems)
    return csv_text([header, *rows])


def as_text(board: Leaderboard) -> str:
    blocks = [columns(standings_table(board)) if board.systems else "No run could be ranked."]
    if len(task_names(board)) > 1:
        blocks.append(columns(tasks_table(board)))
    if len(irregular := irregular_table(board)) > 1:
        blocks.append(columns(irregular))
    if board.notes:
        blocks.append("\n".join(map(printable, board.notes)))
    return "\n\n".join(blocks) + "\n"


def task_names(board: Leaderboard) -> list[str]:
    return list(board.systems[0].tasks) if board.systems else []


def score_format(scores: list[float]) -> str:
    """Give the largest score three or four digits, and the rest as many decimals."""
    top = max(scores, default=0.0) or 1.0
    return f".{max(1, 3 - math.ceil(math.log10(top)))}f" if 1e-4 < top < 1e9 else ".3g"


def movement(standing: Standing) -> str:
    return f"{'up' if standing.moved > 0 else 'down'} {abs(standing.moved)}" if standing.moved else ""


def standings_table(board: Leaderboard) -> list[list[str]]:
    form = score_format([standing.task_score for standing in board.systems])
    header = ["rank", "system", "Dual Score", "95% interval", "task score", "CAS", "moved", "completed"]
    return [header] + [
        [
            str(s.rank),
            s.system,
            f"{s.dual_score:{form}}",
            "-" if s.low is None else f"{s.low:{form}} to {s.high:{form}}",
            f"{s.task_score:{form}}",
            "-" if s.cas is None else f"{s.cas:.2f}",
            movement(s),
            f"{s.completed} of {s.expected}",
        ]
        for s in board.systems
    ]


def tasks_table(board: Leaderboard) -> list[list[str]]:
    forms = {task: score_format([s.tasks[task] for s in board.systems]) for task in task_names(board)}
    rows = [[s.system, *(f"{s.tasks[task]:{form}}" for task, form in forms.items())] for s in board.systems]
    return [["Dual Score by task", *forms], *rows]


def irregular_table(board: Leaderboard) -> list[list[str]]:
    """Every entry but the completed runs that count."""
    rows = [_irregular(entry) for entry in board.runs if entry.status != "completed" or not entry.counted]
    return [["status", "counts", "system", "task", "seed", "run", "why"], *rows]


def _irregular(entry: Entry) -> list[str]:
    known = ["-" if part is None else str(part) for part in (entry.system, entry.task, entry.seed, entry.run)]
    reason = "another attempt scored no higher" if entry.status == "completed" else entry.reason
    return [entry.status, "as 0" if entry.counted else "no", *known, reason]
