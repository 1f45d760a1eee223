"""Finds the titles, headers and bodies in the rows of a delimited file or a sheet, as people lay them out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from tieout.evidence.facets import is_name, name_facets
from tieout.evidence.literals import Literal
from tieout.evidence.logs.reader import read_log
from tieout.evidence.rows import BLANKS, LINES, Places, Row, read_rows
from tieout.evidence.tools.hyperfine import explain_rows
from tieout.model.observation import Facet, FacetKind, Observation, Record
from tieout.numbers.grammar import Notation, notation_of
from tieout.text.grids import is_numeric

SAMPLE_ROWS = 50
_MOST_TITLES = 3
_GROUPED_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class _Table(NamedTuple):
    titles: Sequence[Row]
    header: Sequence[str]
    body: Sequence[Row]


def read_tables(
    rows: Sequence[Row], within: Record, places: Places = LINES, notation: Notation | None = None
) -> list[Observation]:
    """`rows` leaves out the blank ones. Where there are several tables, a title says whose values follow."""
    tables = [
        (_laid_out(part), first_column)
        for stacked in _stacked(rows)
        for part, first_column in _side_by_side(stacked)
    ]
    notation = notation or notation_in(rows) or Notation.POINT
    found: list[Observation] = []
    for at, (table, first_column) in enumerate(tables):
        titles = [(line, " ".join(cells).strip()) for line, cells in table.titles]
        for line, title in titles:
            found += (replace(o, locator=places.row(line)) for o in read_log([(line, title, ())], within))
        record = within
        if len(tables) > 1:
            is_named = titles and is_name(titles[-1][1])
            own = name_facets("table", titles[-1][1]) if is_named else (_numbered(at),)
            record = Record(within.source, within.facets + own, within.origin)
        shifted = places._replace(first_column=places.first_column + first_column)
        found += explain_rows(read_rows(table.header, table.body, record, notation, shifted))
    return found


def _numbered(at: int) -> Facet:
    return Facet("table", str(at), FacetKind.INDEX)


def notation_in(rows: Sequence[Row]) -> Notation | None:
    """Tell how the cells write decimals, or None if they do not show it."""
    cells = " | ".join(_spelled_numbers(rows))
    notation = notation_of(cells)
    if notation is Notation.POINT and not re.search(r"\d\.\d|\d,\d{3},\d", cells):
        return None
    return Notation.POINT if notation is Notation.MIXED else notation


def ambiguous_cell(rows: Sequence[Row]) -> str:
    """Return the first cell such as 1,234, whose comma may be a decimal mark or group thousands."""
    return next(filter(_GROUPED_OR_DECIMAL.fullmatch, _spelled_numbers(rows)), "")


def _spelled_numbers(rows: Sequence[Row]) -> Iterator[str]:
    for _, cells in rows[: 4 * SAMPLE_ROWS]:
        yield from (c.strip() for c in cells if len(c) < 30 and not isinstance(c, Literal) and is_numeric(c))


def is_header(first: Sequence[str], second: Sequence[str]) -> bool:
    return any(map(is_numeric, second)) and not any(
        is_numeric(cell) or re.search(r"[:=]", cell) for cell in first
    )


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _stacked(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """Cut where a blank row is followed by another header, with or without titles."""
    cuts, has_numbers = [0], False
    for at in range(1, len(rows)):
        has_numbers = has_numbers or any(map(is_numeric, rows[at - 1][1][1:]))
        if (
            has_numbers
            and rows[at][0] > rows[at - 1][0] + 1
            and _opens_table(rows[at : at + 2 + _MOST_TITLES])
        ):
            cuts.append(at)
            has_numbers = False
    return (rows[start:end] for start, end in pairwise([*cuts, len(rows)]))


def _opens_table(rows: Sequence[Row]) -> bool:
    for (line, first), (next_line, second) in pairwise(rows):
        if _filled(first) > 1:
            if next_line > line + 1 or any(map(is_numeric, first)):
                return False
            # A row of failures, such as "large, OOM, OOM", has words where numbers belong too.
            names = [a.strip().lower() for a, b in zip(first, second, strict=False) if is_numeric(b)]
            return bool(names) and len(set(names) - BLANKS) == len(names)
    return False


def _side_by_side(rows: Sequence[Row]) -> Iterator[tuple[Sequence[Row], int]]:
    """Cut at an empty column if row labels follow it. Yield each part with the place of its first column."""
    used = {at for _, cells in rows for at, cell in enumerate(cells) if cell.strip()}
    sample = [cells for _, cells in rows[:SAMPLE_ROWS]]

    def holds_numbers(column: int) -> bool:
        return any(is_numeric(cells[column]) for cells in sample if column < len(cells))

    starts = sorted(used)[:1]
    for at in sorted(used)[1:]:
        if at - 1 not in used and not holds_numbers(at) and holds_numbers(at - 2) and holds_numbers(at + 1):
            starts.append(at)
    if starts == [0]:
        yield rows, 0
        return
    for start, end in pairwise([*starts, max(used, default=0) + 1]):
        yield [(line, cells[start:end]) for line, cells in rows if _filled(cells[start:end])], start


def _laid_out(rows: Sequence[Row]) -> _Table:
    filled = [_filled(cells) for _, cells in rows[:SAMPLE_ROWS]]
    usual = sorted(filled)[len(filled) // 2]
    start = next((at for at, count in enumerate(filled) if count > 1 and count * 2 > usual), 0)
    header, body = rows[start][1], rows[start + 1 :]
    if _is_data(header, body):
        return _Table(rows[:start], [], rows[start:])
    # Under two header rows, pandas gives the name of the index a row of its own.
    below = [cells for _, cells in body[1:3] if _filled(cells) > 1]
    if below and _is_second_header(header, body[0][1], below[0]):
        groups: Iterable[str] = accumulate(header, lambda before, cell: cell.strip() or before)
        header = [
            name if group == name else f"{group} {name}".strip()
            for group, name in zip(groups, body[0][1], strict=True)
        ]
        body = body[1:]
    return _Table(rows[:start], header, body)


def _is_second_header(first: Sequence[str], second: Sequence[str], third: Sequence[str]) -> bool:
    """Groups of columns leave blanks or repeats in the first row, and the second names each column."""
    has_groups = len(set(filter(None, first[1:]))) < len(first) - 1
    return has_groups and len(first) == len(second) and all(second[1:]) and is_header(second, third)


def _is_data(first: Sequence[str], body: Sequence[Row]) -> bool:
    """Tell a file without a header from one whose header holds numbers, such as sizes."""
    numbers = [cell for cell in first if is_numeric(cell)]
    return bool(numbers) and (
        not body or len(numbers) == len(first) or (len(first) == 2 and is_numeric(first[1]))
    )
