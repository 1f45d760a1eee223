"""The sources' figures that are worth weighing for one statement: with its value, and on its subject."""

from collections.abc import Set
from typing import NamedTuple

import numpy as np

from tieout.matching.chance import Agreement, chance, competition, neighbourhood
from tieout.matching.passages.index import Mask
from tieout.matching.passages.inquiry import Inquiry
from tieout.matching.passages.likeness import Likeness, likeness_of
from tieout.matching.passages.mentions import Mention
from tieout.matching.passages.scope import Scope
from tieout.matching.passages.values import GUESS
from tieout.model.retrieval import Excerpt
from tieout.numbers.rounding import FLOAT_SLACK, roundness

INEXACT_COST = 0.5
"""For a value that was truncated, or that only a hedge reaches."""
LIKE_SIZE = 6.0
LIKE_SIZE_IN_TABLES = 20.0
"""How many times larger or smaller a rival may be. A cell's labels are surer than a sentence's words."""
SAME_VALUE = 0.01
"""A figure within this share may be the same at another precision: it can be shown, but never accuses."""
ROUND_WIDTH = 0.2
"""Sources are full of round numbers, so 300,000 is met more easily than its six digits suggest."""
LIKE_FIGURES = 0.15
"""How many figures near a value to expect of a passage that was not read."""
_MOST_HITS = 8
_MOST_RIVALS = 10


class Figure(NamedTuple):
    mention: Mention
    factor: float
    """Turns it into the statement's unit."""
    likeness: Likeness
    is_exact: bool
    """It rounds to the statement's value."""
    chance: float = 1.0
    """For one with the value: how likely it is that a made-up number would have matched as well."""
    crowding: float = 0.0
    """The same, counting only the other figures that fit the subject as well."""

    @property
    def value(self) -> float:
        return self.mention.amount.quantity.value * self.factor


class Pool(NamedTuple):
    """What some of the sources have for a statement."""

    hits: list[Figure]
    """With its value."""
    rivals: list[Figure]
    """Of a like size, with another value."""
    is_cited: bool = False


class Hearing(NamedTuple):
    inquiry: Inquiry
    scope: Scope
    cited: Pool
    pages: Pool
    in_syntheses: list[Figure]
    in_notes: list[Figure]


def hear(inquiry: Inquiry, scope: Scope, notes: Set[Excerpt], unread: int) -> Hearing:
    """`unread` counts the passages that were left although they fit as well as those with the value."""
    index, search = inquiry.index, _Search(inquiry)
    is_cited, in_notes = index.among(scope.saved), index.among(notes)
    return Hearing(
        inquiry,
        scope,
        Pool(search.hits(is_cited), search.rivals(is_cited), True),
        Pool(search.hits(~index.is_generated, unread), search.rivals(~index.is_generated)),
        search.hits(index.is_generated & ~in_notes),
        search.hits(in_notes),
    )


class _Search:
    """Ranks every mention by shared words alone, so that only the first few need a closer look."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        view, size = inquiry.view, inquiry.size
        self._scores = inquiry.index.fits(inquiry.terms)[view.ids] - view.costs
        self._has_value = (view.sizes >= inquiry.low) & (view.sizes <= inquiry.high)
        self._is_exact = np.abs(view.sizes - size) <= inquiry.quantity.step * (0.5 + FLOAT_SLACK)
        reach = np.where(inquiry.index.is_cell[view.ids], LIKE_SIZE_IN_TABLES, LIKE_SIZE)
        self._is_rival = (view.sizes * reach >= size) & (view.sizes <= size * reach) & (view.costs < GUESS)
        if self._has_value.any():
            self._is_rival &= np.abs(view.sizes - size) > SAME_VALUE * size
        self._is_rival &= ~np.isin(view.ids, view.ids[self._has_value])
        self._figures: dict[int, Figure] = {}

    def hits(self, among: Mask, unread: int = 0) -> list[Figure]:
        among, stated = among[self._inquiry.view.ids], self._inquiry.quantity
        found = []
        for place in self._best(self._has_value & among, _MOST_HITS):
            figure = self._figure(place)
            quantity = figure.mention.amount.quantity
            if not (stated.signed and quantity.signed and stated.value * quantity.value < 0):
                found.append(self._with_chance(place, among, unread))
        return found

    def rivals(self, among: Mask) -> list[Figure]:
        return [*map(self._figure, self._best(self._is_rival & among[self._inquiry.view.ids], _MOST_RIVALS))]

    def _best(self, chosen: Mask, count: int) -> list[int]:
        places = np.flatnonzero(chosen)
        scores = self._scores[places] - INEXACT_COST * ~self._is_exact[places]
        return [int(place) for place in places[np.argsort(-scores, kind="stable")[:count]]]

    def _figure(self, place: int) -> Figure:
        if place not in self._figures:
            view = self._inquiry.view
            mention = self._inquiry.index.mentions[view.ids[place]]
            likeness = likeness_of(self._inquiry, int(view.ids[place]), float(view.costs[place]))
            self._figures[place] = Figure(
                mention, float(view.factors[place]), likeness, bool(self._is_exact[place])
            )
        return self._figures[place]

    def _with_chance(self, place: int, among: Mask, unread: int) -> Figure:
        inquiry, sizes, quantity = self._inquiry, self._inquiry.view.sizes, self._inquiry.quantity
        if self._is_exact[place]:
            width, is_same = max(quantity.step, ROUND_WIDTH * roundness(quantity)), self._is_exact
        else:
            width, is_same = inquiry.high - inquiry.low, self._has_value
        low, high = neighbourhood(inquiry.size, width)
        is_other = (sizes >= low) & (sizes <= high) & among & ~is_same
        others = competition(sizes[is_other], self._scores[is_other] - self._scores[place], width)
        others += LIKE_FIGURES * unread
        return self._figure(place)._replace(
            chance=chance(others, inquiry.size, width, Agreement.NONE),
            crowding=chance(others, inquiry.size, width, Agreement.STRONG),
        )
