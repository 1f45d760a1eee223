"""The last steps of `check` and `audit`: the least CAS, the baseline, the decision and the approval."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tieout.checked import Checked
from tieout.errors import TieoutError
from tieout.paths import StrPath, each, paths_of
from tieout.policy.enforcement import decided, with_least_cas


class Demands(NamedTuple):
    """What the caller asks for. Where that is nothing, the configuration speaks."""

    baseline: StrPath | bool = True
    require_approval: bool | None = None
    approvers: StrPath | Iterable[StrPath] = ()
    approval: StrPath | None = None


def settle(checked: Checked, demands: Demands) -> Checked:
    policy = checked.examination.policy
    checked = checked.with_report(with_least_cas(checked.report, policy))
    if path := baseline_path(checked, demands.baseline):
        from tieout.policy.baseline import with_baseline

        if not path.exists():
            raise TieoutError(f"{path}: no such baseline; --write-baseline records one")
        checked = checked.with_report(with_baseline(checked, path))
    checked = checked.with_report(decided(checked.report, policy, checked.examination.is_complete))

    options, approvers = policy.configuration.approval, each(demands.approvers)
    if not (options.required if demands.require_approval is None else demands.require_approval):
        if approvers or demands.approval is not None:
            raise TieoutError("an approver or a record was named, but --require-approval was not given")
        return checked
    from tieout.policy.approval import with_approval

    record = None if demands.approval is None else paths_of(demands.approval)[0]
    return checked.with_report(with_approval(checked, record, approvers or policy.keys(options.approvers)))


def baseline_path(checked: Checked, wanted: StrPath | bool) -> Path | None:
    if not isinstance(wanted, bool):
        return paths_of(wanted)[0]
    policy = checked.examination.policy
    return policy.root / name if wanted and (name := policy.configuration.baseline) else None
