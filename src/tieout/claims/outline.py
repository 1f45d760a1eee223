"""Follows where in a document a block stands: its headings, its list's lead-in, its table's caption."""

import re
from functools import lru_cache
from itertools import count

from msgspec import Struct

from tieout.claims.chosen import describes_setup
from tieout.claims.names import Names
from tieout.claims.sentences import sentences
from tieout.claims.subjects import split_comparison
from tieout.model.document import Block, BlockKind, Document, Table
from tieout.model.statement import Terms
from tieout.numbers.grammar import find_numbers
from tieout.text.terms import blend

NEAREST_HEADING = 0.45
NEAREST_HEADING_OF_LIST = 0.6
"""A list item or a cell has few words of its own, and leans on what stands above it."""
OUTER_HEADING = 0.3
LEAD_IN = 0.6
CAPTION = 0.5
NEARBY = 0.3

_CAPTION = re.compile(r"\W*(?:Table|Tabla|Tabela|Tabelle|Таблица|表|표)\s?[\dIVX]+\s?[:.：*]", re.IGNORECASE)
_PASSAGES = count()


class Context(Struct, frozen=True):
    terms: Terms
    against: Terms
    in_setup: bool
    passage: int


class Outline:
    """Call `enter` for each block of the document in turn."""

    def __init__(self, document: Document, names: Names) -> None:
        self._blocks = document.blocks
        self._names = names
        self._at = -1
        self._headings: list[tuple[int, str]] = []
        self._leads: list[tuple[int, str]] = []
        self._last_prose = ""
        self._caption_taken = -1
        self._passage = self.new_passage()

    @staticmethod
    def new_passage() -> int:
        return next(_PASSAGES)

    def enter(self, block: Block | Table) -> Context:
        self._at += 1
        if isinstance(block, Table):
            self._passage = self.new_passage()
            caption = block.caption or self._caption_nearby()
            context = self._context(
                NEAREST_HEADING, [(caption, CAPTION), *self._lead_ins(1, CAPTION)], caption
            )
            self._leads = []
            return context
        chars = block.text.chars
        if block.kind is BlockKind.HEADING:
            self._headings = [*(old for old in self._headings if old[0] < block.depth), (block.depth, chars)]
            self._leads, self._last_prose = [], ""
            self._passage = self.new_passage()
            return self._context(NEAREST_HEADING, [])
        is_listed = block.kind in (BlockKind.ITEM, BlockKind.OUTPUT) or re.match(r"\s*[•–◦・]", chars)
        depth = max(1, block.depth) if is_listed else 0
        if is_listed:
            context = self._context(NEAREST_HEADING_OF_LIST, self._lead_ins(depth, LEAD_IN))
        else:
            is_short = len(chars) < 100 and self._last_prose != "" and len(self._last_prose) < 100
            self._passage = self._passage if is_short else self.new_passage()
            is_labelled = (
                self._leads and self._leads[0][1] == self._last_prose and _is_label(self._last_prose)
            )
            context = self._context(NEAREST_HEADING, [(self._last_prose, CAPTION)] if is_labelled else [])
            self._last_prose = chars
        self._leads = [old for old in self._leads if old[0] < depth]
        if block.kind is not BlockKind.OUTPUT and (spans := sentences(block.text)):
            label = re.match(r"[^:.]{3,40}:", chars) if len(spans) > 1 else None
            self._leads.append((depth, (f"{label[0]} " if label else "") + chars[slice(*spans[-1])]))
        return context

    def _lead_ins(self, depth: int, weight: float) -> list[tuple[str, float]]:
        return [
            (text, weight if text.rstrip().endswith((":", "：")) or len(text) < 60 else NEARBY)
            for level, text in self._leads
            if level < depth
        ]

    def _caption_nearby(self) -> str:
        for at in (self._at - 1, self._at + 1):
            block = self._blocks[at] if 0 <= at < len(self._blocks) and at != self._caption_taken else None
            if isinstance(block, Block) and (
                block.kind is BlockKind.CAPTION or _CAPTION.match(block.text.chars)
            ):
                self._caption_taken = at
                return block.text.chars
        return ""

    def _context(self, nearest: float, leads: list[tuple[str, float]], caption: str = "") -> Context:
        titles = [text for _, text in reversed(self._headings)]
        weighted = [*leads, *((title, OUTER_HEADING if at else nearest) for at, title in enumerate(titles))]
        sides = [
            (split_comparison(_without_measurements(text), self._names), weight) for text, weight in weighted
        ]
        short_leads = [
            text
            for text, weight in reversed(leads)
            if weight > NEARBY and len(text) < 90 and (text == caption or _is_title(text))
        ]
        titles = [text for level, text in reversed(self._headings) if level > 1]
        return Context(
            blend(*((about, weight) for (about, _), weight in sides)),
            blend(*((other, weight / LEAD_IN) for (_, other), weight in sides)),
            describes_setup([*short_leads, *titles]),
            self._passage,
        )


@lru_cache(256)  # each block asks again for the headings above it
def _without_measurements(text: str) -> str:
    """Drop section numbers and decimals, which name nothing."""
    text = re.sub(r"^[\d.]+\s", "", text)
    for number in reversed(list(find_numbers(text))):
        if number.quantity.digits >= 3 and not number.quantity.whole:
            text = f"{text[: number.start]};{text[number.end :]}"
    return text


def _is_title(lead: str) -> bool:
    """Tell "Training settings:" from a sentence that merely mentions a method."""
    return not lead.rstrip().endswith((".", "。")) and not re.search(
        r"\b(?:[Oo]ur|[Tt]his|[Tt]he) (?:\w+ )?method", lead
    )


def _is_label(paragraph: str) -> bool:
    """Tell a short line that heads what follows from one that reports a result of its own."""
    return len(paragraph) < 60 and not re.search(r"\d[.,]\d.*[.。]$|%.*[.。]$", paragraph)
