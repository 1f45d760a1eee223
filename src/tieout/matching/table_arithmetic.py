"""Finds the one formula behind a derived column or row of a table."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from tieout.matching.formulas import (
    Formula,
    Judgements,
    derived_from,
    exact_value,
    formulas_for,
    in_unit_of,
    spelled,
)
from tieout.matching.search import Search
from tieout.model.judgement import Doubt
from tieout.model.statement import Part, Statement
from tieout.numbers.rounding import shown
from tieout.numbers.scanner import Floats
from tieout.text.cues import CHANGE, RATIO, SPREAD
from tieout.text.terms import term_set

LEAST_SHARE = 0.6
"""Of a line's cells that one formula must explain."""
MOST_CHANCE = 0.03
SURE_CELLS = 3
SURE_SHARE = 0.75
"""With this much of a line explained, the odd cell out is contradicted."""
MOST_LINES = 24
"""Operands come from the nearest this many columns, or rows."""

_FOLDS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda values: values.mean(axis=-1),
    "sum": lambda values: values.sum(axis=-1),
    "median": lambda values: np.median(values, axis=-1),
    "sample std": lambda values: values.std(axis=-1, ddof=1),
    "population std": lambda values: values.std(axis=-1),
}
_FOLD_CUES = term_set("mean total median macro all") | SPREAD

_Cells = list[list[Statement | None]]


class _Template(NamedTuple):
    values: Floats
    """What it gives each cell of the line, from written operands and from exact ones."""
    places: Callable[[int], list[tuple[int, int]]]
    describe: Callable[[list[str]], str]


def derive(searches: Sequence[Search], settings: Sequence[Statement], judgements: Judgements) -> None:
    """Judge anew the cells of one table that a formula explains."""
    if all(judgements[search.statement].passed for search in searches):
        return
    by_statement = {search.statement: search for search in searches}
    by_place = {(s.place.row, s.place.column): s for s in (*by_statement, *settings) if s.place}
    rows, columns = (sorted({place[axis] for place in by_place}) for axis in (0, 1))
    cells: _Cells = [[by_place.get((row, column)) for column in columns] for row in rows]  # type: ignore[arg-type]
    for layout in (cells, [list(line) for line in zip(*cells, strict=True)], cells):
        numbers = np.full((2, len(layout), len(layout[0])), np.nan)
        for row, line in enumerate(layout):
            for column, cell in enumerate(line):
                if cell:
                    scale = cell.quantity.unit.factors[-1] if cell.quantity.unit else 1.0
                    numbers[:, row, column] = (
                        cell.quantity.value * scale,
                        exact_value(cell, judgements) * scale,
                    )
        for column in range(len(layout[0])):
            line = [by_statement.get(cell) if (cell := row[column]) else None for row in layout]
            for kind in {
                (s.statement.quantity.unit, s.statement.part is Part.SPREAD)
                for s in line
                if s and not judgements[s.statement].passed
            }:
                alike = [
                    s if s and (s.statement.quantity.unit, s.statement.part is Part.SPREAD) == kind else None
                    for s in line
                ]
                _derive_line(layout, numbers, column, alike, judgements)


def _derive_line(
    cells: _Cells, numbers: Floats, column: int, line: list[Search | None], judgements: Judgements
) -> None:
    present = [search for search in line if search]
    lows, highs, steps = np.array(
        [(s.low, s.high, s.statement.quantity.step) if s else (np.nan,) * 3 for s in line]
    ).T
    # The odds that a wrong formula hits a cell. Zeros and ones come out of too many formulas to count.
    odds = np.where(
        np.isin(np.round((lows + highs) / 2), (0, 1, 100))
        & (lows <= np.round(highs))
        & (np.round(lows) <= highs),
        1.0,
        np.minimum(1.0, 1.5 * steps / highs),
    )
    best, best_right, tried = None, np.zeros(len(line), bool), 0
    for template in _templates(cells, numbers, column, present[0]):
        tried += 1
        sizes = np.abs(template.values)
        right = ((sizes >= lows) & (sizes <= highs)).any(axis=0)
        if right.sum() > best_right.sum():
            best, best_right = template, right
    if best is None:
        return
    computable = np.isfinite(best.values[0]) & np.isfinite(lows)
    share = best_right.sum() / computable.sum()
    is_announced = any(
        not (CHANGE | RATIO | _FOLD_CUES).isdisjoint(search.own) or search.is_change for search in present
    )
    if share < LEAST_SHARE or np.prod(odds[best_right]) * (
        tried**0.5 if is_announced else tried
    ) > MOST_CHANCE * (5 if is_announced else 1):
        return
    for row, search in enumerate(line):
        if search is None or not computable[row] or judgements[search.statement].passed:
            continue
        operands = [cell for at, other in best.places(row) if (cell := cells[at][other])]
        if any(search.statement in judgements[operand].derived_from for operand in operands):
            continue
        if (
            not is_announced
            and judgements[search.statement].doubt is Doubt.RIVAL
            and not all(judgements[o].passed for o in operands)
        ):
            continue
        value = float(best.values[1 if lows[row] <= abs(best.values[1, row]) <= highs[row] else 0, row])
        judgement = derived_from(
            operands, f"{best.describe([spelled(o) for o in operands])} = {shown(value)}", value, judgements
        )
        if best_right[row]:
            judgements[search.statement] = judgement
        elif (
            judgement.passed
            and best_right.sum() >= SURE_CELLS
            and share >= SURE_SHARE
            and abs(abs(value) - abs(search.statement.quantity.value)) > 2 * steps[row]
        ):
            reason = f"the formula that explains the cells beside it gives {judgement.reason}"
            judgements[search.statement] = replace(
                judgement, verdict="contradicted", reason=reason, exact=None, doubt=Doubt.ABSENT
            )


def _templates(cells: _Cells, numbers: Floats, column: int, search: Search) -> Iterator[_Template]:
    target = search.statement.quantity
    unit = 1 / in_unit_of(replace(target, unit=None), target)
    others = sorted((at for at in range(numbers.shape[2]) if at != column), key=lambda at: abs(at - column))[
        :MOST_LINES
    ]
    parts = {at: next((cell.part for row in cells if (cell := row[at])), None) for at in others}
    others = [at for at in others if parts[at] is not Part.SPREAD]
    if not _FOLD_CUES.isdisjoint(search.own) or search.statement.part is Part.SPREAD:
        yield from _folds(numbers * unit, column, sorted(others), search)
    if search.statement.part is Part.SPREAD:
        return
    rows = np.arange(numbers.shape[1])
    bases = [np.full(len(rows), row) for row in (rows if len(rows) <= 2 * MOST_LINES else rows[[0, -1]])]
    bases += [np.maximum(rows - 1, 0), *_group_starts(cells, column)]
    for formula in formulas_for(target):
        scale = unit if formula.pattern in ("{a} − {b}", "{a} + {b}") else 1.0
        for a in others:
            for b in others:
                if a != b:
                    yield _pair(formula, numbers * 1 if scale == 1 else numbers * scale, rows, a, rows, b)
            for base in bases if abs(a - column) <= 8 else ():
                yield _pair(formula, numbers * scale, rows, a, base, a)
                yield _pair(formula, numbers * scale, base, a, rows, a)


def _group_starts(cells: _Cells, column: int) -> list["np.ndarray[tuple[int], np.dtype[np.intp]]"]:
    """Return for each row the last row before it whose cell in this column is blank, 0 or 1: its baseline."""
    starts, start = [], 0
    for at, row in enumerate(cells):
        cell = row[column]
        start = at if cell is None or cell.quantity.value in (0, 1) else start
        starts.append(start)
    return [np.array(starts, np.intp)]


def _pair(formula: Formula, numbers: Floats, rows_a: Floats, a: int, rows_b: Floats, b: int) -> _Template:
    return _Template(
        formula(numbers[:, rows_a, a], numbers[:, rows_b, b]),
        lambda row: [(rows_a[row], a), (rows_b[row], b)],
        lambda operands: formula.pattern.format(a=operands[0], b=operands[1]),
    )


def _folds(numbers: Floats, column: int, others: list[int], search: Search) -> Iterator[_Template]:
    before = [at for at in range(column) if at in others or abs(at - column) > MOST_LINES]
    after = [at for at in others if at > column]
    runs = [
        before[start:end]
        for start in range(len(before))
        if start < 3 or len(before) - start < MOST_LINES
        for end in range(max(start + 2, len(before) - 2), len(before) + 1)
    ]
    runs += [after[:end] for end in range(2, len(after) + 1)]
    is_spread = search.statement.part is Part.SPREAD or not SPREAD.isdisjoint(search.own)
    for run in runs:
        for name, fold in _FOLDS.items():
            if is_spread or "std" not in name:
                yield _Template(
                    fold(numbers[:, :, run]),
                    lambda row, run=run: [(row, at) for at in run],
                    lambda operands, name=name: (
                        f"{name} of {', '.join(operands[:8])}{', …' * (len(operands) > 8)}"
                    ),
                )
