"""Recognises a copy or draft of the document, which is no evidence for it."""

import re
from collections.abc import Iterable

from tieout.text.terms import CJK

SHARED_PROSE = 0.5
"""Of the shorter text's phrases. A log that a document quotes has too little prose to reach it."""
_PHRASE_WORDS = 5
_FEWEST_PHRASES = 12
_PREAMBLE = 100_000
"""Characters of other text that may come before a copy."""
_WORD = re.compile(rf"[{CJK}]|[^\W\d_{CJK}]{{2,}}")
_SENTENCE_END = re.compile(r"[^\W\d][.。!?](?:\s|$)|。")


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
    def __init__(self, documents: Iterable[str]) -> None:
        self._texts = list(documents)
        self._phrases: list[set[tuple[str, ...]]] | None = None

    def holds(self, text: str, suffix: str) -> bool:
        if suffix in (".csv", ".tsv"):
            return False  # a document that is one table has the same letters and digits as its source
        for document in self._texts:
            if len(document) < 2 * len(text) < 4 * len(document) and _skeleton(text) == _skeleton(document):
                return True
        if suffix not in (".md", ".markdown", ".tex", ".txt", ".rst", ".html", ".bak", ".orig", ".old", ""):
            return False
        phrases = _phrases(text[: 3 * max(map(len, self._texts), default=0) + _PREAMBLE])
        if len(phrases) < _FEWEST_PHRASES:
            return False
        self._phrases = self._phrases or [_phrases(document) for document in self._texts]
        return any(
            len(phrases & own) >= max(_FEWEST_PHRASES, SHARED_PROSE * min(len(phrases), len(own)))
            for own in self._phrases
        )
