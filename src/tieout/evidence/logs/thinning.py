"""Streams a large log through the scanner and keeps only the lines that can matter.

Lines that differ in nothing but their numbers share a template. A rare template is kept whole. Of a
frequent one, each section keeps its first and last line, those with each column's least and greatest
value, the columns' totals, and a few lines for each value that the document states.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tieout.evidence.logs.blocks import LONGEST_LINE, Lines
from tieout.evidence.logs.line import message_of, read_line
from tieout.evidence.logs.reader import LogLine
from tieout.evidence.logs.sections import opener_of
from tieout.model.observation import FacetKind, Totals
from tieout.numbers.scanner import Floats, Ints

FREQUENT = 8
"""Lines of one template in one block."""
MOST_LINES = 40_000
"""Past this many, only lines with a stated value are kept."""
HITS_PER_VALUE = 3
_MOST_COLUMNS = 64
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


class Thinner:
    def __init__(self, zones: int) -> None:
        self.overflowed = False
        self.has_cut_numbers = False
        """Some line has numbers past `LONGEST_LINE`."""
        self._hits = np.zeros(zones, np.intp)
        self._kept: dict[int, LogLine] = {}
        self._series: dict[int, _Series] = {}
        self._opens: dict[int, bool] = {}
        self._place, self._number = 0, 1

    def feed(self, lines: Lines) -> None:
        self.overflowed |= len(self._kept) >= MOST_LINES
        long = np.flatnonzero((lines.ends - lines.starts > LONGEST_LINE) & (lines.counts > 0))
        last_ends = lines.numbers.ends[lines.firsts[long] + lines.counts[long] - 1]
        self.has_cut_numbers |= bool((last_ends - lines.starts[long] > LONGEST_LINE).any())
        frequent, openers = [], []
        for template, group in () if self.overflowed else lines.groups:
            first, has_numbers = group[0], lines.counts[group[0]] > 0
            if not has_numbers and lines.ends[first] - lines.starts[first] < 2:
                continue
            if self._is_opener(template, lines.text(first)):
                openers += group.tolist()
            elif has_numbers and (len(group) >= FREQUENT or template in self._series):
                frequent.append((template, group))
                continue
            for at in group if has_numbers or self._opens[template] else group[:FREQUENT]:
                self._keep(self._line(lines, at), ())
        self._summarise(frequent, np.array(sorted(openers), np.intp), lines)
        self._keep_hits(lines)
        self._place, self._number = self._place + len(lines.ends), self._number + int(lines.newlines[-1])

    @property
    def satisfied(self) -> NDArray[np.bool_]:
        """For each zone of stated values, whether enough lines with it were kept."""
        found: NDArray[np.bool_] = self._hits >= HITS_PER_VALUE
        return found

    def lines(self) -> list[LogLine]:
        self._close_section()
        return [self._kept[place] for place in sorted(self._kept)]

    def _line(self, lines: Lines, at: int) -> _Kept:
        return self._place + int(at), self._number + int(lines.newlines[at]), lines.text(at)

    def _keep(self, line: _Kept, totals: Iterable[tuple[float, Totals]], replace: bool = True) -> None:
        if len(self._kept) >= 2 * MOST_LINES:
            self.overflowed = True
        elif replace or line[0] not in self._kept:
            self._kept[line[0]] = (line[1], line[2].decode(errors="replace"), tuple(totals))

    def _is_opener(self, template: int, line: bytes) -> bool:
        if template not in self._opens:
            text = message_of(line.decode(errors="replace"))
            opener = opener_of(text, read_line(text))
            self._opens[template] = bool(
                opener and any(facet.kind is not FacetKind.STEP for facet in opener.facets)
            )
        return self._opens[template]

    def _summarise(self, frequent: list[tuple[int, Ints]], openers: Ints, lines: Lines) -> None:
        sections: dict[int, list[tuple[int, Ints]]] = {}
        for template, group in frequent:
            for section, part in enumerate(np.split(group, np.searchsorted(group, openers))):
                if len(part):
                    sections.setdefault(section, []).append((template, part))
        for section in range(len(openers) + 1):
            if section:
                self._close_section()
            for template, part in sections.get(section, ()):
                places = np.arange(min(lines.counts[part[0]], _MOST_COLUMNS))[:, None] + lines.firsts[part]
                self._add(template, part, lines.numbers.values.take(places, mode="clip"), lines)

    def _add(self, template: int, part: Ints, columns: Floats, lines: Lines) -> None:
        opening, first = columns[:, 0].copy(), self._line(lines, part[0])
        series = self._series.setdefault(template, _Series(first, first, opening, opening, opening))
        series.last = self._line(lines, part[-1])
        series.count += len(part)
        with np.errstate(all="ignore"):
            moved = columns - series.opening[:, None]  # keeps the variance of large values precise
            series.sums = series.sums + moved.sum(axis=1)
            series.squares = series.squares + np.einsum("ij,ij->i", moved, moved)
        least, greatest = columns.min(axis=1), columns.max(axis=1)
        for column in np.flatnonzero(least < series.least).tolist():
            series.extremes[column, -1] = self._line(lines, part[columns[column].argmin()])
        for column in np.flatnonzero(greatest > series.greatest).tolist():
            series.extremes[column, 1] = self._line(lines, part[columns[column].argmax()])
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

    def _keep_hits(self, lines: Lines) -> None:
        """Keep the first few lines that hold each stated value."""
        places, zones = lines.hits
        is_open = ~self.satisfied[zones]
        line_of = np.searchsorted(lines.ends, lines.numbers.starts[places[is_open]])
        for at, zone in zip(line_of.tolist(), zones[is_open].tolist(), strict=True):
            if self._hits[zone] < HITS_PER_VALUE:
                self._hits[zone] += 1
                self._keep(self._line(lines, at), _COUNTED_ELSEWHERE, replace=False)
