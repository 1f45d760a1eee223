"""Finds what the evidence has for a subject, where no document states a value."""

from collections.abc import Sequence

import numpy as np

from tieout.matching.aggregates import aggregate
from tieout.matching.facet_terms import IS_SPREAD, LOOSE
from tieout.matching.index import Index
from tieout.matching.search import UNASKED_SPREAD_COST
from tieout.model.judgement import Candidate
from tieout.model.observation import Observation
from tieout.text.cues import SPREAD
from tieout.text.terms import GENERIC, terms, words


def values_for(subject: str, observations: Sequence[Observation], most: int = 5) -> list[Candidate]:
    """Return the observations that the words fit, the best first. Typed values are left out."""
    wanted = terms(subject)
    index = Index(observations, aggregate(observations, set(wanted)))
    said = index.known(wanted)
    is_named = index.fit({term: 1.0 for term in said if term not in GENERIC}) > 0
    if SPREAD.isdisjoint(wanted):
        said[IS_SPREAD] = -UNASKED_SPREAD_COST
    ids = np.flatnonzero(is_named & ~index.is_generated)
    best = ids[np.argsort(index.costs[ids] - index.fit(said, ids), kind="stable")[:most]].tolist()
    return [
        Candidate(index.observations[at], float(index.values[at]), False, _shared(index, subject, at))
        for at in best
    ]


def _shared(index: Index, subject: str, at: int) -> str:
    has: dict[bool, list[str]] = {True: [], False: []}
    for word in dict.fromkeys(subject.split()):
        if own := words(word) or tuple(terms(word)):
            held = index.holds([*own, *(LOOSE + term for term in own)], np.array([at]))
            has[bool(held.any())].append(word)
    return f"has {' '.join(has[True])}" + (f"; lacks {' '.join(has[False])}" if has[False] else "")
