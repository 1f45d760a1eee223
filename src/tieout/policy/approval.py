"""Tells whether a trusted person's approval still holds for what was checked."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tieout.errors import TieoutError
from tieout.model.report import Approval, ApprovalStatus, Finding, Report
from tieout.paths import StrPath
from tieout.policy.approval_record import Record, TamperedError, read_record
from tieout.policy.approving import recorded_choices, run_around
from tieout.policy.binding import Binding, folder_of
from tieout.policy.choice import spelled
from tieout.rules.catalogue import NOT_APPROVED
from tieout.runs.record.chain import BrokenRecordError
from tieout.runs.record.keys import fingerprint, own_fingerprint, trusted_fingerprint
from tieout.runs.record.seal import read_seal

if TYPE_CHECKING:
    from tieout.checked import Checked

_NAMED = 3


def record_path(checked: "Checked") -> Path:
    """Return where the record lies unless another place is named: beside the documents, or their run."""
    names = [document.name for document in checked.examination.documents]
    given, folder = Path(names[0]).parent if names else Path(), folder_of(names)
    stem = Path(names[0]).name if checked.command == "check" and len(names) == 1 else checked.command
    if run := run_around(folder):
        folder, stem = run.parent, f"{run.name}.{stem}"
    return spelled(folder, given) / f"{stem}.approval.json"


def automatic_keys(checked: "Checked") -> set[str]:
    """Return the keys that are known to seal runs. They sign with nobody looking, so they cannot approve."""
    policy = checked.examination.policy
    found = {*map(trusted_fingerprint, policy.keys(policy.configuration.check.trust))}
    for run in checked.examination.runs:
        with suppress(BrokenRecordError):
            found.add(fingerprint(read_seal(run).signer))
    return found.union(filter(None, [own_fingerprint()]))


def with_approval(checked: "Checked", path: Path | None, approvers: Sequence[StrPath]) -> Report:
    """The decision is then the approval's alone: `pass` if it holds, and `fail` if not."""
    if not approvers:
        raise TieoutError(
            "an approval is required, but no key is trusted to give it; "
            "name one with --approver, or list `approvers` under [approval]"
        )
    approval = _judged(checked, path or record_path(checked), {*map(trusted_fingerprint, approvers)})
    report = replace(checked.report, approval=approval)
    if approval.status == "approved":
        return replace(report, decision="pass")
    finding = Finding(
        rule=NOT_APPROVED, severity="error", message=approval.message, file=approval.record, line=None
    )
    return replace(report, decision="fail", findings=(*report.findings, finding))


def _judged(checked: "Checked", path: Path, trusted: Collection[str]) -> Approval:
    name = path.as_posix()
    if not os.path.lexists(path):
        message = "there is no record of an approval; `tieout approve` writes it"
        return Approval(status="missing", message=message, record=name)
    try:
        record = read_record(path)
    except TamperedError as error:
        return Approval(status="tampered", message=str(error), record=name)
    if record.signer not in trusted or record.signer in automatic_keys(checked):
        why = (
            "seals runs, and so is no person's" if record.signer in trusted else "is not a trusted approver's"
        )
        return Approval(status="untrusted", message=f"its key {record.signer} {why}", record=name)
    said = record.predicate
    approval = Approval(
        status="approved",
        message=f"Approved by {said.approver} at {said.time}. Open items that were accepted, "
        f"which keep their verdicts: {len(checked.items)}.",
        record=name,
        approver=said.approver,
        key=record.signer,
        time=said.time,
    )
    if change := difference(record.binding, checked.binding):
        return replace(approval, status=change[0], message=f"since it was approved, {change[1]}")
    decisions = tuple(recorded_choices(record, checked).values())
    status, message = next(_objections(record, checked), (approval.status, approval.message))
    return replace(approval, status=status, message=message, decisions=decisions)


def _objections(record: Record, checked: "Checked") -> Iterator[tuple[ApprovalStatus, str]]:
    """What the approver did not accept stands even if the configuration has since switched its rule off."""
    said = record.predicate
    if rejected := [item for item in said.items if item.decision == "reject"]:
        named = [f"{i.text or i.found} in {i.file}" + f" ({i.reason})" * bool(i.reason) for i in rejected]
        yield "rejected", f"{said.approver} rejected {_some(named)}"
    accepted = {(item.id, item.found) for item in said.items if item.decision == "accept"}
    undecided = {i.id: f"{i.text or i.found} in {i.file}" for i in said.items if i.decision == "undecided"}
    undecided |= {item.id: item.title for item in checked.items if (item.id, item.name) not in accepted}
    if undecided:
        yield "undecided", f"{said.approver} has not decided on {_some([*undecided.values()])}"


def difference(then: Binding, now: Binding) -> tuple[ApprovalStatus, str] | None:
    if changes := _changes(then.documents, now.documents, "the document"):
        return "document-changed", changes
    if changes := _changes(then.evidence, now.evidence, "the evidence"):
        return "evidence-changed", changes
    return None


def _changes(then: Mapping[str, str], now: Mapping[str, str], kind: str) -> str:
    groups = {
        "changed": [name for name in now if name in then and then[name] != now[name]],
        "was added": [name for name in now if name not in then],
        "is gone, or was left out": [name for name in then if name not in now],
    }
    return "; ".join(f"{kind} {_some(names)} {how}" for how, names in groups.items() if names)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
