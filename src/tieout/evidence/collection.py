"""Reads all evidence files into one collection."""

import csv
import io
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from tieout.evidence.drafts import Drafts
from tieout.evidence.files import EvidenceFile, Unread, find_files, path_facets
from tieout.evidence.formats import delimiter_of, read_text
from tieout.evidence.logs.blocks import Lines, blocks_of, in_parallel, read_lines
from tieout.evidence.logs.reader import LogLine, read_log, with_totals
from tieout.evidence.logs.thinning import MOST_LINES, Thinner
from tieout.evidence.own_files import is_own_file
from tieout.evidence.rows import read_rows
from tieout.evidence.texts import read_texts
from tieout.evidence.tools.tensorboard import LARGEST_EVENTS, is_event_file, read_events
from tieout.model.document import Source
from tieout.model.observation import Observation, Record
from tieout.model.report import Skipped
from tieout.model.retrieval import Retrieval
from tieout.numbers.scanner import Block, Floats, Watchlist, scan
from tieout.text.decoding import as_utf8, decode
from tieout.text.own_output import OWN_OUTPUT
from tieout.transcripts.reading import Transcripts, read_transcripts

Progress = Callable[[int, int], None]
Intervals = Sequence[tuple[float, float]]

LARGEST_STRUCTURED = 16_000_000
"""A JSON, CSV or YAML file past this size is streamed like a log."""
LARGEST_WHOLE_LOG = 1_000_000
WHOLE_LOGS_IN_ALL = 4_000_000
"""Logs are read line by line, smallest first, up to this total. The rest are thinned."""
_SMALL_LOG = 50_000
_BLOCK = 1 << 20
_STRUCTURED = frozenset(".json .jsonl .ndjson .csv .tsv .yaml .yml".split())


@dataclass
class Collection:
    observations: list[Observation] = field(default_factory=list)
    retrievals: list[Retrieval] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    unreadable: list[Skipped] = field(default_factory=list)
    """Those of `skipped` that may hold results."""
    occurring: list[bool] = field(default_factory=list)
    """For each interval of `anywhere`, whether some number of some file lies in it."""

    def skip(self, unread: Unread) -> None:
        self.skipped.append(Skipped(source=unread.path.as_posix(), reason=unread.reason))
        if unread.may_hold_results:
            self.unreadable.append(self.skipped[-1])


class Wanted(NamedTuple):
    """What the documents ask of the evidence."""

    documents: Sequence[Source]
    stated: Intervals
    """Large logs keep the lines that have one of these magnitudes."""
    anywhere: Intervals
    progress: Progress | None = None


def collect(
    roots: Sequence[Path],
    wanted: Wanted,
    data_only: bool = False,
    without: Sequence[Path] = (),
    held: Sequence[EvidenceFile] = (),
) -> Collection:
    """Read the evidence under the roots, but for the files and folders `without`."""
    own = [Path(source.name) for source in wanted.documents]
    left_out = tuple(os.path.realpath(path) + os.sep for path in (*without, *own))

    def is_kept(entry: EvidenceFile | Unread) -> bool:
        return not (os.path.realpath(entry.path) + os.sep).startswith(left_out)

    files, unread = find_files(roots, data_only)
    files, unread = [*filter(is_kept, files), *held], [*filter(is_kept, unread)]
    outputs = {file.path for file in files if is_own_file(file.path, file.content)}
    files = [file for file in files if file.path not in outputs]
    unread += (Unread(path, OWN_OUTPUT, False) for path in sorted(outputs))
    transcripts = read_transcripts(files, wanted.documents)
    files, unread = [file for file in files if file not in transcripts.files], unread + transcripts.unread
    texts = read_texts(files, Drafts(wanted.documents))
    done = {entry.path for entries in (texts.only_text, texts.unread) for entry in entries}
    collection = read_files([file for file in files if file.path not in done], unread + texts.unread, wanted)
    collection.retrievals = texts.retrievals
    collection.sources = sorted({*collection.sources, *(file.path.as_posix() for file in texts.only_text)})
    _add_transcripts(collection, transcripts, wanted.anywhere)
    return collection


def _add_transcripts(collection: Collection, transcripts: Transcripts, anywhere: Intervals) -> None:
    collection.observations += transcripts.observations
    collection.retrievals += transcripts.retrievals
    collection.sources = sorted({*collection.sources, *transcripts.sources})
    watchlist = Watchlist(anywhere)
    seen = np.zeros(watchlist.zones, bool)
    seen[watchlist.find(np.array([abs(found.value) for found in transcripts.observations]))[1]] = True
    collection.occurring = [
        a or b for a, b in zip(collection.occurring, watchlist.reached(seen), strict=True)
    ]


def occurring_in(retrievals: Sequence[Retrieval], anywhere: Intervals) -> list[bool]:
    """Tell for each interval whether some number of some text lies in it."""
    watchlist = Watchlist(anywhere)
    seen = np.zeros(watchlist.zones, bool)
    texts = (f"{e.text}\n".encode(errors="replace") for r in retrievals for e in r.excerpts)
    for block in filter(None, _joined(texts)):
        seen[watchlist.find(scan(Block(block)).values)[1]] = True
    return watchlist.reached(seen)


def _joined(texts: Iterable[bytes]) -> Iterator[bytes]:
    block = bytearray()
    for text in texts:
        block += text
        if len(block) >= _BLOCK:
            yield bytes(block)
            block.clear()
    yield bytes(block)


def read_files(files: Sequence[EvidenceFile], unread: Sequence[Unread], wanted: Wanted) -> Collection:
    own = {os.path.realpath(source.name) for source in wanted.documents}
    files = [file for file in files if os.path.realpath(file.path) not in own]
    collector = _Collector(files, *wanted)
    for entry in unread:
        collector.collection.skip(entry)
    thinned = _to_thin(files)
    named = iter(path_facets([file.path for file in files if not file.is_stream]))
    for file in files:
        record = Record(file.path.as_posix(), () if file.is_stream else next(named), file.origin)
        try:
            with file.path.open("rb") if file.content is None else io.BytesIO(file.content) as stream:
                collector.read(file, stream, record, file in thinned)
        except OSError as error:
            collector.collection.skip(Unread(file.path, error.strerror or "cannot be read", True))
    return collector.finish()


def _to_thin(files: list[EvidenceFile]) -> set[EvidenceFile]:
    thinned, total = set(), 0
    for file in sorted(files, key=lambda file: file.size):
        if file.path.suffix.lower() in _STRUCTURED:
            is_large = file.size > LARGEST_STRUCTURED
        else:
            total += file.size
            is_large = file.size > LARGEST_WHOLE_LOG or (total > WHOLE_LOGS_IN_ALL and file.size > _SMALL_LOG)
        if is_large:
            thinned.add(file)
    return thinned


class _Collector:
    def __init__(
        self,
        files: list[EvidenceFile],
        documents: Sequence[Source],
        stated: Intervals,
        anywhere: Intervals,
        progress: Progress | None,
    ) -> None:
        self.collection = Collection()
        self._drafts = Drafts(documents)
        self._stated = stated
        self._anywhere = Watchlist(anywhere)
        self._seen = np.zeros(self._anywhere.zones, bool)
        self._progress = progress
        self._done, self._total = 0, sum(file.size for file in files)

    def finish(self) -> Collection:
        self.collection.occurring = self._anywhere.reached(self._seen)
        return self.collection

    def read(self, file: EvidenceFile, stream: BinaryIO, record: Record, thin: bool) -> None:
        suffix = file.path.suffix.lower()
        data = stream.read(_BLOCK if thin else -1)
        if is_event_file(data):
            self._read_events(file, data, stream, record)
            return
        text = decode(data, errors="replace")
        if "\0" in text[:1000]:
            self.collection.skip(Unread(file.path, "not text, or UTF-16 without a byte-order mark", True))
            return
        if self._drafts.holds(text[:_BLOCK], suffix):
            self.collection.skip(Unread(file.path, "a copy or draft of the document", False))
            return
        if thin:
            stream.seek(0)
            found, damage = self._read_thinned(file, stream, record, text)
        else:
            self._note_seen(scan(Block(text.encode(errors="replace"))).values)
            self._advance(file.size)
            found, damage = read_text(text, suffix, record)
        self.collection.observations += found
        self.collection.sources.append(record.source)
        if damage:
            self.collection.skip(Unread(file.path, damage, True))

    def _read_events(self, file: EvidenceFile, head: bytes, stream: BinaryIO, record: Record) -> None:
        found, damage = read_events(head + stream.read(LARGEST_EVENTS), record)
        self._note_seen(np.array([abs(observation.value) for observation in found]))
        self._advance(file.size)
        self.collection.observations += found
        self.collection.sources.append(record.source)
        if damage:
            self.collection.skip(Unread(file.path, damage, True))

    def _note_seen(self, values: Floats) -> None:
        self._seen[self._anywhere.find(values)[1]] = True

    def _advance(self, size: int) -> None:
        self._done = min(self._total, self._done + size)
        if self._progress:
            self._progress(self._done, self._total)

    def _lines_of(self, stated: Watchlist, data: bytes) -> Lines:
        lines = read_lines(data, stated)
        self._note_seen(lines.numbers.values)
        return lines

    def _read_thinned(
        self, file: EvidenceFile, stream: BinaryIO, record: Record, head: str
    ) -> tuple[list[Observation], str]:
        # Freeing one large array makes the allocator keep its pages, which halves the time of a scan.
        np.empty(16 << 20, np.uint8)
        stated = Watchlist(self._stated)
        thinner = Thinner(stated.zones)
        for block in in_parallel(
            partial(self._lines_of, stated), blocks_of(as_utf8(iter(lambda: stream.read(_BLOCK), b"")))
        ):
            thinner.feed(block)
            stated.retire(thinner.satisfied)
            self._anywhere.retire(self._seen)
            self._advance(len(block.data))
        lines = thinner.lines()
        suffix = file.path.suffix.lower()
        delimiter = delimiter_of(head, declared=suffix in (".csv", ".tsv"))
        found = _read_thinned_rows(lines, delimiter, record) if delimiter else read_log(lines, record)
        if suffix in _STRUCTURED:
            return found, f"over {LARGEST_STRUCTURED // 10**6} MB, so read only in part, like a log"
        if thinner.overflowed:
            return found, f"over {MOST_LINES:,} unlike lines; past them only stated values were looked for"
        return found, ""


def _read_thinned_rows(lines: list[LogLine], delimiter: str, record: Record) -> list[Observation]:
    def cells(text: str) -> list[str]:
        return next(csv.reader([text.replace("\r", "")], delimiter=delimiter), [])

    header = cells(lines[0][1])
    found = []
    for number, text, totals in lines[1:]:
        row = read_rows(header, [(number, cells(text))], record)
        found += with_totals(row, totals) if totals else row
    return found
