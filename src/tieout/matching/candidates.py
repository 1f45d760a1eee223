"""What the evidence has for a subject, for a person to compare."""

from collections.abc import Sequence

import numpy as np

from tieout.matching.aggregates import aggregate
from tieout.matching.facet_terms import IS_SPREAD, LOOSE
from tieout.matching.index import Index, View
from tieout.matching.search import UNASKED_SPREAD_COST, Search
from tieout.model.judgement import Candidate
from tieout.model.observation import Observation
from tieout.text.cues import SPREAD
from tieout.text.terms import GENERIC, terms, words

MOST_SHOWN = 4
MOST_WORDS = 6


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
        Candidate(
            index.observations[at],
            float(index.values[at]),
            False,
            _shared(index, _terms_by_word(subject), at),
        )
        for at in best
    ]


def weighed_for(search: Search, nearest: View | None) -> tuple[Candidate, ...]:
    """Return the best few of a number's candidates, and the best that has its value."""
    if nearest is None or not len(nearest.ids):
        return ()
    index, by_word = search.index, _terms_by_word(search.statement.own_words)
    has_value = ((nearest.sizes >= search.low) & (nearest.sizes <= search.high)).tolist()
    shown = {*range(min(MOST_SHOWN, len(has_value))), *([has_value.index(True)] if any(has_value) else [])}
    found: dict[int, Candidate] = {}
    for place in sorted(shown):
        at = int(nearest.ids[place])
        value = float(index.values[at] * nearest.factors[place])
        why = _shared(index, by_word, at) + "; is one point of a series" * bool(index.mid_series[at])
        found.setdefault(at, Candidate(index.observations[at], value, has_value[place], why.lstrip("; ")))
    return tuple(found.values())


def _terms_by_word(subject: str) -> dict[str, tuple[str, ...]]:
    found = {word.strip(",;:()"): words(word) or tuple(terms(word)) for word in subject.split()}
    return {word: (*own, *(LOOSE + term for term in own)) for word, own in found.items() if own}


def _shared(index: Index, by_word: dict[str, tuple[str, ...]], at: int) -> str:
    stored = index.terms_of(at)
    has: dict[str, list[str]] = {"has": [], "lacks": []}
    for word, own in by_word.items():
        has["lacks" if stored.isdisjoint(own) else "has"].append(word)
    return "; ".join(f"{verb} {' '.join(found[:MOST_WORDS])}" for verb, found in has.items() if found)
