"""Derives a number from figures that stand together in a source, or that back the numbers beside it."""

import re
from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tieout.matching.chance import Agreement, is_coincidence, neighbourhood
from tieout.matching.formulas import DIFFERENCE, RATIO, RELATIVE, SHARE, SUM, Formula
from tieout.matching.passages.hearing import Hearing
from tieout.matching.passages.inquiry import Inquiry
from tieout.matching.passages.mentions import Mention
from tieout.matching.passages.reasons import named, observation_of, spelled
from tieout.model.judgement import Judgement
from tieout.model.quantity import Dimension
from tieout.model.statement import Part, Statement
from tieout.numbers.rounding import shown
from tieout.text.cues import CHANGE, FALL, RISE
from tieout.text.terms import term_set, terms

LEAST_FIT = 1.2
AS_WELL = 0.5
"""An operand must fit the subject by this share of the best fit."""
_MOST_OPERANDS = 6
_TOGETHER = 500
"""Characters between two operands."""
_TOTAL = term_set("total together")
_GAP = term_set("difference loss additional extra")
_SHARE = term_set("share account represent margin")
_OF_THE_WHOLE = re.compile(r"\bof (?:the |all )?(?:total|global|world|revenue|sales)|占|차지")
_WHOLE_WITHIN = 20
"""Numbers between a share and the whole that it is a share of."""
_REST = re.compile(
    r"\b(?:remaining|rest|other|not|no|never|without|lack\w*)\b|n't|其余|剩余|残り|나머지", re.I
)
_COMPOUNDED = term_set("cagr compound annualized")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


class _Working(NamedTuple):
    value: float
    text: str
    operands: tuple[Mention, ...]


def derive(hearing: Hearing, backing: Mapping[Statement, Mention]) -> Judgement | None:
    """`backing` has the figure behind each number of the document that a source holds."""
    inquiry = hearing.inquiry
    among = (
        inquiry.index.among(hearing.scope.saved) if hearing.scope.is_binding else ~inquiry.index.is_generated
    )
    if inquiry.statement.part is not Part.VALUE or not among.any():
        return None
    index = inquiry.index
    fits = np.where(among & ~index.is_label, index.fits(inquiry.terms), 0.0)
    best = np.argsort(-fits, kind="stable")[: 2 * _MOST_OPERANDS]
    fitting = (index.mentions[at] for at in best if fits[at] >= max(LEAST_FIT, AS_WELL * fits[best[0]]))
    operands = [m for m in fitting if m.amount.quantity.value][:_MOST_OPERANDS]
    pairs = [(a, b) for a, b in permutations(operands, 2) if _stand_together(a, b)]
    workings = [*_rests(inquiry, operands), *_workings(inquiry, [*_reported_pairs(inquiry, backing), *pairs])]
    right = next((w for w in workings if inquiry.low <= abs(w.value) <= inquiry.high), None)
    width = inquiry.high - inquiry.low
    low, high = neighbourhood(inquiry.size, width)
    others = {
        w.value
        for w in workings
        if low <= abs(w.value) <= high and not inquiry.low <= abs(w.value) <= inquiry.high
    }
    is_telling = inquiry.size >= 5 * width or len(workings) <= 2
    if not right or not is_telling or is_coincidence(len(others), inquiry.size, width, Agreement.STRONG):
        return None
    return Judgement(
        verdict="derived",
        reason=f"{right.text} = {shown(right.value)}, from {named(right.operands[0])}",
        operands=tuple(map(observation_of, right.operands)),
        exact=right.value,
    )


def _reported_pairs(
    inquiry: Inquiry, backing: Mapping[Statement, Mention]
) -> Iterator[tuple[Mention, Mention]]:
    """Pair each figure of the number's own sentence or row with the others, and with an earlier whole."""
    own = [backing[mate] for mate in inquiry.wording.mates if mate in backing][:_MOST_OPERANDS]
    yield from permutations(own, 2)
    if terms(inquiry.statement.own_words).keys() & _SHARE or _OF_THE_WHOLE.search(
        inquiry.statement.own_words
    ):
        earlier = [m for s, m in backing.items() if s.span.start < inquiry.statement.span.start]
        for part in own:
            wholes = (m for m in earlier[-_WHOLE_WITHIN:] if _are_alike(part, m) and m not in own)
            if whole := max(wholes, key=lambda m: m.amount.quantity.value, default=None):
                yield part, whole


def _rests(inquiry: Inquiry, operands: list[Mention]) -> Iterator[_Working]:
    unit = inquiry.wording.unit
    if inquiry.quantity.dimension is Dimension.PERCENT and _REST.search(inquiry.statement.own_words):
        for mention in operands[:2]:
            if (share := mention.amount.quantity).unit == unit and 0 < share.value < 100:
                yield _Working(100 - share.value, f"100% − {spelled(mention)}", (mention,))


def _workings(inquiry: Inquiry, pairs: list[tuple[Mention, Mention]]) -> Iterator[_Working]:
    statement, is_percent = inquiry.statement, inquiry.quantity.dimension is Dimension.PERCENT
    own = terms(statement.own_words).keys()
    line = " ".join(s.sentence.text for s in (statement, *inquiry.wording.mates))
    years = sorted(map(int, _YEAR.findall(line)))
    span = years[-1] - years[0] if years and is_percent and own & _COMPOUNDED else 0
    for a, b in dict.fromkeys(pairs):
        if not _are_alike(a, b):
            continue
        first, second = a.amount.quantity.value, b.amount.quantity.value
        if span and first > second > 0:
            text = f"100 × (({spelled(a)} / {spelled(b)})^(1/{span}) − 1)"
            yield _Working(100 * ((first / second) ** (1 / span) - 1), text, (a, b))
        for formula in () if span else _formulas(inquiry, a, b):
            value = float(formula(np.array(first), np.array(second)))
            yield _Working(value, formula.spelled([spelled(a), spelled(b)]), (a, b))


def _are_alike(a: Mention, b: Mention) -> bool:
    first, second = a.amount.quantity, b.amount.quantity
    return (
        first.value != second.value
        and bool(first.value and second.value)
        and (first.unit, a.amount.currency) == (second.unit, b.amount.currency)
        and _unwritten_scale(a) == _unwritten_scale(b)
    )


def _unwritten_scale(mention: Mention) -> float:
    return mention.stated_scale if mention.amount.quantity.scale == 1 else 1.0


def _stand_together(a: Mention, b: Mention) -> bool:
    return (
        a.excerpt is b.excerpt
        and abs(a.offset - b.offset) <= _TOGETHER
        and (a.column is None or a.column == b.column or a.offset == b.offset)
    )


def _formulas(inquiry: Inquiry, a: Mention, b: Mention) -> Iterator[Formula]:
    """The words must announce the arithmetic, or some pair of figures would give almost any number."""
    statement, unit = inquiry.statement, inquiry.wording.unit
    own, first, second = terms(statement.own_words).keys(), a.amount.quantity, b.amount.quantity
    dimension = unit and unit.dimension
    is_change = statement.quantity.signed or bool(own & CHANGE)
    if dimension is Dimension.TIMES and first.value > second.value:
        yield RATIO
    elif dimension is Dimension.PERCENT and first.dimension is not Dimension.PERCENT:
        if is_change and _goes_this_way(inquiry, first.value > second.value):
            yield RELATIVE
        elif (
            not is_change
            and (own & _SHARE or re.search(r"\bof\b|占|차지", statement.own_words))
            and first.value < second.value
        ):
            yield SHARE
    elif (dimension is Dimension.PERCENT or unit == first.unit) and first.value > second.value:
        # "Up 15%" is a rate of its own, and seldom what lies between two other rates.
        is_a_rate = unit is not None and unit.symbol == "%" and not (own & _GAP or statement.against)
        if (is_change or own & _GAP) and not is_a_rate:
            yield DIFFERENCE
        elif own & _TOTAL:
            yield SUM


def _goes_this_way(inquiry: Inquiry, rises: bool) -> bool:
    quantity, own = inquiry.statement.quantity, terms(inquiry.statement.own_words).keys()
    if quantity.signed:
        return rises == (quantity.value > 0)
    return not own & (FALL if rises else RISE)
