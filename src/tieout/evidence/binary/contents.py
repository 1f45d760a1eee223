"""What the readers of binary formats share: their result, their limits, and the text of a typed cell."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from tieout.errors import TieoutError
from tieout.evidence.literals import Literal
from tieout.evidence.rows import Places, Row, read_rows
from tieout.evidence.tables import notation_in
from tieout.model.observation import Facet, Observation, Record
from tieout.numbers.grammar import Notation
from tieout.text.own_output import OWN_OUTPUT, is_own_output

MOST_CELLS = 1_000_000
"""Of one file. Each takes about half a kilobyte of memory on its way to a verdict."""
LARGEST_UNPACKED = 200_000_000
"""Bytes."""
MOST_TEXT = 16_000_000
"""Characters in all cells of one file: as many as the largest CSV file that is read whole has."""


class Gap(NamedTuple):
    reason: str
    may_hold_results: bool = True


@dataclass
class Contents:
    observations: list[Observation] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    """The parts that were not read."""
    cells: int = 0
    characters: int = 0

    def reserve(self, cells: int = 0, characters: int = 0) -> None:
        """Count what is about to be read. A table is read whole or not at all: a part has other means."""
        if self.cells + cells > MOST_CELLS:
            raise TieoutError(f"past the limit of {MOST_CELLS:,} cells in a file; export a summary")
        if self.characters + characters > MOST_TEXT:
            raise TieoutError(
                f"past the limit of {MOST_TEXT // 10**6} MB of text in a file; export a summary"
            )
        self.cells += cells
        self.characters += characters

    def refuses_as_own(self, header: Sequence[str]) -> bool:
        """Recognise a report in CSV that was converted to this format."""
        if is_own := is_own_output(",".join(header)):
            self.gaps.append(Gap(OWN_OUTPUT, may_hold_results=False))
        return is_own

    def add_table(self, header: Sequence[str], rows: Sequence[Row], within: Record, name: str = "") -> None:
        """`name` opens each locator."""
        if not self.refuses_as_own(header):
            notation = notation_in(rows) or Notation.POINT
            self.observations += read_rows(header, rows, within, notation, Places(f"{name}row"))


def within(record: Record, facets: Sequence[Facet]) -> Record:
    return Record(record.source, (*record.facets, *facets), record.origin)


def cell_text(value: object) -> str:
    """Return a stored number as a `Literal`, which no decimal comma elsewhere in the table can change."""
    if isinstance(value, str):
        return value
    if value is None or isinstance(value, bytes):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float | Decimal):
        return Literal(str(value).removesuffix(".0")) if math.isfinite(value) else ""
    if isinstance(value, timedelta):
        return f"{value.total_seconds()} s"
    if isinstance(value, list | dict):
        return json.dumps(value, default=cell_text, ensure_ascii=False)
    return str(value)
