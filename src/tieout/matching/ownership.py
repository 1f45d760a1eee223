"""One value, given to two subjects: at most one of them can own it.

This compares the document with itself, so it works where its words and the evidence's have little in common.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from tieout.matching.explain import named
from tieout.matching.formulas import Judgements
from tieout.matching.grouping import grouped
from tieout.matching.index import Index
from tieout.matching.repeats import MOST_COMPARED, labels_of, line_of
from tieout.matching.weighing import LIKE_SIZE
from tieout.model.judgement import Doubt, Judgement
from tieout.model.observation import Observation
from tieout.model.statement import IN_CONTEXT, LABEL, OWN_WORD, Statement
from tieout.numbers.rounding import shown
from tieout.text.terms import term_set, terms

CONTRAST = 0.6
"""The weight of the labels that must point elsewhere."""

_SAMENESS = re.compile(
    r"\b(?:both|same|tie[sd]?|identical|unchanged|equal|also|remain\w*)\b|rounds?|[×*/].*=|→", re.IGNORECASE
)
_SUMMARIES = term_set("best worst max min mean median total final")


def dispute_shared_values(index: Index, results: Sequence[Statement], judgements: Judgements) -> None:
    supports = {
        s: index.places[support]
        for s in results
        if judgements[s].passed and (support := judgements[s].support)
    }
    by_value = grouped(supports, lambda s: _identity(index.observations[supports[s]]))
    by_label: defaultdict[str, list[Statement]] = defaultdict(list)
    for statement in supports:
        for term in labels_of(statement):
            by_label[term].append(statement)
    for statement, at in supports.items():
        support = index.observations[at]
        owners = [s for s in by_value[_identity(support)][:MOST_COMPARED] if s is not statement]
        if not owners or statement.quantity.digits < 2 or support.value in (0, 1, 100):
            continue
        owner = next((s for s in owners if _has_better_title(index, s, statement, supports)), None)
        owner = owner or (owners[0] if _is_stranger(index, statement, owners, at) else None)
        rival = None if statement.place else _labelled_alike(index, statement, owners, by_label, supports)
        if owner or rival:
            reason = (
                f"the value is {named(support).rstrip(',')}, which line "
                f"{line_of(owner or owners[0])} gives to another subject"
            )
            reason += f"; these words lead to {named(rival)} with {shown(rival.value)}" if rival else ""
            judgements[statement] = Judgement(
                verdict="unsupported", reason=reason, support=support, rival=rival, doubt=Doubt.RIVAL
            )


def _identity(observation: Observation) -> Hashable:
    return abs(observation.value), observation.key


def _held(index: Index, statement: Statement, at: int) -> set[str]:
    """Return the statement's labels that an observation has, or was taught."""
    labels = list(labels_of(statement))
    return {term for term, held in zip(labels, index.holds(labels, np.array([at])), strict=True) if held[0]}


def _has_better_title(
    index: Index, owner: Statement, statement: Statement, supports: dict[Statement, int]
) -> bool:
    """Decide between two numbers that cannot be one: in other units, or in one sentence or table."""
    at = supports[statement]
    theirs, own = _held(index, owner, at), _held(index, statement, at)
    units = owner.quantity.dimension, statement.quantity.dimension
    if None not in units and units[0] is not units[1]:
        return len(own) <= len(theirs)
    if (
        statement.quantity.whole
        or index.observations[supports[owner]].record.facets != index.observations[at].record.facets
    ):
        return False
    if owner.sentence is statement.sentence:
        return (
            owner.quantity == statement.quantity
            and own <= theirs
            and not _is_tied(index, at)
            and not _SAMENESS.search(statement.sentence.text)
        )
    if not (owner.place and statement.place and owner.place.grid is statement.place.grid):
        return False
    names_another = any(
        len(index.posting(term)) for term in labels_of(statement).keys() - labels_of(owner).keys()
    )
    return (
        own < theirs and names_another and _SUMMARIES.isdisjoint(terms(" ".join(statement.place.row_labels)))
    )


def _is_tied(index: Index, at: int) -> bool:
    """Tell whether another record of the same file has the same value under the same key."""
    peers = index.with_key_of(at)
    same = peers[np.isclose(index.values[peers], index.values[at], rtol=1e-4, atol=0)].tolist()
    return (
        sum(
            index.observations[peer].record.source == index.observations[at].record.source
            for peer in same[:200]
        )
        > 1
    )


def _is_stranger(index: Index, statement: Statement, owners: list[Statement], at: int) -> bool:
    """Tell whether a number's labels have nothing to do with a value that other mentions name."""
    labels = labels_of(statement)
    is_linked = _held(index, statement, at) or any(
        not labels.keys().isdisjoint(labels_of(owner)) for owner in owners
    )
    is_labelled = any(len(index.posting(term)) for term in labels)
    return (
        is_labelled
        and not is_linked
        and not statement.place
        and any(_held(index, owner, at) for owner in owners)
    )


def _labelled_alike(
    index: Index,
    statement: Statement,
    owners: list[Statement],
    by_label: dict[str, list[Statement]],
    supports: dict[Statement, int],
) -> Observation | None:
    """Return the sibling that elsewhere has the words which set this mention of the value apart."""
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
    """Yield the value with one observation's key in another's record, or the other if they share one."""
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
