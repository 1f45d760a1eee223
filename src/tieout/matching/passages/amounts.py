"""The numbers of one sentence of a source, in digits or in words."""

import re
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from tieout.model.quantity import Dimension, Quantity, Written
from tieout.numbers.currencies import currency_at
from tieout.numbers.grammar import Notation, find_numbers
from tieout.numbers.spelled import find_spelled
from tieout.numbers.units import MONEY

_MARKUP = re.compile(
    r"\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)?\)|https?://[^\s)\]>\"']+|\[\^?\d{1,3}(?:[,–-] ?\d{1,3})*\]"
    r"|</?[a-z][^<>\n]{0,200}>|\*\*|__|\\(?=[$%])"
)
_SPACED = re.compile(r"\d \d{3}(?!\d)")
_DECIMAL_COMMA = re.compile(r"\d,\d\d?(?![\d,])")
_GLUED = re.compile(r"[A-Za-z](?<=[A-Za-z]{4})(?=\d[\d.,]*(?:%| [mb]illion))")
_RANGE = re.compile(r"\s?(?:--?|[–—~〜～至到]|to|and|から)\s?")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|"
    r"(?:Sept?|Nov|Dec)(?:ember)?|Oct(?:ober)?)\b\.?"
)
_LABEL_BEFORE = re.compile(rf"(?:\b(?:{_MONTH}|Fig(?:ure|\.)?|Table|Section|Step|Page|Chapter|Item) |[第§])$")
_LABEL_AFTER = re.compile(rf" {_MONTH}| ?(?:[月日월일]|min read)")
_NUMBERS_AN_ITEM = re.compile(r"[.)、](?:\s|$)|\s+[A-Z][a-z]+ [a-z]")


class Amount(NamedTuple):
    start: int
    end: int
    quantity: Quantity
    currency: str = ""
    is_label: bool = False
    """It looks like a year, a day or the number of an item."""
    other_end: float | None = None
    """For one end of a range."""
    whole_range: tuple[int, int] | None = None

    @property
    def figure(self) -> tuple[int, int]:
        """Its characters, or those of the range that it is one end of."""
        return self.whole_range or (self.start, self.end)


def without_markup(text: str) -> str:
    """Take out addresses, markers and emphasis, and join what a line break parted: "5" and "billion"."""
    return " ".join(_MARKUP.sub("", text).split())


def amounts_in(sentence: str, notation: Notation) -> list[Amount]:
    digits = [*find_numbers(sentence, notation)]
    # The 千 of 5千 is no number of its own, and the 3 of "3 in 4" is a share's.
    spelled = [s for s in find_spelled(sentence) if not any(n.start < s.start < n.end for n in digits)]
    written = spelled + [n for n in digits if not any(s.start <= n.start < s.end for s in spelled)]
    found = [_amount(sentence, number) for number in sorted(written, key=lambda number: number.start)]
    for at, (low, high) in enumerate(pairwise(found)):
        if _is_range(sentence, low, high):
            found[at : at + 2] = _as_range(low, high)
    return found


def overlooked(sentence: str, notation: Notation, amounts: list[Amount]) -> list[Amount]:
    """Return what "56 000" and "3,5" are in another notation, and the figure of a scraped "CAGR5%"."""
    numbers: list[Written] = []
    other = Notation.SPACED if _SPACED.search(sentence) else Notation.MIXED
    if other is not notation and (other is Notation.SPACED or _DECIMAL_COMMA.search(sentence)):
        numbers += find_numbers(sentence, other)
    if _GLUED.search(sentence):
        parted = find_numbers(_GLUED.sub(" ", sentence), notation)
        numbers += (n for n in parted if n.quantity.dimension is Dimension.PERCENT or not n.quantity.whole)
    known = {(amount.start, amount.end) for amount in amounts}
    return [_amount(sentence, number) for number in numbers if (number.start, number.end) not in known]


def _amount(sentence: str, number: Written) -> Amount:
    quantity = number.quantity
    currency = currency_at(sentence, number.start, number.end) if quantity.unit in (None, MONEY) else ""
    if currency:
        quantity = replace(quantity, unit=MONEY)
    return Amount(number.start, number.end, quantity, currency, not currency and _is_label(sentence, number))


def _is_label(sentence: str, number: Written) -> bool:
    quantity, before = number.quantity, sentence[max(0, number.start - 12) : number.start]
    if quantity.unit or quantity.scale != 1 or not quantity.whole:
        return False
    if 1900 <= quantity.value <= 2099 and number.end - number.start == 4:
        return True
    opens_an_item = not before.strip("#-* (") and _NUMBERS_AN_ITEM.match(sentence, number.end)
    is_numbering = opens_an_item or _LABEL_BEFORE.search(before) or _LABEL_AFTER.match(sentence, number.end)
    return quantity.value < 100 and bool(is_numbering)


def _is_range(sentence: str, low: Amount, high: Amount) -> bool:
    between = _RANGE.fullmatch(sentence, low.end, high.start)
    if not between or low.is_label or high.is_label:
        return False
    a, b = low.quantity, high.quantity
    if a.dimension is Dimension.PERCENT and (b.scale != 1 or b.dimension not in (None, Dimension.PERCENT)):
        return False  # "grew 10% to 1.6 million"
    if b.dimension is Dimension.PERCENT and a.dimension not in (None, Dimension.PERCENT):
        return False
    if a.dimension is Dimension.PERCENT and not b.unit and b.value > 100:
        return False
    return "and" not in between[0] or sentence[: low.start].lower().endswith("between ")


def _as_range(low: Amount, high: Amount) -> tuple[Amount, Amount]:
    """In "$5 to 10 million" the currency and the scale are written once, and meant for both."""
    a, b = low.quantity, high.quantity
    if a.scale == 1 and a.value * b.scale <= 3 * b.value and a.unit in (None, MONEY):
        a = replace(a, value=a.value * b.scale, step=a.step * b.scale, scale=b.scale)
    a, b = replace(a, unit=a.unit or b.unit), replace(b, unit=b.unit or a.unit)
    low, high = (end._replace(whole_range=(low.start, high.end)) for end in (low, high))
    return (
        low._replace(quantity=a, currency=low.currency or high.currency, other_end=b.value),
        high._replace(quantity=b, currency=high.currency or low.currency, other_end=a.value),
    )
