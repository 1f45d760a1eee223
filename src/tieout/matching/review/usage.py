"""What the rest of a document shows of the evidence that it reports, and of its own words for it.

A number never learns from one with the same value: the two would vouch for each other, right or wrong.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from tieout.matching.alignment import weighted
from tieout.matching.chance import SHARPNESS
from tieout.matching.facet_terms import MARK
from tieout.matching.index import Index
from tieout.matching.search import Hit
from tieout.model.statement import Statement

TEACHING_WORD = 0.44
"""A lighter word stands too far from its number to say whose it is."""
LEAST_SHARE = 0.55
"""Of the numbers with a word, that must share a facet for the word to mean it."""
REACH = 3
"""How many numbers on either side are a number's neighbours."""

USAGE_CUES = (
    "meant by its words elsewhere",
    "key reported elsewhere",
    "record reported elsewhere",
    "statistic reported elsewhere",
    "key of its neighbours",
    "record of its neighbours",
    "file of its neighbours",
    "taken in its sentence or table",
)


Item = TypeVar("Item", bound=Hashable)


class Guess(NamedTuple):
    """Where a number probably comes from, before any verdict."""

    shares: dict[int, float]
    trust: float
    """How far the match is beyond coincidence, from 0 to 1."""


def guess(statement: Statement, hits: Sequence[Hit]) -> Guess:
    if not hits:
        return Guess({}, 0.0)
    odds = {hit.at: math.exp(SHARPNESS * (hit.score - hits[0].score)) for hit in reversed(hits)}
    total = sum(odds.values())
    quantity = statement.quantity
    digits = 1 if abs(quantity.value) in (0, 1, 100) else min(quantity.digits, 5)
    evidence = 1.5 * min(hits[0].score, 2.5) + 1.5 * (digits - 3) - math.log(total)
    trust = 1 / (1 + math.exp(min(-evidence, 50)))
    return Guess({at: odd / total for at, odd in odds.items() if odd > 0.2}, trust)


class _Tally(Generic[Item]):
    """Counts, from which those of one written value can be taken out."""

    def __init__(self) -> None:
        self.all: dict[Item, float] = {}
        self._by_value: defaultdict[float, dict[Item, float]] = defaultdict(dict)

    def add(self, value: float, items: Iterable[Item], weight: float) -> None:
        own = self._by_value[value]
        for item in items:
            self.all[item] = self.all.get(item, 0.0) + weight
            own[item] = own.get(item, 0.0) + weight

    def without(self, value: float, item: Item) -> float:
        return max(0.0, self.all.get(item, 0) - self._by_value[value].get(item, 0.0))


class Usage:
    def __init__(self, index: Index, guesses: Mapping[Statement, Guess]) -> None:
        self._index = index
        self._guesses = guesses
        self._order = list(guesses)
        self._places = {statement: at for at, statement in enumerate(guesses)}
        self._traits, self._meanings = _Tally[Hashable](), _Tally[tuple[str, str]]()
        self._taken: defaultdict[Hashable, dict[int, float]] = defaultdict(dict)
        for statement, found in guesses.items():
            value, taught = abs(statement.quantity.value), ["", *_teaching_words(statement)]
            for at, share in found.shares.items() if found.trust > 0.1 else ():
                marks = ["", *(term for term in sorted(index.terms_of(at)) if term[0] == MARK)]
                self._traits.add(value, self._traits_of(at), share * found.trust)
                self._meanings.add(value, ((w, m) for w in taught for m in marks), share * found.trust)
                taken = self._taken[_scope(statement)]
                taken[at] = taken.get(at, 0.0) + share * found.trust
        self._marks: defaultdict[str, list[str]] = defaultdict(list)
        for (word, mark), count in self._meanings.all.items():
            if mark and count >= LEAST_SHARE / 2 * self._meanings.all[word, ""]:
                self._marks[word].append(mark)
        self._mean_trust = sum(found.trust for found in guesses.values()) / max(1, len(guesses))

    def _traits_of(self, at: int) -> tuple[Hashable, ...]:
        index = self._index
        observation = index.observations[at]
        return (
            ("key", observation.key),
            ("file", observation.record.source),
            ("record", index.identity_of(at)),
            ("statistic", observation.statistic),
        )

    def _meant(self, statement: Statement) -> dict[str, float]:
        """Return the facets and keys that this number's words lead to elsewhere in the document."""
        value, count = abs(statement.quantity.value), self._meanings.without
        found: dict[str, float] = {}
        everywhere = count(value, ("", ""))
        for word in _teaching_words(statement):
            if (uses := count(value, (word, ""))) < 0.3:
                continue
            lifts = {}
            for mark in self._marks.get(word, ()):
                if (together := count(value, (word, mark))) >= LEAST_SHARE * uses:
                    lift = together / uses - (count(value, ("", mark)) - together) / (everywhere - uses + 1)
                    if lift > 0.3:
                        lifts[mark] = lift
            for mark, weight in weighted(lifts, statement.subject[word] * uses / (uses + 1)).items():
                found[mark] = math.hypot(found.get(mark, 0.0), weight)
        return found

    def _neighbours(self, statement: Statement) -> Iterator[tuple[Guess, float]]:
        place = self._places[statement]
        for at in range(max(0, place - REACH), min(len(self._order), place + REACH + 1)):
            other = self._order[at]
            if abs(other.quantity.value) != abs(statement.quantity.value):
                is_close = other.sentence.passage == statement.sentence.passage
                yield self._guesses[other], (1.0 if is_close else 0.4) / abs(at - place)

    def company(self, statement: Statement) -> tuple[float, float]:
        """Return how far the numbers around it are found in the evidence, and those of the whole document."""
        around = list(self._neighbours(statement))
        others = len(self._order) - 1
        overall = (self._mean_trust * len(self._order) - self._guesses[statement].trust + 1) / (others + 2)
        found = sum(guess.trust * weight for guess, weight in around) + overall / 2
        return found / (sum(weight for _, weight in around) + 0.5), overall

    def cues(self, statement: Statement, ids: Sequence[int]) -> list[tuple[float, ...]]:
        """Return `USAGE_CUES` for each observation."""
        value, own = abs(statement.quantity.value), self._guesses[statement]
        nearby: dict[Hashable, float] = {}
        for found, weight in self._neighbours(statement):
            for at, share in found.shares.items():
                for trait in self._traits_of(at):
                    nearby[trait] = nearby.get(trait, 0.0) + weight * share * found.trust
        taken = self._taken[_scope(statement)]
        found_for: dict[Hashable, tuple[float, float]] = {}
        meant = self._meant(statement)
        rows: list[tuple[float, ...]] = []
        for at in ids:
            traits = self._traits_of(at)
            for trait in traits:
                if trait not in found_for:
                    found_for[trait] = (
                        math.log1p(self._traits.without(value, trait)),
                        min(nearby.get(trait, 0.0), 1.5),
                    )
            key, file, record, statistic = (found_for[trait] for trait in traits)
            by_others = taken.get(at, 0.0) - own.shares.get(at, 0.0) * own.trust * (own.trust > 0.1)
            by_words = math.fsum(meant[term] for term in self._index.terms_of(at).intersection(meant))
            anywhere, around = (key[0], record[0], statistic[0]), (key[1], record[1], file[1])
            rows.append((by_words, *anywhere, *around, min(by_others, 1)))
        return rows


def _teaching_words(statement: Statement) -> list[str]:
    return [term for term, weight in statement.subject.items() if weight >= TEACHING_WORD]


def _scope(statement: Statement) -> Hashable:
    return statement.place.grid if statement.place else statement.sentence
