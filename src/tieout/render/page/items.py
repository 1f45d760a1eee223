"""What the page's script knows about each claim, finding and gap."""

from collections.abc import Iterator

from msgspec import Struct

from tieout.checked import Checked
from tieout.model.judgement import Judgement
from tieout.model.observation import Observation
from tieout.model.quantity import Dimension
from tieout.model.report import Claim, Finding, Role
from tieout.model.statement import Statement
from tieout.numbers.rounding import shown
from tieout.render.entries import entries_of, label_of
from tieout.render.formats import tables_of
from tieout.render.page.exhibits import Exhibits
from tieout.render.text import place_of, printable
from tieout.reporting import cited_by


class Cited(Struct, array_like=True):
    role: Role
    exhibit: int
    factor: float
    """Turns the evidence's value into the claim's unit."""


class PageItem(Struct, omit_defaults=True, kw_only=True):
    label: str
    title: str
    place: str
    reason: str
    id: str = ""
    open: bool = False
    """A person has to decide it."""
    known: bool = False
    context: str = ""
    claimed: float | None = None
    measured: str = ""
    """What the evidence gives for the subject, in the claim's unit."""
    cited: list[Cited] = []
    operands: list[int] = []
    """The other numbers of the document that it was computed from."""
    cause: int = 0
    """Shared by the items that fail for one reason."""
    signed: str = ""
    """What an approval on record says about it."""


def items_of(checked: Checked, exhibits: Exhibits) -> list[PageItem]:
    """Return the claims, then the findings, then the open items that are neither."""
    report = checked.report
    items = [*_claims(checked, exhibits), *map(_finding, report.findings)]
    subjects: list[Claim | Finding] = [*report.claims, *report.findings]
    item_of = dict(zip(subjects, items, strict=True))
    for pending in checked.items:
        if pending.subject is None:
            place, reason = printable(pending.position.file), printable(pending.message)
            items.append(PageItem(label="incomplete", title="This check", place=place, reason=reason))
        item = item_of[pending.subject] if pending.subject else items[-1]
        item.id, item.open = pending.id, True
    for number, entry in enumerate(entries_of(report, tables=tables_of(checked)), 1):
        for subject in entry.subjects if len(entry.subjects) > 1 else ():
            item_of[subject].cause = number
    if approval := report.approval:
        signed = {
            d.id: f"{d.decision.capitalize()}ed by {approval.approver}: {d.reason}"
            for d in approval.decisions
        }
        for item in items:
            item.signed = printable(signed.get(item.id, ""))
    return items


def _claims(checked: Checked, exhibits: Exhibits) -> Iterator[PageItem]:
    statements = checked.examination.statements
    places = {statement: at for at, statement in enumerate(statements)}
    for claim, statement in zip(checked.report.claims, statements, strict=True):
        judgement = checked.examination.judgements[statement]
        measured = judgement.exact if judgement.passed else judgement.corrected
        yield PageItem(
            id=claim.id,
            label=label_of(claim),
            title=printable(statement.sentence.text[slice(*statement.extent)] or claim.text),
            place=printable(place_of(claim)),
            reason=printable(claim.reason),
            known=claim.known,
            context=printable(claim.context),
            claimed=statement.quantity.value,
            measured="" if measured is None else shown(measured),
            cited=[
                Cited(role, exhibits.number_of(observation), _factor(observation, statement, judgement))
                for observation, role in cited_by(judgement)
            ],
            operands=[places[operand] for operand in judgement.derived_from if operand in places],
        )


def _finding(finding: Finding) -> PageItem:
    return PageItem(
        label=finding.severity,
        title=finding.rule,
        place=printable(place_of(finding)),
        reason=printable(finding.message),
        known=finding.known,
    )


def _factor(observation: Observation, statement: Statement, judgement: Judgement) -> float:
    if observation is judgement.support:
        return judgement.factor
    if observation is not judgement.rival or not observation.value:
        return 1.0
    if judgement.corrected is not None:
        return judgement.corrected / observation.value
    if judgement.support and judgement.support.key == observation.key:
        return judgement.factor
    # The nearest value was never converted. The plot says which factor it takes.
    quantity, unit = statement.quantity, observation.unit
    if unit and quantity.unit and unit.dimension is quantity.unit.dimension:
        return unit.factors[0] / quantity.unit.factors[0]
    is_share = quantity.dimension is Dimension.PERCENT and abs(observation.value) <= 1
    return 100.0 if is_share else 1.0
