"""Replays the writes to an output, to learn who wrote each part and whether that explains all of it."""

import zlib
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tieout.runs.provenance.history import Passage
from tieout.runs.record.events import Write

_CHUNK = 1 << 20


class _Range(NamedTuple):
    start: int
    end: int
    write: Write
    passage: Passage


class Part(NamedTuple):
    first_line: int
    last_line: int
    event: int
    passage: Passage


class Authorship:
    def __init__(self, parts: Sequence[Part], is_packed: bool = False) -> None:
        self.parts = parts
        self.is_packed = is_packed
        """The file is compressed or binary, so no write shows the numbers that it holds."""
        self._last_lines = [part.last_line for part in parts]

    def on_line(self, line: int) -> list[Part]:
        found = []
        for at in range(bisect_left(self._last_lines, line), len(self.parts)):
            if self.parts[at].first_line > line:
                break
            found.append(self.parts[at])
        return found


def of_passage(passage: Passage) -> Authorship:
    parts, line = [], 1
    for write in passage.writes:
        parts.append(_part(line, write.content or b"", write, passage))
        line += (write.content or b"").count(b"\n")
    return Authorship(parts)


def of_packed(passages: Sequence[Passage]) -> Authorship:
    """Every writer counts, since a database's last writer rewrites the pages that hold the others' rows."""
    return Authorship([Part(1, 1, passage.writes[-1].n, passage) for passage in passages], is_packed=True)


def of_file(path: Path, passages: Sequence[Passage], was_mapped: bool = False) -> Authorship | None:
    """Return None if the file holds bytes that no traced write put there."""
    parts, line, size = [], 1, path.stat().st_size
    with path.open("rb") as stream:
        for start, end, write, passage in _surviving(passages):
            if start >= size:
                break
            if not _is_empty_until(stream, start):
                return None
            data, skipped = stream.read(end - start), start - (write.offset or 0)
            if (content := write.content) is not None:
                if data != content[skipped : skipped + len(data)]:
                    return None
            elif len(data) == write.size and write.crc32 is not None:
                if zlib.crc32(data) != write.crc32:
                    return None
            elif was_mapped:
                return None
            parts.append(_part(line, data, write, passage))
            line += data.count(b"\n")
        return Authorship(parts) if _is_empty_until(stream, size) else None


def _part(line: int, data: bytes, write: Write, passage: Passage) -> Part:
    return Part(line, line + data.count(b"\n", 0, len(data) - 1), write.n, passage)


def _surviving(passages: Sequence[Passage]) -> list[_Range]:
    writes = [(write, passage) for passage in passages for write in passage.writes]
    ranges: list[_Range] = []
    for write, passage in sorted(writes, key=lambda pair: pair[0].n):
        new = _Range(write.offset or 0, (write.offset or 0) + write.size, write, passage)
        first = bisect_left(ranges, new.start + 1, key=lambda old: old.end)
        last = bisect_left(ranges, new.end, key=lambda old: old.start)
        covered = ranges[first:last]
        head = [covered[0]._replace(end=new.start)] if covered and covered[0].start < new.start else []
        tail = [covered[-1]._replace(start=new.end)] if covered and covered[-1].end > new.end else []
        ranges[first:last] = [*head, new, *tail]
    return ranges


def _is_empty_until(stream: BinaryIO, end: int) -> bool:
    while (gap := end - stream.tell()) > 0:
        if stream.read(min(gap, _CHUNK)).strip(b"\0"):
            return False
    return True
