"""Amends a check for a repository: which numbers are results there, and what their scripts imply."""

import dataclasses
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tieout.examination import Examination
from tieout.matching.sole import by_sole_values
from tieout.measurements.reported import announces_sample, is_chosen_or_sample, is_small_count, looks_measured
from tieout.measurements.surroundings import Surroundings
from tieout.measurements.trails import Tracker, Trail
from tieout.model.judgement import Doubt, Judgement
from tieout.model.report import ACCUSING
from tieout.model.statement import Grid, Statement

_NO_RESULT = Judgement(verdict="unchecked", reason="reads as a version, a limit, a default or a sample")
_ABSENT = Judgement(verdict="unsupported", reason="no result file holds this value", doubt=Doubt.ABSENT)


class Followed(NamedTuple):
    examination: Examination
    trails: dict[Statement, Trail]
    headings: dict[Statement, str]


def follow(examination: Examination, tracker: Tracker, paths: Mapping[str, str]) -> Followed:
    """`paths` leads from each document's name in the report to its path in the project."""
    judgements, collection = dict(examination.judgements), examination.collection
    tolerance = examination.policy.configuration.tolerance
    judgements |= by_sole_values(judgements, collection.observations, tolerance, tracker.has_script)
    amended, trails, headings = [], {}, {}
    for document, claims in zip(examination.documents, examination.claims, strict=True):
        surroundings, statements = Surroundings(document), []
        copied = _copied_from_results(claims.statements, judgements, surroundings)
        tables = {statement.place.grid for statement in copied if statement.place}
        for statement in claims.statements:
            if statement.kind == "result":
                judgement, section = judgements[statement], surroundings.section_of(statement.span)
                if judgement.verdict == "unchecked" and not (
                    collection.unreadable or statement.credited or statement.cited
                ):
                    judgement = (
                        _ABSENT  # a repository without results has no excuse, unlike a check without evidence
                    )
                trail = tracker.trail(statement, judgement, paths[document.name], section)
                if statement in copied or _is_result(statement, judgement, trail, surroundings, tables):
                    judgements[statement], trails[statement] = _in_light_of(trail, judgement, examination)
                    headings[statement] = section.headings
                else:
                    statement = replace(statement, kind="setting")
                    judgements[statement] = _NO_RESULT
            statements.append(statement)
        amended.append(claims._replace(statements=statements))
    return Followed(dataclasses.replace(examination, claims=amended, judgements=judgements), trails, headings)


def _copied_from_results(
    statements: Sequence[Statement], judgements: Mapping[Statement, Judgement], surroundings: Surroundings
) -> set[Statement]:
    """A number that a result file holds is no sample. Nor is the rest of a column or listing of such."""
    groups: defaultdict[Hashable, list[Statement]] = defaultdict(list)
    for statement in (statement for statement in statements if statement.kind == "result"):
        if place := statement.place:
            groups[place.grid, place.column].append(statement)
        elif (lead_in := surroundings.lead_in_to_output(statement)) is not None:
            groups[lead_in] += [statement] * (not announces_sample(lead_in))
        elif statement.quantity.digits >= 3 and not statement.quantity.whole:
            groups[statement].append(statement)
    return {
        statement
        for group in groups.values()
        if 3 * sum(judgements[member].passed and member.quantity.digits > 1 for member in group) >= len(group)
        for statement in group
    }


def _is_result(
    statement: Statement, judgement: Judgement, trail: Trail, surroundings: Surroundings, tables: set[Grid]
) -> bool:
    """`tables` are those that have a column of results."""
    is_backed = bool(trail.files) and (judgement.verdict in ACCUSING or not trail.unscripted)
    if is_chosen_or_sample(statement, surroundings):
        return False
    if statement.place and statement.place.grid in tables:
        return True
    return (is_backed and not is_small_count(statement)) or looks_measured(statement, surroundings)


def _in_light_of(trail: Trail, judgement: Judgement, examination: Examination) -> tuple[Judgement, Trail]:
    is_open = judgement.verdict == "unsupported" or (
        judgement.verdict == "unchecked" and not examination.collection.unreadable
    )
    if trail.printers and is_open and judgement.doubt is not Doubt.CITATION:
        reason = f"{trail.printers[0].name} may measure it, but its output is not committed; --rerun runs it"
        return Judgement(verdict="unchecked", reason=reason), trail
    is_fetched = any(link.url == trail.url for link in examination.links)
    if trail.url and judgement.passed and trail.unscripted:
        reason = f"it cites {trail.url}, and no script writes {trail.unscripted[0]}, which holds it"
        return Judgement(verdict="unchecked", reason=reason), Trail({}, (), trail.url)
    if trail.url and not is_fetched and is_open:
        return Judgement(verdict="unchecked", reason=f"it cites {trail.url}, which --online checks"), trail
    if judgement.verdict == "unchecked" and is_open and not trail.url:
        return _ABSENT, trail  # other work is credited, but with no address
    return judgement, trail._replace(printers=())
