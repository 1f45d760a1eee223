"""Finds the columns of a page, and puts its lines in reading order."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from tieout.documents.pdf.lines import is_prose, line_of, lines_of, runs_of
from tieout.documents.pdf.page import Line, Page

_NAMES = {1: [""], 2: ["left column", "right column"], 3: ["left column", "middle column", "right column"]}
_LEAST_LINES = 4


def columns_of(pages: list[Page]) -> list[tuple[Page, list[Line]]]:
    """Return each stretch of a column, or of text across all of them, with its lines numbered."""
    runs = [_unwoven(runs_of(page.words)) for page in pages]
    found = [_gutters(page_runs) for page_runs in runs]
    usual = Counter(filter(None, found)).most_common(1)
    columns = []
    numbers = Counter[tuple[int, str]]()
    for page, page_runs, own in zip(pages, runs, found, strict=True):
        # A column of nothing but tables has no gutter to show.
        gutters = own or (usual[0][0] if usual else ())
        for name, part in _in_order(page_runs, gutters) if gutters else _side_by_side(page_runs):
            lines = lines_of(part, page.drawing.rules)
            for line in lines:
                numbers[page.number, name] += 1
                line.page, line.column, line.number = page.number, name, numbers[page.number, name]
            columns += [(page, lines)] if lines else []
    return columns


def _unwoven(runs: list[Line]) -> list[Line]:
    """Part the columns of a page that was drawn line by line across both."""
    halves = {}
    for at, run in enumerate(runs):
        cuts = [n for n, (a, b) in enumerate(pairwise(run.words), 1) if b.left - a.right > 0.9 * run.size]
        if len(cuts) == 1:
            halves[at] = line_of(run.words[: cuts[0]]), line_of(run.words[cuts[0] :])
    starts = Counter(
        round(right.left) for left, right in halves.values() if is_prose(left) and is_prose(right)
    )
    if not starts or starts.most_common(1)[0][1] < max(_LEAST_LINES, len(runs) / 3):
        return runs
    gutter = starts.most_common(1)[0][0] - 2
    parted: list[Line] = []
    for at, run in enumerate(runs):
        parted += halves[at] if at in halves and halves[at][0].right < gutter < halves[at][1].left else [run]
    parted.sort(key=lambda run: run.left > gutter)
    for order, word in enumerate(word for run in parted for word in run.words):
        word.order = order
    return parted


def _gutters(runs: list[Line]) -> tuple[int, ...]:
    """Return where the columns after the first begin."""
    prose = [run for run in runs if is_prose(run)]
    if not prose:
        return ()
    edge, end = min(run.left for run in prose), max(run.right for run in prose)
    gutters: list[int] = []
    for start, count in sorted(Counter(round(run.left) for run in prose).items()):
        begin = gutters[-1] if gutters else edge
        if count < 2 or min(start - begin, end - start) < 0.25 * (end - edge):
            continue
        left = [run for run in prose if begin <= run.left + 1 and run.right < start]
        right = [run for run in prose if run.left > start - 1]
        if min(len(left), len(right)) >= _LEAST_LINES and _are_columns(left, right):
            # Most lines of the column may be indented.
            reach = sorted(run.right for run in left)[len(left) * 3 // 4]
            gutters.append(round(min(run.left for run in runs if run.left > min(reach, start - 1))) - 3)
    return tuple(gutters[:2])


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    """Columns stand beside each other and are drawn one after the other. The cells of a table take turns."""
    if not left or not right:
        return False
    if min(run.base for run in right) > max(run.base for run in left) + right[0].size:
        return False
    sides = sorted([(run.words[0].order, side) for side, runs in enumerate((left, right)) for run in runs])
    turns = sum(before < after for (_, before), (_, after) in pairwise(sides))
    return turns <= 1 + len(sides) // 25


def _in_order(runs: list[Line], gutters: tuple[float, ...]) -> Iterator[tuple[str, list[Line]]]:
    across: list[Line] = []
    for band, is_across in _bands(runs, gutters):
        columns: list[list[Line]] = [[] for _ in range(len(gutters) + 1)]
        for run in band:
            columns[sum(run.left >= gutter for gutter in gutters)].append(run)
        is_lone = not any(columns[1:]) and sum(map(is_prose, band)) >= _LEAST_LINES
        is_parted = (
            len(band) > 3 and _are_columns(columns[0], columns[1]) and _is_level(columns[0], columns[1])
        )
        if is_across or not (is_lone or is_parted or len(band) == len(runs)):
            across += band
        else:
            yield "", across
            yield from zip(_NAMES[len(columns)], columns, strict=True)
            across = []
    yield "", across


def _is_level(left: list[Line], right: list[Line]) -> bool:
    return max(run.base for run in right) >= min(run.base for run in left) - 1


def _bands(runs: list[Line], gutters: tuple[float, ...]) -> Iterator[tuple[list[Line], bool]]:
    """Cut the page at the lines that cross a gutter."""
    bases = sorted(run.base for run in runs if _crosses(run, runs, gutters))
    bands: dict[tuple[int, bool], list[Line]] = {}
    for run in runs:
        passed = sum(base < run.base - 0.3 * run.size for base in bases)
        is_across = passed < len(bases) and bases[passed] < run.base + 0.3 * run.size
        bands.setdefault((passed, is_across), []).append(run)
    for key in sorted(bands):
        yield bands[key], key[1]


def _crosses(run: Line, runs: list[Line], gutters: tuple[float, ...]) -> bool:
    for gutter in gutters:
        if run.left < gutter < run.right:
            # A line that is too long for its column runs into the next, whose text is drawn much later.
            return not any(
                other.left >= gutter and abs(other.base - run.base) < 1.5 * run.size and is_prose(other)
                and other.words[0].order > run.words[-1].order + 300
                for other in runs
            )  # fmt: skip
    return False


def _side_by_side(runs: list[Line]) -> Iterator[tuple[str, list[Line]]]:
    """On a page of one column, part two tables that stand beside each other, or a table and its text."""
    for at, (last, first) in enumerate(pairwise(runs), 1):
        if first.base > last.base - 1.5 * last.size or first.left < last.right:
            continue
        start, end = at - 1, at + 1
        while end < len(runs) and runs[end].left > last.right and runs[end].base > runs[end - 1].base - 1:
            end += 1
        edge = min(run.left for run in runs[at:end])
        while (
            start
            and runs[start - 1].right < edge
            and first.base - 15 < runs[start - 1].base < runs[start].base
        ):
            start -= 1
        left, right = runs[start:at], runs[at:end]
        rows = [sum(map(_has_gaps, side)) for side in (left, right)]
        if max(rows) >= 3 and all(
            n >= 3 or sum(map(is_prose, side)) >= 3 for n, side in zip(rows, (left, right), strict=True)
        ):
            yield from (("", runs[:start]), ("left column", left), ("right column", right), ("", runs[end:]))
            return
    yield "", runs


def _has_gaps(run: Line) -> bool:
    return any(word.left - before.right > run.size for before, word in pairwise(run.words))
