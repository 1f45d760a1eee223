"""Each number's verdict, from the data and the prose together."""

from collections.abc import Sequence
from typing import NamedTuple

from tieout.claims.extraction import Claims
from tieout.evidence.collection import Collection
from tieout.evidence.texts import read_from_prose
from tieout.matching.formulas import Judgements
from tieout.matching.grouping import grouped
from tieout.matching.matcher import match
from tieout.matching.passages.joining import Reading, read_against
from tieout.model.statement import Statement
from tieout.policy.unchecked import as_credited, is_of_other_work, with_gaps
from tieout.sourcing import Sources
from tieout.text.terms import terms

MOSTLY_PROSE = 0.6
"""If this share of the evidence's numbers stands in sentences, it is no experiment's output."""


class Verdicts(NamedTuple):
    claims: list[Claims]
    """With the settings that are sourced figures made results."""
    judgements: Judgements
    of_other_work: set[Statement]
    complete: bool
    """False if there were too many groups in the evidence to compute statistics for all."""


def judge_all(
    claims: Sequence[Claims], collection: Collection, sources: Sources, tolerance: float
) -> Verdicts:
    observations = collection.observations
    in_prose = set(read_from_prose(observations, sources.retrievals))
    has_data = len(in_prose) < MOSTLY_PROSE * len(observations)
    readings = [
        read_against(found.statements, sources.library, sources.agent_notes, has_data, tolerance)
        for found in claims
    ]
    # A label guessed from a sentence would pass what the reading of the whole sentence refused.
    data = {
        False: observations,
        True: [o for o in observations if o not in in_prose] if in_prose else observations,
    }
    mentioned = mentioned_in(claims)
    matches = [
        match(alike, data[is_report], mentioned, tolerance)
        for is_report, alike in grouped(readings, lambda reading: reading.is_report).items()
    ]
    judgements = {s: judgement for found in matches for s, judgement in found.judgements.items()}
    of_other_work = set()
    for reading in readings:
        may_be_unsupplied = not reading.is_report or any(scope.saved for scope in reading.scopes.values())
        for result in (s for s in reading.statements if s.kind == "result"):
            found = judgements[result]
            is_open = found.verdict == "unchecked" or (
                may_be_unsupplied and not _cites_saved(reading, result)
            )
            if is_open and is_of_other_work(result, found):
                of_other_work.add(result)
                judgements[result] = as_credited(found)
            else:
                judgements[result] = with_gaps(result, found, collection.unreadable, bool(collection.sources))
    amended = [_amended(found, reading) for found, reading in zip(claims, readings, strict=True)]
    return Verdicts(amended, judgements, of_other_work, all(found.complete for found in matches))


def _cites_saved(reading: Reading, statement: Statement) -> bool:
    return statement in reading.scopes and bool(reading.scopes[statement].saved)


def _amended(claims: Claims, reading: Reading) -> Claims:
    now = dict(zip(claims.statements, reading.statements, strict=True))
    sections = [s._replace(statements=[now[old] for old in s.statements]) for s in claims.sections]
    return claims._replace(statements=reading.statements, sections=sections)


def mentioned_in(claims: Sequence[Claims]) -> set[str]:
    found = {term for document in claims for statement in document.statements for term in statement.subject}
    return found.union(*(terms(sentence.text) for document in claims for sentence in document.sentences))
