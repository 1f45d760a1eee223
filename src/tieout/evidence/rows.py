"""Observations from rows under a header: delimited files, and tables printed into logs."""

import math
import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from tieout.evidence.facets import LONGEST_KEY, MOST_FACETS, is_name, name_facets, parameter_kind
from tieout.evidence.literals import Literal, parse_printed
from tieout.evidence.logs.line import cell_values
from tieout.evidence.timings import is_about_method, with_method
from tieout.evidence.tree import TreeReader, prose_observations
from tieout.model.observation import ROWS, Facet, FacetKind, Observation, Record
from tieout.numbers.grammar import Notation
from tieout.numbers.units import unit_in_label
from tieout.text.cues import METRICS
from tieout.text.grids import is_numeric
from tieout.text.terms import words

Row = tuple[int, Sequence[str]]
"""A line number and the cells."""

BLANKS = frozenset(["", "-", "--", "—", "–", "nan", "na", "n/a", "none", "null", "inf", "-inf"])
_FLAGS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_PLAIN_NUMBER = re.compile(r"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d{1,3})?", re.ASCII)
_SAMPLE_ROWS = 200


class Places(NamedTuple):
    """How locators name the rows and cells of a table."""

    rows: str
    cells: str = ""
    """For a sheet, whose cells have addresses such as B7."""
    first_column: int = 0

    def row(self, number: int) -> str:
        return f"{self.rows} {number}"

    def cell(self, number: int, at: int, key: str) -> str:
        at += self.first_column
        if self.cells:
            return f"{self.cells} {_letters(at)}{number}"
        return f"{self.rows} {number}, column {key or at + 1}"


LINES = Places("line")


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class _Holds(Enum):
    NUMBERS = auto()
    FLAGS = auto()
    TEXT = auto()


def read_rows(
    header: Sequence[str],
    rows: Sequence[Row],
    within: Record,
    notation: Notation = Notation.POINT,
    places: Places = LINES,
) -> list[Observation]:
    width = max(len(header), *(len(cells) for _, cells in rows)) if rows else 0
    keys = [header[at].strip()[:LONGEST_KEY] if at < len(header) else "" for at in range(width)]
    sample = rows[:: max(1, len(rows) // _SAMPLE_ROWS)]
    columns = [[cells[at].strip() for _, cells in sample if at < len(cells)] for at in range(width)]
    holds = [_holds(column) for column in columns]
    kinds = [
        _parameter_kind(key, column, at) for at, (key, column) in enumerate(zip(keys, columns, strict=True))
    ]
    units = [unit_in_label(key) for key in keys]
    states_method = any(map(is_about_method, keys))
    found: list[Observation] = []
    for position, (line, raw_cells) in enumerate(rows):
        cells = [
            (at, text) for at, raw in enumerate(raw_cells) if (text := raw.strip()).lower() not in BLANKS
        ]
        facets = list(within.facets)
        for at, text in cells:
            if holds[at] is _Holds.TEXT and is_name(text) and text[0] not in "{[":
                facets += name_facets(keys[at] or f"column {at + 1}", text)
            elif holds[at] is _Holds.NUMBERS and (kind := kinds[at]):
                facets.append(Facet(keys[at], text, kind))
        record = Record(within.source, tuple(facets[:MOST_FACETS]), within.origin)
        start = len(found)
        found.append(Observation(1.0, ROWS, record, places.row(line), "", flag=True))
        for at, text in cells:
            key, locator = keys[at], places.cell(line, at, keys[at])
            has_point = notation is Notation.POINT or isinstance(raw_cells[at], Literal)
            if has_point and _PLAIN_NUMBER.fullmatch(text):
                if math.isfinite(value := float(text)):
                    found.append(Observation(value, key, record, locator, text, units[at], position))
            elif holds[at] is _Holds.FLAGS and text.lower() in _FLAGS:
                found.append(
                    Observation(_FLAGS[text.lower()], key, record, locator, text, None, position, True)
                )
            elif text[0] in "{[" and (data := parse_printed(text)) is not None:
                TreeReader(found, f"{locator} ").read(data, record, key)
            elif is_numeric(text):
                found += [
                    Observation(
                        quantity.value, label, record, locator, text, quantity.unit or units[at], position
                    )
                    for label, quantity in cell_values(key, text, notation)
                ]
            elif " " in text or "=" in text:
                found += prose_observations(text, record, locator)
        if states_method:
            found[start:] = with_method({keys[at]: text for at, text in cells}, found[start:])
    return found


def _holds(column: list[str]) -> _Holds:
    filled = [text for text in column if text.lower() not in BLANKS]
    if filled and all(text.lower() in _FLAGS for text in filled):
        return _Holds.FLAGS
    numbers = sum(bool(_PLAIN_NUMBER.fullmatch(text)) or is_numeric(text) for text in filled)
    return _Holds.NUMBERS if numbers * 2 > len(filled) else _Holds.TEXT


def _parameter_kind(key: str, column: list[str], at: int) -> FacetKind | None:
    if kind := parameter_kind(key):
        return kind
    # A table's first column names its rows, unless it is plainly a measurement.
    is_short = all(len(text.rstrip("0%")) <= 7 for text in column)
    return FacetKind.PARAMETER if at == 0 and is_short and METRICS.isdisjoint(words(key)) else None
