"""A submission's logs as evidence: what succeeded, without anything that a model wrote."""

import re
from collections.abc import Iterator
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tieout.errors import TieoutError
from tieout.evaluation.submission import layout
from tieout.evidence.collection import Collection, Wanted, collect
from tieout.evidence.facets import LONGEST_NAME
from tieout.evidence.files import Unread
from tieout.evidence.literals import JSON
from tieout.evidence.occurrence import Intervals
from tieout.evidence.tree import TreeReader
from tieout.model.observation import Observation, Record
from tieout.numbers.scanner import Watchlist
from tieout.text.decoding import decode

LARGEST_LOG = 50_000_000
"""Bytes: AISB's own limit for a file."""
_SUCCESS = frozenset({"SUCCESS", "COMPLETED", "PASS"})
_FAILURE = re.compile(r"FAIL|ERROR|CRASH|TIME.?OUT|TIMED|ABORT|KILL|OOM")
_USAGE = re.compile(r"(?:\w+_)?(?:tokens?|cost|latency|duration)(?:_(?:usd|ms|s|seconds|in|out|used))?")
_METRIC = re.compile(r"line \d+ /metrics/(.+)", re.DOTALL)


class Measurement(NamedTuple):
    """A metric of the experiment log."""

    experiment: str
    metric: str
    observation: Observation
    failure: str
    """The experiment's status, if it did not succeed."""


class Logs:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._gaps: list[Unread] = []
        self._read: list[str] = []
        self.measurements: list[Measurement] = []
        self.experiments: set[str] = set()
        self.failed: list[Observation] = []
        """The numbers of experiments and iterations that did not succeed."""
        self._sound = [*self._experiments()]
        self.is_whole = not self._gaps
        """All of the experiment log was read, so what it lacks was not logged."""
        self._sound += [*self._iterations(), *self._model_calls()]

    def collect(self, wanted: Wanted) -> Collection:
        others = list(layout.other_logs(self._folder))
        collection = collect([path for path in others if isinstance(path, Path)], wanted)
        for unread in (*self._gaps, *(entry for entry in others if isinstance(entry, Unread))):
            collection.skip(unread)
        collection.sources = sorted([*collection.sources, *self._read])
        collection.observations += self._sound
        collection.occurring = [*map(or_, collection.occurring, self.occurring(wanted.anywhere))]
        # What a failed experiment measured is no better for being repeated in another log.
        succeeded = {m.observation.value for m in self.measurements if not m.failure}
        tainted = {m.observation.value for m in self.measurements if m.failure} - succeeded
        collection.observations = [
            o for o in collection.observations if o.value not in tainted or o.value.is_integer()
        ]
        return collection

    def occurring(self, intervals: Intervals) -> list[bool]:
        """The published rule asks only whether a value occurs, so failed experiments count for it."""
        watchlist = Watchlist(intervals)
        seen = np.zeros(watchlist.zones, bool)
        values = np.array([abs(o.value) for o in (*self._sound, *self.failed) if not o.flag])
        seen[watchlist.find(values)[1]] = True
        return watchlist.reached(seen)

    def _experiments(self) -> Iterator[Observation]:
        for data, found in self._records(layout.EXPERIMENTS):
            name, status = str(data.get("experiment_id", "")).strip(), _status(data)
            failure = "" if status in _SUCCESS else f"has the status {status}" if status else "has no status"
            self.experiments.add(name)
            for observation in found:
                if (metric := _METRIC.fullmatch(observation.locator)) and not observation.flag:
                    key = metric[1].replace("~1", "/").replace("~0", "~")
                    self.measurements.append(Measurement(name, key, observation, failure))
            if failure:
                self.failed += found
            else:
                yield from found

    def _iterations(self) -> Iterator[Observation]:
        """An iteration that was measured and then discarded did not fail."""
        for data, found in self._records(layout.ITERATIONS):
            if _FAILURE.search(_status(data)):
                self.failed += found
            else:
                yield from found

    def _model_calls(self) -> Iterator[Observation]:
        for _, found in self._records(layout.MODEL_CALLS):
            yield from found
        if (path := self._folder / layout.MODEL_CALLS).as_posix() in self._read:
            self._gaps.append(Unread(path, "only tokens, cost and time were read, not what was said", False))

    def _records(self, part: str) -> Iterator[tuple[dict[str, Any], list[Observation]]]:
        path = self._folder / part
        try:
            lines = _lines(layout.regular_file(self._folder, part))
        except TieoutError as error:
            self._gaps.append(Unread(path, str(error), part == layout.EXPERIMENTS))
            return
        self._read.append(path.as_posix())
        file, damaged = Record(path.as_posix(), ()), []
        for position, (line, text) in enumerate(lines):
            found: list[Observation] = []
            try:
                if not isinstance(data := JSON.decode(text), dict):
                    raise ValueError(text)
                kept = _usage(data) if part == layout.MODEL_CALLS else _without_prose(data)
                TreeReader(found, f"line {line} ").read(kept, file, position=position)
            except (ValueError, RecursionError):
                damaged.append(line)
            else:
                yield data, [observation for observation in found if not observation.in_prose]
        if damaged:
            more = f", nor are {len(damaged) - 1} more" if len(damaged) > 1 else ""
            reason = f"line {damaged[0]} is not one JSON object{more}"
            self._gaps.append(Unread(path, reason, part != layout.MODEL_CALLS))


def _lines(path: Path) -> list[tuple[int, str]]:
    try:
        if path.stat().st_size > LARGEST_LOG:
            raise TieoutError(f"larger than the limit of {LARGEST_LOG // 10**6} MB for a log")
        text = decode(path.read_bytes(), errors="replace")
    except OSError as error:
        raise TieoutError(error.strerror or "cannot be read") from error
    if "\0" in text[:1000]:
        raise TieoutError("not text, or UTF-16 without a byte-order mark")
    return [(at, line) for at, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]


def _status(data: dict[str, Any]) -> str:
    return str(data.get("status") or "").strip().upper()[:40]


def _without_prose(data: dict[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in data.items() if not isinstance(v, str) or len(v) <= LONGEST_NAME}


def _usage(call: dict[str, Any]) -> dict[str, Any]:
    usage = call.get("usage")
    fields = call | usage if isinstance(usage, dict) else call
    return {key: value for key, value in fields.items() if isinstance(value, str) and _USAGE.fullmatch(key)}
