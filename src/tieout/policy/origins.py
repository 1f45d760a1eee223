"""Holds results to the origins that the configuration lets verify."""

from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import replace

from tieout.model.judgement import Judgement
from tieout.model.report import Origin
from tieout.model.statement import Statement


def origins_of(judgement: Judgement) -> set[Origin]:
    backing = [judgement.support] if judgement.support else judgement.operands
    return {point.record.origin for observation in backing for point in observation.points()}


def refused(
    judgements: Mapping[Statement, Judgement], allowed: Collection[Origin]
) -> dict[Statement, Judgement]:
    """Return a new judgement for each passed result that rests, even in part, on another origin."""
    found = {}
    for statement, judgement in judgements.items():
        if statement.kind != "result" or not judgement.passed:
            continue
        origins = {origin for used in _grounds(statement, judgements) for origin in origins_of(used)}
        if others := sorted(origins.difference(allowed)):
            reason = f"{judgement.reason}, but the configuration lets no {' or '.join(others)} value verify"
            found[statement] = replace(judgement, verdict="unsupported", reason=reason)
    return found


def _grounds(statement: Statement, judgements: Mapping[Statement, Judgement]) -> Iterator[Judgement]:
    waiting, seen = [statement], {statement}
    while waiting:
        judgement = judgements[waiting.pop()]
        yield judgement
        operands = [
            s for s in judgement.derived_from if s.kind == "result" and s in judgements and s not in seen
        ]
        seen.update(operands)
        waiting += operands
