"""Gives each statement its judgement: tables first, then prose, then what must be computed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec.structs import replace

from tieout.matching import direct, ownership, pairs, repeats, sentence_arithmetic, table_arithmetic
from tieout.matching.aggregates import aggregate
from tieout.matching.alignment import align, belief, teach_labels, weighted
from tieout.matching.facet_terms import IS_SPREAD, MARK
from tieout.matching.formulas import Judgements
from tieout.matching.index import Index
from tieout.matching.search import Search
from tieout.matching.settings import judge_setting
from tieout.matching.significance import Significance, figure_claimed
from tieout.model.judgement import Doubt
from tieout.model.observation import Observation
from tieout.model.report import ACCUSING
from tieout.model.statement import Part, Statement, Terms

REPORTED = f"{MARK}reported"
REPORTED_BONUS = 0.3
"""Prose mostly repeats what the tables show."""
SENTENCE_WEIGHT = 0.6
PASSAGE_WEIGHT = 0.4
"""What it is worth to share facets with the numbers of the same sentence, and of the same passage."""
PASSAGE_REACH = 8
SURE_SHARE = 0.6

_Key = TypeVar("_Key", bound=Hashable)


class Matches(NamedTuple):
    judgements: Judgements
    complete: bool
    """False if there were too many groups in the evidence to compute statistics for all."""


def match(
    documents: Sequence[Sequence[Statement]],
    observations: Sequence[Observation],
    mentioned: set[str],
    tolerance: float,
) -> Matches:
    """Judge the statements of each document. `mentioned` holds every term of the documents."""
    if any(statement.part is Part.SPREAD for statements in documents for statement in statements):
        mentioned = mentioned | {IS_SPREAD}
    aggregates = aggregate(observations, mentioned)
    index = Index(observations, aggregates)
    judgements: Judgements = {}
    for statements in documents:
        index.forget()
        judgements |= _Matcher(index, statements, mentioned, tolerance).run()
    return Matches(judgements, aggregates.complete)


def _grouped(
    statements: Iterable[Statement], key: Callable[[Statement], _Key]
) -> dict[_Key, list[Statement]]:
    groups: defaultdict[_Key, list[Statement]] = defaultdict(list)
    for statement in statements:
        groups[key(statement)].append(statement)
    return groups


def _is_same_amount(a: Statement, b: Statement) -> bool:
    """Tell a repeat, and the two halves of "80 s (1.3 min)", from a second value."""
    is_conversion = a.quantity.dimension is b.quantity.dimension and a.quantity.unit != b.quantity.unit
    return a.quantity.value == b.quantity.value or (
        is_conversion and a.sentence is b.sentence and abs(a.extent[0] - b.extent[0]) < 14
    )


class _Matcher:
    def __init__(
        self, index: Index, statements: Sequence[Statement], mentioned: set[str], tolerance: float
    ) -> None:
        self._index = index
        self._statements = statements
        self._mentioned = mentioned
        self._results = [statement for statement in statements if statement.kind == "result"]
        wordings = {
            value: {(s.own_words, s.sentence.passage) for s in same}
            for value, same in _grouped(self._results, lambda s: abs(s.quantity.value)).items()
        }
        self._searches = {
            s: Search(index, s, tolerance, len(wordings.get(abs(s.quantity.value), ())) > 1)
            for s in statements
        }
        self._sentences = _grouped(statements, lambda statement: statement.sentence)
        self._judgements: Judgements = {}
        self._backing: dict[Statement, int] = {}
        self._suggested: dict[Statement, Terms] = {}

    def run(self) -> Judgements:
        for statement in self._statements:
            if statement.kind == "setting":
                self._judgements[statement] = judge_setting(self._searches[statement])
        tables = _grouped(
            (s for s in self._statements if s.place), lambda s: s.place and s.place.grid
        ).values()
        cells = [[self._searches[s] for s in table if s.kind == "result"] for table in tables]
        for searches in filter(None, cells):
            self._judge_table(searches)
        for searches, table in zip(cells, tables, strict=True):
            teach_labels(self._index, {s: self._backing[s] for s in table if s in self._backing})
            if searches:
                table_arithmetic.derive(searches, [s for s in table if s.kind == "setting"], self._judgements)
        self._index.teach(np.array(sorted(set(self._backing.values())), np.intp), [REPORTED])
        for passage in _grouped(
            (s for s in self._results if not s.place), lambda s: s.sentence.passage
        ).values():
            self._judge_passage(passage)
        self._derive()
        repeats.accept_repeats(self._searches, self._results, self._judgements)
        ownership.dispute_shared_values(self._index, self._results, self._judgements)
        return self._judgements

    def _judge(
        self, statement: Statement, expected: Terms, nearby: Terms, *taken: set[int]
    ) -> direct.Outcome:
        outcome = direct.judge(self._searches[statement], expected, nearby, *taken)
        self._judgements[statement] = outcome.judgement
        self._suggested[statement] = {**expected, **nearby}
        if outcome.at is not None:
            self._backing[statement] = outcome.at
        return outcome

    def _judge_table(self, searches: list[Search]) -> None:
        outcomes = {s: self._judge(s, expected, {}, set(), set()) for s, expected in align(searches).items()}
        rows = _grouped(outcomes, lambda s: s.place and s.place.row)
        columns = _grouped(outcomes, lambda s: s.place and s.place.column)
        for statement, outcome in outcomes.items():
            if outcome.is_aligned and outcome.judgement.verdict in ACCUSING and statement.place:
                lines = rows[statement.place.row], columns[statement.place.column]
                # A pattern is clear evidence only if most of the row and most of the column follow it.
                if any(
                    sum(s in self._backing for s in line) < max(1, SURE_SHARE * (len(line) - 1))
                    for line in lines
                ):
                    self._judgements[statement] = replace(outcome.judgement, verdict="unsupported")

    def _judge_passage(self, passage: list[Statement]) -> None:
        reported = {REPORTED: REPORTED_BONUS}
        hits = {s: self._searches[s].hits(6, self._searches[s].said(), reported) for s in passage}
        beliefs = {s: belief(self._index, hits[s]) for s in passage if hits[s] and s.quantity.digits > 1}
        for at, statement in enumerate(passage):
            around = [
                s for s in passage[max(0, at - PASSAGE_REACH) : at + PASSAGE_REACH + 1] if s is not statement
            ]
            mates = [s for s in around if s.sentence is statement.sentence]
            nearby = Counter(reported)
            for group, weight in ((mates, SENTENCE_WEIGHT), (around, PASSAGE_WEIGHT)):
                voters = [
                    beliefs[s] for s in group if s in beliefs and s.quantity.value != statement.quantity.value
                ]
                votes: Counter[str] = Counter()
                for found in voters:
                    votes.update(found)
                shares = {
                    term: vote / len(voters) for term, vote in votes.items() if vote >= 0.4 * len(voters)
                }
                nearby.update(weighted(shares, weight))
            taken = [
                {
                    hit.at
                    for other in group
                    if not _is_same_amount(other, statement)
                    for hit in hits[other]
                    if hit.score >= hits[other][0].score - direct.CLOSE_SECOND
                }
                for group in (mates, around)
            ]
            self._judge(statement, {}, nearby, *taken)

    def _derive(self) -> None:
        siblings = pairs.Siblings(self._index)
        significance = Significance(self._index, self._statements, self._mentioned)
        judgements = self._judgements
        passages = _grouped(
            self._statements, lambda s: (s.place.grid, s.place.row) if s.place else s.sentence.passage
        )
        for passage in passages.values():
            for at, statement in enumerate(passage):
                if statement.kind == "setting":
                    continue
                search, sentence = self._searches[statement], self._sentences[statement.sentence]
                before = judgements[statement]
                if not before.passed and before.doubt is not Doubt.OPERAND:
                    around = (
                        sentence
                        if statement.place
                        else [*dict.fromkeys((*sentence, *passage[max(0, at - PASSAGE_REACH) : at + 4]))]
                    )
                    found = sentence_arithmetic.derive(search, around, judgements)
                    if found is None and figure_claimed(search):
                        found = significance.derive(search, sentence, judgements)
                    elif (found is None or found.verdict == "unsupported") and (
                        search.is_change or before.doubt is not Doubt.RIVAL or statement.quantity.unit
                    ):
                        found = pairs.derive(search, siblings, self._suggested[statement]) or found
                    if found and (
                        found.passed or before.doubt is not Doubt.RIVAL or found.doubt is Doubt.OPERAND
                    ):
                        judgements[statement] = found
                if not statement.place:
                    judgements[statement] = sentence_arithmetic.with_change(search, sentence, judgements)
