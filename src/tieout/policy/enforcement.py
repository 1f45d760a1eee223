"""Applies a policy to what was found: origins and severities, then the least CAS and the baseline."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tieout.model.report import ACCUSING, PASSING, Finding, Report
from tieout.policy.choice import Policy
from tieout.policy.decision import decide
from tieout.policy.origins import refused
from tieout.rules.catalogue import LOW_CAS

if TYPE_CHECKING:
    from tieout.examination import Examination


def enforce(found: "Examination") -> None:
    """Amend the examination, and say in its notes all that the policy changed."""
    policy = found.policy
    configuration = policy.configuration
    if policy.limits_origins:
        found.judgements = found.judgements | refused(found.judgements, configuration.origins)
    findings, counts = [], Counter(finding.rule for finding in dict.fromkeys(found.findings))
    for finding in found.findings:
        setting = configuration.rules.get(finding.rule, finding.severity)
        if setting != "off":
            findings.append(replace(finding, severity=setting))
    found.findings = findings
    used = [f"{policy.file.as_posix()} was used{_summary(policy, counts)}."] if policy.file else []
    found.notes = [*used, *policy.remarks, *found.notes]


def _summary(policy: Policy, counts: Counter[str]) -> str:
    said = "; ".join(_effects(policy, counts))
    return f": {said}" if said else ""


def _effects(policy: Policy, counts: Counter[str]) -> Iterator[str]:
    configuration = policy.configuration
    for rule, setting in sorted(configuration.rules.items()):
        if setting == "off":
            yield f"{rule} is off" + (f", which hid {counts[rule]} of its findings" if counts[rule] else "")
        else:
            yield f"{rule} is {'an error' if setting == 'error' else 'a warning'}"
    if configuration.tolerance:
        yield f"the tolerance is {_percent(configuration.tolerance)}"
    for entry in configuration.tolerance_for:
        yield f"the tolerance for {' in '.join(filter(None, (entry.metric, entry.file)))} is " + _percent(
            entry.tolerance
        )
    if policy.limits_origins:
        yield f"only {' and '.join(configuration.origins)} values verify"
    if configuration.min_cas is not None:
        yield f"the least CAS is {configuration.min_cas:g}"
    yield from (f'"{name}" is {target}' for name, target in configuration.aliases.items())


def _percent(share: float) -> str:
    return f"{share * 100:g}%"


def with_least_cas(report: Report, policy: Policy) -> Report:
    least, cas = policy.configuration.min_cas, report.scores.cas
    if least is None or cas is None or cas >= least:
        return report
    finding = Finding(
        rule=LOW_CAS,
        severity="error",
        message=f"CAS is {cas:g}, and the least that may pass is {least:g}",
        file=(policy.file or Path()).as_posix(),
        line=None,
    )
    return replace(report, findings=(*report.findings, finding))


def decided(report: Report, policy: Policy, is_complete: bool) -> Report:
    """What the baseline knows does not count. A CAS that suffices excuses doubt, and never an accusation."""
    least, cas = policy.configuration.min_cas, report.scores.cas
    failing = [
        c.verdict for c in report.claims if c.kind == "result" and not c.known and c.verdict not in PASSING
    ]
    is_excused = least is not None and (cas is None or cas >= least)
    counting = ACCUSING.intersection(failing) if is_excused else failing
    decision = decide(counting, (finding for finding in report.findings if not finding.known), is_complete)
    notes = report.notes
    if decision == "pass" and failing:
        notes += (
            f"CAS reaches the least of {least:g}, which excuses results without backing: {len(failing)}.",
        )
    return replace(report, decision=decision, notes=notes)
