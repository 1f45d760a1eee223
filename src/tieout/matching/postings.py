"""For each term, the observations that have it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from tieout.matching.facet_terms import LOOSE, MARK, facet_terms, key_terms
from tieout.model.observation import Facet, FacetKind, Observation, Record
from tieout.model.statement import Terms
from tieout.numbers.scanner import Floats, Ints
from tieout.text.terms import words

SIMILAR_WORD = 0.5
WHOLE_NAME = 0.5
"""For a name that is a part of its siblings' names: "zstd" is not `zstd-fast`."""
FUSED_NAME = 1.5
"""For a name whose words the evidence has run together: "MS Agent" is `msagent`."""
RECORD_MARK = f"{MARK}record:"
POSITION_MARK = f"{MARK}position:"
_MOST_POSITIONS = 64
_COMMON = 20
"""A term that more than one in this many observations have is quicker to use as a mask."""

Mask = NDArray[np.bool_]


class _Groups:
    """The observations that have each of some codes."""

    def __init__(self, codes: Ints, count: int) -> None:
        self._order = np.argsort(codes, kind="stable")
        self._starts = np.searchsorted(codes[self._order], np.arange(count + 1))

    def one(self, code: int) -> Ints:
        return self._order[self._starts[code] : self._starts[code + 1]]

    def all(self, codes: Sequence[int]) -> Ints:
        chosen = np.array(codes, np.intp)
        starts, lengths = self._starts[chosen], self._starts[chosen + 1] - self._starts[chosen]
        found: Ints = self._order[
            np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        ]
        return found


class Postings:
    def __init__(self, observations: list[Observation]) -> None:
        self.observations = observations
        records: dict[Record, int] = {}
        keys: dict[tuple[str, str, str], int] = {}
        self.record_ids = np.array(
            [records.setdefault(o.record, len(records)) for o in observations], np.intp
        )
        self.key_ids = np.array(
            [
                keys.setdefault((o.key, o.statistic, o.members[0].statistic if o.members else ""), len(keys))
                for o in observations
            ],
            np.intp,
        )
        self.records, self.keys = list(records), list(keys)
        """A key is its label, its statistic, and the statistic of which that was taken."""
        self._by_record, self._by_key = (
            _Groups(self.record_ids, len(records)),
            _Groups(self.key_ids, len(keys)),
        )
        self._positions = np.array([o.position for o in observations], np.intp)
        self._records_with: defaultdict[Facet, list[int]] = defaultdict(list)
        self._facets_with: defaultdict[str, list[Facet]] = defaultdict(list)
        self._keys_with: defaultdict[str, list[int]] = defaultdict(list)
        self._by_beginning: defaultdict[str, list[str]] = defaultdict(list)
        for record, at in records.items():
            for facet in record.facets:
                self._records_with[facet].append(at)
        for facet in self._records_with:
            for term in facet_terms(facet):
                self._facets_with[term].append(facet)
        self._by_spelling: defaultdict[str, list[Facet]] = defaultdict(list)
        for facet in self._records_with:
            if facet.kind is FacetKind.NAME:
                self._by_spelling[_spelling(facet.name)].append(facet)
        for key, at in keys.items():
            for term in key_terms(*key):
                self._keys_with[term].append(at)
        for term in {*self._facets_with, *self._keys_with}:
            if len(term) >= 4 and term.isalpha():
                self._by_beginning[term[:4]].append(term)
        self._postings: dict[str, Ints] = {}
        self._masks: dict[str, Mask] = {}
        self._terms: dict[int, frozenset[str]] = {}
        self._identities: dict[tuple[str, tuple[Facet, ...]], int] = {}
        self._identity_of: dict[Record, int] = {}
        self.facets = self._records_with.keys()
        self.key_sizes = np.bincount(self.key_ids)
        self.taught: set[str] = set()
        self.lessons = 0
        """Grows whenever a term's observations change."""

    def posting(self, term: str) -> Ints:
        """Return, sorted, the observations that have a term."""
        if term not in self._postings:
            if term.startswith(POSITION_MARK):
                found = np.flatnonzero(self._positions == int(term.removeprefix(POSITION_MARK)))
            elif term.startswith(RECORD_MARK):
                found = self._by_record.one(int(term.removeprefix(RECORD_MARK)))
            elif term.startswith(LOOSE):
                found = self._stored([term, *self._similar(term[1:])])
                found = found[~self.holds([term[1:]], found)[0]]
            else:
                found = self._stored([term])
            self._set(term, found)
        return self._postings[term]

    def _set(self, term: str, ids: Ints) -> None:
        self._postings[term] = ids
        if len(ids) * _COMMON > len(self.observations):
            self._masks[term] = np.zeros(len(self.observations), bool)
            self._masks[term][ids] = True

    def _stored(self, wanted: list[str]) -> Ints:
        records = [
            at
            for term in wanted
            for facet in self._facets_with.get(term, ())
            for at in self._records_with[facet]
        ]
        keys = [at for term in wanted for at in self._keys_with.get(term, ())]
        return (
            _union(self._by_record.all(records), self._by_key.all(keys))
            if records or keys
            else np.empty(0, np.intp)
        )

    def _similar(self, word: str) -> list[str]:
        """Return abbreviations of a word, and its cognates."""
        return [
            other
            for other in self._by_beginning.get(word[:4], ())
            if other != word
            and other.startswith(word[: max(5, len(word) - 2, len(other) - 3)][: len(other)])
            and (word.startswith(other) or len(word) >= max(5, len(other) - 3))
        ]

    def teach(self, ids: Ints, taught: Iterable[str]) -> None:
        """Let these observations be found by the document's own words for them."""
        self.lessons += 1
        for term in taught:
            self.taught.add(term)
            self._set(term, _union(self.posting(term), ids))
            self._postings.pop(LOOSE + term, None)
            self._masks.pop(LOOSE + term, None)

    def forget(self) -> None:
        """Drop what was taught: one document's names do not hold for the next."""
        self.lessons += 1
        self.taught.clear()
        self._postings.clear()
        self._masks.clear()

    def whole_names(self, label: str) -> dict[str, float]:
        """Return the marks of the names that a label spells in full, where its words would mislead."""
        found = {}
        own = words(label)
        for facet in self._by_spelling.get(_spelling(label), ()) if own else ():
            if facet_terms(facet).isdisjoint(own):
                found[MARK + facet.name.lower()] = FUSED_NAME
            elif any(
                other.axis == facet.axis and other != facet and facet_terms(other).issuperset(own)
                for other in self._facets_with.get(own[0], ())
            ):
                found[MARK + facet.name.lower()] = WHOLE_NAME
        return found

    def known(self, subject: Terms) -> dict[str, float]:
        """Return the subject's terms that some observation has, or has loosely."""
        found = {term: weight for term, weight in subject.items() if len(self.posting(term))}
        for term, weight in subject.items():
            is_possible = (
                term[:4] in self._by_beginning and term.isalpha()
            ) or LOOSE + term in self._facets_with
            if weight >= 0.4 and is_possible and len(self.posting(LOOSE + term)):
                found[LOOSE + term] = weight * SIMILAR_WORD
        return found

    def fit(self, weights: Terms, ids: Ints | None = None) -> Floats:
        """Return the weight of the terms that each observation has, for all or for some."""
        if ids is not None:
            some: Floats = np.array(list(weights.values())) @ self.holds(weights, ids)
            return some
        fit = np.zeros(len(self.observations), np.float32)
        for term, weight in weights.items():
            posting = self.posting(term)
            if term in self._masks:
                fit += self._masks[term].view(np.uint8) * np.float32(weight)
            else:
                fit[posting] += weight
        return fit.astype(np.float64)

    def holds(self, wanted: Iterable[str], ids: Ints) -> Mask:
        """Return a row for each term and a column for each observation."""
        rows = []
        for term in wanted:
            posting = self.posting(term)
            if term in self._masks:
                rows.append(self._masks[term][ids])
            else:
                rows.append(
                    posting.take(posting.searchsorted(ids), mode="clip") == ids if len(posting) else ids < 0
                )
        return np.array(rows, bool).reshape(len(rows), len(ids))

    def key_terms_of(self, at: int) -> frozenset[str]:
        return key_terms(*self.keys[self.key_ids[at]])

    def terms_of(self, at: int) -> frozenset[str]:
        """Return an observation's own terms, without those that were taught."""
        if at not in self._terms:
            observation = self.observations[at]
            marks = {f"{RECORD_MARK}{self.record_ids[at]}"}
            if 0 <= observation.position < _MOST_POSITIONS:
                marks.add(f"{POSITION_MARK}{observation.position}")
            self._terms[at] = self.key_terms_of(at).union(marks, *map(facet_terms, observation.record.facets))
        return self._terms[at]

    def identity_of(self, at: int) -> int:
        """Return a number that is shared by all records with the same file and facets."""
        record = self.observations[at].record
        if record not in self._identity_of:
            known = self._identities
            self._identity_of[record] = known.setdefault((record.source, record.facets), len(known))
        return self._identity_of[record]

    def with_key_of(self, at: int) -> Ints:
        return self._by_key.one(self.key_ids[at])

    def with_record_of(self, at: int) -> Ints:
        return self._by_record.one(self.record_ids[at])


def _spelling(name: str) -> str:
    return "".join(char for char in name.lower() if char.isalnum() or char == "+")


def _union(first: Ints, second: Ints) -> Ints:
    ids = np.sort(np.concatenate((first, second)))
    distinct: Ints = ids[np.concatenate(([True], ids[1:] != ids[:-1]))] if len(ids) else ids
    return distinct
