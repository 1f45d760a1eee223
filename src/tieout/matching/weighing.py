"""What the tests for a rival share: a statement's weighted terms, and the observations in contention."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tieout.matching.facet_terms import IS_SPREAD
from tieout.matching.index import Index, View
from tieout.matching.search import Search
from tieout.model.statement import Part, Terms
from tieout.numbers.scanner import Floats, Ints

LIKE_SIZE = 5.0
"""A value further off than this factor is some other quantity."""
CONTENDERS = 60


class Weighing(NamedTuple):
    said: Terms
    expected: Terms
    nearby: Terms
    scores: Floats
    taken: Collection[int]
    """Observations that back the sentence's other numbers."""
    taken_nearby: Collection[int]
    """The same for the whole passage."""


class Rival(NamedTuple):
    at: int
    factor: float
    is_clear: bool
    """Certain enough to accuse the document."""
    is_aligned: bool = False
    """It was the rest of the table that pointed to it, not the words."""
    is_stated: bool = False
    """The document gives its very name."""


def contenders(
    search: Search, weighing: Weighing, reach: float, floor: float, most: int = CONTENDERS
) -> tuple[View, Floats]:
    quantity, index = search.statement.quantity, search.index
    size = max(abs(quantity.value), quantity.step)
    view = search.view.between(size / reach if quantity.value else 0, size * reach)
    rated = weighing.scores[view.ids] - view.costs
    places = np.flatnonzero(rated > floor)
    if not len(places):
        return view.part(places), rated[places]
    ids, sizes = view.ids[places], view.sizes[places]
    is_other = (sizes < search.low) | (sizes > search.high)
    if index.is_bare[ids].any():  # one that has the value in some other unit is no rival
        is_other &= ~np.isin(ids, search.view.between(search.low, search.high).ids, kind="table")
    if not search.ignores_sign:
        is_other |= index.values[ids] * quantity.value < 0
    if search.statement.part is Part.SPREAD:
        is_other &= index.holds([IS_SPREAD], ids)[0] & (
            search.rate(view.part(places), rated[places]) > -np.inf
        )
    elif IS_SPREAD in weighing.said:
        is_other &= ~index.holds([IS_SPREAD], ids)[0]
    places = places[
        is_other & ~index.is_prose[ids] & (ids[:, None] != np.array(list(weighing.taken))).all(axis=1)
    ]
    places = places[np.argsort(-rated[places], kind="stable")[:most]]
    return view.part(places), rated[places]


class Difference(NamedTuple):
    """The weight of the terms that a contender has and the match lacks, and the reverse."""

    gained: float
    lost: float
    heaviest_gained: float
    heaviest_lost: float

    @property
    def net(self) -> float:
        return self.gained - self.lost


def differences(index: Index, weights: Terms, at: int, ids: Ints) -> list[Difference]:
    if not len(ids):
        return []
    held = index.holds(weights, np.concatenate(([at], ids)))
    column = np.array(list(weights.values())).reshape(-1, 1)
    gains, losses = column * (held[:, 1:] & ~held[:, :1]), column * (held[:, :1] & ~held[:, 1:])
    found = (
        gains.sum(axis=0),
        losses.sum(axis=0),
        gains.max(axis=0, initial=0.0),
        losses.max(axis=0, initial=0.0),
    )
    return [Difference(*row) for row in np.array(found).T.tolist()]
