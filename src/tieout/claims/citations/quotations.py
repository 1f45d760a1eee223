"""Finds the words that a text puts in someone's mouth."""

import re
from collections.abc import Iterator

from tieout.claims.citations import Citations
from tieout.model.citation import Quotation
from tieout.model.document import Text
from tieout.patterns import lazy_regex
from tieout.text.glossary import STOP_WORDS
from tieout.text.terms import CJK

_QUOTED = lazy_regex(
    r"“([^“”]{10,1500})”|„([^„“”]{10,1500})[“”]|«([^«»]{10,1500})»|「([^「」]{10,1500})」"
    r'|(?<![\w"])"(?=\S)([^"]{10,1500})(?<=\S)"(?!\w)|``([^`]{10,1500}?)\'\''
)
_NOT_SPEECH = lazy_regex(
    r"(?:\b(?:such as|like|e\.g\.,?|example,?|instance,?|(?:en)?titled|(?:so-)?called|named|dubbed|known as|"
    r"prompts?|quer(?:y|ies)|questions?|ask\w*|search\w* for|idea|"
    r"notion|from|to|or)|所谓的?|例如|比如|称为)\W{0,3}$",
    re.IGNORECASE,
)
_DETERMINER = lazy_regex(r"\b(?:[Aa]n?|[Nn]o|[Tt]he|[Tt]his|That|its|their) $")
_NEXT_WORD = lazy_regex(r" ([a-z]+)\b(?<!ed)(?<!ing)(?<!ly)")
_OWN_MAXIM = lazy_regex(r"\b(?:lesson|takeaway|moral|upshot|rule of thumb)(?: here)?(?: is|:| is simple:) $")
_FEWEST_WORDS = 5
"""Shorter ones are terms and scare quotes as often as quotations."""


def quotations_in(text: Text, citations: Citations) -> Iterator[Quotation]:
    for match in _QUOTED.finditer(text.chars):
        start, end = match.span(match.lastindex or 0)
        quoted = text.chars[start:end]
        spaced = re.findall(rf"[^\W\d{CJK}]+", quoted)
        length = len(spaced) + len(re.findall(f"[{CJK}]", quoted)) / 2.5
        long_words = [word for word in spaced if len(word) > 3]
        is_title = len(long_words) > 1 and all(word[0].isupper() for word in long_words)
        is_code = any(low <= start < high for low, high in text.code)
        is_mentioned = _NOT_SPEECH.search(text.chars[max(0, match.start() - 20) : match.start()])
        is_own = _is_epithet(match) or _OWN_MAXIM.search(
            text.chars[max(0, match.start() - 40) : match.start()]
        )
        if length >= _FEWEST_WORDS and not (is_title or is_code or is_mentioned or is_own):
            cover = citations.of_number(text, end - 1)
            if cover.is_direct:
                yield Quotation(text=quoted, span=text.origin_of(start), cited=cover.references)


def _is_epithet(match: re.Match[str]) -> bool:
    """Tell `a "set it and forget it" upgrade`, which describes a noun, from somebody's words."""
    following = _NEXT_WORD.match(match.string, match.end())
    before = match.string[max(0, match.start() - 10) : match.start()]
    return bool(following and following[1] not in STOP_WORDS and _DETERMINER.search(before))
