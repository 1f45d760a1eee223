"""Reads one recognised file for its numbers, whole or as a stream."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from tieout.errors import TieoutError
from tieout.evidence.drafts import DRAFT, Drafts
from tieout.evidence.files import EvidenceFile, Form, Unread
from tieout.evidence.formats import delimiter_of, read_text
from tieout.evidence.occurrence import Intervals, Occurrences
from tieout.evidence.recognition import LARGEST_STRUCTURED
from tieout.evidence.tools.tensorboard import LARGEST_EVENTS, read_events
from tieout.model.observation import Observation, Record
from tieout.numbers.scanner import Floats
from tieout.text.decoding import decode

LARGEST_WHOLE_LOG = 1_000_000
WHOLE_LOGS_IN_ALL = 4_000_000
"""Logs are read line by line, smallest first, up to this total. The rest are thinned."""
_SMALL_LOG = 50_000
_BLOCK = 1 << 20
_STRUCTURED = frozenset(".json .jsonl .ndjson .csv .tsv .yaml .yml".split())


class Reading(NamedTuple):
    observations: Sequence[Observation] = ()
    sources: Sequence[str] = ()
    unread: Sequence[Unread] = ()


class Reader:
    """Give it the files smallest first. `advance` is told of each number of bytes that was read."""

    def __init__(
        self, drafts: Drafts, stated: Intervals, occurrences: Occurrences, advance: Callable[[int], None]
    ) -> None:
        self._drafts, self._stated, self._occurrences, self._advance = drafts, stated, occurrences, advance
        self._size_of_logs = 0

    def read(self, file: EvidenceFile, record: Record) -> Reading:
        try:
            if file.form is Form.TEXT:
                return self._read_text(file, record)
            reading = _read_events(file, record) if file.form is Form.EVENTS else _read_binary(file, record)
        except TieoutError as error:
            cause = str(error)
        except MemoryError:
            cause = "does not fit in memory"
        except OSError as error:
            cause = error.strerror or "cannot be read"
        else:
            self._occurrences.note_observations(reading.observations)
            self._advance(file.size)
            return reading
        return Reading(unread=[Unread(file.path, cause, True)])

    def _is_large(self, file: EvidenceFile) -> bool:
        if file.suffix in _STRUCTURED:
            return file.size > LARGEST_STRUCTURED
        self._size_of_logs += file.size
        return file.size > (_SMALL_LOG if self._size_of_logs > WHOLE_LOGS_IN_ALL else LARGEST_WHOLE_LOG)

    def _read_text(self, file: EvidenceFile, record: Record) -> Reading:
        suffix, is_large = file.suffix, self._is_large(file)
        with file.open() as stream:
            data = stream.read(_BLOCK if is_large else -1)
            text = decode(data, errors="replace")
            if "\0" in text[:1000]:
                raise TieoutError("not text, or UTF-16 without a byte-order mark")
            if self._drafts.holds(text[:_BLOCK], suffix):
                return Reading(unread=[Unread(file.path, DRAFT, False)])
            if is_large:
                chunks = chain([data], iter(partial(stream.read, _BLOCK), b""))
                delimiter = delimiter_of(text, declared=suffix in (".csv", ".tsv"))
                found, damage = self._streamed(chunks, delimiter, record)
                if suffix in _STRUCTURED:
                    damage = f"over {LARGEST_STRUCTURED // 10**6} MB, so read only in part, like a log"
                return _reading_of(file, found, damage)
        self._occurrences.note_text(text)
        self._advance(file.size)

        def as_log() -> list[Observation]:
            return self._streamed((data[at : at + _BLOCK] for at in range(0, len(data), _BLOCK)), "", record)[
                0
            ]

        return _reading_of(
            file, *read_text(text, suffix, record, as_log if len(data) > LARGEST_WHOLE_LOG else None)
        )

    def _streamed(
        self, chunks: Iterator[bytes], delimiter: str, record: Record
    ) -> tuple[list[Observation], str]:
        from tieout.evidence.logs.streaming import read_streamed

        return read_streamed(chunks, delimiter, record, self._stated, self._note_block)

    def _note_block(self, values: Floats, size: int) -> None:
        self._occurrences.note(values)
        self._advance(size)


def _reading_of(file: EvidenceFile, found: list[Observation], damage: str) -> Reading:
    return Reading(found, [file.path.as_posix()], [Unread(file.path, damage, True)] if damage else [])


def _read_events(file: EvidenceFile, record: Record) -> Reading:
    with file.open() as stream:
        return _reading_of(file, *read_events(stream.read(LARGEST_EVENTS + 1), record))


def _read_binary(file: EvidenceFile, record: Record) -> Reading:
    from tieout.evidence.binary.reading import read_binary

    contents = read_binary(file, record)
    paths = [file.path, *(file.journals if file.form is Form.SQLITE else ())]
    unread = [Unread(file.path, *gap) for gap in contents.gaps]
    return Reading(contents.observations, [path.as_posix() for path in paths], unread)
