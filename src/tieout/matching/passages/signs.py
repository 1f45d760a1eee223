"""Terms for what stands around a number besides words, written alike for documents and for sources."""

import re
from collections.abc import Iterable

from tieout.numbers.units import UNITS
from tieout.text.terms import CJK, terms, words

BEFORE, AFTER, COMPANION, OTHER_END = "<", ">", "=", "~"
"""Each opens a kind of term: a word next to the number, another number near it, its range's other end."""

_NEXT_TO = (1.0, 0.6)
_REACH = 40
_FAR = 200
_PAST_A_WORD, _PAST_A_MARK, _PAST_A_FIGURE = 0.92, 0.6, 0.6
_TOKEN = re.compile(rf"[,;，；、|]|\d[\d.,]*\d|[{CJK}]+|[^\W{CJK}]+")
_CAPITALISED = re.compile(r"(?<![A-Za-z\d-])[A-Z][A-Za-z\d]+")
_GOES_ON_AS_A_NAME = re.compile(r"['’]s| [A-Z]\w*\d")
_OPENS = re.compile(r"(?:^|[:;.(/|]\s*)$")
_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)(?!\d)")
_YEAR_AFTER = re.compile(rf"(?: [a-z]+){{0,2}} (?:in |by |\(){_YEAR.pattern}")
_YEAR_BEFORE = re.compile(rf"{_YEAR.pattern} ?[年년][^\d,，、；]{{0,14}}$")
_PERIOD = re.compile(r"(?:(?: per |/)[A-Za-z]{2,8})??(?: per | an? | ?/ ?)(hour|day|week|month|mo|year)\b")
_EDGE = re.compile(r"[\d,;|，；。、]|\.\s")


def beside(sentence: str, start: int, end: int) -> dict[str, float]:
    """Return the words on either side of a number: what it counts, and what it is the size of."""
    before = words(_EDGE.split(sentence[max(0, start - _REACH) : start].rstrip(" ,"))[-1])
    after = words(_EDGE.split(sentence[end : end + _REACH])[0])
    return {
        side + word: weight
        for side, near in ((BEFORE, before[::-1]), (AFTER, after))
        for word, weight in reversed([*zip(near, _NEXT_TO, strict=False)])
    }


def nearness(sentence: str, start: int, end: int) -> dict[str, float]:
    """Return the words around a number, each weighing less the further off it is. No clause is parsed."""
    found: dict[str, float] = {}
    for side in (
        _TOKEN.findall(sentence[max(0, start - _FAR) : start])[::-1],
        _TOKEN.findall(sentence[end : end + _FAR]),
    ):
        weight = 1.0
        for token in side:
            for term, own in terms(token).items():
                found[term] = max(found.get(term, 0.0), weight * own)
            weight *= (
                _PAST_A_MARK
                if token in ",;，；、|"
                else _PAST_A_FIGURE
                if token[0].isdecimal()
                else _PAST_A_WORD
            )
    return found


def years_in(text: str) -> set[str]:
    return set(_YEAR.findall(text))


def year_of(sentence: str, start: int, end: int, header: str | None) -> str:
    """Return the year that a figure is plainly for: its column's, or that of "$5 billion by 2030"."""
    found = _YEAR.search(header) if header else _YEAR_AFTER.match(sentence, end)
    found = found or _YEAR_BEFORE.search(sentence, max(0, start - _REACH), start)
    return found[1] if found else ""


def period_of(sentence: str, end: int) -> str:
    """Return the first letters of the period in "$20/month" or "$20 per user per year", if there is one."""
    found = _PERIOD.match(sentence, end)
    return found[1][:2] if found else ""


def names_in(text: str) -> list[str]:
    """Return the words that are written as names are, but for those that may only open a sentence."""
    return [
        word[0]
        for word in _CAPITALISED.finditer(text)
        if word[0] not in UNITS
        and (
            not (word[0].isalpha() and word[0].istitle())
            or _GOES_ON_AS_A_NAME.match(text, word.end())
            or not _OPENS.search(text[max(0, word.start() - 3) : word.start()])
        )
    ]


def companions(values: Iterable[float], weight: float) -> dict[str, float]:
    """Numbers read the same in every language, and travel together from a source into a report."""
    return {companion(value): weight for value in values}


def companion(value: float) -> str:
    return f"{COMPANION}{abs(value):.3g}"


def other_end(value: float | None) -> dict[str, float]:
    return {} if value is None else {f"{OTHER_END}{abs(value):.3g}": 1.0}
