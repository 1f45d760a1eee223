"""Gathers the rules of all commands, and writes docs/rules.md from their explanations."""

import sys
from collections.abc import Iterator, Mapping
from typing import NamedTuple, get_args

from tieout.evaluation.canaries.scanning import SEVERITIES
from tieout.evaluation.submission import agreement
from tieout.model.report import Severity, Verdict
from tieout.rules import registry, runs, sources
from tieout.rules.audit import registry as audit
from tieout.rules.catalogue import LOW_CAS, NOT_APPROVED, explanations

_OPENING = """# Rules

A rule judges what a document says about its numbers. An error fails the check; a warning changes nothing.
The severities below are defaults, which the [configuration](configuration.md#rules) can change.
`tieout explain NAME` prints an entry of this page.

<!-- Made from src/tieout/rules/explanations.toml: python -m tieout.manual > docs/rules.md -->"""


class Group(NamedTuple):
    title: str
    introduction: str
    severities: Mapping[str, Severity]


def _of(rules: Mapping[str, tuple[Severity, object]]) -> dict[str, Severity]:
    return {rule: severity for rule, (severity, _) in rules.items()}


GROUPS = (
    Group(
        "Rules of any document",
        "These judge no sentence that is hypothetical or that cites other work.",
        {r: s for r, s in _of(registry.RULES).items() if r not in runs.RULES and r not in sources.RULES},
    ),
    Group(
        "Rules of runs",
        "These need a [sealed run](runs.md). A result that one of them implicates becomes `unsupported`,\n"
        "and so does not count in `cas`.",
        _of(runs.RULES),
    ),
    Group(
        "Rules of cited reports",
        "[Cited reports](reports.md#rules) says when each of these stays silent.",
        _of(sources.RULES),
    ),
    Group("Rules of audits", "These are reported by [`tieout audit`](audit.md).", _of(audit.RULES)),
    Group(
        "Rules of evaluations",
        "These rest on [canaries](evaluating.md#canaries). No configuration changes them.",
        SEVERITIES,
    ),
    Group(
        "Rules of submissions",
        "These judge an [AISB submission](submissions.md). No configuration changes them.",
        _of(agreement.RULES),
    ),
    Group(
        "Rules of policy",
        "These apply once a [least CAS](configuration.md#the-least-cas) or an [approval](approval.md)\n"
        "is asked for, and are then always errors.",
        {LOW_CAS: "error", NOT_APPROVED: "error"},
    ),
)
SEVERITY_OF = {rule: severity for group in GROUPS for rule, severity in group.severities.items()}


def page() -> str:
    parts = [_OPENING]
    for group in GROUPS:
        parts += [f"## {group.title}", group.introduction]
        for rule, severity in group.severities.items():
            parts += _entry(rule, f"**{severity.capitalize()}.** ")
    parts.append("## Verdicts")
    for verdict in get_args(Verdict):
        parts += _entry(verdict, "")
    return "\n\n".join(parts) + "\n"


def _entry(name: str, lead: str) -> Iterator[str]:
    explanation = explanations()[name]
    yield f"### {name}"
    yield lead + explanation.reason
    yield f"```text\n{explanation.example}\n```"
    if explanation.details:
        yield explanation.details
    yield f"**Remedy.** {explanation.remedy}"


if __name__ == "__main__":
    sys.stdout.buffer.write(page().encode())
