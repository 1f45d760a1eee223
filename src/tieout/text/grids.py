"""Finds tables that are drawn with characters, in logs and in plain documents."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tieout.numbers.grammar import find_numbers
from tieout.patterns import lazy_regex

_BAR = lazy_regex(r"(?<!\\)[|│┃║]")
_RULE = lazy_regex(r"[\s|│┃║+:=_~\-─━═┌-╿]*")
_WIDE_CELL = lazy_regex(r"\S+(?: \S+)*")
_NARROW_CELL = lazy_regex(r"\S+(?: (?:± \S+|\+/- \S+|[nuµμm]?s\b|[kKMG]i?B\S*|%))*")
_LABELLED_VALUE = lazy_regex(r"[^\W\d][:=] ?[-+]?\d")
_MOST_COLUMNS = 200


class GridCell(NamedTuple):
    start: int
    text: str


class GridRow(NamedTuple):
    line: int
    cells: list[GridCell]


def is_rule(line: str) -> bool:
    return len(line.strip()) >= 3 and _RULE.fullmatch(line) is not None


def is_numeric(cell: str) -> bool:
    """Tell whether a cell is a number, perhaps with a unit, a spread or a mark."""
    cell = cell.strip(" *~≈<>()[]`")
    first = next(find_numbers(cell), None) if cell[:3].strip("+-−$. ")[:1].isdigit() else None
    return first is not None and first.start == 0 and sum(map(str.isalpha, cell[first.end :])) <= 8


def grid_at(lines: Sequence[str], start: int) -> list[GridRow]:
    """Return the table whose header is at `start`, header first, or nothing."""
    header = lines[start]
    if start + 1 >= len(lines) or _LABELLED_VALUE.search(header) or not any(map(str.isalpha, header)):
        return []
    if _BAR.search(header):
        return _barred_grid(lines, start)
    return _aligned_grid(lines, start)


def barred_cells(line: str) -> list[GridCell]:
    cells, at = [], 0
    for part in _BAR.split(line):
        cells.append(GridCell(at + len(part) - len(part.lstrip()), part.strip()))
        at += len(part) + 1
    opens, closes = bool(_BAR.match(line.lstrip())), bool(_BAR.match(line.rstrip()[-1:]))
    return cells[opens : len(cells) - closes]


def _barred_grid(lines: Sequence[str], start: int) -> list[GridRow]:
    header = barred_cells(lines[start])
    ruled = is_rule(lines[start + 1])
    if len(header) < 2 or (not ruled and any(is_numeric(cell.text) for cell in header)):
        return []
    rows = [GridRow(start, header)]
    for at in range(start + 1, len(lines)):
        if is_rule(lines[at]):
            continue
        cells = barred_cells(lines[at])
        if len(cells) != len(header) or (not ruled and not any(is_numeric(cell.text) for cell in cells)):
            break
        rows.append(GridRow(at, cells))
    return rows if len(rows) > 1 else []


def _cells(pattern: re.Pattern[str], line: str) -> list[GridCell]:
    return [GridCell(match.start(), match[0]) for match in pattern.finditer(line)]


def _aligned_grid(lines: Sequence[str], start: int) -> list[GridRow]:
    if "  " not in lines[start].strip() and "\t" not in lines[start] and not lines[start].startswith("  "):
        return []
    wide, narrow = _cells(_WIDE_CELL, lines[start]), _cells(_NARROW_CELL, lines[start])
    if not 2 <= len(narrow) <= _MOST_COLUMNS or any(is_numeric(cell.text) for cell in wide):
        return []
    body: list[GridRow] = []
    gaps = 0
    for at in range(start + 1, len(lines)):
        if not lines[at].strip() or is_rule(lines[at]):
            gaps += 1
            if gaps > 1:
                break
            continue
        cells = _row_cells(lines[at])
        numbers = sum(is_numeric(cell.text) for cell in cells)
        if numbers < 1 or len(cells) < 2 or len(cells) > len(narrow) + 1 or _LABELLED_VALUE.search(lines[at]):
            break
        if body and abs(len(cells) - len(body[0].cells)) > (0 if gaps and len(cells) < 3 else 2):
            break
        body.append(GridRow(at, cells))
        gaps = 0
    if not body:
        return []
    width = max(len(row.cells) for row in body)
    header = wide if len(wide) in (width, width - 1) and len(narrow) != width else narrow
    if len(header) < 2 or len(header) not in (width, width - 1):
        return []
    header = [GridCell(0, "")] * (width - len(header)) + header
    return [GridRow(start, header), *(GridRow(row.line, _under(header, row.cells)) for row in body)]


def _row_cells(line: str) -> list[GridCell]:
    """Split at wide gaps, and at single spaces too where only numbers stand side by side."""
    cells = []
    for wide in _cells(_WIDE_CELL, line):
        parts = _cells(_NARROW_CELL, wide.text)
        numeric_from = len(parts)
        while numeric_from and is_numeric(parts[numeric_from - 1].text):
            numeric_from -= 1
        if len(parts) - numeric_from < 2:
            cells.append(wide)
            continue
        if numeric_from:
            cells.append(GridCell(wide.start, wide.text[: parts[numeric_from].start].rstrip()))
        cells += [GridCell(wide.start + part.start, part.text) for part in parts[numeric_from:]]
    return cells


def _under(header: list[GridCell], cells: list[GridCell]) -> list[GridCell]:
    """Give a short row an empty cell under each header that nothing stands beneath."""
    if len(cells) == len(header):
        return cells
    placed = [GridCell(0, "")] * len(header)
    free = 0
    for done, cell in enumerate(cells):
        options = range(free, len(header) - (len(cells) - done) + 1)
        column = min(options, key=lambda at: _distance(header[at], cell))
        placed[column], free = cell, column + 1
    return placed


def _distance(a: GridCell, b: GridCell) -> int:
    return min(abs(a.start - b.start), abs(a.start + len(a.text) - b.start - len(b.text)))
