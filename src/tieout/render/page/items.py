"""What the page's script knows about each claim, finding and gap."""

from collections.abc import Iterator

from msgspec import Struct

from tieout.checked import Checked
from tieout.matching.explain import named
from tieout.model.judgement import Candidate, Judgement
from tieout.model.observation import Observation
from tieout.model.quantity import Dimension
from tieout.model.report import Approval, Claim, Finding, ItemDecision, Report, Rerun, Role
from tieout.model.statement import Statement
from tieout.numbers.rounding import shown
from tieout.policy.items import INCOMPLETE, Item
from tieout.render.entries import clauses, entries_of, label_of
from tieout.render.formats import tables_of
from tieout.render.page.exhibits import Exhibits
from tieout.render.summary import skipped_lines
from tieout.render.text import place_of, printable
from tieout.reporting import cited_by, context_of


class Cited(Struct, array_like=True):
    role: Role
    exhibit: int
    factor: float
    """Turns the evidence's value into the claim's unit."""


class Weighed(Struct, array_like=True):
    """A candidate of the matcher."""

    value: str
    has_value: bool
    place: str
    why: str


class Cause(Struct, array_like=True):
    title: str
    words: str


class PageItem(Struct, omit_defaults=True, kw_only=True):
    label: str
    title: str
    place: str
    reasons: list[str]
    id: str = ""
    open: bool = False
    """A person has to decide it."""
    known: bool = False
    around: tuple[str, str] | None = None
    """The words before and after a number."""
    claimed: float | None = None
    measured: str = ""
    """What the evidence gives for the subject, in the claim's unit."""
    cited: list[Cited] = []
    candidates: list[Weighed] = []
    operands: list[int] = []
    """The other numbers of the document that it was computed from."""
    cause: int | None = None
    """Shared by the items that fail for one reason."""
    rerun: str = ""
    signed: str = ""
    """What an approval on record says about it."""


def items_of(checked: Checked, exhibits: Exhibits) -> tuple[list[PageItem], list[Cause]]:
    """The items are the claims, then the findings, then the open items that are neither."""
    report = checked.report
    items = [*_claims(checked, exhibits), *map(_finding, report.findings)]
    subjects: list[Claim | Finding] = [*report.claims, *report.findings]
    item_of = dict(zip(subjects, items, strict=True))
    for pending in checked.items:
        if pending.subject is None:
            items.append(_gap(pending, report))
        item = item_of[pending.subject] if pending.subject else items[-1]
        item.id, item.open = pending.id, True
    groups = [entry for entry in entries_of(report, tables=tables_of(checked)) if entry.cause]
    for number, group in enumerate(groups):
        for subject in group.subjects:
            item_of[subject].cause = number
    if approval := report.approval:
        signed = {decision.id: _signed(decision, approval) for decision in approval.decisions}
        for item in items:
            item.signed = signed.get(item.id, "")
    return items, [Cause(printable(group.title), printable(group.cause)) for group in groups]


def _claims(checked: Checked, exhibits: Exhibits) -> Iterator[PageItem]:
    statements = checked.examination.statements
    places = {statement: at for at, statement in enumerate(statements)}
    reruns = {rerun.claim: _rerun(rerun) for rerun in checked.report.reruns}
    for claim, statement in zip(checked.report.claims, statements, strict=True):
        judgement = checked.examination.judgements[statement]
        measured = judgement.exact if judgement.passed else judgement.corrected
        before, number, after = map(printable, context_of(statement))
        yield PageItem(
            id=claim.id,
            label=label_of(claim),
            title=number or printable(claim.text),
            place=printable(place_of(claim)),
            reasons=clauses(printable(claim.reason)),
            known=claim.known,
            around=(before, after),
            claimed=statement.quantity.value,
            measured="" if measured is None else shown(measured),
            cited=[
                Cited(role, exhibits.number_of(observation), _factor(observation, statement, judgement))
                for observation, role in cited_by(judgement)
            ],
            candidates=[*map(_weighed, judgement.candidates)],
            operands=[places[operand] for operand in judgement.derived_from if operand in places],
            rerun=reruns.get(claim.id, ""),
        )


def _finding(finding: Finding) -> PageItem:
    return PageItem(
        label=finding.severity,
        title=finding.rule,
        place=printable(place_of(finding)),
        reasons=[printable(finding.message)],
        known=finding.known,
    )


def _gap(gap: Item, report: Report) -> PageItem:
    sections = (
        f'the planned section "{section.title}" is {section.status}'
        for section in report.plan
        if section.status in ("unsupported", "missing")
    )
    reasons = [gap.message, *sections, *skipped_lines(report, everything=False), *report.notes]
    return PageItem(
        label=INCOMPLETE,
        title="This check",
        place=printable(gap.position.file),
        reasons=[*map(printable, reasons)],
    )


def _weighed(candidate: Candidate) -> Weighed:
    place = printable(named(candidate.observation).rstrip(","))
    return Weighed(shown(candidate.value), candidate.has_value, place, printable(candidate.why))


def _rerun(rerun: Rerun) -> str:
    value = "" if rerun.measured is None else f" measured {shown(rerun.measured)}"
    drift = f", a drift of {rerun.drift:+.1%}" if rerun.drift else ""
    return printable(f"Re-run ({rerun.status}): {rerun.command}{value}{drift}")


def _signed(decision: ItemDecision, approval: Approval) -> str:
    when = "" if approval.status == "approved" else f", in a record that does not pass ({approval.status})"
    return printable(f"{decision.decision.capitalize()}ed by {approval.approver}{when}: {decision.reason}")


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
