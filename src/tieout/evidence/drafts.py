"""Recognises a copy or draft of the document, which is no evidence for it."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePath

from tieout.model.document import Source
from tieout.patterns import lazy_regex
from tieout.text.terms import CJK

DRAFT = "a copy or draft of the document"
SHARED_PROSE = 0.5
"""Of the shorter text's phrases. A log that a document quotes has too little prose to reach it."""
NEARLY_ALL = 0.85
_QUOTABLE = 150
"""Phrases: a paragraph or two."""
_BACKUPS = frozenset({".bak", ".orig", ".old"})
_PHRASE_WORDS = 5
_FEWEST_PHRASES = 12
_PREAMBLE = 100_000
"""Characters of other text that may come before a copy."""
_WORD = lazy_regex(rf"[{CJK}]|[^\W\d_{CJK}]{{2,}}")
_SENTENCE_END = lazy_regex(r"[^\W\d][.。!?](?:\s|$)|。")


def _skeleton(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _phrases(text: str) -> set[tuple[str, ...]]:
    phrases: set[tuple[str, ...]] = set()
    for paragraph in re.split(r"\n\s*\n", text):
        if _SENTENCE_END.search(paragraph):
            prose = [line for line in paragraph.splitlines() if sum(map(str.isdigit, line)) * 5 < len(line)]
            found = _WORD.findall(" ".join(prose).lower())
            phrases.update(zip(*(found[at:] for at in range(_PHRASE_WORDS)), strict=False))
    return phrases


class Drafts:
    def __init__(self, documents: Iterable[Source]) -> None:
        sources = list(documents)
        self._texts = [source.text for source in sources]
        self._suffixes = {PurePath(source.name).suffix.lower() for source in sources} | _BACKUPS

    @cached_property
    def _own(self) -> list[set[tuple[str, ...]]]:
        return [own for text in self._texts if len(own := _phrases(text)) >= _FEWEST_PHRASES]

    def holds(self, text: str, suffix: str) -> bool:
        if suffix in (".csv", ".tsv"):
            return False  # a document that is one table has the same letters and digits as its source
        for document in self._texts:
            if len(document) < 2 * len(text) < 4 * len(document) and _skeleton(text) == _skeleton(document):
                return True
        if suffix not in (".md", ".markdown", ".tex", ".txt", ".rst", ".html", "", *_BACKUPS):
            return False
        for shared, size, own in self._overlaps(text):
            # A short answer may copy much of its source, and a report much of a short passage.
            may_be_quoted = suffix not in self._suffixes and min(size, own) < _QUOTABLE
            if shared >= (NEARLY_ALL * own if may_be_quoted else SHARED_PROSE * min(size, own)):
                return True
        return False

    def is_part(self, text: str) -> bool:
        """Tell a section or a draft, in an agent's saved state, from a snippet that the document quotes."""
        return any(
            shared >= SHARED_PROSE * own or (size >= _QUOTABLE / 3 and shared >= NEARLY_ALL * size)
            for shared, size, own in self._overlaps(text)
        )

    def _overlaps(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Yield, for each document, how many phrases are shared, and how many the text and it have."""
        head = text[: 3 * max(map(len, self._texts), default=0) + _PREAMBLE]
        phrases = _phrases(head)
        for own in self._own if len(phrases) >= _FEWEST_PHRASES else ():
            if (shared := len(phrases & own)) >= _FEWEST_PHRASES:
                yield shared, len(phrases), len(own)
