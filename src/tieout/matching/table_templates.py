"""The ways in which a column of a table could follow from the others. A row is a column of the transpose."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from tieout.matching.formulas import Formula
from tieout.numbers.scanner import Floats, Ints

NEAREST_COLUMNS = 12
"""Operands of a two-place formula come from this many columns beside the derived one."""
MOST_BASE_ROWS = 30

_FOLDS: dict[str, Callable[..., Floats]] = {"mean": np.mean, "sum": np.sum, "median": np.median}
_SPREAD_FOLDS: dict[str, Callable[..., Any]] = {
    "sample std": partial(np.std, ddof=1),
    "population std": np.std,
}


class Templates(NamedTuple):
    """Many uses of one formula."""

    values: Floats
    """By (written or exact operands, template, row)."""
    places: Callable[[int, int], list[tuple[int, int]]]
    """The operands' rows and columns, for a template and a row."""
    describe: Callable[[Sequence[str]], str]


def pair_templates(
    numbers: Floats, column: int, others: list[int], formulas: list[Formula], unit: float
) -> Iterator[Templates]:
    """Take two cells of a row, or a cell and the one in its column that stands in a baseline's row."""
    others = sorted(others, key=lambda other: abs(other - column))[:NEAREST_COLUMNS]
    rows = np.arange(numbers.shape[1])
    sides = [(rows, a, rows, b) for a, b in permutations(others, 2)]
    for base in _base_rows(numbers[0, :, column]):
        sides += [side for a in others for side in ((rows, a, base, a), (base, a, rows, a))]
    if not sides:
        return
    rows_a, columns_a, rows_b, columns_b = map(np.array, zip(*sides, strict=True))
    a, b = numbers[:, rows_a, columns_a[:, None]], numbers[:, rows_b, columns_b[:, None]]

    def places(template: int, row: int) -> list[tuple[int, int]]:
        return [(rows_a[template, row], columns_a[template]), (rows_b[template, row], columns_b[template])]

    for formula in formulas:
        yield Templates(formula(a, b) / (unit if formula.keeps_unit else 1.0), places, formula.spelled)


def _base_rows(derived: Floats) -> Iterator[Ints]:
    """Yield, for each row, its baseline: a fixed row, the row before, or the head of its group."""
    rows = np.arange(len(derived))
    is_head = np.isnan(derived) | np.isin(derived, (0, 1, 100))
    fixed = rows if len(rows) <= MOST_BASE_ROWS else [0, *rows[is_head][:MOST_BASE_ROWS], rows[-1]]
    yield from (np.full(len(rows), row) for row in fixed)
    yield np.maximum(rows - 1, 0)
    yield np.maximum.accumulate(np.where(is_head, rows, 0))


def fold_templates(
    numbers: Floats, column: int, others: list[int], of_spread: bool, unit: float
) -> Iterator[Templates]:
    """Take the mean, sum or spread of a run of cells beside the derived one."""
    before, after = [at for at in others if at < column], [at for at in others if at > column]
    starts = [start for start in range(len(before)) if start < 3 or len(before) - start < NEAREST_COLUMNS]
    runs = [
        before[start:end]
        for start in starts
        for end in range(max(start + 2, len(before) - 2), len(before) + 1)
    ]
    runs += [after[:end] for end in range(2, len(after) + 1) if end < NEAREST_COLUMNS or end == len(after)]
    for name, fold in (_SPREAD_FOLDS if of_spread else _FOLDS).items() if runs else ():
        with np.errstate(all="ignore"):
            values = np.stack([fold(numbers[:, :, run], axis=-1) for run in runs], axis=1) / unit
        yield Templates(
            values, lambda template, row: [(row, at) for at in runs[template]], partial(_folded, name)
        )


def _folded(name: str, operands: Sequence[str]) -> str:
    return f"{name} of {', '.join(operands[:8])}{', …' * (len(operands) > 8)}"
