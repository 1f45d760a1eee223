"""Reads a table's layout: which rows and columns are labels, and which labels each cell has."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tieout.claims.chosen import is_round, label_names_setting
from tieout.model.document import Cell, Table
from tieout.numbers.grammar import Notation, find_numbers
from tieout.text.cues import METRICS
from tieout.text.terms import terms

_PLACEHOLDER = re.compile(r"[\W_]*|tbd|todo|n/?a|nan|oom|none|null|baseline|ref\.?", re.IGNORECASE)
_LONGEST_LABEL = 80


class LaidOutCell(NamedTuple):
    cell: Cell
    row: int
    column: int
    row_labels: tuple[str, ...]
    column_labels: tuple[str, ...]
    label_headers: str
    """The headers of the label columns, which often name the metric or the axis."""
    remarks: str
    """The row's other text."""
    is_label: bool
    is_numeric: bool
    is_alone: bool
    """Its table has no other column of values."""


def holds_figure(text: str, notation: Notation) -> bool:
    """Tell a cell that is a figure, perhaps with a remark, from a name or a sentence."""
    first = next(find_numbers(text, notation), None)
    if first is None or re.search(
        r"[^\W\d]{2}", re.sub(r"(?i)about|approx\.?|up to", "", text[: first.start])
    ):
        return False
    rest = re.sub(r"\(.*?\)", "", text[first.end :])
    return sum(map(str.isalpha, rest)) <= 14 and not re.match(r"[-.] ?[^\W\d]", rest)


def lay_out(table: Table, notation: Notation) -> Iterator[LaidOutCell]:
    grid = [row for row in table.filled() if any(cell and cell.text.chars.strip() for cell in row)]
    if not grid:
        return
    width = len(grid[0])
    texts = [[" ".join(cell.text.chars.split()) if cell else "" for cell in row] for row in grid]
    numeric = [[holds_figure(text, notation) for text in row] for row in texts]
    head = _header_rows(texts, numeric)
    body = [at for at in range(head, len(grid)) if not _is_group_row(grid[at], texts[at])]
    headers = [
        tuple(dict.fromkeys(texts[at][column] for at in range(head) if texts[at][column]))
        for column in range(width)
    ]
    is_data = [
        2 * sum(numeric[at][column] for at in body)
        >= max(1, sum(not _PLACEHOLDER.fullmatch(texts[at][column]) for at in body))
        for column in range(width)
    ]
    for column in range(width):
        values = [texts[at][column] for at in body if numeric[at][column]]
        if (
            is_data[column]
            and width > 1
            and _is_condition(" ".join(headers[column]), values, column, notation)
        ):
            is_data[column] = False
    first_data = is_data.index(True) if True in is_data else 1
    is_label = [
        not is_data[column]
        and (
            column < max(1, first_data)
            or (
                any(numeric[at][column] for at in body)
                and width > 2
                and _is_all_figures(texts, numeric, body, column)
            )
        )
        for column in range(width)
    ]
    label_headers = " ; ".join(" ".join(headers[column]) for column in range(width) if is_label[column])
    group, above, seen = "", [""] * width, set()
    for at, row in enumerate(grid):
        if at >= head and at not in body:
            group = next(text for text in texts[at] if text)
        labels = [group] if group else []
        for column in (column for column in range(width) if is_label[column]):
            above[column] = texts[at][column] or (
                above[column] if column < first_data - 1 and at > head else ""
            )
            prefix = f"{headers[column][-1]} " if numeric[at][column] and headers[column] else ""
            labels += [prefix + above[column]] if above[column] and at in body else []
        remarks = " ; ".join(
            text[:_LONGEST_LABEL]
            for column, text in enumerate(texts[at])
            if not is_data[column] and not is_label[column]
        )
        for column, cell in enumerate(row):
            if cell and id(cell) not in seen:
                seen.add(id(cell))
                names_others = at not in body or is_label[column]
                yield LaidOutCell(
                    cell,
                    at,
                    column,
                    tuple(labels),
                    headers[column],
                    label_headers,
                    remarks,
                    names_others,
                    numeric[at][column],
                    sum(is_data) <= 1,
                )


def _is_all_figures(texts: list[list[str]], numeric: list[list[bool]], body: list[int], column: int) -> bool:
    return all(numeric[at][column] or _PLACEHOLDER.fullmatch(texts[at][column]) for at in body)


def _header_rows(texts: list[list[str]], numeric: list[list[bool]]) -> int:
    def is_measured(at: int) -> bool:
        return any(
            is_figure and re.search(r"\d[.,]\d\d", text)
            for text, is_figure in zip(texts[at], numeric[at], strict=True)
        )

    if (len(texts[0]) == 2 and numeric[0][1]) or (is_measured(0) and len(texts) == 1):
        return 0
    head = 1
    while head < min(3, len(texts) - 1) and not is_measured(head):
        has_words = any(not _PLACEHOLDER.fullmatch(text) for text in texts[head][1:])
        continues_span = len(set(texts[head - 1][1:])) < len(texts[0]) - 1 and texts[head][0] in (
            "",
            texts[head - 1][0],
        )
        stands_over_figures = all(not numeric[head][column] for column in range(1, len(texts[0]))) and sum(
            numeric[head + 1][1:]
        ) >= max(1, len(texts[0]) - 2)
        if not has_words or len(set(texts[head])) == 1 or not (continues_span or stands_over_figures):
            break
        head += 1
    return head


def _is_group_row(row: list[Cell | None], texts: list[str]) -> bool:
    filled = {id(cell) for cell, text in zip(row, texts, strict=True) if text}
    text = next(text for text in texts if text)
    return (
        len(filled) == 1
        and len(row) > 1
        and (bool(texts[0]) or texts.count(text) > 1)
        and not text[0].isdigit()
    )


def _is_condition(header: str, values: list[str], column: int, notation: Notation) -> bool:
    """Tell a column of numbers that name the rows, such as sizes or seeds, from one of results."""
    quantities = [next(find_numbers(text, notation)).quantity for text in values]
    if column == 0:
        return METRICS.isdisjoint(terms(header)) and all(
            q.whole or is_round(q) or q.digits <= 3 for q in quantities
        )
    if not any(q.whole or is_round(q) or q.digits < 3 for q in quantities):
        return False  # "dropout" may also name a method
    return all(label_names_setting(header, quantity) for quantity in quantities) and len(values) > 1
