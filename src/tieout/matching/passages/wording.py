"""A statement as it is put to the sources: its words, and the numbers around it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tieout.claims.subjects import EARLIER
from tieout.matching.grouping import grouped
from tieout.matching.passages import signs
from tieout.matching.passages.amounts import Amount, amounts_in
from tieout.model.quantity import Unit
from tieout.model.statement import Statement, Terms
from tieout.numbers.grammar import Notation
from tieout.text.language import language_of
from tieout.text.terms import GENERIC, blend, terms, words

NEXT_WORDS = 0.5
COMPANION = 0.8
COMPANION_NEARBY = 0.3
SAME_SENTENCE = 0.4
_NEARBY = 3
_MOST_MATES = 40
_CAPITALISED = re.compile(r"[A-Z][a-z]{2,}\b(?!-[a-z])")
_NO_NAME = re.compile(r"(?:[^aiu]s|ing|ly|ed|tion|sion|ment|ity|[ae]nce|al|ive|ure|age|th|ness|er|ic)$")


class Wording(NamedTuple):
    statement: Statement
    amount: Amount
    terms: Terms
    names: frozenset[str]
    """The proper names that it is about."""
    mates: Sequence[Statement]
    """The other numbers of its sentence or row."""
    previous: str
    following: str
    """The terms of the numbers on either side of it, in its paragraph or table."""
    language: str
    opener: str
    """The term of a word that opens its clause with a capital, and so may be a name."""

    @property
    def unit(self) -> Unit | None:
        return self.amount.quantity.unit


def wordings_of(statements: Sequence[Statement]) -> list[Wording]:
    """Word the statements of one document."""
    text = "\n".join(dict.fromkeys(statement.sentence.text for statement in statements))
    language, common = language_of(text) or "en", set(words(" ".join(re.findall(r"\b[a-z]+\b", text))))
    proper = _name_terms(text.replace("\n", ". ")) - common
    lines = grouped(statements, _line_of)
    amounts = {
        s: amounts_in(s.text, Notation.POINT) for s in {statement.sentence for statement in statements}
    }
    found = []
    for at, statement in enumerate(statements):
        line = [s for s in lines[_line_of(statement)][:_MOST_MATES] if s is not statement]
        before, after = (
            [s for s in side if s.sentence.passage == statement.sentence.passage]
            for side in (statements[max(0, at - _NEARBY) : at], statements[at + 1 : at + _NEARBY + 1])
        )
        amount = _amount_of(statement, amounts[statement.sentence])
        found.append(
            Wording(
                statement,
                amount,
                _terms_of(statement, amount, line, before + after),
                _names(statement, proper, common),
                line,
                signs.companion(before[-1].quantity.value) if before else "",
                signs.companion(after[0].quantity.value) if after else "",
                language,
                _opener(statement, common),
            )
        )
    return found


def _amount_of(statement: Statement, of_sentence: Sequence[Amount]) -> Amount:
    """Read the number as a source's would be read: the 5 of "5 to 10 million euros" is money, in millions."""
    quantity, (start, end) = statement.quantity, statement.extent
    same = next((amount for amount in of_sentence if amount.start < end and start < amount.end), None)
    if same is None:
        return Amount(start, end, quantity)
    quantity = replace(quantity, unit=quantity.unit or same.quantity.unit)
    if same.other_end is not None and quantity.scale == 1:
        scale = same.quantity.scale
        quantity = replace(quantity, value=quantity.value * scale, step=quantity.step * scale, scale=scale)
    return same._replace(quantity=quantity)


def _terms_of(
    statement: Statement, amount: Amount, line: Sequence[Statement], nearby: Sequence[Statement]
) -> Terms:
    numbers = blend(
        (signs.companions((s.quantity.value for s in line), COMPANION), 1.0),
        (signs.companions((s.quantity.value for s in nearby), COMPANION_NEARBY), 1.0),
    )
    for own in signs.companions([statement.quantity.value], 1.0):
        numbers.pop(own, None)
    return blend(
        (statement.subject, 1.0),
        (terms(_without_numbers(statement, line)), SAME_SENTENCE),
        (signs.beside(statement.sentence.text, *amount.figure), NEXT_WORDS),
        (signs.other_end(amount.other_end), 1.0),
        (numbers, 1.0),
    )


def _without_numbers(statement: Statement, line: Sequence[Statement]) -> str:
    """The spelling of a figure, with its "million", says nothing about whose it is."""
    text = statement.sentence.text
    extents = (s.extent for s in (statement, *line) if s.sentence is statement.sentence)
    for start, end in sorted(extents, reverse=True):
        text = f"{text[:start]} ; {text[end:]}"
    return text


def _line_of(statement: Statement) -> object:
    return (statement.place.grid, statement.place.row) if statement.place else statement.sentence


def _names(statement: Statement, proper: set[str], common: set[str]) -> frozenset[str]:
    """A word that the document also writes in small letters is `common`, and no name."""
    if statement.place:
        above = proper.intersection(terms(" ; ".join(statement.place.column_labels)))
        proper = above | _name_terms(f"of {' '.join(statement.place.row_labels[:1])}") - common
    own = (term for term, weight in statement.subject.items() if weight >= EARLIER)
    return frozenset(proper.intersection(own) - GENERIC)


def _name_terms(text: str) -> set[str]:
    return {term for name in signs.names_in(text) for term, weight in terms(name).items() if weight == 1}


def _opener(statement: Statement, common: set[str]) -> str:
    first = _CAPITALISED.match(statement.own_words)
    found = words(first[0]) if first and not _NO_NAME.search(first[0]) else ()
    return found[0] if found and found[0] not in common else ""
