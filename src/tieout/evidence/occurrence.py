"""Tells which of a document's values occur anywhere at all, which is all that the published rule asks."""

from collections.abc import Iterable, Sequence

import numpy as np

from tieout.model.observation import Observation
from tieout.model.retrieval import Retrieval
from tieout.numbers.scanner import Block, Floats, Watchlist, scan

Intervals = Sequence[tuple[float, float]]

_BATCH = 1 << 18
"""Bytes. Short texts are scanned together, since starting a scan costs as much as 20 kB of it."""


class Occurrences:
    def __init__(self, intervals: Intervals) -> None:
        self._watchlist = Watchlist(intervals)
        self._seen = np.zeros(self._watchlist.zones, bool)
        self._waiting = bytearray()

    def note(self, values: Floats) -> None:
        self._seen[self._watchlist.find(values)[1]] = True
        self._watchlist.retire(self._seen)

    def note_observations(self, observations: Iterable[Observation]) -> None:
        self.note(np.array([abs(found.value) for found in observations if not found.flag]))

    def note_text(self, text: str) -> None:
        self._waiting += f"{text}\n".encode(errors="replace")
        if len(self._waiting) >= _BATCH:
            self._scan()

    def found(self) -> list[bool]:
        """Tell for each interval whether some number lay in it."""
        self._scan()
        return self._watchlist.reached(self._seen)

    def _scan(self) -> None:
        self.note(scan(Block(bytes(self._waiting))).values)
        self._waiting.clear()


def occurring_in(retrievals: Sequence[Retrieval], anywhere: Intervals) -> list[bool]:
    occurrences = Occurrences(anywhere)
    for retrieval in retrievals:
        for excerpt in retrieval.excerpts:
            occurrences.note_text(excerpt.text)
    return occurrences.found()
