"""How well a statement's words name an observation's key and its record."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from tieout.matching.facet_terms import LOOSE, MARK, facet_terms, key_terms
from tieout.matching.index import Index
from tieout.model.observation import Facet, FacetKind
from tieout.model.statement import OWN_WORD, Terms
from tieout.numbers.units import UNITS
from tieout.text.terms import GENERIC, terms, words

NEAR_WORD = 0.44
_BANDS = ("own words", "near words", "far words")

KEY_CUES = (
    *(f"{band} in its key" for band in _BANDS),
    "share of its key named",
    "whole key named",
    "statistic named",
)
RECORD_CUES = (
    *(f"{band} in its record" for band in _BANDS),
    "numbers in its record",
    "share of its names named",
    "whole names named",
    "a sibling's name named",
    "a sibling's name named in full",
    "a sibling's number named",
    "names not named",
    "numbers not named",
)


def _by_band(said: Terms, held: Collection[str]) -> tuple[float, float, float]:
    own = near = far = 0.0
    for term in sorted(said.keys() & held):
        if (weight := said[term]) >= OWN_WORD:
            own += weight
        elif weight >= NEAR_WORD:
            near += weight
        elif weight > 0:
            far += weight
    return math.log1p(own), math.log1p(near), math.log1p(far)


@lru_cache(maxsize=1 << 16)
def _key_words(key: str) -> tuple[str, ...]:
    found = [word for word in dict.fromkeys(words(key)) if word not in UNITS and word != "mean"]
    return tuple(word for word in found if word not in GENERIC) or tuple(found)


class Naming:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._siblings: defaultdict[str, list[Facet]] = defaultdict(list)
        for facet in index.facets:
            if facet.kind is not FacetKind.INDEX:
                self._siblings[facet.axis].append(facet)
        self._common = {
            axis: frozenset.intersection(*map(facet_terms, facets)) for axis, facets in self._siblings.items()
        }
        self._telling: dict[Facet, tuple[str, ...]] = {}
        self._records: dict[int, tuple[frozenset[str], list[Facet]]] = {}

    def _telling_words(self, facet: Facet) -> tuple[str, ...]:
        """Return the words that set a name apart from its siblings."""
        if facet not in self._telling:
            own = facet_terms(facet) - self._common[facet.axis]
            if facet.kind is FacetKind.NAME:
                spelled = {*words(facet.name), *(term for term in terms(facet.name) if term[0] == "#")}
                own = (own & spelled) or own
            self._telling[facet] = tuple(sorted(term for term in own if term[0] not in (MARK, LOOSE)))
        return self._telling[facet]

    def _record(self, at: int) -> tuple[frozenset[str], list[Facet]]:
        if at not in self._records:
            facets = self._index.records[at].facets
            self._records[at] = (
                frozenset[str]().union(*map(facet_terms, facets)),
                [f for f in facets if f.kind is not FacetKind.INDEX and self._telling_words(f)],
            )
        return self._records[at]

    def of_key(self, at: int, said: Terms) -> tuple[float, ...]:
        """Return `KEY_CUES`."""
        key, statistic, inner = self._index.keys[at]
        plain = key_terms(key, "", "")
        weights = [
            min(1.0, max(said.get(word, 0.0) / (0.3 if word in GENERIC else 1), said.get(LOOSE + word, 0.0)))
            for word in _key_words(key)
        ]
        named = max((said.get(term, 0.0) for term in key_terms(key, statistic, inner) - plain), default=0.0)
        return (
            *_by_band(said, plain),
            sum(weights) / len(weights) if weights else 0.0,
            min(weights, default=0.0),
            max(named, 0.0),
        )

    def of_records(self, places: Sequence[int], said: Terms) -> list[tuple[float, ...]]:
        """Return `RECORD_CUES` for each record. A name is a sibling's if another of these has it."""
        records = [self._record(at) for at in places]
        named: dict[Facet, tuple[float, float, float]] = {}
        best: dict[str, tuple[float, float]] = {}
        for _, facets in records:
            for facet in facets:
                if facet not in named:
                    weights = [_strength(word, said) for word in self._telling_words(facet)]
                    if facet.kind is not FacetKind.NAME:
                        weights = [max(weights)]
                    if MARK + facet.name.lower() in said:
                        weights = [1.0]
                    share, whole = sum(weights) / len(weights), min(weights)
                    named[facet] = share, whole, max(weights)
                    so_far = best.get(facet.axis, (0.0, 0.0))
                    best[facet.axis] = max(so_far[0], share), max(so_far[1], whole)
        numbers = {term: weight for term, weight in said.items() if term[0] == "#"}
        rows: list[tuple[float, ...]] = []
        for held, facets in records:
            shares = wholes = behind = far_behind = number_behind = unnamed = unnumbered = 0.0
            for facet in facets:
                (share, whole, most), (best_share, best_whole) = named[facet], best[facet.axis]
                if facet.kind is FacetKind.NAME:
                    shares, wholes = shares + share, wholes + whole
                    behind = max(behind, best_share - share)
                    far_behind = max(far_behind, best_whole - most)
                    unnamed += most == 0
                else:
                    number_behind = max(number_behind, best_share - share)
                    unnumbered += most == 0
            rows.append(
                (
                    *_by_band(said, held),
                    sum(weight for term, weight in numbers.items() if term in held),
                    math.log1p(shares),
                    math.log1p(wholes),
                    behind,
                    far_behind,
                    number_behind,
                    math.log1p(unnamed),
                    math.log1p(unnumbered),
                )
            )
        return rows


def _strength(word: str, said: Terms) -> float:
    """Return how near its number a word stands, whatever the word is worth in itself."""
    worth = 0.3 if word in GENERIC else 0.6 if word[0] == "#" or len(word) == 1 else 1.0
    return min(1.0, max(said.get(word, 0.0) / worth, said.get(LOOSE + word, 0.0), 0.0))
