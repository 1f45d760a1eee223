"""Rebuilds the rows, columns and spanning cells of a table from its lines."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from msgspec import Struct

from tieout.documents.pdf.page import Box, Line, Word, spelled

_FIGURE = re.compile(r"[-−+~≈<>$]*\d[\d.,]*\s?(?:%|[a-zA-Z×]{0,3})(?:\s?[(±].*)?\W{0,3}")


class Slot(Struct):
    """A cell: its lines, and the columns and rows that it covers."""

    lines: list[list[Word]]
    first: int
    last: int
    height: int = 1

    @property
    def top(self) -> float:
        return self.lines[0][0].base

    @property
    def bottom(self) -> float:
        return self.lines[-1][0].base

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


class Grid(Struct, tag=True):
    rows: list[list[Slot]]
    columns: list[tuple[float, float]]
    page: int
    caption: str = ""


def grid_of(lines: list[Line], rules: list[Box], draws_final_spaces: bool) -> Grid:
    columns = _columns(lines)
    by_line = [_slots(line, columns) for line in lines]
    rows = _rows_as_drawn(by_line, rules) or by_line
    # Only a program that draws the space at the end of a line shows where there was none.
    if draws_final_spaces:
        _mend_words(rows, columns)
    _span_down(rows)
    for row, below in pairwise(rows[:3]):
        if any(_FIGURE.fullmatch(spelled(slot.lines[0])) for slot in row[1:]) and len(row) >= len(below):
            break
        _span_across(row, below, columns, rules)
    return Grid(rows, columns, lines[0].page)


def _columns(lines: list[Line]) -> list[tuple[float, float]]:
    """Let the fullest lines lay the columns down. What touches two of those spans them."""
    columns: list[tuple[float, float]] = []
    counts = Counter(len(line.parts) for line in lines)
    is_wrapped = any(line.is_tied for line in lines)
    for line in sorted(lines, key=lambda line: (-len(line.parts), -line.base)):
        is_heading = line.base <= lines[min(1, len(lines) - 1)].base and len(line.parts) < max(counts)
        extents = [(part[0].left, max(word.right for word in part)) for part in line.parts]
        for left, right in extents:
            met = [column for column in columns if column[0] < right and left < column[1]]
            is_shared = len(met) == 1 and sum(met[0][0] < b and a < met[0][1] for a, b in extents) > 1
            if not met and not (is_heading and columns and left > min(columns)[0] and not is_wrapped):
                columns.append((left, right))
            elif len(met) == 1 and not is_shared and (len(line.parts) > 1 or is_wrapped):
                columns[columns.index(met[0])] = min(left, met[0][0]), max(right, met[0][1])
    return _merged(sorted(columns), lines)


def _merged(columns: list[tuple[float, float]], lines: list[Line]) -> list[tuple[float, float]]:
    """Join neighbours that are never filled in the same line: a header may be aligned unlike its figures."""
    if any(line.is_tied for line in lines):
        return columns

    def users(column: tuple[float, float]) -> set[int]:
        return {
            at
            for at, line in enumerate(lines)
            for part in line.parts
            if column[0] <= part[0].left and part[-1].right <= column[1]
        }

    merged = columns[:1]
    for column in columns[1:]:
        before, own = users(merged[-1]), users(column)
        if before.isdisjoint(own) and {0} in (before, own):
            merged[-1] = merged[-1][0], column[1]
        else:
            merged.append(column)
    return merged


def _covered(words: list[Word], columns: list[tuple[float, float]]) -> tuple[int, int]:
    left, right = words[0].left, max(word.right for word in words)
    met = [at for at, column in enumerate(columns) if column[0] < right and left < column[1]]
    if met:
        return met[0], met[-1]
    nearest = min(range(len(columns)), key=lambda at: max(columns[at][0] - right, left - columns[at][1]))
    return nearest, nearest


def _slots(line: Line, columns: list[tuple[float, float]]) -> list[Slot]:
    slots: list[Slot] = []
    for part in line.parts:
        for words in _cut(part, columns, len(line.parts) > 1):
            first, last = _covered(words, columns)
            if slots and slots[-1].last >= first > slots[-1].first:
                slots[-1].last = first - 1
            if slots and slots[-1].last >= last:
                slots[-1].lines[0] += words
            else:
                slots.append(Slot([list(words)], max(first, slots[-1].last + 1 if slots else 0), last))
    return slots


def _cut(part: list[Word], columns: list[tuple[float, float]], is_in_row: bool) -> list[list[Word]]:
    """Part cells that stand too close for their gap to show by itself."""
    pieces = [[part[0]]]
    for before, word in pairwise(part):
        is_wide = (
            word.left - before.right > (0.1 if is_in_row and word.text[0].isdigit() else 0.42) * word.size
        )
        if is_wide and _covered([before], columns)[1] < _covered([word], columns)[0]:
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _rows_as_drawn(by_line: list[list[Slot]], rules: list[Box]) -> list[list[Slot]] | None:
    """Follow the order of drawing: a cell's lines come together, and a row ends where drawing goes back."""
    rows: list[list[Slot]] = []
    for slot in sorted((slot for line in by_line for slot in line), key=lambda slot: slot.lines[0][0].order):
        last = rows[-1][-1] if rows else None
        if last and slot.first > last.last:
            rows[-1].append(Slot(list(slot.lines), slot.first, slot.last))
        elif last and slot.last >= last.first and _continues(last, slot, rows[-1], by_line, rules):
            last.lines += slot.lines
        else:
            rows.append([Slot(list(slot.lines), slot.first, slot.last)])
    heights = [median(slot.middle for slot in row) for row in rows]
    is_sound = all(upper < lower for upper, lower in pairwise(heights)) and all(
        len(slot.lines) < 3 or not all(_FIGURE.fullmatch(spelled(words)) for words in slot.lines)
        for row in rows
        for slot in row
    )
    return rows if is_sound else None


def _continues(cell: Slot, slot: Slot, row: list[Slot], by_line: list[list[Slot]], rules: list[Box]) -> bool:
    word = slot.lines[0][0]
    if not 0 < slot.top - cell.bottom < 1.9 * word.size or slot.first < cell.first:
        return False
    if any(
        cell.bottom + 0.2 * word.size < r.top < slot.top and r.left <= word.left + 1 < r.right for r in rules
    ):
        return False
    if len(row) > 1:
        return True
    # Above a row, a line of its own names a group. It is the row's own if the other cells reach up to it.
    return any(
        other.first > cell.last
        and other.top < slot.top - 0.3 * word.size
        and other.lines[0][0].order > word.order
        for line in by_line
        for other in line
    ) or not any(len(line) > 1 and any(one is slot for one in line) for line in by_line)


def _mend_words(rows: list[list[Slot]], columns: list[tuple[float, float]]) -> None:
    """A word processor breaks what is wider than its cell at any character: 0.0004 above 5."""
    for slot in (slot for row in rows for slot in row if slot.first == slot.last):
        left, right = columns[slot.first]
        for upper, lower in pairwise(slot.lines):
            head, tail, size = spelled(upper), lower[0].text, lower[0].size
            is_full = " " not in head and upper[-1].right - upper[0].left > max(right - left - size, 2 * size)
            is_number = re.search(r"\d[.,/]\d*$", head) and re.fullmatch(r"\d+[%a-z]{0,2}", tail)
            is_word = head[-1].isalpha() and tail[0].islower()
            is_unspaced = upper[-1].size == size and not upper[-1].before_space
            lower[0].ends_broken_word = is_full and is_unspaced and bool(is_number or is_word)


def _span_down(rows: list[list[Slot]]) -> None:
    """A cell that is centred on several rows covers them all."""
    middles = [median(slot.middle for slot in row[len(row) > 1 :]) for row in rows]

    def is_free(at: int, slot: Slot) -> bool:
        return all(other is slot or other.last < slot.first or slot.last < other.first for other in rows[at])

    for at, slot in [(at, slot) for at, row in enumerate(rows) for slot in row if len(row) > 1]:
        low = high = at
        while low and is_free(low - 1, slot) and slot.middle < middles[at] - 2:
            low -= 1
        while high + 1 < len(rows) and is_free(high + 1, slot) and slot.middle > middles[at] + 2:
            high += 1
        reach = min(range(low, high + 1), key=lambda end: abs(middles[at] + middles[end] - 2 * slot.middle))
        if reach != at:
            slot.height = abs(reach - at) + 1
            rows[at].remove(slot)
            rows[min(at, reach)] = sorted([*rows[min(at, reach)], slot], key=lambda one: one.first)


def _span_across(
    row: list[Slot], below: list[Slot], columns: list[tuple[float, float]], rules: list[Box]
) -> None:
    """Widen each header over the columns that its rule underlines, or that it is centred on."""
    if not any(slot.first > 0 for slot in row) or len(below) < 2:
        return
    filled = {column for slot in below for column in range(slot.first, slot.last + 1)}
    for at, slot in enumerate(row):
        low = row[at - 1].last + 1 if at else 0
        high = row[at + 1].first - 1 if at + 1 < len(row) else len(columns) - 1
        words = slot.lines[-1]
        centre = (words[0].left + words[-1].right) / 2
        spans = [
            (first, last)
            for first in range(max(low, min(1, slot.first)), slot.first + 1)
            for last in range(slot.last, high + 1)
            if filled.issuperset(range(first, last + 1))
        ]
        under = [
            rule
            for rule in rules
            if slot.bottom < rule.top < below[-1].top and rule.left < centre < rule.right
            and rule.left > columns[0][1] and rule.width > rule.height
        ]  # fmt: skip
        if slot.height > 1 or not spans:
            continue
        if under and under[0].width > columns[slot.first][1] - columns[slot.first][0] + 3 * words[0].size:
            left, right = under[0].left, under[0].right
            slot.first, slot.last = min(
                spans, key=lambda s: abs(columns[s[0]][0] - left) + abs(columns[s[1]][1] - right)
            )
        else:
            offsets = {s: abs((columns[s[0]][0] + columns[s[1]][1]) / 2 - centre) for s in spans}
            least = min(offsets.values()) + 0.6 * words[0].size
            slot.first, slot.last = max((s for s in spans if offsets[s] <= least), key=lambda s: s[1] - s[0])
