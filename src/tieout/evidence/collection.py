"""Reads all evidence files into one collection."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tieout.evidence.drafts import Drafts
from tieout.evidence.files import EvidenceFile, Unread, find_files, path_facets
from tieout.evidence.occurrence import Intervals, Occurrences
from tieout.evidence.reading import Reader, Reading
from tieout.evidence.recognition import recognised
from tieout.evidence.texts import read_texts
from tieout.model.document import Source
from tieout.model.observation import Observation, Record
from tieout.model.report import Skipped
from tieout.model.retrieval import Retrieval
from tieout.transcripts.reading import Transcripts, read_transcripts

Progress = Callable[[int, int], None]

MOST_VALUES = 3_000_000
"""Of all files together, which take about 2 GB by then. Results are small, so the largest files are left."""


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
    occurrences = Occurrences(anywhere)
    occurrences.note_observations(transcripts.observations)
    collection.occurring = [a or b for a, b in zip(collection.occurring, occurrences.found(), strict=True)]


def read_files(files: Sequence[EvidenceFile], unread: Sequence[Unread], wanted: Wanted) -> Collection:
    own = {os.path.realpath(source.name) for source in wanted.documents}
    files, amiss = recognised(file for file in files if file.form or os.path.realpath(file.path) not in own)
    occurrences = Occurrences(wanted.anywhere)
    advance = _advancing(wanted.progress, sum(file.size for file in files))
    reader = Reader(Drafts(wanted.documents), wanted.stated, occurrences, advance)
    named = iter(path_facets([file.path for file in files if not file.is_stream]))
    records = [Record(f.path.as_posix(), () if f.is_stream else next(named), f.origin) for f in files]
    readings, count = {}, 0
    for at, file in sorted(enumerate(files), key=lambda pair: pair[1].size):
        if count < MOST_VALUES:
            readings[at] = reader.read(file, records[at])
            count += len(readings[at].observations)
        else:
            reason = f"smaller files fill the limit of {MOST_VALUES:,} values; name the result folders"
            readings[at] = Reading(unread=[Unread(file.path, reason, True)])
    collection = Collection(occurring=occurrences.found())
    for reading in (Reading(unread=[*unread, *amiss]), *(readings[at] for at in range(len(files)))):
        collection.observations += reading.observations
        collection.sources += reading.sources
        for entry in reading.unread:
            collection.skip(entry)
    return collection


def _advancing(progress: Progress | None, total: int) -> Callable[[int], None]:
    done = 0

    def advance(size: int) -> None:
        nonlocal done
        done = min(total, done + size)
        if progress:
            progress(done, total)

    return advance
