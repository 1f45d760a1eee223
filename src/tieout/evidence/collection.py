"""Reads all evidence files into one collection."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tieout.errors import TieoutError
from tieout.evidence.drafts import Drafts
from tieout.evidence.files import EvidenceFile, Form, Unread, find_files, path_facets
from tieout.evidence.formats import delimiter_of, read_text
from tieout.evidence.recognition import LARGEST_STRUCTURED, recognised
from tieout.evidence.texts import read_texts
from tieout.evidence.tools.tensorboard import LARGEST_EVENTS, read_events
from tieout.model.document import Source
from tieout.model.observation import Observation, Record
from tieout.model.report import Skipped
from tieout.model.retrieval import Retrieval
from tieout.numbers.scanner import Block, Floats, Watchlist, scan
from tieout.text.decoding import decode
from tieout.transcripts.reading import Transcripts, read_transcripts

Progress = Callable[[int, int], None]
Intervals = Sequence[tuple[float, float]]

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
    files, amiss = recognised(files)
    unread += amiss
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
    files, amiss = recognised(file for file in files if file.form or os.path.realpath(file.path) not in own)
    collector = _Collector(files, *wanted)
    for entry in (*unread, *amiss):
        collector.collection.skip(entry)
    thinned = _to_thin(files)
    named = iter(path_facets([file.path for file in files if not file.is_stream]))
    for file in files:
        record = Record(file.path.as_posix(), () if file.is_stream else next(named), file.origin)
        try:
            collector.read(file, record, file in thinned)
        except TieoutError as error:
            collector.collection.skip(Unread(file.path, str(error), True))
        except MemoryError:
            collector.collection.skip(Unread(file.path, "does not fit in memory", True))
        except OSError as error:
            collector.collection.skip(Unread(file.path, error.strerror or "cannot be read", True))
    return collector.finish()


def _to_thin(files: list[EvidenceFile]) -> set[EvidenceFile]:
    thinned, total = set(), 0
    for file in sorted((file for file in files if file.form is Form.TEXT), key=lambda file: file.size):
        if file.suffix in _STRUCTURED:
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

    def read(self, file: EvidenceFile, record: Record, thin: bool) -> None:
        if file.form is Form.TEXT:
            self._read_text(file, record, thin)
            return
        if file.form is Form.EVENTS:
            with file.open() as stream:
                found, damage = read_events(stream.read(LARGEST_EVENTS + 1), record)
            gaps = [(damage, True)] if damage else []
        else:
            from tieout.evidence.binary.reading import read_binary

            contents = read_binary(file, record)
            found, gaps = contents.observations, [*contents.gaps]
            if file.form is Form.SQLITE:
                self.collection.sources += (journal.as_posix() for journal in file.journals)
        self._note_seen(np.array([abs(o.value) for o in found if not o.flag]))
        self._advance(file.size)
        self._add(file, found, gaps)

    def _read_text(self, file: EvidenceFile, record: Record, thin: bool) -> None:
        with file.open() as stream:
            data = stream.read(_BLOCK if thin else -1)
            text = decode(data, errors="replace")
            if "\0" in text[:1000]:
                raise TieoutError("not text, or UTF-16 without a byte-order mark")
            if self._drafts.holds(text[:_BLOCK], file.suffix):
                self.collection.skip(Unread(file.path, "a copy or draft of the document", False))
                return
            chunks = chain([data], iter(partial(stream.read, _BLOCK), b""))
            if thin:
                delimiter = delimiter_of(text, declared=file.suffix in (".csv", ".tsv"))
                found, damage = self._streamed(chunks, delimiter, record)
                if file.suffix in _STRUCTURED:
                    damage = f"over {LARGEST_STRUCTURED // 10**6} MB, so read only in part, like a log"
            else:
                self._note_seen(scan(Block(text.encode(errors="replace"))).values)
                self._advance(file.size)

                def as_log() -> list[Observation]:
                    pieces = (data[at : at + _BLOCK] for at in range(0, len(data), _BLOCK))
                    return self._streamed(pieces, "", record)[0]

                is_large = len(data) > LARGEST_WHOLE_LOG
                found, damage = read_text(text, file.suffix, record, as_log if is_large else None)
        self._add(file, found, [(damage, True)] if damage else [])

    def _streamed(
        self, chunks: Iterator[bytes], delimiter: str, record: Record
    ) -> tuple[list[Observation], str]:
        from tieout.evidence.logs.streaming import read_streamed

        return read_streamed(chunks, delimiter, record, self._stated, self._note_block)

    def _add(self, file: EvidenceFile, found: list[Observation], gaps: Iterable[tuple[str, bool]]) -> None:
        self.collection.observations += found
        self.collection.sources.append(file.path.as_posix())
        for reason, may_hold_results in gaps:
            self.collection.skip(Unread(file.path, reason, may_hold_results))

    def _note_block(self, values: Floats, size: int) -> None:
        self._note_seen(values)
        self._anywhere.retire(self._seen)
        self._advance(size)

    def _note_seen(self, values: Floats) -> None:
        self._seen[self._anywhere.find(values)[1]] = True

    def _advance(self, size: int) -> None:
        self._done = min(self._total, self._done + size)
        if self._progress:
            self._progress(self._done, self._total)
