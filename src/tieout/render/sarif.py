"""The report as SARIF 2.1.0, for code scanning."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args
from urllib.parse import quote

from tieout.model.report import PASSING, Claim, Evidence, Finding, Report, Verdict
from tieout.render import summary
from tieout.render.entries import entry_of, from_here, level_of
from tieout.render.text import printable
from tieout.rules.catalogue import explanations
from tieout.version import VERSION

Json = dict[str, Any]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def as_sarif(report: Report, everything: bool = False) -> str:
    """Results are the open claims and the findings. With `everything`, results that passed are among them."""
    claims = [c for c in report.claims if c.kind == "result" and (everything or c.verdict not in PASSING)]
    results = [*map(_of_claim, claims), *_of_findings(report)]
    subjects: list[Claim | Finding] = [*claims, *report.findings]
    if any(subject.known for subject in subjects):
        for result, subject in zip(results, subjects, strict=True):
            result["baselineState"] = "unchanged" if subject.known else "new"
    rules = [_rule(name) for name in sorted({result["ruleId"] for result in results})]
    remarks = [
        *(("warning", line) for line in summary.skipped_lines(report, everything=True)),
        *(("note", line) for line in [*report.notes, *summary.outcomes(report)]),
    ]
    notifications = [{"level": level, "message": _message(line)} for level, line in remarks]
    run = {
        "tool": {"driver": {"name": "tieout", "version": VERSION, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": {"decision": report.decision, "cas": report.scores.cas},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(name: str) -> Json:
    title = name.replace("-", " ").capitalize() + " number" * (name in get_args(Verdict))
    rule = {"id": name, "shortDescription": {"text": title}}
    if said := explanations().get(name):
        rule |= {"fullDescription": _message(said.reason), "help": _message(said.remedy)}
    return rule


def _of_claim(claim: Claim) -> Json:
    passed = claim.verdict in PASSING
    result = {
        "ruleId": claim.verdict,
        **({"kind": "pass", "level": "none"} if passed else {"level": level_of(claim)}),
        "message": _message(f"{claim.text} is {claim.verdict}: {'; '.join(entry_of(claim).lines)}"),
        "locations": [_location(claim)],
        "partialFingerprints": {"tieout/v1": claim.id},
    }
    related = [_related(at, evidence) for at, evidence in enumerate(claim.evidence)]
    return result | {"relatedLocations": related} if related else result


def _of_findings(report: Report) -> Iterator[Json]:
    seen: Counter[str] = Counter()
    for finding in report.findings:
        identity = printable(f"{finding.rule} {finding.file} {finding.message}")
        seen[identity] += 1
        fingerprint = hashlib.sha256(f"{identity} {seen[identity]}".encode()).hexdigest()[:16]
        yield {
            "ruleId": finding.rule,
            "level": level_of(finding),
            "message": _message(finding.message),
            "locations": [_location(finding)],
            "partialFingerprints": {"tieout/v1": fingerprint},
        }


def _location(subject: Claim | Finding) -> Json:
    physical: Json = {"artifactLocation": {"uri": _uri(subject.file)}}
    if subject.line:
        physical["region"] = {"startLine": subject.line}
        if isinstance(subject, Claim) and subject.col:
            *above, last = subject.text.split("\n")
            physical["region"] |= {
                "startColumn": subject.col,
                "endLine": subject.line + len(above),
                "endColumn": (1 if above else subject.col) + len(last),
            }
    return {"physicalLocation": physical} | (
        {"message": _message(subject.locator)} if subject.locator else {}
    )


def _related(number: int, evidence: Evidence) -> Json:
    words = f"{evidence.role}, {evidence.origin}: {evidence.source} {evidence.locator}: {evidence.quote}"
    physical = {"artifactLocation": {"uri": _uri(evidence.source)}}
    return {"id": number, "physicalLocation": physical, "message": _message(words)}


def _uri(file: str) -> str:
    path = Path(from_here(file))
    return path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")


def _message(text: str) -> Json:
    """In a SARIF message, braces are placeholders (section 3.11.5) and brackets are links (3.11.6)."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text))
    return {"text": re.sub("[{}]", r"\g<0>\g<0>", escaped)}
