"""The observations that were in contention for a number, and the cues for and against each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tieout.matching.facet_terms import LOOSE, MARK
from tieout.matching.index import View
from tieout.matching.neighbours import REPORTED
from tieout.matching.review.naming import KEY_CUES, RECORD_CUES, Naming
from tieout.matching.search import Hit, Search
from tieout.matching.weighing import LIKE_SIZE, Weighing, contenders
from tieout.model.statement import OWN_WORD, Terms
from tieout.numbers.scanner import Floats, Ints

REACH = 2.5
"""An observation whose rough score trails the match's by this much is no contender."""
STRANGERS = 10
SIBLINGS = 8
"""How many contenders are heard: the best of all, and the best with the match's key or record."""
_LOOKED_AT = 400

_OTHER_CUES = (
    "expected by its table",
    "suggested by its neighbours",
    "shown in a table",
    "taught by a table",
    "whole label",
    "unasked training split",
    "unlikely to be reported",
    "computed",
    "middle of a series",
    "values under its key",
    "guessed unit",
    "same unit",
    "a count for a measurement",
)
DOCKET_CUES = (*_OTHER_CUES, *KEY_CUES, *RECORD_CUES)


class Docket(NamedTuple):
    hits: Sequence[Hit]
    view: View
    """The hits, then the contenders."""
    keys: Ints
    records: Ints
    rough: Floats
    """The first hearing's scores."""
    cues: Floats
    """A row for each entry of the view, and a column for each of `DOCKET_CUES`."""
    best_anywhere: float
    """The rough score of what fits the subject best, whatever its size or unit."""
    unknown_words: float
    """The share of the number's own words that the evidence lacks."""
    is_change: bool


def docket_of(search: Search, hits: Sequence[Hit], weighing: Weighing, naming: Naming) -> Docket:
    index, said = search.index, weighing.said
    others, rated = contenders(search, weighing, LIKE_SIZE, hits[0].score - REACH, _LOOKED_AT)
    heard = _heard(search, hits[0].at, others.ids)
    view = search.view_of(hits).followed_by(others.part(heard))

    subject = search.statement.subject
    keys = index.key_ids[view.ids].tolist()
    by_key = {key: naming.of_key(key, said) for key in set(keys)}
    by_record = naming.of_records(index.record_ids[view.ids].tolist(), said)
    words = [term for term, weight in subject.items() if weight >= OWN_WORD]
    return Docket(
        hits,
        view,
        index.key_ids[view.ids],
        np.array([index.identity_of(at) for at in view.ids.tolist()]),
        np.concatenate(([hit.score for hit in hits], rated[heard])),
        np.hstack((_other_cues(search, view, weighing), [by_key[key] for key in keys], by_record)),
        float(weighing.scores.max()),
        sum(term not in said and LOOSE + term not in said for term in words) / (len(words) + 1),
        search.is_change,
    )


def _heard(search: Search, match: int, ids: Ints) -> Ints:
    """Return the places of the contenders to hear, given all of them with the best first."""
    index = search.index
    is_sibling = (index.key_ids[ids] == index.key_ids[match]) | (
        index.record_ids[ids] == index.record_ids[match]
    )
    is_heard = (np.arange(len(ids)) < STRANGERS) | (is_sibling & (np.cumsum(is_sibling) <= SIBLINGS))
    return np.flatnonzero(is_heard)


def _other_cues(search: Search, view: View, weighing: Weighing) -> Floats:
    index, quantity, said, ids = search.index, search.statement.quantity, weighing.said, view.ids
    own = [index.terms_of(at) for at in ids.tolist()]

    def held(weights: Terms) -> list[float]:
        if not weights:
            return [0.0] * len(own)
        return [math.fsum(weights[term] for term in terms.intersection(weights)) for terms in own]

    taught = {term: weight for term, weight in said.items() if term in index.taught and weight > 0}
    stored = [index.observations[at] for at in ids.tolist()]
    columns = (
        held(weighing.expected),
        held(weighing.nearby),
        index.holds([REPORTED], ids)[0],
        np.log1p(np.maximum(index.fit(taught, ids) - held(taught), 0)),
        held({term: weight for term, weight in said.items() if term[0] == MARK}),
        held({"train": float(said.get("train", 0.0) < 0)}),
        index.costs[ids],
        [bool(observation.members) and observation.statistic != "last" for observation in stored],
        index.mid_series[ids],
        np.log(index.key_sizes[index.key_ids[ids]]),
        view.costs,
        [quantity.unit is not None and observation.unit == quantity.unit for observation in stored],
        index.is_whole[ids] & (not quantity.whole) & (view.factors == 1),
    )
    return np.array(columns, np.float64).T
