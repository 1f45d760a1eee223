"""One value, stated more than once: the statements must be about the same thing.

This compares the document with itself, so it works where its words and the evidence's have nothing in common.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from tieout.matching.explain import named
from tieout.matching.formulas import Judgements, spelled
from tieout.matching.index import Index
from tieout.matching.rivals import LIKE_SIZE, OWN_WORD
from tieout.matching.search import Search
from tieout.matching.summaries import stored_point
from tieout.model.judgement import Doubt, Judgement
from tieout.model.observation import Observation
from tieout.model.statement import Part, Statement
from tieout.text.cues import CHANGE, metric_groups
from tieout.text.terms import term_set

LABEL = 0.55
"""A term of this weight names the number, rather than its surroundings."""
IN_CONTEXT = 0.3
CONTRAST = 0.6
MOST_COMPARED = 60
_SHARED_WORDS = {1: 2.5, 2: 1.6}
"""What two statements must share to be one, by significant digits. More digits need less."""
_SHARED_WORDS_IF_PRECISE = 0.8

_NOT_LABELS = CHANGE | term_set("best worst max min mean final total first")


def accept_repeats(
    searches: Mapping[Statement, Search], results: Sequence[Statement], judgements: Judgements
) -> None:
    """Pass a number that restates, in words of the same subject, one that passed elsewhere."""
    passed = sorted((s for s in results if judgements[s].passed), key=lambda s: abs(judgements[s].exact or 0))
    sizes = np.array([abs(judgements[s].exact or 0) for s in passed])
    for statement in results:
        judgement, search = judgements[statement], searches[statement]
        if judgement.verdict != "unsupported" or judgement.doubt not in (Doubt.ABSENT, Doubt.COINCIDENCE):
            continue
        same = passed[sizes.searchsorted(search.low) : sizes.searchsorted(search.high, side="right")]
        if other := next((s for s in same[:MOST_COMPARED] if _restates(search, searches[s])), None):
            reason = f"as on line {_line(other)}: {judgements[other].reason}"
            judgements[statement] = replace(judgements[other], reason=reason, change=judgement.change)


def _line(statement: Statement) -> int:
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
    if a.quantity.dimension is not b.quantity.dimension and None not in (a.quantity.unit, b.quantity.unit):
        return False
    if search.is_change != earlier.is_change or (
        a.quantity.value * b.quantity.value < 0 and not search.is_change
    ):
        return False
    kinds = metric_groups(_labels(a)), metric_groups(_labels(b))
    compared = [{term for term, weight in s.against.items() if weight >= LABEL} for s in (a, b)]
    if (all(kinds) and kinds[0].isdisjoint(kinds[1])) or (
        all(compared) and compared[0].isdisjoint(compared[1])
    ):
        return False
    shared = sum(min(weight, b.subject.get(term, 0.0)) for term, weight in _labels(a).items())
    return shared >= _SHARED_WORDS.get(a.quantity.digits, _SHARED_WORDS_IF_PRECISE)


def _labels(statement: Statement) -> dict[str, float]:
    return {
        term: weight
        for term, weight in statement.subject.items()
        if weight >= LABEL and term not in _NOT_LABELS
    }


def _identity(observation: Observation) -> Hashable:
    return abs(observation.value), (stored_point(observation) or observation).key


def dispute_shared_values(index: Index, results: Sequence[Statement], judgements: Judgements) -> None:
    """Fail a number whose value the document gives to one subject, and whose words it gives to another."""
    supports = {s: support for s in results if judgements[s].passed and (support := judgements[s].support)}
    by_value: defaultdict[Hashable, list[Statement]] = defaultdict(list)
    by_kin: defaultdict[Hashable, list[Statement]] = defaultdict(list)
    for statement, support in supports.items():
        by_value[_identity(support)].append(statement)
        by_kin[support.key].append(statement)
        by_kin[support.record.facets].append(statement)
    disputed = {}
    for statement, support in supports.items():
        owners = [s for s in by_value[_identity(support)][:MOST_COMPARED] if s is not statement]
        if not owners or statement.place or statement.quantity.digits < 2 or support.value in (0, 1):
            continue
        kin = [s for key in (support.key, support.record.facets) for s in by_kin[key][: 5 * MOST_COMPARED]]
        if judgement := _dispute(index, statement, owners, kin, supports):
            disputed[statement] = judgement
    judgements.update(disputed)


def _dispute(
    index: Index,
    statement: Statement,
    owners: list[Statement],
    kin: list[Statement],
    supports: dict[Statement, Observation],
) -> Judgement | None:
    support, labels = supports[statement], _labels(statement)
    stored = index.terms_of(index.places[support])
    foreign = {
        term
        for term in labels
        if term not in stored and all(owner.subject.get(term, 0.0) < IN_CONTEXT for owner in owners)
    }
    for other in kin if foreign else ():
        rival, theirs = supports[other], _labels(other)
        is_alike = (
            other.part is statement.part
            and abs(support.value) / LIKE_SIZE < abs(rival.value) < abs(support.value) * LIKE_SIZE
        )
        if not is_alike or other.sentence is statement.sentence or _identity(rival) == _identity(support):
            continue
        their_stored = index.terms_of(index.places[rival])
        gained = sum(min(labels[term], theirs[term]) for term in foreign if term in theirs)
        lost = sum(
            w for term, w in labels.items() if term not in (*foreign, *theirs) and term not in their_stored
        )
        if gained >= CONTRAST > lost and all(_is_set_apart(owner, statement, other) for owner in owners):
            reason = (
                f"the value is {named(support)}, which line {_line(owners[0])} gives to another subject; "
                f"for words like these, line {_line(other)} has {spelled(other)}"
            )
            return Judgement(
                verdict="unsupported", reason=reason, support=support, rival=rival, doubt=Doubt.RIVAL
            )
    return None


def _is_set_apart(owner: Statement, statement: Statement, other: Statement) -> bool:
    """Tell whether the owner has a label that the statement lacks even in its surroundings."""
    return any(
        weight >= OWN_WORD
        and statement.subject.get(term, 0.0) < IN_CONTEXT
        and other.subject.get(term, 0.0) < LABEL
        for term, weight in _labels(owner).items()
    )
