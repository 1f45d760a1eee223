"""Joins the verdicts of prose with those of data, and tells a research report from an experiment's."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tieout.matching.formulas import Judgements
from tieout.matching.passages.library import Library
from tieout.matching.passages.own_numbers import is_writers_own
from tieout.matching.passages.scope import Scope, scope_of
from tieout.model.judgement import Doubt, Judgement
from tieout.model.report import ACCUSING
from tieout.model.retrieval import Excerpt
from tieout.model.statement import Statement

FROM_PAGES = 0.3
FROM_SENTENCES = 0.5
"""A document is a research report if this share of its numbers cites or rests on pages, or
rests on any sentences."""


class Reading(NamedTuple):
    """One document, read against the prose."""

    statements: list[Statement]
    """With what was taken for a setting made a result, where it is a sourced figure."""
    judgements: Judgements
    """For the results on which the prose has a say."""
    scopes: Mapping[Statement, Scope]
    is_report: bool
    """It reports what it read, and has no experiment of its own."""


def read_against(
    statements: Sequence[Statement], library: Library, notes: set[Excerpt], has_data: bool, tolerance: float
) -> Reading:
    """`has_data` says that most of the evidence's numbers stand outside its prose."""
    if not library.excerpts or not statements:
        return Reading(list(statements), {}, {}, False)
    from tieout.matching.passages.matcher import match_passages  # most experiments have no prose

    promoted = as_results(statements)
    scopes = {result: scope_of(result, library) for result in promoted.values()}
    by_prose = match_passages(scopes, library, notes, tolerance)
    is_report = (bool(library.pages) and not has_data) or _rests_on_prose(by_prose, scopes)
    kept, judgements = [], {}
    for statement, result in promoted.items():
        if statement.about_own_work and not is_report:
            scopes[result] = Scope()  # "we reach 91%, above X [3]" does not credit the 91% to [3]
        is_sourced = is_report or bool(scopes[result].saved)
        # The 40 of "we read 40 papers" is the author's own even in a research report.
        is_own = statement.about_own_work and not statement.cited and statement.quantity.unit is None
        kept.append(result if is_sourced and not is_own else statement)
        if is_report and by_prose[result].verdict == "unsupported" and is_writers_own(statement):
            kept[-1] = replace(statement, kind="setting", partner=None)
        support = by_prose[result].support
        is_heard = is_sourced or (support is not None and support.record.origin != "supplied")
        if kept[-1].kind == "result" and is_heard and not (statement.about_own_work and not is_report):
            judgements[result] = by_prose[result]
    return Reading(kept, judgements, scopes, is_report)


def as_results(statements: Sequence[Statement]) -> dict[Statement, Statement]:
    """Return each statement as a result. A round figure that was read somewhere is nobody's setting."""
    found: dict[Statement, Statement] = {}
    for s in statements:
        partner = found.get(s.partner) if s.partner else None
        found[s] = s if s.kind == "result" else replace(s, kind="result", parameter="", partner=partner)
    return found


def _rests_on_prose(judgements: Judgements, scopes: Mapping[Statement, Scope]) -> bool:
    from_pages = from_sentences = 0
    for statement, judgement in judgements.items():
        support = judgement.support if judgement.passed else None
        from_pages += (statement.credited and not statement.place) or bool(
            scopes[statement].saved or (support and support.record.origin == "retrieved")
        )
        from_sentences += bool(support and not support.key)
    count = len(judgements)
    return from_pages >= FROM_PAGES * count or from_sentences >= FROM_SENTENCES * count


def joined(reading: Reading, statement: Statement, by_data: Judgement) -> Judgement:
    """Choose between what the data and what the prose say of a result."""
    by_prose = reading.judgements.get(statement)
    if by_prose is None:
        return by_data
    if reading.scopes[statement].is_binding and by_prose.verdict != "unchecked":
        return by_prose
    is_disputed = by_data.verdict in ACCUSING or by_data.doubt is Doubt.RIVAL
    if by_prose.passed:
        # A table that was read both ways is understood better as data.
        is_a_cell = by_prose.support and by_prose.support.key and by_prose.support.record.origin == "supplied"
        return (
            by_data if (by_data.passed or is_disputed) and (is_a_cell or not reading.is_report) else by_prose
        )
    if by_data.passed:
        return by_data
    if reading.is_report:
        return by_data if is_disputed and by_prose.doubt is Doubt.ABSENT and not by_prose.rival else by_prose
    is_telling = by_prose.verdict == "generated" or reading.scopes[statement].saved
    return by_prose if is_telling and not is_disputed else by_data
