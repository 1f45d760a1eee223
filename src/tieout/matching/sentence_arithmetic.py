"""Derives a number from others in its sentence, or in the sentences just before."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tieout.matching.chance import Agreement, is_coincidence, neighbourhood
from tieout.matching.formulas import (
    DIFFERENCE,
    POINTS,
    QUOTIENT,
    RELATIVE,
    SHARE,
    SUM,
    Formula,
    Judgements,
    derived_from,
    exact_value,
    formulas_for,
    in_unit_of,
    spelled,
)
from tieout.matching.repeats import labels_of
from tieout.matching.search import Search
from tieout.model.judgement import Judgement
from tieout.model.quantity import Dimension
from tieout.model.statement import Part, Statement
from tieout.numbers.rounding import shown
from tieout.text.cues import RATIO, are_other_metrics
from tieout.text.terms import term_set

MOST_OPERANDS = 10
_TOTAL = term_set("total")
_RELATIVE_UNITS = (Dimension.PERCENT, Dimension.TIMES)


class _Working(NamedTuple):
    value: float
    text: str
    operands: tuple[Statement, ...]


def derive(search: Search, around: Sequence[Statement], judgements: Judgements) -> Judgement | None:
    """`around` holds the statements of its sentence, and those before it in its passage."""
    statement = search.statement
    if statement.part in (Part.SPREAD, Part.DENOMINATOR):
        return None
    others = [other for other in around if other is not statement and other.part is not Part.SPREAD]
    others = [other for other in others if statement not in judgements[other].derived_from]
    others = [
        other
        for other in others
        if other.sentence is statement.sentence
        or not are_other_metrics(labels_of(statement), labels_of(other))
    ]
    others.sort(
        key=lambda other: (
            other.sentence is not statement.sentence,
            abs(other.span.start - statement.span.start),
        )
    )
    in_sentence = [other for other in others if other.sentence is statement.sentence]
    for operands in (in_sentence[:MOST_OPERANDS], others[:MOST_OPERANDS]):
        workings = list(_workings(search, operands, judgements))
        right = [working for working in workings if search.low <= abs(working.value) <= search.high]
        if right and not _is_chance(search, workings):
            best = min(
                right, key=lambda working: sum(not judgements[operand].passed for operand in working.operands)
            )
            judgement = derived_from(
                best.operands, f"{best.text} = {shown(best.value)}", best.value, judgements
            )
            if judgement.passed or all(operand.sentence is statement.sentence for operand in best.operands):
                return judgement
    return None


def _is_chance(search: Search, workings: list[_Working]) -> bool:
    size, width = abs(search.statement.quantity.value), search.high - search.low
    low, high = neighbourhood(size, width)
    others = {w.text for w in workings if low <= abs(w.value) <= high} - {
        w.text for w in workings if search.low <= abs(w.value) <= search.high
    }
    is_announced = search.is_change or search.statement.quantity.dimension in _RELATIVE_UNITS
    agreement = Agreement.STRONG if is_announced and len(workings) <= 40 else Agreement.SOME
    return is_coincidence(len(others), size, width, agreement)


def _workings(search: Search, operands: Sequence[Statement], judgements: Judgements) -> Iterator[_Working]:
    target = search.statement.quantity
    for a, b in permutations(operands, 2):
        if a.kind == b.kind == "setting" or (a.quantity.value == b.quantity.value and target.value):
            continue
        scales = np.array([in_unit_of(target, a.quantity), in_unit_of(target, b.quantity)])
        both = (
            np.array(
                [
                    [a.quantity.value, b.quantity.value],
                    [exact_value(a, judgements), exact_value(b, judgements)],
                ]
            )
            * scales
        )
        for formula in formulas_for(target):
            if _applies(formula, search, a, b):
                text = formula.spelled([spelled(a), spelled(b)])
                yield from (
                    _Working(value, text, (a, b)) for value in set(formula(both[:, 0], both[:, 1]).tolist())
                )
    if "mean" in search.own or not _TOTAL.isdisjoint(search.own):
        alike = [
            other
            for other in operands
            if other.kind == "result" and other.quantity.unit == target.unit and other.part is Part.VALUE
        ]
        for count in range(3 if _TOTAL & search.own.keys() else 2, len(alike) + 1):
            total = sum(exact_value(other, judgements) for other in alike[:count])
            text = " + ".join(map(spelled, alike[:count]))
            yield _Working(total / count, f"({text}) / {count}", tuple(alike[:count]))
            yield _Working(total, text, tuple(alike[:count]))


def _applies(formula: Formula, search: Search, a: Statement, b: Statement) -> bool:
    target, first, second = search.statement.quantity, a.quantity, b.quantity
    is_fraction = b.partner is a and b.part is Part.DENOMINATOR
    if (
        formula.needs_like_units
        and first.dimension is not second.dimension
        and None not in (first.unit, second.unit)
    ):
        return False
    if (target.value in (first.value, second.value) and formula.keeps_unit) or (
        formula is not RELATIVE and abs(second.value) == 1
    ):
        return False
    if formula is QUOTIENT:
        says_so = not RATIO.isdisjoint(search.own) or re.search(
            r"\bper\b|/|\beach\b", search.statement.own_words
        )
        return is_fraction or bool(says_so) or "mean" in search.own or target.dimension is Dimension.RATE
    if formula is SHARE:
        return is_fraction or (not search.is_change and first.dimension is second.dimension)
    if formula is SUM:
        return not _TOTAL.isdisjoint(search.own) and first.value < second.value
    if formula.is_change and (a.kind == "setting" or is_fraction or not second.value):
        return False
    if (
        formula is DIFFERENCE
        and first.dimension is not target.dimension
        and None not in (first.unit, target.unit)
    ):
        return False
    if formula in (DIFFERENCE, POINTS):
        return first.value >= second.value and (
            search.is_change or target.signed or target.dimension is Dimension.PERCENT
        )
    return True
