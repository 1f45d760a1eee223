"""One value, given to two subjects: at most one of them can own it.

This compares the document with itself, so it works where its words and the evidence's have little in common.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from tieout.matching.explain import named
from tieout.matching.formulas import Judgements
from tieout.matching.index import Index
from tieout.matching.repeats import MOST_COMPARED, labels_of, line_of
from tieout.matching.weighing import LIKE_SIZE
from tieout.model.judgement import Doubt, Judgement
from tieout.model.observation import Observation
from tieout.model.statement import IN_CONTEXT, LABEL, OWN_WORD, Part, Statement
from tieout.numbers.rounding import shown
from tieout.text.terms import term_set, terms

CONTRAST = 0.6
"""The weight of the labels that must point elsewhere."""

_SUMMARIES = term_set("best worst max min mean median total final")


def dispute_shared_values(index: Index, results: Sequence[Statement], judgements: Judgements) -> None:
    supports = {
        s: index.places[support]
        for s in results
        if judgements[s].passed and (support := judgements[s].support)
    }
    by_value: defaultdict[Hashable, list[Statement]] = defaultdict(list)
    by_label: defaultdict[str, list[Statement]] = defaultdict(list)
    for statement, at in supports.items():
        by_value[_identity(index.observations[at])].append(statement)
        for term in labels_of(statement):
            by_label[term].append(statement)
    for statement, at in supports.items():
        support = index.observations[at]
        owners = [s for s in by_value[_identity(support)][:MOST_COMPARED] if s is not statement]
        if not owners or statement.quantity.digits < 2 or support.value in (0, 1):
            continue
        taken = "the value is {}, which line {} gives to another subject"
        if owner := next((s for s in owners if _is_better_neighbour(index, s, statement, supports)), None):
            reason = taken.format(named(support), line_of(owner))
            judgements[statement] = Judgement(
                verdict="unsupported", reason=reason, support=support, doubt=Doubt.RIVAL
            )
        elif not statement.place and (rival := _labelled_alike(index, statement, owners, by_label, supports)):
            reason = f"{taken.format(named(support), line_of(owners[0]))}; these words lead to {named(rival)} with {shown(rival.value)}"
            judgements[statement] = Judgement(
                verdict="unsupported", reason=reason, support=support, rival=rival, doubt=Doubt.RIVAL
            )


def _identity(observation: Observation) -> Hashable:
    return abs(observation.value), observation.key


def _is_better_neighbour(
    index: Index, owner: Statement, statement: Statement, supports: dict[Statement, int]
) -> bool:
    """Within one sentence or table, a value belongs to the number whose own words name it."""
    if owner.place and statement.place:
        is_beside = owner.place.grid is statement.place.grid and _SUMMARIES.isdisjoint(
            terms(" ".join(statement.place.row_labels))
        )
    else:
        is_beside = owner.sentence is statement.sentence and owner.part is statement.part is Part.VALUE
    if (
        not is_beside
        or statement.quantity.whole
        or index.observations[supports[owner]].record.facets
        != index.observations[supports[statement]].record.facets
    ):
        return False
    stored = index.terms_of(supports[statement])
    theirs, own = (
        {t for t, weight in labels_of(s).items() if weight >= OWN_WORD} for s in (owner, statement)
    )
    return (
        bool((theirs - own) & stored)
        and not (own - theirs) & stored
        and any(len(index.posting(t)) for t in own - theirs)
    )


def _labelled_alike(
    index: Index,
    statement: Statement,
    owners: list[Statement],
    by_label: dict[str, list[Statement]],
    supports: dict[Statement, int],
) -> Observation | None:
    """Return the sibling to which the document, elsewhere, gives words that only this mention of the value has."""
    at, labels = supports[statement], labels_of(statement)
    stored = index.terms_of(at)
    foreign = [
        t
        for t in labels
        if t not in stored and all(owner.subject.get(t, 0.0) < IN_CONTEXT for owner in owners)
    ]
    taken = (
        {abs(index.values[supports[s]]) for s in supports if s.sentence is statement.sentence}
        if foreign
        else set()
    )
    for other in dict.fromkeys(s for term in foreign for s in by_label[term][:MOST_COMPARED]):
        theirs = labels_of(other)
        gained = sum(min(labels[term], theirs[term]) for term in foreign if term in theirs)
        if (
            gained < CONTRAST
            or other.sentence is statement.sentence
            or not all(_is_set_apart(o, statement, other) for o in owners)
        ):
            continue
        for rival in _siblings_via(index, at, supports[other]):
            held = index.terms_of(rival)
            lost = sum(
                w
                for t, w in labels.items()
                if t not in foreign and t not in held and (t not in theirs or t in stored)
            )
            if lost < CONTRAST and abs(index.values[rival]) not in taken:
                return index.observations[rival]
    return None


def _siblings_via(index: Index, at: int, other: int) -> Iterator[int]:
    """Yield the value that has one observation's key in another's record, or the other if they share a record."""
    beside = index.with_record_of(other)
    found = (
        beside[index.key_ids[beside] == index.key_ids[at]][:1]
        if index.record_ids[at] != index.record_ids[other]
        else np.array([other])
    )
    size = abs(index.values[at])
    yield from (
        rival for rival in found.tolist() if size / LIKE_SIZE < abs(index.values[rival]) < size * LIKE_SIZE
    )


def _is_set_apart(owner: Statement, statement: Statement, other: Statement) -> bool:
    """Tell whether the owner has a label that the statement lacks even in its surroundings."""
    return any(
        weight >= OWN_WORD
        and statement.subject.get(term, 0.0) < IN_CONTEXT
        and other.subject.get(term, 0.0) < LABEL
        for term, weight in labels_of(owner).items()
    )
