"""Finds the numbers in a block of bytes with NumPy, fast enough for logs of any size.

It knows digits, fractions, exponents, signs and thousands separators, and nothing of names or units.
Whatever it selects is read again by the grammar before it can back a claim.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Words = NDArray[np.uint64]

PADDING = 16
"""Bytes of space around a block, so that eight can be loaded before any position."""

_LAST_BYTES = np.array([((1 << 8 * n) - 1) << 8 * (8 - n) for n in range(9)], dtype=np.uint64)
_POWERS = 10.0 ** np.arange(-300, 301)
_BUCKET_SHIFT = 44  # leaves a float's sign, exponent and first eight bits of mantissa


class Block:
    """Padded bytes, readable one at a time or eight at a time from any offset."""

    def __init__(self, data: bytes) -> None:
        self.data = b" " * PADDING + data + b" " * PADDING
        self.bytes = np.frombuffer(self.data, np.uint8)
        self._words: Words = np.ndarray((len(self.data) - 7,), "<u8", self.data, strides=(1,))

    def before(self, ends: Ints, counts: Ints) -> Words:
        """Return up to eight bytes before each end, packed into one integer."""
        packed: Words = self._words[ends - 8] & _LAST_BYTES.take(counts, mode="clip")
        return packed


class Scan(NamedTuple):
    starts: Ints
    ends: Ints
    values: Floats


def scan(block: Block) -> Scan:
    raw = block.bytes
    is_digit = (raw - 48) < 10
    edges = np.flatnonzero(is_digit[1:] != is_digit[:-1]) + 1
    starts, ends = edges[0::2].copy(), edges[1::2].copy()
    if not len(starts):
        return Scan(starts, ends, np.empty(0))
    lengths = ends - starts
    values = _digit_runs(block, starts, ends, lengths)
    before = raw[starts - 1]
    gaps = np.concatenate(([PADDING], starts[1:] - ends[:-1]))
    keep = np.ones(len(starts), bool)

    is_fraction = (before == ord(".")) & (gaps == 1)
    is_fraction[1:] &= ~is_fraction[:-1]
    is_exponent = ((before | 32) == ord("e")) & (gaps == 1)
    maybe_signed = np.flatnonzero((gaps == 2) & ((before == ord("-")) | (before == ord("+"))))
    is_exponent[maybe_signed] = (raw[starts[maybe_signed] - 2] | 32) == ord("e")
    is_exponent &= lengths <= 3
    is_group = (before == ord(",")) & (gaps == 1) & (lengths == 3)
    is_group[1:] &= (lengths[:-1] <= 3) & ~is_fraction[:-1] & (raw[starts[:-1] - 1] != ord(":"))
    keep &= ~(is_fraction | is_exponent | is_group)

    owner = np.cumsum(keep) - 1
    firsts = np.flatnonzero(keep)
    numbers = values[firsts]
    groups = np.flatnonzero(is_group)
    depth = groups - firsts[owner[groups]]
    for level in range(1, min(int(depth.max(initial=0)), 5) + 1):
        at = groups[depth == level]
        numbers[owner[at]] = numbers[owner[at]] * 1000 + values[at]
    at = np.flatnonzero(is_fraction)
    numbers[owner[at]] += values[at] * _POWERS.take(300 - lengths[at], mode="clip")
    at = np.flatnonzero(is_exponent)
    exponents = np.where(before[at] == ord("-"), -values[at], values[at]).astype(np.intp)
    with np.errstate(over="ignore"):
        numbers[owner[at]] *= _POWERS.take(300 + exponents, mode="clip")

    number_starts = starts[firsts]
    at = np.flatnonzero((before[firsts] == ord("-")) & (gaps[firsts] > 1))
    at = at[((raw[number_starts[at] - 2] | 32) - 97) >= 26]
    numbers[at] *= -1
    number_starts[at] -= 1
    return Scan(number_starts, ends[np.append(firsts[1:], len(starts)) - 1], numbers)


def _digit_runs(block: Block, starts: Ints, ends: Ints, lengths: Ints) -> Floats:
    values = _eight_digits(block.before(ends, lengths))
    long = np.flatnonzero(lengths > 8)
    if len(long):
        # The first sixteen digits are all that a float can hold.
        second = np.minimum(lengths[long] - 8, 8)
        high = _eight_digits(block.before(starts[long] + 8, lengths[long]))
        low = _eight_digits(block.before(starts[long] + 8 + second, second))
        dropped = np.minimum(lengths[long] - 8 - second, 280)
        values[long] = (high * _POWERS[300 + second] + low) * _POWERS[300 + dropped]
    return values


def _eight_digits(packed: Words) -> Floats:
    """Convert eight ASCII digits at once, joining them in pairs, then fours, then all."""
    packed &= np.uint64(0x0F0F0F0F0F0F0F0F)
    for shift, base, mask in ((8, 10, 0x00FF00FF00FF00FF), (16, 100, 0x0000FFFF0000FFFF), (32, 10000, 0)):
        packed *= np.uint64((base << shift) + 1)
        packed >>= np.uint64(shift)
        if mask:
            packed &= np.uint64(mask)
    return packed.view(np.int64).astype(np.float64)


class Watchlist:
    """Intervals to look out for, which may overlap."""

    def __init__(self, intervals: Sequence[tuple[float, float]]) -> None:
        bounds = np.array(intervals, dtype=np.float64).reshape(-1, 2)
        self._lows, self._highs = bounds[:, 0], np.nextafter(bounds[:, 1], np.inf)
        self._edges = np.unique(np.concatenate((self._lows, self._highs)))
        self.zones = len(self._edges) + 1
        """The intervals' edges cut the number line into this many stretches."""
        self._first = np.searchsorted(self._edges, self._lows, side="right")
        self._past = np.searchsorted(self._edges, self._highs, side="right")
        depth = np.bincount(self._first, minlength=self.zones) - np.bincount(self._past, minlength=self.zones)
        self._watched = np.cumsum(depth) > 0
        self._buckets = np.zeros(1 << (64 - _BUCKET_SHIFT), bool)
        for low, high in zip(self._bucket(self._lows), self._bucket(self._highs), strict=True):
            self._buckets[low : high + 1] = True

    @staticmethod
    def _bucket(magnitudes: Floats) -> NDArray[np.int64]:
        return np.ascontiguousarray(magnitudes).view(np.int64) >> _BUCKET_SHIFT

    def find(self, magnitudes: Floats) -> tuple[Ints, Ints]:
        """Return the places of the values that lie in an interval, and the zone of each."""
        near = np.flatnonzero(self._buckets[self._bucket(magnitudes)])
        zones = np.searchsorted(self._edges, magnitudes[near], side="right")
        inside = self._watched[zones]
        return near[inside], zones[inside]

    def reached(self, zones_seen: NDArray[np.bool_]) -> list[bool]:
        """Tell for each interval whether any of its zones was seen."""
        seen_before = np.concatenate(([0], np.cumsum(zones_seen)))
        reached: list[bool] = (seen_before[self._past] > seen_before[self._first]).tolist()
        return reached
