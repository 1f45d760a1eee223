"""Which pages of a retrieval are junk, and whether the search was weak."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tieout.model.retrieval import Excerpt, Extent, Retrieval
from tieout.patterns import lazy_regex
from tieout.sources.urls import canonical
from tieout.text.language import language_of
from tieout.text.terms import CJK, GENERIC, terms, words

_WALLS = {
    "is an error page": r"\b(?:error:? (?:code:? )?[45]\d\d|"
    r"[45]0\d:? (?:error|not found|forbidden|bad gateway))\b|"
    r"page (?:was )?not found|page (?:\w+ ){0,5}(?:does not|doesn.t|no longer) exists?|access denied|"
    r"(?:could not|couldn.t|cannot|can.t) be (?:found|accessed|reached)|service (?:temporarily )?unavailable|"
    r"too many requests|internal server error|failed to (?:fetch|retrieve|crawl|scrape)|页面不存在",
    "is a check for robots": r"verify(?:ing)? (?:that )?you are (?:a )?human|are you a robot|"
    r"just a moment\.\.\.|"
    r"checking your browser|(?:enable|turn on) javascript|javascript is (?:disabled|required)|人机验证",
    "is a login page": r"(?:sign|log) ?in to (?:continue|view|read|access|see|your account)|"
    r"please (?:sign|log) ?in|forgot (?:your )?password|subscribe to (?:continue|read|unlock)|请先?登录",
    "is a cookie notice": r"(?:we|this (?:web)?site) uses? cookies|accept (?:all )?cookies",
}
_WALL = {reason: lazy_regex(pattern) for reason, pattern in _WALLS.items()}
_LONGEST_WALL = 600
"""A longer text has more to say than its notice."""
_WORDS_BESIDE_A_WALL = 25
_SENTENCE = lazy_regex(r"(?<=[.!?。])\s+|\n")
_FIGURE = lazy_regex(r"\d ?%|[$€£]\d|\d[.,]\d|\d (?:[mb]illion|percent)")
_PAIR = lazy_regex(f"[{CJK}]{{2}}")
_SAMPLE = 4_000
_THEMES = 40
_FEWEST_FOR_WEAK = 2


class Junk(NamedTuple):
    excerpt: Excerpt
    reason: str


class Quality(NamedTuple):
    pages: int
    junk: tuple[Junk, ...]
    weakness: str


def assess(retrieval: Retrieval, topic: str = "") -> Quality:
    """Judge the pages by the query, and by `topic`, the report's text, where there is none."""
    pages: dict[str, list[Excerpt]] = defaultdict(list)
    for excerpt in retrieval.excerpts:
        if excerpt.url and excerpt.is_retrieved and excerpt.extent is not Extent.SYNTHESIS:
            pages[canonical(excerpt.url)].append(excerpt)
    judged = (Junk(page[0], _reason(page, retrieval.query, topic)) for page in pages.values())
    junk = tuple(entry for entry in judged if entry.reason)
    extents = {excerpt.extent for page in pages.values() for excerpt in page}
    weakness = ""
    if len(junk) >= _FEWEST_FOR_WEAK and len(junk) * 2 > len(pages):
        weakness = f"{len(junk)} of its {len(pages)} pages are off-topic or empty"
    elif Extent.SNIPPET in extents and Extent.PAGE not in extents:
        weakness = "only snippets were saved"
    return Quality(len(pages), junk, weakness)


def flaw_of(excerpt: Excerpt) -> str:
    """Say why a text is not the page that was asked for, or nothing."""
    if excerpt.extent is Extent.NONE or len(excerpt.text) > _LONGEST_WALL:
        return ""
    text = f"{excerpt.title}\n{excerpt.text}".lower()
    for reason, wall in _WALL.items():
        if wall.search(text):
            rest = " ".join(sentence for sentence in _SENTENCE.split(text) if not wall.search(sentence))
            if len(words(rest)) < _WORDS_BESIDE_A_WALL and not _FIGURE.search(rest):
                return reason
    return "" if sum(map(str.isalnum, excerpt.text[:100])) > 2 or len(excerpt.text) > 100 else "is empty"


def _reason(page: list[Excerpt], query: str, topic: str) -> str:
    read = [excerpt for excerpt in page if excerpt.extent is not Extent.NONE]
    flaws = [flaw_of(excerpt) for excerpt in read]
    if not read or all(flaws):
        return flaws[0] if read else ""  # a title alone is too little to judge by
    text = "\n".join([page[0].title, *(excerpt.text for excerpt in read)])
    asked = _keywords(query)
    if asked:
        # One word of several in common is often a name that two unrelated things share.
        is_off = not _mentions(text, asked, 1 if len(asked) < 4 else 2) and _is_comparable(query, text)
        return "is off-topic for the query" if is_off and not _mentions(text, _themes(topic), 4) else ""
    themes = _themes(topic)
    is_off = len(themes) >= _THEMES // 4 and not _mentions(text, themes, 2) and _is_comparable(topic, text)
    return "is off-topic for the report" if is_off else ""


def _content_words(text: str) -> list[str]:
    pairs = (term for run in re.findall(f"[{CJK}]+", text) for term in terms(run) if _PAIR.fullmatch(term))
    return [word for word in (*words(text), *pairs) if len(word) > 1 and word not in GENERIC]


@lru_cache(maxsize=1 << 10)
def _keywords(query: str) -> frozenset[str]:
    return frozenset(_content_words(re.sub(r"\b(?:site|filetype):\S+", "", query)))


@lru_cache(maxsize=4)
def _themes(topic: str) -> frozenset[str]:
    counts = Counter(_content_words(re.sub(r"https?://\S+", "", topic)))
    return frozenset(word for word, _ in counts.most_common(_THEMES))


def _mentions(text: str, wanted: Iterable[str], least: int) -> bool:
    # Reading every page's terms would take longer than the rest of a check, and most pages fit at a glance.
    lowered, found = text.lower(), set()
    for word in wanted:
        if word in lowered and (
            len(word) > 4 or not word.isascii() or re.search(rf"\b{re.escape(word)}", lowered)
        ):
            found.add(word)
            if len(found) >= least:
                return True
    return len(found.union(terms(text[:_SAMPLE]).keys() & wanted)) >= least


def _is_comparable(asked: str, text: str) -> bool:
    """Words of two languages say nothing of each other's topic."""
    # Bare keywords show no language, and are most often English.
    first, second = (
        language_of(part) or ("en" if part[:_SAMPLE].isascii() else "") for part in (asked, text)
    )
    return first == second != ""
