"""The first hearing: each result against single observations, tables first, as prose reuses their names."""

from collections.abc import Mapping, Sequence, Set

import numpy as np
from msgspec.structs import replace

from tieout.matching.alignment import align, teach_labels
from tieout.matching.direct import Outcome, judge
from tieout.matching.grouping import grouped
from tieout.matching.index import Index
from tieout.matching.neighbours import NO_NEIGHBOURS, REPORTED, Neighbours, neighbours_in
from tieout.matching.review.naming import Naming
from tieout.matching.search import Search
from tieout.model.report import ACCUSING
from tieout.model.statement import Statement, Terms

SURE_SHARE = 0.6
"""A table's pattern is clear evidence only if this much of a cell's row, and of its column, follows it."""


class Hearing:
    def __init__(self, index: Index, results: Sequence[Statement], tolerance: float) -> None:
        contested = {
            value
            for value, same in grouped(results, lambda s: abs(s.quantity.value)).items()
            if len({(s.own_words, s.sentence.passage) for s in same}) > 1
        }
        self.index = index
        self.searches = {s: Search(index, s, tolerance, abs(s.quantity.value) in contested) for s in results}
        self.outcomes: dict[Statement, Outcome] = {}
        self.suggested: dict[Statement, Terms] = {}
        """What a result's table, or its neighbours, lead one to expect."""
        self._naming = Naming(index)
        self._hear_tables()
        prose = (search for statement, search in self.searches.items() if not statement.place)
        for passage in grouped(prose, lambda search: search.statement.sentence.passage).values():
            for search, neighbours in zip(passage, neighbours_in(passage), strict=True):
                self._hear(search.statement, {}, neighbours)
        self.outcomes = {result: self.outcomes[result] for result in results}

    def _hear(self, statement: Statement, expected: Terms, neighbours: Neighbours) -> None:
        search = self.searches[statement]
        if statement.partner in self.outcomes and (rival := self.outcomes[statement.partner].judgement.rival):
            search.true_mean = rival.value
        self.outcomes[statement] = judge(search, expected, neighbours, self._naming)
        self.suggested[statement] = expected or neighbours.suggested

    def _hear_tables(self) -> None:
        tables = grouped((s for s in self.searches if s.place), lambda s: s.place and s.place.grid).values()
        for table in tables:
            self._hear_table(table)
        backing = {s: outcome.at for s, outcome in self.outcomes.items() if outcome.at is not None}
        for table in tables:
            teach_labels(self.index, {s: backing[s] for s in table if s in backing})
        self.index.teach(np.array(sorted(set(backing.values())), np.intp), [REPORTED])

    def _hear_table(self, table: list[Statement]) -> None:
        for statement, expected in align([self.searches[s] for s in table]).items():
            self._hear(statement, expected, NO_NEIGHBOURS)
        heard = {statement: self.outcomes[statement] for statement in table}
        self.outcomes |= withdrawn(heard, {s for s in table if heard[s].is_aligned})


def withdrawn(outcomes: Mapping[Statement, Outcome], among: Set[Statement]) -> dict[Statement, Outcome]:
    """Return the accused cells whose row or column is too little understood, as merely unsupported."""
    cells = {s: s.place for s in outcomes if s.place}
    rows = grouped(cells, lambda s: (cells[s].grid, cells[s].row))
    columns = grouped(cells, lambda s: (cells[s].grid, cells[s].column))

    def is_sure(line: list[Statement]) -> bool:
        return sum(outcomes[s].judgement.passed for s in line) >= max(1, SURE_SHARE * (len(line) - 1))

    return {
        s: outcomes[s]._replace(judgement=replace(outcomes[s].judgement, verdict="unsupported"))
        for s, place in cells.items()
        if s in among
        and outcomes[s].judgement.verdict in ACCUSING
        and not (is_sure(rows[place.grid, place.row]) and is_sure(columns[place.grid, place.column]))
    }
