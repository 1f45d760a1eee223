"""Derives a ratio or a change from two figures of one table or list, that stand elsewhere in the document.

The sentence and the table are in one author's words, so this works where the evidence uses others.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tieout.matching.chance import agreement_for, competition, is_coincidence, neighbourhood
from tieout.matching.formulas import (
    DIFFERENCE,
    RATIO,
    RELATIVE,
    Judgements,
    derived_from,
    exact_value,
    in_unit_of,
    spelled,
)
from tieout.matching.pairs import UNUSUAL_FORMULA_COST, likely_formulas
from tieout.matching.repeats import labels_of, line_of
from tieout.matching.search import Search
from tieout.matching.siblings import BASELINES
from tieout.model.judgement import Judgement
from tieout.model.quantity import Dimension
from tieout.model.statement import IN_CONTEXT, LABEL, Bound, Part, Statement
from tieout.numbers.rounding import shown
from tieout.numbers.scanner import Floats
from tieout.text.cues import CHANGE, are_other_metrics
from tieout.text.terms import blend, term_set

ANCHORS = 16
LONGEST_LINE = 40
"""How many figures that fit the subject are tried, and against how many of their row, column or list."""
NEARBY = 400
"""In figures, either side. Further ones are left out, so that time stays linear."""
REACH = 0.6
"""A pair that scores this much less than the best is not the one that the words name."""
NOTABLE_BONUS = 0.35
"""For a line's two ends, or an end and its neighbour: what a text compares when it names no other side."""
ACROSS_COST = 0.2
"""Along a row the metric often changes, and down a column seldom."""
DISTANCE_COST = 0.08
KIND_BONUS = 0.6
"""For a figure of the kind that the comparing word implies."""
TRIED_PAIRS = 1.5
_TWO_WAY = (RATIO, RELATIVE)
_IMPLIED = {
    term_set("faster slower speedup slowdown speed time latency"): (
        Dimension.TIME,
        Dimension.RATE,
        Dimension.BANDWIDTH,
    ),
    term_set("smaller larger memory size compression"): (Dimension.SIZE,),
    term_set("cheaper expensive cost"): (Dimension.MONEY,),
}


class _Line(NamedTuple):
    figures: list[Statement]
    """The smallest first."""
    cost: float


class _Pair(NamedTuple):
    subject: Statement
    other: Statement
    score: float


class Comparisons:
    """The figures that passed, by the rows, columns and lists that they stand in."""

    def __init__(self, searches: Mapping[Statement, Search], judgements: Judgements) -> None:
        self._judgements = judgements
        self._positions = {statement: at for at, statement in enumerate(searches)}
        lines: defaultdict[tuple[Hashable, ...], list[Statement]] = defaultdict(list)
        for figure, search in searches.items():
            is_level = figure.kind == "result" and figure.part is Part.VALUE and not search.is_change
            if is_level and judgements[figure].passed and figure.bound is Bound.EXACT:
                for key in _lines_of(figure):
                    lines[*key, figure.quantity.dimension].append(figure)
        self._lines: defaultdict[Statement, list[_Line]] = defaultdict(list)
        for key, figures in lines.items():
            line = _Line(sorted(figures, key=_size), ACROSS_COST * (key[0] == "row"))
            for figure in figures if 1 < len(figures) <= LONGEST_LINE else ():
                self._lines[figure].append(line)
        self._figures = sorted(self._lines, key=self._positions.__getitem__)
        self._places = np.array([self._positions[figure] for figure in self._figures])
        self._backed = {judgements[figure].support: figure for figure in self._figures if figure.place}

    def names_another_pair(self, statement: Statement, judgement: Judgement) -> bool:
        """Tell whether two values stand in one line of a table, where the words name two others."""
        operands = {self._backed.get(operand) for operand in judgement.operands}
        if statement.place or not judgement.passed or None in operands:
            return False
        said = {*labels_of(statement), *statement.against}
        for line in (line for operand in operands if operand for line in self._lines[operand]):
            if operands <= set(line.figures):
                labels = {figure: set(labels_of(figure)) for figure in line.figures}
                common = set.intersection(*labels.values())
                named = {f for f, terms in labels.items() if terms - common and terms - common <= said}
                if len(named) > 1 and not operands <= named:
                    return True
        return False

    def derive(self, search: Search) -> Judgement | None:
        statement, formulas = search.statement, likely_formulas(search)
        if statement.place or statement.part not in (Part.VALUE, Part.LOW, Part.HIGH) or not formulas:
            return None
        if not (pairs := list(self._pairs(search))):
            return None
        # Each pair as it is written and as it is stored, then the same the other way round.
        a = self._values(statement, [pair.subject for pair in pairs])
        b = self._values(statement, [pair.other for pair in pairs])
        scores = np.array([pair.score for pair in pairs])
        tried = [(formula, False, cost) for formula, cost in formulas]
        tried += [
            (f, True, cost + UNUSUAL_FORMULA_COST * (f is RELATIVE)) for f, _, cost in tried if f in _TWO_WAY
        ]
        values = np.array([formula(b, a) if turned else formula(a, b) for formula, turned, _ in tried])
        for at, (formula, _, _) in enumerate(tried):
            if formula is DIFFERENCE:
                values[at][:, [not _keeps_unit(statement, pair.subject) for pair in pairs]] = np.nan
        rated = np.broadcast_to(scores - np.array([cost for *_, cost in tried])[:, None, None], values.shape)
        sizes = np.abs(values)
        is_right = (sizes >= search.low) & (sizes <= search.high)
        if not is_right.any():
            return None
        best = np.unravel_index(np.argmax(np.where(is_right, rated, -np.inf)), rated.shape)
        size, width = abs(statement.quantity.value), search.width_for(float(sizes[best]))
        low, high = neighbourhood(size, width)
        is_near = (sizes >= low) & (sizes <= high) & ~is_right.any(axis=1, keepdims=True)
        is_near[:, 1] = False
        others = TRIED_PAIRS * competition(sizes[is_near], rated[is_near] - rated[best], width)
        score = float(rated[best])
        if score < scores.max() - REACH or is_coincidence(others, size, width, agreement_for(score)):
            return None
        (formula, turned, _), pair = tried[best[0]], pairs[best[2]]
        operands = (pair.other, pair.subject) if turned else (pair.subject, pair.other)
        lines = " and ".join(dict.fromkeys(f"line {line_of(operand)}" for operand in operands))
        working = f"{formula.spelled([*map(spelled, operands)])} = {shown(values[best])}, from {lines}"
        return derived_from(operands, working, float(values[best]), self._judgements)

    def _values(self, target: Statement, figures: list[Statement]) -> Floats:
        both = [[f.quantity.value for f in figures], [exact_value(f, self._judgements) for f in figures]]
        return np.multiply(both, [in_unit_of(target.quantity, figure.quantity) for figure in figures])

    def _pairs(self, search: Search) -> Iterator[_Pair]:
        statement, own = search.statement, labels_of(search.statement)
        said = {t: w for t, w in statement.subject.items() if w >= IN_CONTEXT and t not in CHANGE}
        implied = [
            kind for cues, kinds in _IMPLIED.items() if not cues.isdisjoint(search.own) for kind in kinds
        ]
        position = self._positions[statement]
        at = int(self._places.searchsorted(position))
        fits = {
            figure: sum(min(weight, figure.subject.get(term, 0.0)) for term, weight in said.items())
            + KIND_BONUS * (figure.quantity.dimension in implied)
            - DISTANCE_COST * math.log(abs(self._positions[figure] - position))
            for figure in self._figures[max(0, at - NEARBY) : at + NEARBY]
        }
        other_side = blend((said, 0.6), (statement.against, 1.0), (BASELINES, 1.0))
        for figure in sorted(fits, key=fits.__getitem__, reverse=True)[:ANCHORS]:
            labels = labels_of(figure)
            if are_other_metrics(own, labels):
                continue
            gainable = {term: weight for term, weight in other_side.items() if term not in labels}
            for line in self._lines[figure]:
                for other in line.figures:
                    if other is not figure and not are_other_metrics(labels, labels_of(other)):
                        gained = sum(w for t, w in gainable.items() if other.subject.get(t, 0.0) >= LABEL)
                        bonus = min(gained, 1.5) + NOTABLE_BONUS * _is_notable(line.figures, figure, other)
                        yield _Pair(figure, other, fits[figure] + bonus - line.cost)


def _lines_of(figure: Statement) -> list[tuple[Hashable, ...]]:
    if place := figure.place:
        return [("column", place.grid, place.column), ("row", place.grid, place.row, place.column[1])]
    return [("list", figure.sentence.passage)]


def _size(figure: Statement) -> float:
    unit = figure.quantity.unit
    return figure.quantity.value * (unit.factors[-1] if unit else 1.0)


def _is_notable(line: list[Statement], a: Statement, b: Statement) -> bool:
    return {a, b} in ({line[0], line[-1]}, set(line[:2]), set(line[-2:]))


def _keeps_unit(target: Statement, figure: Statement) -> bool:
    """Tell whether a difference between such figures can be in the target's unit."""
    own, theirs = target.quantity.dimension, figure.quantity.dimension
    is_bare_percent = own is Dimension.PERCENT and theirs is None and 1 < abs(figure.quantity.value) <= 100
    return own is theirs or own is None or is_bare_percent
