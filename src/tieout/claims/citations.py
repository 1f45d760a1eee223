"""Tells whether a sentence or a row credits other work."""

import re

from tieout.model.document import Block, BlockKind, Document, Text

_REFERENCES = re.compile(
    r"[\W\d]*(?:references?|bibliography|works cited|sources|referencias|"
    r"referências|literatur\w*|литература|参考文献|참고\s?문헌)\W*",
    re.IGNORECASE,
)
_NUMBERED_MARKER = re.compile(r"\[(\d{1,3}(?:\s?[,;–-]\s?\d{1,3})*)\]")
_AUTHOR_MARKER = re.compile(
    r"\b([A-Z][^\W\d]+)(?: et al\.?| (?:and|&) [A-Z][^\W\d]+)?,? \(?((?:19|20)\d\d)[a-z]?[);]"
)
_OWN_WORK = re.compile(
    r"\b(?:we|our|ours|this (?:work|paper|study)|proposed)\b|本文|我们|本研究", re.IGNORECASE
)


def is_reference_heading(heading: str) -> bool:
    return _REFERENCES.fullmatch(heading) is not None


def speaks_of_own_work(text: str) -> bool:
    return _OWN_WORK.search(text) is not None


class Citations:
    def __init__(self, document: Document) -> None:
        self._keys = set(document.references)
        self._entries: list[str] = []
        within = False
        for block in document.blocks:
            if isinstance(block, Block) and block.kind is BlockKind.HEADING:
                within = is_reference_heading(block.text.chars)
            elif isinstance(block, Block) and within:
                self._entries += block.text.chars.split("\n")
                self._keys.update(re.findall(r"(?m)^\s*\[(\d+)\]", block.text.chars))
                if block.kind is BlockKind.ITEM:
                    self._keys.add(str(len(self._entries)))

    def credit(self, text: Text, start: int, end: int) -> bool:
        """Tell whether this stretch has a marker that leads to an entry."""
        chars = text.chars[start:end]
        keys = [key for at, key in text.citations if start <= at <= end]
        keys += [key for marker in _NUMBERED_MARKER.findall(chars) for key in re.findall(r"\d+", marker)]
        return not self._keys.isdisjoint(keys) or any(
            author in entry and year in entry
            for author, year in _AUTHOR_MARKER.findall(chars)
            for entry in self._entries
        )
