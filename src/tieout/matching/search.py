"""One statement's view of the evidence: how well each observation fits it, and which have its value."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tieout.matching.costs import SHORT_SERIES_COST
from tieout.matching.facet_terms import IS_SPREAD
from tieout.matching.index import Index, View
from tieout.matching.summaries import COMPUTED, PERCENTILES, SPREADS
from tieout.model.quantity import Dimension
from tieout.model.statement import IN_CONTEXT, LABEL, Bound, Part, Statement, Terms
from tieout.numbers.rounding import FLOAT_SLACK, interval, rounds_to
from tieout.numbers.scanner import Floats, Ints
from tieout.numbers.units import POINTS
from tieout.text.cues import CHANGE, SPEEDS, SPREAD
from tieout.text.terms import blend, term_set, terms, words

CLOSE_SECOND = 0.3
"""A hit that scores within this of the best gets a hearing too."""
UNASKED_SPREAD_COST = 0.5
UNASKED_TRAINING_COST = 0.25
"""A result that does not say which split it is from is seldom from the training one."""
INEXACT_COST = 0.2
"""For a value that was truncated, or that only a hedge reaches."""
OTHER_SIGN_COST = 0.3
LEVEL_FOR_CHANGE_COST = 0.8
"""A gain of 33% is seldom an accuracy of 0.33."""
NOT_A_COUNT_COST = 0.3
"""A bare whole number is more often a count than a rounded measurement, on either side."""
OWN_SPREAD_BONUS = 0.5
"""A computed spread must be that of the values whose mean stands before it."""
CONTEXT = 0.5
CONTEXT_AT_MOST = 1.6
"""Terms lighter than CONTEXT add up to no more than this, however many they are."""
NAMED = 0.4

_NEEDS_A_WORD = {
    **dict.fromkeys(SPREADS, SPREAD),
    "sum": term_set("total all"),
    "median": term_set("median"),
    "group min": term_set("min best worst range fastest least"),
    "group max": term_set("max best worst range slowest up"),
    "geometric mean": term_set("geometric geomean"),
    "final mean": term_set("final mean converged"),
    **{f"p{share}": frozenset({f"p{share}", f"{share}th", "iqr", "quartil"}) for share in PERCENTILES},
}

_LEVEL = re.compile(
    r"(?:\b(?:to|from|at|reach\w*|(?<!% )vs\.?)(?: (?:just|only|about|approximately))?|→|->) ?[~≈]?$"
)
_P_VALUE = re.compile(r"\b[pP] ?[=<≈≤>] ?$")
_CHANGE_NOUN = re.compile(r" (?:relative )?(?:improvement|increase|reduction|decrease|gain)\b(?! rate)")
_SPEEDY = term_set("faster slower speedup")
_SPEEDS = dict.fromkeys(SPEEDS, CONTEXT)
_ENDS = term_set("final best")
_RANGE_ENDS = {Part.LOW: term_set("min lower low"), Part.HIGH: term_set("max upper high")}


class Hit(NamedTuple):
    at: int
    factor: float
    score: float
    cost: float = 0.0
    """Of reading it at this factor."""


class Search:
    def __init__(
        self, index: Index, statement: Statement, tolerance: float, is_contested: bool = False
    ) -> None:
        quantity = statement.quantity
        self.index = index
        self.statement = statement
        self.is_contested = is_contested
        """The document gives the same value elsewhere, in other words."""
        tolerance = tolerance if statement.tolerance is None else statement.tolerance
        self.low, self.high = interval(quantity, statement.bound, tolerance)
        self._slack = tolerance * abs(quantity.value)
        self.true_mean = np.nan
        """For the spread of a mean that does not hold: what the evidence has instead of that mean."""
        self._said: tuple[int, dict[str, float]] = -1, {}
        self.view = index.view(quantity)
        self.own = terms(statement.own_words)
        self.is_change = _is_change(statement, self.own)
        before, after = (
            statement.sentence.text[: statement.extent[0]],
            statement.sentence.text[statement.extent[1] :],
        )
        self._is_plainly_change = before.endswith(" by ") or bool(_CHANGE_NOUN.match(after))
        self.ignores_sign = self.is_change or (
            quantity.value >= 0 and not CHANGE.isdisjoint(statement.subject) and quantity.unit is not None
        )
        self.is_about_an_end = not _ENDS.isdisjoint(self.own) and not any(term[0] == "#" for term in self.own)

    def width_for(self, value: float) -> float:
        """Return how wide an interval had to be to take in this value."""
        quantity = self.statement.quantity
        return quantity.step if rounds_to(value, quantity) else self.high - self.low

    def said(self) -> dict[str, float]:
        """Return the statement's terms that the evidence knows."""
        if self._said[0] != self.index.lessons:
            self._said = self.index.lessons, self._known_terms()
        return self._said[1]

    def _known_terms(self) -> dict[str, float]:
        statement = self.statement
        subject = dict(statement.subject)
        for term in _RANGE_ENDS.get(statement.part, ()):
            subject[term] = max(subject.get(term, 0.0), 0.4)
        if statement.part is Part.SPREAD:
            subject[IS_SPREAD] = 1.0
            subject.pop("mean", None)
        elif statement.part is Part.VALUE and statement.has_spread:
            subject = {term: weight for term, weight in subject.items() if term not in SPREAD} | {"mean": 0.5}
        if _P_VALUE.search(statement.sentence.text[: statement.extent[0]][-8:]):
            subject.update(dict.fromkeys(term_set("p pvalue"), 1.0))
        if not _SPEEDY.isdisjoint(self.own):
            subject = blend((subject, 1.0), (_SPEEDS, 1.0))
        if statement.part is Part.DENOMINATOR:
            subject.update(dict.fromkeys(term_set("total n"), 0.5))
        said = self.index.known(subject)
        if place := statement.place:
            for label in (*place.row_labels, *place.column_labels):
                said |= self.index.whole_names(label)
        is_interval = statement.part in _RANGE_ENDS
        if (
            statement.part is not Part.SPREAD
            and not is_interval
            and not any(subject.get(term, 0) >= 0.7 for term in SPREAD)
        ):
            said[IS_SPREAD] = -UNASKED_SPREAD_COST
        if subject.get("train", 0.0) < IN_CONTEXT:
            said["train"] = -UNASKED_TRAINING_COST
        return said

    def fit(self, said: Terms, ids: Ints | None = None) -> Floats:
        """Return how well the words fit each observation, or each of some."""
        context = self.index.fit({term: weight for term, weight in said.items() if 0 < weight < CONTEXT}, ids)
        named = self.index.fit(
            {term: weight for term, weight in said.items() if not 0 < weight < CONTEXT}, ids
        )
        return named + context / (1 + context / CONTEXT_AT_MOST)

    def scores(self, said: Terms, *suggested: Terms, ids: Ints | None = None) -> Floats:
        """Return the fit less the cost, with minus infinity for what the statement cannot be."""
        which = slice(None) if ids is None else ids
        scores = self.fit(said, ids) - self.index.costs[which]
        for part in filter(None, suggested):
            scores += self.index.fit(part, ids)
        scores[self.index.with_statistics(self._ruled_out())[which]] = -np.inf
        return scores

    def _ruled_out(self) -> set[str]:
        """Return the computed statistics that this statement cannot be."""
        statement = self.statement
        if statement.part is Part.SPREAD:
            return {*COMPUTED, "group min", "group max"} - SPREADS
        named = {term for term, weight in statement.subject.items() if weight >= NAMED}
        ruled_out = {statistic for statistic, cues in _NEEDS_A_WORD.items() if cues.isdisjoint(named)}
        if "median" in self.own and "mean" not in self.own:
            ruled_out.add("mean")
        if statement.part in _RANGE_ENDS or statement.bound in (Bound.ABOVE, Bound.BELOW):
            ruled_out -= {"group min", "group max"}
        if statement.quantity.unit or not statement.quantity.whole:
            ruled_out.add("count")
        elif statement.part in (Part.NUMERATOR, Part.DENOMINATOR):
            ruled_out.discard("sum")
        return ruled_out

    def rate(self, view: View, scores: Floats) -> Floats:
        """Adjust the scores of a view's entries for how each reads as this number."""
        quantity, index = self.statement.quantity, self.index
        rated: Floats = scores - view.costs
        values = index.values[view.ids]
        is_flexible = self.ignores_sign and not (quantity.signed and quantity.value > 0)
        rated[values * quantity.value < 0] -= OTHER_SIGN_COST if is_flexible else np.inf
        if self.is_change and quantity.dimension is Dimension.PERCENT:
            rated[index.is_fraction[view.ids]] -= np.inf if self._is_plainly_change else LEVEL_FOR_CHANGE_COST
        if self.statement.part in _RANGE_ENDS and self.statement.subject.get("ci", 0.0) >= LABEL:
            is_sample = (index.costs[view.ids] >= SHORT_SERIES_COST) & ~index.holds([IS_SPREAD], view.ids)[0]
            rated[is_sample] = -np.inf
        if self.statement.has_spread:
            is_spread = index.is_spread[view.ids]
            is_repeat = (
                self.statement.partner is not None
                and self.statement.partner.quantity.value == quantity.value != 0
            )
            rated[is_spread if self.statement.part is Part.VALUE else ~is_spread & is_repeat] = -np.inf
        if quantity.whole and quantity.unit is None and quantity.scale == 1:
            rated -= NOT_A_COUNT_COST * (~index.is_whole[view.ids] * 1.0 + (view.factors != 1))
        elif quantity.value and quantity.scale == 1:
            rated -= NOT_A_COUNT_COST * (index.is_whole[view.ids] & index.is_bare[view.ids])
        if self.statement.part is Part.SPREAD and (mean := self.statement.partner):
            low, high = interval(mean.quantity)
            centres = np.abs(index.centres[view.ids] * view.factors)
            is_its_own = ((centres >= low) & (centres <= high)) | (index.centres[view.ids] == self.true_mean)
            rated += np.where(is_its_own, OWN_SPREAD_BONUS, np.where(np.isnan(centres), 0.0, -np.inf))
        return rated

    def view_of(self, hits: Sequence[Hit]) -> View:
        ids, factors = np.array([hit.at for hit in hits], np.intp), np.array([hit.factor for hit in hits])
        return View(np.abs(self.index.values[ids] * factors), ids, factors, np.array([h.cost for h in hits]))

    def hits(self, most: int, said: Terms, *suggested: Terms) -> list[Hit]:
        """Return the best observations that have the value."""
        quantity = self.statement.quantity
        view = self.view.between(self.low, self.high)
        if not len(view.ids):
            return []
        rated = self.rate(view, self.scores(said, *suggested, ids=view.ids))
        if self.statement.bound is Bound.EXACT:
            rated -= INEXACT_COST * (
                np.abs(view.sizes - abs(quantity.value)) > quantity.step * (0.5 + FLOAT_SLACK)
            )
            if quantity.whole and quantity.scale == 1:
                is_count = self.index.is_whole[view.ids] & (view.factors == 1)
                rated[is_count & (np.abs(view.sizes - abs(quantity.value)) > self._slack)] = -np.inf
        best = np.argsort(-rated, kind="stable")[:most]
        return [
            Hit(int(view.ids[at]), float(view.factors[at]), float(rated[at]), float(view.costs[at]))
            for at in best
            if rated[at] > -np.inf
        ]


def _is_change(statement: Statement, own: Terms) -> bool:
    """Tell "improved by 5%" from "improved to 85%", and a "Gain" row from an "Improved network" row."""
    before = statement.sentence.text[: (statement.partner or statement).extent[0]][-30:]
    if statement.quantity.signed and (statement.quantity.value > 0 or statement.quantity.unit):
        return True
    if statement.quantity.unit == POINTS and not statement.quantity.whole and " of " in statement.own_words:
        return True
    if place := statement.place:
        labels = [*place.column_labels, *(label for label in place.row_labels if len(words(label)) <= 2)]
        return any(
            not CHANGE.isdisjoint(terms(label))
            for label in (*labels, statement.sentence.text[statement.extent[1] :])
        )
    if re.search(r"\bby (?:about |up to |only |[~≈])?$", before):
        return True
    return not CHANGE.isdisjoint(own) and (before.endswith("up to ") or not _LEVEL.search(before))
