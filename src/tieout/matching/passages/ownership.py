"""Which statements of a document lay claim to which figure of a source.

One figure given to two subjects is wrong for one of them, and a rival that another statement reports is
no rival. Statements are compared with each other, so this works across languages too.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tieout.matching.passages.hearing import Figure, Hearing
from tieout.matching.passages.mentions import Mention
from tieout.matching.passages.weights import Scale
from tieout.matching.repeats import labels_of
from tieout.model.statement import Statement

AS_WELL = 1.5
"""In log odds. A statement claims each figure with its value that fits within this of the best such."""
ALIKE = 0.5
"""Two statements that share this much of their words say the same."""
_MOST_COMPARED = 30
_SAMENESS = re.compile(
    r"\b(?:both|same|each|tied?|unchanged|equal|remain\w*)\b|均为|都是|相同|同じ", re.IGNORECASE
)


class Claimant(NamedTuple):
    statement: Statement
    fit: float
    apart: float
    """From 0, if it says what the asking statement says, to 1."""
    is_beside: bool
    """They share a sentence, a list or a table, where a writer seldom says one thing twice."""


class Ownership:
    def __init__(self, hearings: Iterable[Hearing], fit: Scale) -> None:
        self._claims: defaultdict[Mention, dict[Statement, float]] = defaultdict(dict)
        self._in_words: dict[tuple[Statement, Mention], float] = {}
        for hearing in hearings:
            for pool in (hearing.cited, hearing.pages):
                for figure in (*pool.hits, *pool.rivals):
                    self._in_words[hearing.inquiry.statement, figure.mention] = fit(figure.likeness.in_words)
            hits = hearing.cited.hits or hearing.pages.hits
            fits = [fit(hit.likeness) for hit in hits]
            for hit, own in zip(hits, fits, strict=True):
                claims = self._claims[hit.mention]
                if own >= max(fits) - AS_WELL and len(claims) < _MOST_COMPARED:
                    claims[hearing.inquiry.statement] = own

    def others(self, statement: Statement, figure: Figure) -> Iterator[Claimant]:
        for other, fit in self._claims.get(figure.mention, {}).items():
            if other is not statement:
                yield Claimant(other, fit, _apart(statement, other), _is_beside(statement, other))

    def gain_by_exchange(self, statement: Statement, hit: Figure, rival: Figure) -> float:
        """Return how much better the words would fit if it swapped with a neighbour that has the rival."""
        fits, ours, theirs = self._in_words, hit.mention, rival.mention
        gains = (
            min(fits[statement, theirs] - fits[statement, ours], fits[other, ours] - fits[other, theirs])
            for other in self._claims.get(theirs, ())
            if _is_beside(statement, other) and (other, ours) in fits and (statement, ours) in fits
        )
        return max((0.0, *gains))


def _apart(a: Statement, b: Statement) -> float:
    if a.sentence is b.sentence:
        return float(not _SAMENESS.search(a.sentence.text))
    if a.place and b.place and a.place.grid is b.place.grid:
        return 1.0

    def share(of: Statement, within: Statement) -> float:
        labels = labels_of(of)
        shared = math.fsum(
            min(weight, 1.5 * within.subject.get(term, 0.0)) for term, weight in labels.items()
        )
        return shared / math.fsum(labels.values()) if labels else 1.0

    return max(0.0, 1 - max(share(a, b), share(b, a)) / ALIKE)


def _is_beside(a: Statement, b: Statement) -> bool:
    if a.place and b.place:
        return a.place.grid is b.place.grid
    return a.sentence.passage == b.sentence.passage
