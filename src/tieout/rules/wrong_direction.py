"""wrong-direction: a worse value is called an improvement, or a rise a fall."""

import re
from collections.abc import Iterator

from tieout.model.judgement import Change
from tieout.model.statement import Statement
from tieout.numbers.rounding import shown
from tieout.rules.facts import Breach, Facts
from tieout.text.cues import BETTER, FALL, RISE, WORSE, polarity
from tieout.text.terms import term_for, terms

_DIRECTIONS = BETTER | WORSE | RISE | FALL
_REACH = 5
"""How many words from its number a word of direction may stand."""


def check(facts: Facts) -> Iterator[Breach]:
    for statement in facts.statements:
        change = facts.judgements[statement].change
        if (
            change
            and change.before != change.after
            and not statement.sentence.tentative
            and not statement.place
        ):
            word = _word_of_direction(statement)
            if word and (fault := _fault(term_for(word), change, statement)):
                number = statement.sentence.text[slice(*statement.extent)]
                went = f"{change.metric or 'the value'} goes from {shown(change.before)} to {shown(change.after)}"
                yield Breach(
                    statement.span, f'{number} is described as "{word}", but {went}, which is {fault}'
                )


def _word_of_direction(statement: Statement) -> str:
    text, (start, end) = statement.sentence.text, statement.extent
    after = re.findall(r"\w+", re.split(r"[,;:(]|\b(?:and|but|while|with|than|from|over)\b", text[end:])[0])[
        :2
    ]
    before = re.findall(r"\w+", re.split(r"[,;:]|\b(?:and|but|while)\b", text[:start])[-1])[-_REACH:]
    if any(word.lower() in ("not", "no", "negative") for word in before):
        return ""
    for side in (after, before):
        if len(found := [word for word in side if term_for(word) in _DIRECTIONS]) == 1:
            return str(found[0])
    return ""


def _fault(term: str, change: Change, statement: Statement) -> str:
    rose = change.after > change.before
    stored = polarity(terms(change.metric))
    named = polarity(
        term for term, weight in statement.subject.items() if weight >= 0.5 and term not in _DIRECTIONS
    )
    # "Cuts the error by 5%" may rest on accuracies, and a minus sign takes the word back.
    if (
        (named and stored and named != stored)
        or statement.quantity.value < 0
        or min(change.before, change.after) < 0
    ):
        return ""
    if term in RISE | FALL:
        return "" if rose == (term in RISE) else "a rise" if rose else "a fall"
    better = stored or named
    if not better or (rose == (better > 0)) == (term in BETTER):
        return ""
    return "worse" if term in BETTER else "better"
