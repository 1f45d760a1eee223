"""Each number of a passage, with the words that say whose it is."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tieout.claims.names import Names
from tieout.claims.subjects import Subject, subjects_in
from tieout.matching.passages import signs
from tieout.matching.passages.amounts import Amount, amounts_in, overlooked, without_markup
from tieout.matching.passages.cutting import Passage, is_row, sentences_of
from tieout.matching.passages.tables import Heading, cells_of, heading_of
from tieout.model.quantity import Dimension
from tieout.model.retrieval import Excerpt
from tieout.model.statement import Terms
from tieout.numbers.grammar import Notation, notation_of
from tieout.numbers.units import stated_scale, unit_in_label
from tieout.text.language import language_of
from tieout.text.terms import blend, terms

SENTENCES_BEFORE = (0.55, 0.4, 0.3, 0.3)
SENTENCES_AFTER = (0.35, 0.2)
TITLE = 0.45
IN_PASSAGE = 0.2
SAME_SENTENCE = 0.4
"""The least that a word of the number's own sentence weighs."""
CARRIED = 0.9
REST_OF_ROW = 0.5
COMPANION_NEARBY = 0.6
_MOST_FIGURES = 12
"""A sentence with more is a table that lost its shape. There, nearness alone says whose a number is."""
_LABEL_REACH = 80
_LOOK_BACK = 400
_SCALE_REACH = 6_000
"""How far above a figure "in millions" may stand."""
_HEADING = re.compile(r"(?m)^#{1,6} .*")


class Mention(Struct, frozen=True, eq=False, gc=False):
    amount: Amount
    sentence: str
    """Its sentence or row, in which `amount` has its place."""
    excerpt: Excerpt
    offset: int
    """Where in the excerpt the sentence begins."""
    terms: Terms
    language: str
    column: str | None = None
    """For a cell, its header."""
    stated_scale: float = 1.0
    own_words: str = ""
    """Its clause, or its headers."""
    against: Terms = {}
    """What it is compared with."""


class _Sentence(NamedTuple):
    offset: int
    text: str
    amounts: list[Amount]
    terms: Terms


class MentionReader:
    """Keeps only the terms of `vocabulary`, since no other can meet a word of the document."""

    def __init__(self, vocabulary: Set[str]) -> None:
        self._vocabulary = vocabulary
        self._names = Names(())

    def read(self, passage: Passage) -> Iterator[Mention]:
        excerpt, text = passage.excerpt, passage.text
        notation, language = notation_of(text), language_of(text) or "en"
        earlier = excerpt.text[max(0, passage.start - _LOOK_BACK) : passage.start]
        sentences = self._sentences(earlier, passage.start - len(earlier), notation)
        first = len(sentences)
        if not passage.start and excerpt.title not in text:
            sentences += self._sentences(" ".join(excerpt.title.split()), 0, notation)[:1]
        sentences += self._sentences(text, passage.start, notation)
        above = max(0, passage.start - _SCALE_REACH)
        headings = [*_HEADING.finditer(excerpt.text, above, passage.end)]
        standing = blend(
            (self._terms(f"{excerpt.title} ; {excerpt.url}"), TITLE),
            *((s.terms, IN_PASSAGE) for s in sentences),
        )
        scale = stated_scale(excerpt.text[above : passage.start])
        for at, sentence in enumerate(sentences[first:], first):
            if (stated := stated_scale(sentence.text)) != 1:
                scale = stated
            if not sentence.amounts:
                continue
            under = headings[: bisect_right(headings, sentence.offset, key=re.Match.start)][-1:]
            context = blend((standing, 1.0), *((self._terms(heading[0]), TITLE) for heading in under))
            common = Mention(
                sentence.amounts[0], sentence.text, excerpt, sentence.offset, {}, language, None, scale
            )
            if is_row(sentence.text) and (heading := heading_of(excerpt.text, sentence.offset)):
                yield from self._in_row(common, sentence.amounts, heading, context)
            else:
                context = blend((context, 1.0), *self._around(sentences, at))
                amounts = sentence.amounts
                yield from self._in_prose(
                    common, amounts, overlooked(sentence.text, notation, amounts), context
                )

    def _terms(self, text: str) -> Terms:
        return self._known(terms(text))

    def _known(self, found: Terms) -> Terms:
        return {term: weight for term, weight in found.items() if term in self._vocabulary}

    def _sentences(self, text: str, offset: int, notation: Notation) -> list[_Sentence]:
        plain = ((start, without_markup(text[start:end])) for start, end in sentences_of(text))
        return [_Sentence(offset + at, s, amounts_in(s, notation), self._terms(s)) for at, s in plain]

    def _around(self, sentences: Sequence[_Sentence], at: int) -> Iterator[tuple[Terms, float]]:
        before, after = sentences[max(0, at - len(SENTENCES_BEFORE)) : at][::-1], sentences[at + 1 : at + 3]
        for near, weights in ((before, SENTENCES_BEFORE), (after, SENTENCES_AFTER)):
            for sentence, weight in zip(near, weights, strict=False):
                yield sentence.terms, weight
                yield self._companions(sentence.amounts), COMPANION_NEARBY

    def _companions(self, amounts: Sequence[Amount], without: Amount | None = None) -> Terms:
        values = (a.quantity.value for a in amounts if a is not without and not a.is_label)
        return self._known(signs.companions(values, 1.0))

    def _in_prose(
        self, common: Mention, amounts: list[Amount], doubtful: list[Amount], context: Terms
    ) -> Iterator[Mention]:
        text = common.sentence
        figures: list[tuple[int, int]] = []
        for figure in (amount.figure for amount in amounts if not amount.is_label):
            figures += [figure] if not figures or figure[0] >= figures[-1][1] else []
        whole = self._terms(text)
        unparsed = Subject(whole, {}, text, False)
        subjects = self._subjects(text, figures) if whole else [unparsed] * len(figures)
        for amount in (*amounts, *doubtful):
            at = bisect_right(figures, amount.end - 1, key=lambda figure: figure[0]) - 1
            subject = subjects[at] if at >= 0 and not amount.is_label else unparsed
            found = blend(
                (context, 1.0),
                (whole, SAME_SENTENCE),
                (subject.terms, 1.0),
                (self._known(signs.beside(text, *amount.figure)), 1.0),
                (self._known(signs.other_end(amount.other_end)), 1.0),
                (self._companions(amounts[:100], amount), 1.0),
            )
            yield replace(
                common, amount=amount, terms=found, own_words=subject.own_words, against=subject.against
            )

    def _subjects(self, text: str, figures: list[tuple[int, int]]) -> list[Subject]:
        if len(figures) <= _MOST_FIGURES:
            found: list[Subject] = []
            named = ""
            for subject in subjects_in(text, figures, self._names):
                # In "Acme raised $5M, bringing its total to $9M" both figures are Acme's.
                own = " ".join(signs.names_in(f"of {subject.own_words}"))
                about = blend((self._known(subject.terms), 1.0), (self._terms(own or named), CARRIED))
                found.append(subject._replace(terms=about))
                named = own or named
            return found
        labels, label = [], ""
        for (_, previous), (start, _) in zip([(0, 0), *figures], figures, strict=False):
            label = gap if re.search(r"[^\W\d]", gap := text[previous:start][-_LABEL_REACH:]) else label
            labels.append(Subject(self._terms(label), {}, label, False))
        return labels

    def _in_row(
        self, common: Mention, amounts: list[Amount], heading: Heading, context: Terms
    ) -> Iterator[Mention]:
        cells = cells_of(common.sentence, heading)
        labels = [cell.text for cell in cells if cell.is_label]
        context = blend(
            (context, 1.0),
            (self._terms(heading.caption), TITLE),
            (self._terms(" ; ".join(labels)), REST_OF_ROW),
            (self._terms(" ; ".join(labels[:2])), 1.0),
            (self._companions(amounts), 1.0),
        )
        for amount in amounts:
            cell = cells[max(0, bisect_right(cells, amount.start, key=lambda cell: cell.start) - 1)]
            stated = unit_in_label(cell.header) or unit_in_label(labels[0] if labels else "")
            scale, quantity = common.stated_scale, amount.quantity
            if stated and stated.dimension is Dimension.COUNT:
                scale = stated.factors[0]
            elif stated and not quantity.unit:
                quantity = replace(quantity, unit=stated)
            found = blend(
                (context, 1.0),
                (self._terms(f"{cell.header} ; {cell.text}"), 1.0),
                (self._known(signs.beside(common.sentence, *amount.figure)), 1.0),
                (self._known(signs.other_end(amount.other_end)), 1.0),
            )
            amount = amount._replace(quantity=quantity)
            own_words = " ; ".join((*labels[:1], cell.header))
            yield replace(
                common,
                amount=amount,
                terms=found,
                column=cell.header,
                stated_scale=scale,
                own_words=own_words,
            )
