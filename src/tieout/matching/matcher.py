"""Gives each statement its judgement: a first hearing, a review, and then what must be computed."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tieout.matching import company, repeats, table_arithmetic
from tieout.matching.aggregates import aggregate
from tieout.matching.candidates import weighed_for
from tieout.matching.chance import STRONG_FIT
from tieout.matching.derivation import derive_all
from tieout.matching.direct import Outcome
from tieout.matching.facet_terms import IS_SPREAD
from tieout.matching.formulas import Judgements
from tieout.matching.grouping import grouped
from tieout.matching.hearing import Hearing
from tieout.matching.index import Index
from tieout.matching.passages.joining import Reading, joined
from tieout.matching.review.reviewing import review
from tieout.matching.search import Search
from tieout.matching.settings import judge_setting
from tieout.model.judgement import Doubt, Judgement
from tieout.model.observation import Observation
from tieout.model.statement import Part, Statement


class Matches(NamedTuple):
    judgements: Judgements
    complete: bool
    """False if there were too many groups in the evidence to compute statistics for all."""


def match(
    documents: Sequence[Reading],
    observations: Sequence[Observation],
    mentioned: set[str],
    tolerance: float,
) -> Matches:
    """Judge the statements of each document. `mentioned` holds every term of the documents."""
    if any(statement.part is Part.SPREAD for reading in documents for statement in reading.statements):
        mentioned = mentioned | {IS_SPREAD}
    aggregates = aggregate(observations, mentioned)
    index = Index(observations, aggregates)
    judgements: Judgements = {}
    for reading in documents:
        index.forget()
        judgements |= _judge_document(index, reading, mentioned, tolerance)
    return Matches(judgements, aggregates.complete)


def _judge_document(index: Index, reading: Reading, mentioned: set[str], tolerance: float) -> Judgements:
    statements = reading.statements
    settings = {s: Search(index, s, tolerance) for s in statements if s.kind == "setting"}
    judgements = {statement: judge_setting(search) for statement, search in settings.items()}
    results = [statement for statement in statements if statement.kind == "result"]
    hearing = Hearing(index, results, tolerance)
    searches = {s: settings.get(s) or hearing.searches[s] for s in statements}
    outcomes = review(hearing)
    judgements |= {statement: outcome.judgement for statement, outcome in outcomes.items()}
    _derive_in_tables(searches, judgements)

    judgements |= {s: joined(reading, s, judgements[s]) for s in results}
    by_prose = {s: judgements[s] for s in results if judgements[s] is reading.judgements.get(s)}
    derive_all(index, searches, hearing.suggested, mentioned, judgements)
    repeats.accept_repeats(searches, results, judgements)
    loose = [s for s in results if s not in by_prose and _is_loose(outcomes[s], judgements[s])]
    company.doubt_among_failures(results, loose, judgements)
    for statement in results:
        now, before = judgements[statement], by_prose.get(statement)
        if before is None:
            candidates = weighed_for(searches[statement], outcomes[statement].nearest)
            judgements[statement] = replace(now, candidates=candidates)
        elif now.passed and not _may_overrule(searches[statement], before, now):
            judgements[statement] = before
    return judgements


def _is_loose(outcome: Outcome, judgement: Judgement) -> bool:
    """Tell whether a result's words leave open which value backs it."""
    is_plain = outcome.judgement.passed and outcome.docket is None
    return judgement.support is not None and not is_plain and outcome.fit < STRONG_FIT


def _derive_in_tables(searches: Mapping[Statement, Search], judgements: Judgements) -> None:
    for table in grouped((s for s in searches if s.place), lambda s: s.place and s.place.grid).values():
        if results := [searches[s] for s in table if s.kind == "result"]:
            table_arithmetic.derive(results, [s for s in table if s.kind == "setting"], judgements)


def _may_overrule(search: Search, by_prose: Judgement, now: Judgement) -> bool:
    """Arithmetic on the document's own figures needs no page, but other data cannot stand in for one."""
    if by_prose.rival and not by_prose.passed and _is_a_stray_formula(search, now):
        return False
    if by_prose.passed or by_prose.doubt not in (Doubt.CITATION, Doubt.RIVAL):
        return True
    is_another_subjects = by_prose.doubt is Doubt.RIVAL and by_prose.rival is not None
    return bool(now.derived_from) and (search.is_change or not is_another_subjects)


def _is_a_stray_formula(search: Search, now: Judgement) -> bool:
    """Some two figures of other sentences give almost any share."""
    is_far = [operand.sentence is not search.statement.sentence for operand in now.derived_from]
    return bool(is_far) and all(is_far) and not (search.is_change or search.statement.place)
