"""Doubts a short number whose companions all fail: some value matches almost any such."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from tieout.matching.formulas import Judgements
from tieout.matching.grouping import grouped
from tieout.model.judgement import Doubt, Judgement
from tieout.model.quantity import Quantity
from tieout.model.statement import Part, Statement
from tieout.numbers.rounding import roundness

FEWEST_MATES = 3
LEAST_PASSING = 0.3
"""Of the other results of a row, a column or a document, if a short number in them is to be believed."""


def doubt_lone_matches(results: Sequence[Statement], judgements: Judgements) -> None:
    for statement, why in [*_ends_of_ranges(results, judgements), *_cells(results, judgements)]:
        judgement = judgements[statement]
        if judgement.passed and judgement.support and is_short(statement.quantity):
            judgements[statement] = _doubted(judgement, why)


def doubt_among_failures(
    results: Sequence[Statement], loose: Iterable[Statement], judgements: Judgements
) -> None:
    """`loose` holds the results whose words do not pick out their backing."""
    others, passing = len(results) - 1, sum(judgements[result].passed for result in results) - 1
    if others < FEWEST_MATES or passing >= LEAST_PASSING * others:
        return
    for statement in loose:
        if judgements[statement].passed and is_short(statement.quantity, digits=3):
            judgements[statement] = _doubted(judgements[statement], "little else in the document is backed")


def is_short(quantity: Quantity, digits: int = 2) -> bool:
    return bool(round(abs(quantity.value) / roundness(quantity)) < 10**digits)


def _doubted(judgement: Judgement, why: str) -> Judgement:
    reason = f"{judgement.reason}, which may be a coincidence: {why}"
    return replace(judgement, verdict="unsupported", reason=reason, exact=None, doubt=Doubt.COINCIDENCE)


def _ends_of_ranges(results: Sequence[Statement], judgements: Judgements) -> Iterator[tuple[Statement, str]]:
    for high in results:
        if high.part is Part.HIGH and (low := high.partner) and low.kind == "result":
            for end, other in ((low, high), (high, low)):
                if not judgements[other].passed and judgements[other].doubt is not Doubt.COINCIDENCE:
                    yield end, "nothing backs the other end of its range"


def _cells(results: Sequence[Statement], judgements: Judgements) -> Iterator[tuple[Statement, str]]:
    cells = [s for s in results if s.place]
    rows = grouped(cells, lambda s: s.place and (s.place.grid, s.place.row))
    columns = grouped(cells, lambda s: s.place and (s.place.grid, s.place.column))
    mates: dict[Statement, list[tuple[int, int]]] = {cell: [] for cell in cells}
    for line in (*rows.values(), *columns.values()):
        passing = sum(judgements[cell].passed for cell in line)
        for cell in line:
            mates[cell].append((passing - judgements[cell].passed, len(line) - 1))
    for cell, lines in mates.items():
        if sum(size for _, size in lines) >= FEWEST_MATES and all(
            passing <= LEAST_PASSING * size for passing, size in lines
        ):
            yield cell, "little else in its row and column is backed"
