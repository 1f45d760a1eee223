"""What the other numbers of a sentence and of its passage suggest about a number in prose."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tieout.matching.alignment import Belief, added, belief, weighted
from tieout.matching.facet_terms import MARK
from tieout.matching.index import Index
from tieout.matching.search import CLOSE_SECOND, Search
from tieout.model.statement import LABEL, OWN_WORD, Statement, Terms

REPORTED = f"{MARK}reported"
REPORTED_BONUS = 0.3
"""Prose mostly repeats what the tables show."""
SENTENCE_WEIGHT = 0.6
PASSAGE_WEIGHT = 0.4
"""What it is worth to share facets with the numbers of the same sentence, and of the same passage."""
LEAST_SHARE = 0.4
PASSAGE_REACH = 8
"""In numbers, either side."""


class Neighbours(NamedTuple):
    suggested: Terms
    taken: frozenset[int]
    """Observations that back the sentence's other numbers."""
    taken_nearby: frozenset[int]
    """The same for the whole passage."""


NO_NEIGHBOURS = Neighbours({}, frozenset(), frozenset())


def neighbours_in(passage: Sequence[Search]) -> Iterator[Neighbours]:
    reported = {REPORTED: REPORTED_BONUS}
    statements = [search.statement for search in passage]
    index, beliefs, backing = passage[0].index, {}, {}
    for search in passage:
        hits = search.hits(6, search.said(), reported)
        backing[search.statement] = [hit.at for hit in hits if hit.score >= hits[0].score - CLOSE_SECOND]
        if hits and search.statement.quantity.digits > 1:
            beliefs[search.statement] = belief(search.index, hits)
    for at, statement in enumerate(statements):
        around = statements[max(0, at - PASSAGE_REACH) : at + PASSAGE_REACH + 1]
        around = [other for other in around if other.quantity.value != statement.quantity.value]
        mates = [other for other in around if other.sentence is statement.sentence]
        votes = [
            _votes([beliefs[other] for other in group if other in beliefs], weight)
            for group, weight in ((mates, SENTENCE_WEIGHT), (around, PASSAGE_WEIGHT))
        ]
        taken = [
            frozenset(
                o
                for other in group
                if not _is_conversion(other, statement)
                for o in backing[other]
                if other.sentence is not statement.sentence
                or not _is_crossed(index, statement, other, backing[statement], o)
            )
            for group in (mates, around)
        ]
        yield Neighbours(added(reported, *votes), *taken)


def _votes(voters: list[Belief], weight: float) -> Terms:
    shares = {term: vote / len(voters) for term, vote in added(*voters).items()}
    return weighted({term: share for term, share in shares.items() if share >= LEAST_SHARE}, weight)


def _is_conversion(a: Statement, b: Statement) -> bool:
    """Recognise the two halves of "80 s (1.3 min)"."""
    is_adjacent = a.sentence is b.sentence and max(a.extent[0] - b.extent[1], b.extent[0] - a.extent[1]) < 5
    return is_adjacent and a.quantity.dimension is b.quantity.dimension and a.quantity.unit != b.quantity.unit


def _is_crossed(index: Index, statement: Statement, other: Statement, own: list[int], theirs: int) -> bool:
    """Tell whether a neighbour's value has this statement's words and not its own, as after a swap."""
    words = [
        term
        for term, weight in statement.subject.items()
        if weight >= OWN_WORD and other.subject.get(term, 0.0) < LABEL
    ]
    held = index.holds(words, np.array([theirs, *own]))
    return bool(own) and bool((held[:, 0] & ~held[:, 1:].any(axis=1)).any())
