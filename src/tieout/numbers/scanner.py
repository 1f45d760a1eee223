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

PADDING = 24
"""Bytes of space around a block, so that looking a little way past either end is safe."""

_LAST_BYTES = np.array([((1 << 8 * n) - 1) << 8 * (8 - n) for n in range(9)], dtype=np.uint64)
_SPACES = int.from_bytes(b" " * 8)
_POWERS = 10.0 ** np.arange(-300, 301)
_BUCKET_SHIFT = 44  # leaves a float's sign, exponent and first eight bits of mantissa


class Block:
    """Padded bytes, readable one at a time or eight at a time from any offset."""

    def __init__(self, data: bytes) -> None:
        padded = bytearray().join((b" " * (8 + PADDING), data, b" " * PADDING))
        self.bytes = np.frombuffer(padded, np.uint8, offset=8)
        self._ending_at: Words = np.ndarray((len(self.bytes) + 1,), "<u8", padded, strides=(1,))

    def blank_time_stamps(self, starts: Ints, ends: Ints) -> Ints:
        """Wipe each line's opening 2026-01-15 09:30:00,123, and return where the rest of each line starts.

        A stamp is no number, and often holds half of a log's digits.
        """
        lines = np.flatnonzero(ends - starts > 23)
        at = starts[lines]
        at += self.bytes.take(at) == ord("[")
        is_stamp = np.ones(len(at), bool)
        for offset, mark in ((4, "-"), (7, "-"), (13, ":"), (16, ":")):
            is_stamp &= self.bytes[offset:].take(at) == ord(mark)
        at = at[is_stamp]
        past = at + 19 + 4 * ((self.bytes[19:].take(at) | 2) == ord("."))  # or a comma
        for end in (at + 8, at + 16, past):
            self._ending_at[end] = _SPACES
        rests = starts.copy()
        rests[lines[is_stamp]] = past
        return rests

    def before(self, ends: Ints, counts: Ints | None = None) -> Words:
        """Return up to eight bytes before each end, packed into one integer."""
        packed: Words = self._ending_at[ends]
        if counts is not None:
            packed &= _LAST_BYTES.take(counts, mode="clip")
        return packed


class Scan(NamedTuple):
    starts: Ints
    ends: Ints
    values: Floats


def scan(block: Block) -> Scan:
    """Find the runs of digits, then fold each fraction, exponent and group into the run before it."""
    raw = block.bytes
    is_digit = (raw ^ 48) < 10
    is_edge = np.zeros(len(raw), bool)
    np.not_equal(is_digit[1:], is_digit[:-1], out=is_edge[1:])
    edges = np.flatnonzero(is_edge)
    starts, ends = edges[0::2].copy(), edges[1::2]
    if not len(starts):
        return Scan(starts, ends, np.empty(0))
    lengths = ends - starts
    values = _digit_runs(block, starts, ends, lengths)
    before = raw.take(starts - 1)
    gaps = starts.copy()
    gaps[1:] -= ends[:-1]
    is_next, is_minus = gaps == 1, before == ord("-")

    is_fraction = is_next & (before == ord("."))
    is_fraction[1:] &= ~is_fraction[:-1]
    at = np.flatnonzero(is_fraction)
    fractions = values.take(at) * _POWERS[300::-1].take(lengths.take(at), mode="clip")
    at -= 1
    values[at] = values.take(at) + fractions

    is_group = is_next & (before == ord(",")) & (lengths == 3)
    is_group[1:] &= (lengths[:-1] <= 3) & ~is_fraction[:-1] & (before[:-1] != ord(":"))
    at, scale = np.flatnonzero(is_group & ~np.append(is_group[1:], False)), 1000.0
    while len(at) and scale < 1e30:
        values[at - 1] = values[at - 1] * scale + values[at]
        at, scale = at[is_group[at - 1]] - 1, scale * 1000

    is_exponent = is_next & ((before | 32) == ord("e"))
    at = np.flatnonzero((gaps == 2) & (is_minus | (before == ord("+"))))
    is_exponent[at] = (raw.take(starts[at] - 2) | 32) == ord("e")
    is_exponent &= lengths <= 3
    at = np.flatnonzero(is_exponent)
    exponents = np.where(is_minus[at], -values[at], values[at]).astype(np.intp)
    with np.errstate(over="ignore"):
        values[at - 1 - is_fraction[at - 1]] *= _POWERS.take(300 + exponents, mode="clip")

    is_first = ~(is_fraction | is_exponent | is_group)
    at = np.flatnonzero(is_first & is_minus & ~is_next)
    at = at[((raw.take(starts[at] - 2) | 32) - 97) >= 26]  # a hyphen after a letter is no sign
    values[at] *= -1
    starts[at] -= 1
    firsts = np.flatnonzero(is_first)
    last_edges = 2 * firsts - 1  # of the number before each; the first wraps round to the last
    return Scan(starts.take(firsts), np.roll(edges.take(last_edges), -1), values.take(firsts))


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
        self._edges = np.array(sorted({*self._lows.tolist(), *self._highs.tolist()}))
        self.zones = len(self._edges) + 1
        """The intervals' edges cut the number line into this many stretches."""
        self._first = np.searchsorted(self._edges, self._lows, side="right")
        self._past = np.searchsorted(self._edges, self._highs, side="right")
        depth = np.bincount(self._first, minlength=self.zones) - np.bincount(self._past, minlength=self.zones)
        self._watched = np.cumsum(depth) > 0
        self._buckets = self._buckets_of(self._watched)

    def _buckets_of(self, zones: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Return a coarse table of where these zones lie, which spares most values the binary search."""
        buckets, edges, at = (
            np.zeros(1 << (63 - _BUCKET_SHIFT), bool),
            self._bucket(self._edges),
            np.flatnonzero(zones),
        )
        for low, high in zip(edges[at - 1].tolist(), edges[at].tolist(), strict=True):
            buckets[low : high + 1] = True
        return buckets

    def retire(self, zones: NDArray[np.bool_]) -> None:
        """Stop looking for zones of which enough was seen. Those of time stamps and counters soon are."""
        remaining = self._watched & ~zones
        if np.count_nonzero(remaining) < 0.97 * np.count_nonzero(self._watched):
            self._watched, self._buckets = remaining, self._buckets_of(remaining)

    @staticmethod
    def _bucket(magnitudes: Floats) -> NDArray[np.int64]:
        return np.ascontiguousarray(magnitudes).view(np.int64) >> _BUCKET_SHIFT

    def find(self, values: Floats) -> tuple[Ints, Ints]:
        """Return the places of the values whose magnitude lies in an interval, and the zone of each."""
        # A negative value has a negative bucket, which wraps round to that of its magnitude.
        near = np.flatnonzero(self._buckets.take(self._bucket(values)))
        zones = np.searchsorted(self._edges, np.abs(values[near]), side="right")
        inside = self._watched[zones]
        return near[inside], zones[inside]

    def reached(self, zones_seen: NDArray[np.bool_]) -> list[bool]:
        """Tell for each interval whether any of its zones was seen."""
        seen_before = np.concatenate(([0], np.cumsum(zones_seen)))
        reached: list[bool] = (seen_before[self._past] > seen_before[self._first]).tolist()
        return reached
