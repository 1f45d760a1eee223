"""Finds quoted words in a text."""

import re
import unicodedata
from functools import lru_cache

from tieout.patterns import lazy_regex
from tieout.text.terms import CJK

_OMISSION = lazy_regex(r"\.\s?\.\s?\.|…+|\[[^\]]*\]\w*")
_UNIT = lazy_regex(r"\d+(?:[.,]\d+)*|[^\W_]")
# What a page may have between two letters: punctuation, a hyphenated line, a link's address, a marker.
_GAP = r"(?>\]\([^()\s]{0,300}\)|\[\d{1,3}\]|\x00+|[\W_]){0,40}+"
# What a reporter puts into someone's words: `,” she said, “` or a [clarification] that denies nothing.
_ASIDE = lazy_regex(
    r"""[,.?!][”"] [^“”"\n.]{0,40}\b(?:said|says|told|added|adds|wrote|writes|explained|noted|continued)\b"""
    r"""[^“”"\n.]{0,60}[,.] [“"](?=\w)|\[(?!not?\b|never\b)[^\W\d][^\[\]\d\n]{1,30}\](?![(\[\w])"""
)
_LETTER = rf"[^\W_{CJK}]"
_LONGEST_OMISSION = 2_000


def find_quote(quote: str, text: str) -> tuple[int, int] | None:
    """Return where the text has these words.

    Case, spacing, punctuation and links may differ, and the quote may leave words out with "..." or put
    its own in [brackets]. It may also skip a reporter's asides. No other word or number may differ.
    """
    patterns = _patterns(quote)
    return _find(patterns, quote, text) or _find(
        patterns, quote, _ASIDE.sub(lambda aside: "\x00" * len(aside[0]), text)
    )


def _find(patterns: list[re.Pattern[str]], quote: str, text: str) -> tuple[int, int] | None:
    for opening in patterns[0].finditer(text) if patterns else ():
        end = opening.end()
        for pattern in patterns[1:]:
            following = pattern.search(text, end, end + _LONGEST_OMISSION + len(quote))
            if following is None:
                break
            end = following.end()
        else:
            return opening.start(), end
    return None


@lru_cache(maxsize=256)
def _patterns(quote: str) -> list[re.Pattern[str]]:
    quote = re.sub(r"\[(\w)\](?=\w)", r"\1", unicodedata.normalize("NFC", quote))  # "[t]he"
    found = []
    for part in _OMISSION.split(quote):
        if units := _UNIT.findall(part):
            body = _GAP.join(
                rf"(?<!\d)(?<!\d[.,]){re.escape(unit)}(?![.,]?\d)" if unit[0].isdecimal() else unit
                for unit in units
            )
            before = f"(?<!{_LETTER})" if re.match(_LETTER, units[0]) else ""
            after = f"(?!{_LETTER})" if re.match(_LETTER, units[-1]) else ""
            found.append(re.compile(before + body + after, re.IGNORECASE))
    return found
