"""Chooses the passages to read closely, when there are too many to read them all."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set

import numpy as np

from tieout.matching.passages.cutting import Passage
from tieout.matching.passages.index import Mask
from tieout.matching.passages.signs import COMPANION
from tieout.matching.passages.wording import Wording
from tieout.model.retrieval import Excerpt, Extent
from tieout.model.statement import Statement
from tieout.numbers.rounding import interval
from tieout.numbers.scanner import Floats, Ints
from tieout.text.terms import term_for, terms

READ_WHOLE = 600_000
"""Characters. Up to here every passage is read."""
READ_WIDELY = 10_000_000
WIDER = 3
"""Up to that size there is time to read this many times more than the following."""
WITH_THE_VALUE = 5
ON_THE_SUBJECT = 1
"""Passages read for each number: of those that have its digits, and of any."""
NEARLY_AS_WELL = 0.6
"""Of those, one that fits by less than this share of the best is left too."""
_RUN = re.compile(r"[1-9]\d*")
_MOST_KEYS = 40
_DIGITS = "\0"
_SEPARATORS = bytes(
    byte if byte >= 128 or chr(byte).isalnum() else ord(" ") for byte in bytes(range(256)).lower()
)


class _Keys(dict[bytes, tuple[str, ...]]):
    """For each token of the sources: the document's terms in it, and its leading digits."""

    def __init__(self, vocabulary: Set[str]) -> None:
        self._vocabulary = vocabulary

    def __missing__(self, token: bytes) -> tuple[str, ...]:
        text = token.decode(errors="replace")
        # Past their caches, which so many tokens would only flush.
        found = [term_for.__wrapped__(text)] if token.isalpha() else terms.__wrapped__(text)
        digits = [] if token.isalpha() else [f"{_DIGITS}{run[:3]:0<3}" for run in _RUN.findall(text)]
        keys = self[token] = (*(term for term in found if term in self._vocabulary), *digits)
        return keys


class Survey:
    """Which passages have which of the document's terms, and which leading digits. One quick pass."""

    def __init__(self, passages: Sequence[Passage], vocabulary: Set[str]) -> None:
        self.passages = passages
        self._places: defaultdict[Excerpt, list[int]] = defaultdict(list)
        keys_of, holding = _Keys(vocabulary).__getitem__, defaultdict(list)
        for at, passage in enumerate(passages):
            self._places[passage.excerpt].append(at)
            text = f"{passage.excerpt.title} {passage.text}".encode(errors="replace")
            for key in set().union(*filter(None, map(keys_of, text.translate(_SEPARATORS, b".,").split()))):
                holding[key].append(at)
        self._holding = {key: np.array(places, np.int32) for key, places in holding.items()}
        self._is_generated = np.array([p.excerpt.extent is Extent.SYNTHESIS for p in passages], bool)

    def best_for(self, wording: Wording, cited: Iterable[Excerpt], breadth: int) -> tuple[set[int], Ints]:
        """Return the passages to read, and all that fit as well as the best with the number's digits."""
        scores = np.zeros(len(self.passages))
        for term, weight in wording.terms.items():
            if (places := self._holding.get(_as_surveyed(term))) is not None:
                scores[places] += weight * math.log(1 + len(scores) / len(places))
        has_value = np.zeros(len(scores), bool)
        for key in _leading_digits(wording.statement):
            has_value[self._holding.get(key, [])] = True
        is_cited = np.zeros(len(scores), bool)
        is_cited[[at for excerpt in cited for at in self._places.get(excerpt, ())]] = True
        chosen: set[int] = set()
        for among in (is_cited, ~self._is_generated, self._is_generated):
            chosen |= _best(scores, among & has_value, WITH_THE_VALUE, breadth) | _best(
                scores, among, ON_THE_SUBJECT, breadth
            )
        best = scores[has_value & ~self._is_generated].max(initial=0.0)
        return chosen, np.flatnonzero((scores >= best * (1 - 1e-9)) & ~self._is_generated)


def shortlist(
    passages: Sequence[Passage],
    wordings: Sequence[Wording],
    cited: Mapping[Statement, Iterable[Excerpt]],
    vocabulary: Set[str],
) -> tuple[list[Passage], dict[Statement, int]]:
    """Return the passages to read, and for each statement how many that fit it as well were left."""
    size = sum(passage.end - passage.start for passage in passages)
    if size <= READ_WHOLE:
        return list(passages), {}
    survey = Survey(passages, vocabulary | {_as_surveyed(term) for term in vocabulary})
    is_chosen, peers = np.zeros(len(passages), bool), {}
    for wording in wordings:
        chosen, peers[wording.statement] = survey.best_for(
            wording, cited[wording.statement], WIDER if size <= READ_WIDELY else 1
        )
        is_chosen[[*chosen]] = True
    unread = {statement: int((~is_chosen[places]).sum()) for statement, places in peers.items()}
    return [passages[at] for at in np.flatnonzero(is_chosen).tolist()], unread


def _best(scores: Floats, among: Mask, count: int, breadth: int) -> set[int]:
    places = np.flatnonzero(among & (scores >= NEARLY_AS_WELL / breadth * scores[among].max(initial=0.0)))
    return set(places[np.argsort(-scores[places], kind="stable")[: count * breadth]].tolist())


def _as_surveyed(term: str) -> str:
    return _key(float(term[1:])) if term[0] == COMPANION else term


def _key(value: float) -> str:
    return _DIGITS + f"{value * (1 + 1e-9):.8e}".replace(".", "")[:3]


def _leading_digits(statement: Statement) -> set[str]:
    """Return the first three digits of whatever could be written as this number, at any scale."""
    low, high = interval(statement.quantity, statement.bound)
    size = abs(statement.quantity.value)
    low, high = max(low, 0.9 * size), min(high, 1.1 * size)
    return {_key(size), *map(_key, np.linspace(low, high, _MOST_KEYS).tolist())}
