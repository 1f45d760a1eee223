"""Cuts a stream into blocks, and finds each block's numbers, lines and line templates on two threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from tieout.numbers.scanner import PADDING, Block, Ints, Scan, Watchlist, Words, scan

if TYPE_CHECKING:
    from concurrent.futures import Future

LONGEST_LINE = 4_000
_THREADS = 2
"""NumPy lets go of the interpreter while it works. More threads only wait for it."""
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], dtype=np.uint64)

_Result = TypeVar("_Result")


class Lines(NamedTuple):
    """The lines of one block. Each state of a progress bar is a line too."""

    data: bytes
    starts: Ints
    ends: Ints
    newlines: Ints
    """How many real line ends come before each."""
    numbers: Scan
    firsts: Ints
    """For each line, the place of its first number in `numbers`."""
    counts: Ints
    groups: list[tuple[int, Ints]]
    """Each template, with the lines that have it."""
    hits: tuple[Ints, Ints]
    """The place and the zone of each number that the document states."""

    def text(self, at: int) -> bytes:
        start, end = self.starts[at] - PADDING, self.ends[at] - PADDING
        if end - start <= LONGEST_LINE:
            return self.data[start:end]
        return self.data[start : start + LONGEST_LINE].rstrip(b"0123456789.,eE+-")  # no half of a number


def read_lines(data: bytes, stated: Watchlist) -> Lines:
    block = Block(data)
    raw = block.bytes
    controls = np.flatnonzero(raw - 10 <= 3)
    is_newline = raw[controls] == 10
    breaks = is_newline | ((raw[controls] == 13) & (raw[controls + 1] != 10))
    ends = np.append(controls[breaks], len(raw) - PADDING)
    starts = np.concatenate(([PADDING], ends[:-1] + 1))
    newlines = np.concatenate(([0], np.cumsum(is_newline[breaks])))
    rests = block.blank_time_stamps(starts, ends)
    numbers = scan(block)
    firsts = np.searchsorted(numbers.starts, starts)
    counts = np.diff(firsts, append=len(numbers.starts))
    templates = _templates(block, rests, ends, numbers, firsts, counts)
    order = np.argsort(templates, kind="stable")
    groups = [
        (int(templates[group[0]]), group)
        for group in np.split(order, np.flatnonzero(np.diff(templates[order])) + 1)
    ]
    return Lines(
        data,
        starts,
        ends,
        newlines,
        numbers,
        firsts,
        counts,
        groups,
        stated.find(numbers.values),
    )


def _templates(block: Block, starts: Ints, ends: Ints, numbers: Scan, firsts: Ints, counts: Ints) -> Words:
    """Hash each line by the text before each of its numbers, and by the text after the last."""
    numbered = np.flatnonzero(counts)
    gap_starts = np.concatenate(([0], numbers.ends[:-1]))[: len(numbers.starts)]
    gap_starts[firsts[numbered]] = starts[numbered]
    gaps = numbers.starts - gap_starts
    labels = block.before(numbers.starts, gaps)
    wide = np.flatnonzero(gaps > 8)
    widths = gaps.take(wide)
    labels[wide] += block.before(gap_starts.take(wide) + 8) * _MIXERS[0] + widths.view(np.uint64)
    wide = wide[widths > 16]
    labels[wide] += block.before(numbers.starts.take(wide) - 8) * _MIXERS[1]
    labels ^= labels >> np.uint64(29)
    labels *= _MIXERS[2]
    labels ^= labels >> np.uint64(32)
    tail_starts = starts.copy()
    tail_starts[numbered] = numbers.ends[(firsts + counts - 1)[numbered]]
    tails = ends - tail_starts
    hashes = (
        block.before(ends, tails) * _MIXERS[0]
        + block.before(np.minimum(tail_starts + 8, ends), tails) * _MIXERS[1]
    )
    hashes += (tails + (counts << 32)).view(np.uint64) * _MIXERS[2]
    hashes[numbered] += np.add.reduceat(labels, firsts[numbered])
    found: Words = hashes
    return found


def blocks_of(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Cut a stream at the ends of lines, or at a space where a line has no end."""
    rest = b""
    for chunk in chunks:
        cut = (
            chunk.rfind(b"\n") + 1
            or chunk.rfind(b"\r") + 1
            or max(chunk.rfind(b" "), chunk.rfind(b",")) + 1
            or len(chunk)
        )
        if len(chunk) < LONGEST_LINE > len(rest) and not chunk[:cut].endswith((b"\n", b"\r")):
            rest += chunk  # the end of a file, which must not split its last line
            continue
        yield rest + memoryview(chunk)[:cut]
        rest = chunk[cut:]
    yield rest


def in_parallel(work: Callable[[bytes], _Result], blocks: Iterable[bytes]) -> Iterator[_Result]:
    """Yield the results in order, with only a few blocks in memory at a time."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_THREADS) as pool:
        pending: deque[Future[_Result]] = deque()
        for block in blocks:
            pending.append(pool.submit(work, block))
            if len(pending) > _THREADS + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
