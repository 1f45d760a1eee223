"""Every rule of `check`, with its severity."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from tieout.model.judgement import Judgement
from tieout.model.report import Finding, Severity
from tieout.model.statement import Statement
from tieout.rules import runs, setting_mismatch, sources, wrong_direction, wrong_ranking
from tieout.rules.facts import Breach, Elsewhere, Facts, Rules

RULES: Rules = {
    "wrong-direction": ("error", wrong_direction.check),
    "wrong-ranking": ("error", wrong_ranking.check),
    "setting-mismatch": ("warning", setting_mismatch.check),
    **runs.RULES,
    **sources.RULES,
}


class Ruling(NamedTuple):
    findings: list[Finding]
    overruled: dict[Statement, Judgement]


def apply_rules(facts: Facts, off: Collection[str] = ()) -> Ruling:
    """A rule that is `off` implicates nothing. Its findings are still made, to be counted."""
    findings, implicated = [], {}
    for rule, (severity, check) in RULES.items():
        for breach in check(facts):
            findings.append(finding_of(rule, severity, breach))
            implicated.update(dict.fromkeys(() if rule in off else breach.implicates, rule))
    for statement in facts.statements if implicated else ():
        for operand in facts.judgements[statement].derived_from:
            if operand in implicated:
                implicated.setdefault(statement, implicated[operand])
    overruled = {
        statement: replace(judgement, verdict="unsupported", reason=f"{judgement.reason}, but see {rule}")
        for statement, rule in implicated.items()
        if (judgement := facts.judgements[statement]).passed
    }
    return Ruling(sorted(dict.fromkeys(findings), key=lambda found: (found.file, found.line or 0)), overruled)


def finding_of(rule: str, severity: Severity, breach: Breach) -> Finding:
    span = breach.span
    file, line, _, locator = (*span, None, None) if isinstance(span, Elsewhere) else span.position
    return Finding(
        rule=rule, severity=severity, message=breach.message, file=file, line=line, locator=locator
    )
