"""The scores and the decision."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence

from tieout.model.judgement import Judgement
from tieout.model.quantity import Quantity
from tieout.model.report import ACCUSING, PASSING, Decision, Finding, Scores, Verdict
from tieout.model.statement import Statement
from tieout.text.terms import words

PUBLISHED_TOLERANCE = 0.001


def published_interval(quantity: Quantity) -> tuple[float, float]:
    """Return what the published rule accepts: the digits as written, within 0.1%."""
    size = abs(quantity.value) / quantity.scale
    return size * (1 - PUBLISHED_TOLERANCE), size * (1 + PUBLISHED_TOLERANCE)


def score(
    results: Sequence[Statement],
    judgements: Mapping[Statement, Judgement],
    occurring: Sequence[bool],
    of_other_work: Collection[Statement],
) -> Scores:
    distinct = {_identity(s, judgements[s]): judgements[s].passed for s in results if s not in of_other_work}
    return Scores(
        cas=round(sum(distinct.values()) / len(distinct), 4) if distinct else None,
        cas_published=round(sum(occurring) / len(results), 4) if results else None,
        results=len(results),
        checked=sum(judgements[statement].verdict != "unchecked" for statement in results),
        credited=len(of_other_work),
    )


def _identity(statement: Statement, judgement: Judgement) -> Hashable:
    """Say when two results are one claim repeated: the same backing, or the same value in the same words."""
    if judgement.passed:
        return judgement.support or (frozenset(judgement.operands), abs(statement.quantity.value))
    quantity = statement.quantity
    is_telling = quantity.digits >= 3 and not statement.place
    value = abs(quantity.value), quantity.dimension
    return (
        value
        if is_telling
        else (
            value,
            frozenset(words(statement.own_words)),
            statement.part,
            statement.place and statement.place.row_labels,
        )
    )


def decide(verdicts: Collection[Verdict], findings: Iterable[Finding], complete: bool) -> Decision:
    """`complete` is false if there was no evidence, or a part of a document could not be read."""
    if not ACCUSING.isdisjoint(verdicts) or any(finding.severity == "error" for finding in findings):
        return "fail"
    return "pass" if complete and PASSING.issuperset(verdicts) else "review"
