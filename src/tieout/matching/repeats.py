"""Passes a number that restates one that passed elsewhere in the document."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from tieout.matching.formulas import Judgements
from tieout.matching.search import Search
from tieout.model.judgement import Doubt
from tieout.model.statement import LABEL, Part, Statement
from tieout.text.cues import CHANGE, are_other_metrics
from tieout.text.terms import term_set

MOST_COMPARED = 60
LEAST_SHARE = 0.55
_SHARED_WORDS = {1: 2.5, 2: 1.6}
"""What two statements must share to be one, by significant digits. More digits need less."""
_SHARED_WORDS_IF_PRECISE = 0.8

_NOT_LABELS = CHANGE | term_set("best worst max min mean final total first")


def accept_repeats(
    searches: Mapping[Statement, Search], results: Sequence[Statement], judgements: Judgements
) -> None:
    passed = sorted((s for s in results if judgements[s].passed), key=lambda s: abs(judgements[s].exact or 0))
    sizes = np.array([abs(judgements[s].exact or 0) for s in passed])
    for statement in results:
        judgement, search = judgements[statement], searches[statement]
        if judgement.verdict != "unsupported" or judgement.doubt not in (Doubt.ABSENT, Doubt.COINCIDENCE):
            continue
        same = passed[sizes.searchsorted(search.low) : sizes.searchsorted(search.high, side="right")]
        if other := next((s for s in same[:MOST_COMPARED] if _restates(search, searches[s])), None):
            reason = f"as on line {line_of(other)}: {judgements[other].reason}"
            judgements[statement] = replace(judgements[other], reason=reason, change=judgement.change)


def line_of(statement: Statement) -> int:
    span = statement.used_at or statement.span
    return span.source.line_and_column(span.start)[0]


def _restates(search: Search, earlier: Search) -> bool:
    a, b = search.statement, earlier.statement
    if (
        (a.place and b.place)
        or (a.part is Part.SPREAD) != (b.part is Part.SPREAD)
        or a.sentence is b.sentence
    ):
        return False
    if a.quantity.unit != b.quantity.unit and None not in (a.quantity.unit, b.quantity.unit):
        return False
    if search.is_change != earlier.is_change or (
        a.quantity.value * b.quantity.value < 0 and not search.is_change
    ):
        return False
    own, theirs = labels_of(a), labels_of(b)
    compared = [{term for term, weight in s.against.items() if weight >= LABEL} for s in (a, b)]
    if are_other_metrics(own, theirs) or (all(compared) and compared[0].isdisjoint(compared[1])):
        return False
    shared = sum(min(weight, b.subject.get(term, 0.0)) for term, weight in own.items())
    return shared >= LEAST_SHARE * min(
        sum(own.values()), sum(theirs.values())
    ) and shared >= _SHARED_WORDS.get(a.quantity.digits, _SHARED_WORDS_IF_PRECISE)


def labels_of(statement: Statement) -> dict[str, float]:
    return {
        term: weight
        for term, weight in statement.subject.items()
        if weight >= LABEL and term not in _NOT_LABELS
    }
