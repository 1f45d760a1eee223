"""wrong-direction: a worse value is called an improvement, or a rise a fall."""

import re
from collections.abc import Iterator

from tieout.model.judgement import Change
from tieout.model.statement import Statement
from tieout.numbers.rounding import shown
from tieout.rules.facts import Breach, Facts
from tieout.text.cues import BETTER, FALL, METRICS, RISE, WORSE, polarity
from tieout.text.glossary import STOP_WORDS
from tieout.text.terms import term_for, term_set, terms

_BETTER = BETTER | term_set("faster cheaper")
_WORSE = WORSE | term_set("slower")
_DIRECTIONS = _BETTER | _WORSE | RISE | FALL
_QUALIFIERS = term_set("test train validation mean final steadily sharply further")
_REACH = 5
"""How many words from its number a word of direction may stand."""
_CLAUSE_EDGE = re.compile(r"[,;:]|\b(?:and|but|while|which|whereas)\b")


def check(facts: Facts) -> Iterator[Breach]:
    for statement in facts.statements:
        change = facts.judgements[statement].change
        if (
            change
            and change.before != change.after
            and not statement.sentence.tentative
            and not statement.place
        ):
            word = _word_of_direction(statement, change)
            if word and (fault := _fault(word, change, statement)):
                went = (
                    f"{change.metric or 'the value'} goes from "
                    f"{shown(change.before)} to {shown(change.after)}"
                )
                yield Breach(statement.span, f'the text says "{word}", but {went}, which is {fault}')


def _word_of_direction(statement: Statement, change: Change) -> str:
    text, (start, end) = statement.sentence.text, statement.extent
    after: list[str] = re.findall(
        r"\w+", re.split(r"[,;:(]|\b(?:and|but|while|with|than|from|over)\b", text[end:])[0]
    )[:2]
    if change.begins is not None:
        start, after = change.begins, []
    before: list[str] = re.findall(r"\w+", _CLAUSE_EDGE.split(text[:start])[-1])[-_REACH:]
    if any(word.lower() in ("not", "no", "negative", "despite", "without") for word in before):
        return ""
    if after[:1] == ["more"]:
        return "more" if term_for(after[-1]) in terms(change.metric) else ""
    for side in (after, before):
        found = [word for word in side if term_for(word) in _DIRECTIONS]
        # In "a higher rate takes the loss from A to B" the word is about something else.
        found = [word for word in found if change.begins is None or _is_verb_of_change(word, side)]
        if len(found) == 1:
            return found[0]
    return ""


def _is_verb_of_change(word: str, clause: list[str]) -> bool:
    following = [
        term_for(other) for other in clause[clause.index(word) + 1 :] if other.lower() not in STOP_WORDS
    ]
    return not word.endswith(("er", "ing")) and all(
        term in METRICS or term in _QUALIFIERS for term in following
    )


def _fault(word: str, change: Change, statement: Statement) -> str:
    term, rose = "increas" if word == "more" else term_for(word), change.after > change.before
    stored = polarity(terms(change.metric))
    named = polarity(t for t, weight in statement.subject.items() if weight >= 0.5 and t not in _DIRECTIONS)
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
    if not better or (rose == (better > 0)) == (term in _BETTER):
        return ""
    return "worse" if term in _BETTER else "better"
