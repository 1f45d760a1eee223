"""Reads a text of any size in bounded memory."""

import csv
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from tieout.evidence.formats import notation_of_rows
from tieout.evidence.logs.blocks import LONGEST_LINE, blocks_of, in_parallel, read_lines
from tieout.evidence.logs.reader import LogLine, read_log, with_totals
from tieout.evidence.logs.thinning import MOST_LINES, Thinner
from tieout.evidence.rows import read_rows
from tieout.model.observation import Observation, Record
from tieout.numbers.scanner import Floats, Watchlist
from tieout.text.decoding import as_utf8


def read_streamed(
    chunks: Iterator[bytes],
    delimiter: str,
    record: Record,
    intervals: Sequence[tuple[float, float]],
    on_block: Callable[[Floats, int], None],
) -> tuple[list[Observation], str]:
    """Return the observations, and what was left out. `on_block` gets each block's numbers and size."""
    # Freeing one large array makes the allocator keep its pages, which halves the time of a scan.
    np.empty(16 << 20, np.uint8)
    stated = Watchlist(intervals)
    thinner = Thinner(stated.zones)
    for block in in_parallel(partial(read_lines, stated=stated), blocks_of(as_utf8(chunks))):
        thinner.feed(block)
        stated.retire(thinner.satisfied)
        on_block(block.numbers.values, len(block.data))
    lines = thinner.lines()
    found = _read_rows(lines, delimiter, record) if delimiter else read_log(lines, record)
    if thinner.overflowed:
        return found, f"over {MOST_LINES:,} unlike lines; past them only stated values were looked for"
    if thinner.has_cut_numbers:
        return found, f"of lines longer than {LONGEST_LINE:,} characters, only the start was read"
    return found, ""


def _read_rows(lines: list[LogLine], delimiter: str, record: Record) -> list[Observation]:
    rows = [
        (number, next(csv.reader([text.replace("\r", "")], delimiter=delimiter), []))
        for number, text, _ in lines
    ]
    notation, _ = notation_of_rows(rows, delimiter)
    start = next((at for at, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
    found = []
    for row, (_, _, totals) in zip(rows[start + 1 :], lines[start + 1 :], strict=True):
        read = read_rows(rows[start][1], [row], record, notation)
        found += with_totals(read, totals) if totals else read
    return found
