"""What a report has to say, in order, with each cause given once."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from tieout.model.report import ACCUSING, PASSING, Claim, Finding, Report

Level = Literal["error", "warning", "note"]
Tables = Mapping[Claim, Hashable]
"""The table of each claim that stands in one."""

_LEAST_GROUP = 4
"""Fewer entries than this are as quick to read as their summary."""
_EXAMPLES = 3
_OPERANDS = 4
_ORDER = ("accused", "error", "unsupported", "unchecked", "warning", "passed", "setting")


class Entry(NamedTuple):
    subjects: Sequence[Claim] | Sequence[Finding]
    label: str
    """A verdict, a severity, or "setting"."""
    title: str
    """The number, the rule, or the size of a group."""
    context: str
    lines: list[str]
    cause: str = ""
    """For a group, what its subjects share."""

    @property
    def known(self) -> bool:
        return self.subjects[0].known

    @property
    def level(self) -> Level:
        return level_of(self.subjects[0])


def level_of(subject: Claim | Finding) -> Level:
    if subject.known:
        return "note"
    if isinstance(subject, Finding):
        return subject.severity
    if subject.kind == "setting" or subject.verdict in PASSING:
        return "note"
    return "error" if subject.verdict in ACCUSING else "warning"


def entries_of(report: Report, everything: bool = False, tables: Tables | None = None) -> list[Entry]:
    """Failures come first. With `everything`, nothing is grouped or left out, and passes follow."""
    if everything:
        entries = [*map(entry_of, report.claims), *map(entry_of, report.findings)]
    else:
        findings = [finding for finding in report.findings if not finding.known]
        entries = [*_claim_entries(report.claims, tables or {}), *_finding_entries(findings)]
    return sorted(entries, key=_rank)


def label_of(subject: Claim | Finding) -> str:
    if isinstance(subject, Finding):
        return subject.severity
    return subject.verdict if subject.kind == "result" else "setting"


def entry_of(subject: Claim | Finding) -> Entry:
    if isinstance(subject, Finding):
        return Entry([subject], subject.severity, subject.rule, "", [subject.message])
    return Entry([subject], label_of(subject), subject.text, subject.context, _explanation(subject))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _rank(entry: Entry) -> int:
    return _ORDER.index(
        "accused" if entry.label in ACCUSING else "passed" if entry.label in PASSING else entry.label
    )


def clauses(reason: str) -> list[str]:
    return re.split(r"; (?=\S+ \S)|, (?=but )", reason)


def _explanation(claim: Claim) -> list[str]:
    lines = clauses(claim.reason)
    lines += [
        f"> {evidence.quote}"
        for evidence in claim.evidence
        if evidence.role != "operand"
        and " " in evidence.quote
        and evidence.quote.rpartition(" = ")[0] not in claim.reason
    ]
    if claim.verdict != "derived":
        return lines + [f"written by {e.process}" for e in claim.evidence[:1] if e.process]
    return lines + [
        f"{e.source} {e.locator}: {e.quote}"
        for e in claim.evidence[:_OPERANDS]
        if e.role == "operand" and e.source not in claim.reason
    ]


def _claim_entries(claims: Sequence[Claim], tables: Tables) -> Iterator[Entry]:
    results = [claim for claim in claims if claim.kind == "result"]
    sizes = Counter(map(tables.get, results))
    unsupported = Counter(tables.get(claim) for claim in results if claim.verdict == "unsupported")
    causes: defaultdict[Hashable, list[Claim]] = defaultdict(list)
    for at, claim in enumerate(results):
        table = tables.get(claim)
        if claim.known:
            continue
        if claim.verdict == "unchecked":
            causes[claim.file, claim.reason].append(claim)
        # A few open cells among sound ones are suspects, each with a rival worth showing.
        elif claim.verdict == "unsupported" and table is not None and 2 * unsupported[table] > sizes[table]:
            causes[table].append(claim)
        elif claim.verdict == "unsupported" and table is not None:
            causes[table, claim.reason].append(claim)
        elif claim.verdict not in PASSING:
            causes[at].append(claim)
    for group in causes.values():
        if len(group) < _LEAST_GROUP:
            yield from map(entry_of, group)
        else:
            yield _of_claims(group, sizes[tables.get(group[0])])


def _of_claims(group: list[Claim], table_size: int) -> Entry:
    first = group[0]
    title = counted(len(group), "result")
    if first.verdict == "unsupported":
        title = f"{len(group)} of a table's {table_size} results"
    lines = [first.reason]
    if any(claim.reason != first.reason for claim in group):
        lines = [
            "nothing backs most of this table, so its file may be missing from the evidence",
            f"for {first.text}, {first.reason}",
        ]
    examples = ", ".join(claim.text for claim in group[:_EXAMPLES])
    lines.append(f"{examples} and {len(group) - _EXAMPLES} more{_reach(group)}; --all lists each")
    return Entry(group, first.verdict, title, first.context, lines, lines[0])


def _finding_entries(findings: Sequence[Finding]) -> Iterator[Entry]:
    causes: defaultdict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        causes[finding.file, finding.rule, finding.severity, finding.message].append(finding)
    for group in causes.values():
        if len(group) < _LEAST_GROUP:
            yield from map(entry_of, group)
        else:
            first = group[0]
            places = f"in {len(group)} places{_reach(group)}; --all lists each"
            yield Entry(group, first.severity, first.rule, "", [first.message, places], first.message)


def _reach(group: Sequence[Claim] | Sequence[Finding]) -> str:
    first, last = group[0], group[-1]
    if first.file != last.file or (first.line, first.locator) == (last.line, last.locator):
        return ""
    return f", as far as {last.locator or f'line {last.line}'}"


def from_here(file: str) -> str:
    """Return a path as a code host wants it: from the working folder, if it lies below that."""
    path, here = Path(file), Path.cwd()
    return path.relative_to(here).as_posix() if path.is_relative_to(here) else file
