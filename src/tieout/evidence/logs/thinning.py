"""Streams a large log through the scanner and keeps only the lines that can matter.

Lines that differ in nothing but their numbers share a template. A rare template is kept whole. Of a
frequent one, each section keeps its first and last line, those with each column's least and greatest
value, the columns' totals, and a few lines for each value that the document states.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from tieout.evidence.logs.line import message_of, read_line
from tieout.evidence.logs.reader import LogLine
from tieout.evidence.logs.sections import opener_of
from tieout.model.observation import FacetKind, Totals
from tieout.numbers.scanner import PADDING, Block, Floats, Ints, Scan, Watchlist, Words, scan

FREQUENT = 8
"""Lines of one template in one block."""
MOST_LINES = 40_000
"""Past this many, only lines with a stated value are kept."""
HITS_PER_VALUE = 3
LONGEST_LINE = 4_000
_MOST_COLUMNS = 64
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], dtype=np.uint64)
_COUNTED_ELSEWHERE = ((float("nan"), Totals(0, 0.0, 0.0)),)

_Kept = tuple[int, int, bytes]
"""Its place among all lines and progress-bar states, its line number, and its text."""


@dataclass
class _Series:
    first: _Kept
    last: _Kept
    opening: Floats
    least: Floats
    greatest: Floats
    count: int = 0
    sums: Floats = field(default_factory=lambda: np.zeros(1))
    squares: Floats = field(default_factory=lambda: np.zeros(1))
    extremes: dict[tuple[int, int], _Kept] = field(default_factory=dict)


class _Lines:
    """The lines of one block."""

    def __init__(self, block: Block, place: int, number: int) -> None:
        raw = block.bytes
        controls = np.flatnonzero(raw <= 13)
        is_newline = raw[controls] == 10
        breaks = is_newline | ((raw[controls] == 13) & (raw[controls + 1] != 10))
        self.ends = np.append(controls[breaks], len(raw) - PADDING)
        self.starts = np.concatenate(([PADDING], self.ends[:-1] + 1))
        self.numbers = number + np.concatenate(([0], np.cumsum(is_newline[breaks])))
        self._data, self._place = block.data, place

    def __getitem__(self, at: int) -> _Kept:
        start = self.starts[at]
        text = self._data[start : min(self.ends[at], start + LONGEST_LINE)]
        return self._place + int(at), int(self.numbers[at]), text


class Thinner:
    def __init__(self, stated: Watchlist) -> None:
        self.overflowed = False
        self._stated = stated
        self._hits = np.zeros((2, stated.zones), np.intp)
        self._kept: dict[int, LogLine] = {}
        self._series: dict[int, _Series] = {}
        self._opens: dict[int, bool] = {}
        self._place, self._number = 0, 1

    def feed(self, block: Block, numbers: Scan) -> None:
        lines = _Lines(block, self._place, self._number)
        self._place, self._number = self._place + len(lines.ends), int(lines.numbers[-1])
        firsts = np.searchsorted(numbers.starts, lines.starts)
        counts = np.diff(firsts, append=len(numbers.starts))
        templates = _templates(block, lines, numbers, firsts, counts)
        order = np.argsort(templates, kind="stable")
        groups = (
            np.split(order, np.flatnonzero(np.diff(templates[order])) + 1)
            if len(self._kept) < MOST_LINES
            else []
        )
        self.overflowed |= not groups
        frequent, openers = [], []
        for group in groups:
            template = int(templates[group[0]])
            if lines.ends[group[0]] - lines.starts[group[0]] < 2:
                continue
            if self._is_opener(template, lines[group[0]]):
                openers += group.tolist()
            elif counts[group[0]] and (len(group) >= FREQUENT or template in self._series):
                frequent.append((template, group))
                continue
            for at in group[: MOST_LINES if self._opens[template] or counts[group[0]] else FREQUENT]:
                self._keep(lines[at], ())
        self._summarise(frequent, np.array(sorted(openers), np.intp), lines, numbers.values, firsts, counts)
        self._keep_hits(lines, numbers)

    def lines(self) -> list[LogLine]:
        self._close_section()
        return [self._kept[place] for place in sorted(self._kept)]

    def _keep(self, line: _Kept, totals: Iterable[tuple[float, Totals]], replace: bool = True) -> None:
        if len(self._kept) >= 2 * MOST_LINES:
            self.overflowed = True
        elif replace or line[0] not in self._kept:
            self._kept[line[0]] = (line[1], line[2].decode(errors="replace"), tuple(totals))

    def _is_opener(self, template: int, line: _Kept) -> bool:
        if template not in self._opens:
            text = message_of(line[2].decode(errors="replace"))
            opener = opener_of(text, read_line(text))
            self._opens[template] = bool(
                opener and any(facet.kind is not FacetKind.STEP for facet in opener.facets)
            )
        return self._opens[template]

    def _summarise(
        self,
        frequent: list[tuple[int, Ints]],
        openers: Ints,
        lines: _Lines,
        values: Floats,
        firsts: Ints,
        counts: Ints,
    ) -> None:
        sections: dict[int, list[tuple[int, Ints]]] = {}
        for template, group in frequent:
            section = np.searchsorted(openers, group)
            for start, part in zip(
                np.unique(section), np.split(group, np.flatnonzero(np.diff(section)) + 1), strict=True
            ):
                sections.setdefault(int(start), []).append((template, part))
        for section_number in range(len(openers) + 1):
            if section_number:
                self._close_section()
            for template, part in sections.get(section_number, ()):
                columns = np.arange(min(counts[part[0]], _MOST_COLUMNS))
                self._add(template, part, values.take(columns[:, None] + firsts[part], mode="clip"), lines)

    def _add(self, template: int, part: Ints, columns: Floats, lines: _Lines) -> None:
        opening = columns[:, 0].copy()
        series = self._series.setdefault(
            template, _Series(lines[part[0]], lines[part[0]], opening, opening, opening)
        )
        series.last = lines[part[-1]]
        series.count += len(part)
        with np.errstate(all="ignore"):
            moved = columns - series.opening[:, None]  # keeps the variance of large values precise
            series.sums = series.sums + moved.sum(axis=1)
            series.squares = series.squares + np.einsum("ij,ij->i", moved, moved)
        least, greatest = columns.min(axis=1), columns.max(axis=1)
        for column in np.flatnonzero(least < series.least).tolist():
            series.extremes[column, -1] = lines[part[columns[column].argmin()]]
        for column in np.flatnonzero(greatest > series.greatest).tolist():
            series.extremes[column, 1] = lines[part[columns[column].argmax()]]
        series.least, series.greatest = np.minimum(series.least, least), np.maximum(series.greatest, greatest)

    def _close_section(self) -> None:
        for series in self._series.values():
            for line in (series.last, *series.extremes.values()):
                self._keep(line, _COUNTED_ELSEWHERE)
            with np.errstate(all="ignore"):
                shifts = series.sums / series.count
                variances = np.maximum(series.squares / series.count - shifts**2, 0)
            columns = zip(series.opening.tolist(), shifts.tolist(), variances.tolist(), strict=True)
            self._keep(
                series.first,
                ((at, Totals(series.count, at + shift, spread)) for at, shift, spread in columns),
            )
        self._series.clear()

    def _keep_hits(self, lines: _Lines, numbers: Scan) -> None:
        """Keep a few lines for each stated value, and a few more that also hold a second one."""
        places, zones = self._stated.find(np.abs(numbers.values))
        open_zones = self._hits[1, zones] < HITS_PER_VALUE
        line_of = np.searchsorted(lines.ends, numbers.starts[places[open_zones]])
        zones = zones[open_zones]
        shared = np.bincount(line_of, minlength=1)[line_of] > 1
        for hits, chosen in zip(self._hits, (self._hits[0, zones] < HITS_PER_VALUE, shared), strict=True):
            for at, zone in zip(line_of[chosen].tolist(), zones[chosen].tolist(), strict=True):
                if hits[zone] < HITS_PER_VALUE:
                    hits[zone] += 1
                    self._keep(lines[at], _COUNTED_ELSEWHERE, replace=False)


def _templates(block: Block, lines: _Lines, numbers: Scan, firsts: Ints, counts: Ints) -> Words:
    """Hash each line by the text before each of its numbers, its first bytes and its last."""
    gap_starts = np.concatenate(([0], numbers.ends[:-1]))[: len(numbers.starts)]
    numbered = np.flatnonzero(counts)
    gap_starts[firsts[numbered]] = lines.starts[numbered]
    gaps = numbers.starts - gap_starts
    labels = block.before(numbers.starts, gaps) + gaps.astype(np.uint64)
    wide = np.flatnonzero(gaps > 8)
    labels[wide] += block.before(gap_starts[wide] + 8, gaps[wide]) * _MIXERS[0]
    wide = wide[gaps[wide] > 16]
    labels[wide] += block.before(numbers.starts[wide] - 8, gaps[wide]) * _MIXERS[1]
    labels ^= labels >> np.uint64(29)
    labels *= _MIXERS[2]
    sums = np.concatenate((np.zeros(1, np.uint64), np.cumsum(labels ^ (labels >> np.uint64(32)))))
    tail_starts = lines.starts.copy()
    tail_starts[numbered] = numbers.ends[(firsts + counts - 1)[numbered]]
    tails = lines.ends - tail_starts
    hashes: Words = sums[firsts + counts] - sums[firsts] + block.before(lines.ends, tails) * _MIXERS[0]
    hashes += block.before(np.minimum(tail_starts + 8, lines.ends), tails) * _MIXERS[1]
    hashes += tails.astype(np.uint64) * _MIXERS[2]
    return hashes


def scanned_blocks(chunks: Iterable[bytes]) -> Iterator[tuple[Block, Scan]]:
    """Cut a stream into blocks at the ends of lines, or at a space where a line has no end."""
    rest = b""
    for chunk in chunks:
        data = rest + chunk
        cut = data.rfind(b"\n") + 1 or data.rfind(b"\r") + 1 or max(data.rfind(b" "), data.rfind(b",")) + 1
        data, rest = (data[:cut], data[cut:]) if cut else (data, b"")
        block = Block(data)
        yield block, scan(block)
    block = Block(rest)
    yield block, scan(block)
