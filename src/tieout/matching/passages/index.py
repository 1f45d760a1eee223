"""All mentions, by term and by value."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tieout.matching.grouping import grouped
from tieout.matching.passages import signs
from tieout.matching.passages.library import page_of
from tieout.matching.passages.mentions import SAME_SENTENCE, Mention
from tieout.matching.passages.values import DOUBTFUL, Form, readings
from tieout.model.retrieval import Excerpt, Extent
from tieout.model.statement import Terms
from tieout.numbers.rounding import roundness
from tieout.numbers.scanner import Floats, Ints

Mask = np.typing.NDArray[np.bool_]

COMMONEST = 0.15
"""What a word weighs that stands by every number."""
RARE = 0.02
"""A word that stands by no more than this share of the numbers weighs in full."""
_PRIOR_SENTENCES = 20
"""Keeps a short source from making each of its words look common."""
_AROUND = 14
"""About a paragraph's numbers."""
_NUMBER_WEIGHTS = {1: 0.35, 2: 0.7}
"""By significant digits."""


class View(NamedTuple):
    """The mentions that can read in one unit. One may stand here twice, under two factors."""

    ids: Ints
    sizes: Floats
    factors: Floats
    costs: Floats


class MentionIndex:
    def __init__(self, mentions: Sequence[Mention]) -> None:
        self.mentions = mentions
        self.is_generated = np.array([m.excerpt.extent is Extent.SYNTHESIS for m in mentions], bool)
        self._values = np.array([abs(m.amount.quantity.value) for m in mentions])
        self.is_label = np.array([m.amount.is_label for m in mentions], bool)
        self.is_cell = np.array([m.column is not None for m in mentions], bool)
        self._costs = 2 * DOUBTFUL * self.is_label
        self._keys = [signs.companion(m.amount.quantity.value) for m in mentions]
        places = range(len(mentions))
        self._by_form = {
            form: np.array(ids) for form, ids in grouped(places, lambda at: _form(mentions[at])).items()
        }
        self._by_excerpt = grouped(places, lambda at: mentions[at].excerpt)
        self._pages = {excerpt: page_of(excerpt) for excerpt in self._by_excerpt}
        self._views: dict[Form, View] = {}
        postings: defaultdict[str, tuple[list[int], list[float]]] = defaultdict(lambda: ([], []))
        for at, mention in enumerate(mentions):
            for term, weight in mention.terms.items():
                ids, weights = postings[term]
                ids.append(at)
                weights.append(weight)
        self._postings = {
            term: (np.array(ids), np.array(weights)) for term, (ids, weights) in postings.items()
        }
        sentences = {mention.sentence: mention for mention in mentions}.values()
        self._sentences = len(sentences) + _PRIOR_SENTENCES
        self._counts = Counter(
            t for m in sentences for t, weight in m.terms.items() if weight >= SAME_SENTENCE
        )

    def weighted(self, terms: Terms) -> dict[str, float]:
        """Return the terms, each weighing more the fewer numbers it stands by."""
        return {term: weight * self.rarity(term) for term, weight in terms.items()}

    def rarity(self, term: str) -> float:
        if term[0] in (signs.COMPANION, signs.OTHER_END):
            digits = term[1:].partition("e")[0].replace(".", "").strip("0")
            return _NUMBER_WEIGHTS.get(max(1, len(digits)) + (term[0] == signs.OTHER_END), 1.0)
        share = max(1, self._counts[term]) / self._sentences
        return min(1.0, max(COMMONEST, math.log(share) / math.log(max(RARE, 1 / self._sentences))))

    def share_a_page(self, a: Mention, b: Mention) -> bool:
        return self._pages[a.excerpt] == self._pages[b.excerpt]

    def around(self, at: int) -> tuple[list[str], list[str]]:
        """Return the figures of its text that come before a mention and after it, nearest first."""
        excerpt = self.mentions[at].excerpt
        before, after = (
            [
                self._keys[near]
                for near in side
                if self.mentions[near].excerpt is excerpt and not self.is_label[near]
            ]
            for side in (
                range(at - 1, max(-1, at - _AROUND), -1),
                range(at + 1, min(len(self._keys), at + _AROUND)),
            )
        )
        return before, after

    def knows(self, term: str) -> bool:
        return term in self._postings

    def fits(self, weighted: Terms) -> Floats:
        """Return how well the terms fit each mention."""
        fits = np.zeros(len(self.mentions))
        for term, weight in weighted.items():
            if posting := self._postings.get(term):
                fits[posting[0]] += weight * posting[1]
        return fits

    def among(self, excerpts: Iterable[Excerpt]) -> Mask:
        chosen = np.zeros(len(self.mentions), bool)
        for excerpt in excerpts:
            chosen[self._by_excerpt.get(excerpt, [])] = True
        return chosen

    def view(self, claim: Form) -> View:
        if claim not in self._views:
            parts = [View(np.zeros(0, np.intp), np.zeros(0), np.zeros(0), np.zeros(0))]
            parts += [
                View(ids, self._values[ids] * factor, np.full(len(ids), factor), self._costs[ids] + cost)
                for form, ids in self._by_form.items()
                for factor, cost in readings(form, claim).items()
            ]
            self._views[claim] = View(*map(np.concatenate, zip(*parts, strict=True)))
        return self._views[claim]


def _form(mention: Mention) -> Form:
    amount, quantity = mention.amount, mention.amount.quantity
    is_long = abs(quantity.value) >= 1_000 * roundness(quantity) and not amount.is_label
    in_table = mention.column is not None
    return Form(quantity.unit, amount.currency, quantity.scale, in_table, mention.stated_scale, is_long)
