"""One statement's view of the evidence: how well each observation fits it, and which have its value."""

from typing import NamedTuple

import numpy as np

from tieout.matching.facet_terms import IS_SPREAD
from tieout.matching.index import Index, View
from tieout.model.statement import Bound, Part, Statement, Terms
from tieout.numbers.rounding import FLOAT_SLACK, interval
from tieout.numbers.scanner import Floats
from tieout.text.cues import CHANGE, SPREAD
from tieout.text.terms import term_set, terms

UNASKED_SPREAD_COST = 0.5
INEXACT_COST = 0.2
"""For a value that was truncated, or that only a hedge reaches."""
OTHER_SIGN_COST = 0.3
GENERATED_COST = 50.0
"""Puts typed numbers behind every other candidate."""

_ENDS = term_set("final best")
_RANGE_ENDS = {Part.LOW: term_set("min lower low"), Part.HIGH: term_set("max upper high")}


class Hit(NamedTuple):
    at: int
    factor: float
    score: float


class Search:
    def __init__(self, index: Index, statement: Statement, tolerance: float) -> None:
        self.index = index
        self.statement = statement
        self.low, self.high = interval(statement.quantity, statement.bound, tolerance)
        self.view = index.view(statement.quantity)
        self.own = terms(statement.own_words)
        self.is_change = (
            (statement.quantity.signed and statement.quantity.value > 0) or not CHANGE.isdisjoint(self.own)
        )
        self.is_about_an_end = not _ENDS.isdisjoint(self.own) and not any(term[0] == "#" for term in self.own)

    def said(self) -> dict[str, float]:
        """Return the statement's terms that the evidence knows."""
        statement = self.statement
        subject = dict(statement.subject)
        for term in _RANGE_ENDS.get(statement.part, ()):
            subject[term] = max(subject.get(term, 0.0), 0.4)
        if statement.part is Part.SPREAD:
            subject[IS_SPREAD] = 1.0
            subject.pop("mean", None)
        elif statement.part is Part.VALUE and statement.has_spread:
            subject = {term: weight for term, weight in subject.items() if term not in SPREAD} | {"mean": 0.5}
        if statement.part is Part.DENOMINATOR:
            subject.update(dict.fromkeys(term_set("total n"), 0.5))
        said = self.index.known(subject)
        is_interval = statement.part in _RANGE_ENDS
        if (
            statement.part is not Part.SPREAD
            and not is_interval
            and not any(subject.get(term, 0) >= 0.7 for term in SPREAD)
        ):
            said[IS_SPREAD] = -UNASKED_SPREAD_COST
        return said

    def scores(self, *weights: Terms) -> Floats:
        scores = -self.index.costs - GENERATED_COST * self.index.is_generated
        for part in weights:
            for term, weight in part.items():
                scores[self.index.posting(term)] += weight
        return scores

    def rate(self, view: View, scores: Floats) -> Floats:
        """Score a view's entries, with minus infinity for those that cannot be meant."""
        quantity = self.statement.quantity
        rated: Floats = scores[view.ids] - view.costs
        values = self.index.values[view.ids]
        other_sign = values * quantity.value < 0
        rated[other_sign] -= (
            OTHER_SIGN_COST if self.is_change or (quantity.signed and quantity.unit) else np.inf
        )
        return rated

    def hits(self, scores: Floats, most: int) -> list[Hit]:
        """Return the best observations that have the value."""
        quantity = self.statement.quantity
        view = self.view.between(self.low, self.high)
        rated = self.rate(view, scores)
        if self.statement.bound is Bound.EXACT:
            rated -= INEXACT_COST * (
                np.abs(view.sizes - abs(quantity.value)) > quantity.step * (0.5 + FLOAT_SLACK)
            )
        best = np.argsort(-rated, kind="stable")[:most]
        return [
            Hit(int(view.ids[at]), float(view.factors[at]), float(rated[at]))
            for at in best
            if rated[at] > -np.inf
        ]
