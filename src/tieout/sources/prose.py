"""Tells prose from logs and data, and takes the markup out of a snippet."""

import html
import re

from tieout.patterns import lazy_regex
from tieout.text.terms import CJK

_WORD = r"[^\W\d_]+(?:['’-][^\W\d_]+)?"
_FIGURE = r"[$€£(]?\d[\d.,/–-]*+[^\s:=]{0,3}"
_PHRASE = lazy_regex(
    rf"(?<![^\s\"'“(]){_WORD}(?:[,;]?[ \xa0](?:{_FIGURE}[ \xa0])?\(?{_WORD}){{3,}}|[{CJK}\u0e00-\u0e7f]{{5,}}"
)
_WORDS = lazy_regex(rf"[^\W\d_]{{2}}[,.]? [^\W\d_]{{2}}|[{CJK}\u0e00-\u0e7f]{{2}}")
_INLINE_TAG = lazy_regex(r"</?(?:strong|b|em|i|mark|span|p|br)(?: [^<>]{0,200})?/?>")
_ENTITY = lazy_regex(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[a-z]{2,8});")
_SAMPLE = 4_000
_PROSE_SHARE = 0.2
_SHARE_IN_A_LOG = 0.6


def has_phrase(text: str) -> bool:
    """Tell whether four words stand in a row, with at most figures between them."""
    return _PHRASE.search(text) is not None


def has_words(text: str) -> bool:
    return _WORDS.search(text) is not None


def is_prose(text: str, is_log: bool = False) -> bool:
    """Tell whether some part of the text is mostly sentences. A log's phrases repeat, and count once."""
    starts = range(0, len(text), max(_SAMPLE, len(text) // 5))
    samples = (text[start : start + _SAMPLE] for start in starts)
    return any(
        _length_of_phrases(sample) >= (_SHARE_IN_A_LOG if is_log else _PROSE_SHARE) * min(len(text), _SAMPLE)
        for sample in samples
    )


def _length_of_phrases(text: str) -> int:
    return sum({re.sub(r"[\d.]+", "", phrase): len(phrase) for phrase in _PHRASE.findall(text)}.values())


def without_markup(text: str) -> str:
    """Search engines mark the words that matched, and escape the rest."""
    if "<" in text:
        text = _INLINE_TAG.sub(lambda tag: "\n" if tag[0].startswith(("<br", "</p")) else "", text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text
