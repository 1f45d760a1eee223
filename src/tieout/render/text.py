"""The report for a terminal: place, sentence, evidence, and one summary."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import click

from tieout.model.report import ACCUSING, PASSING, Claim, Finding, Report, Skipped
from tieout.numbers.rounding import shown

_COLOURS = {
    **dict.fromkeys((*ACCUSING, "error", "fail"), "red"),
    **dict.fromkeys(("unsupported", "unchecked", "warning", "review"), "yellow"),
    **dict.fromkeys((*PASSING, "pass"), "green"),
}
# Control and direction characters would let a document or a log rewrite the terminal.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SKIPPED_NAMES = 3


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: " " if match[0] in "\t\n" else ascii(match[0])[1:-1], text)


def render(report: Report, everything: bool = False) -> str:
    """Failures come first. With `everything`, passes and settings follow them."""
    results = [claim for claim in report.claims if claim.kind == "result"]
    entries = [_claim(claim) for claim in results if claim.verdict in ACCUSING]
    entries += [_finding(finding) for finding in report.findings if finding.severity == "error"]
    entries += [
        _claim(claim)
        for verdict in ("unsupported", "unchecked")
        for claim in results
        if claim.verdict == verdict
    ]
    entries += [_finding(finding) for finding in report.findings if finding.severity != "error"]
    if everything:
        entries += [_claim(claim) for claim in results if claim.verdict in PASSING]
        entries += [_claim(claim) for claim in report.claims if claim.kind == "setting"]
    footer = [
        *_skipped(report.skipped, everything),
        *map(printable, report.notes),
        *_summary(report, results),
    ]
    return "\n\n".join([*entries, *_listings(report), "\n".join(footer)])


def _label(word: str) -> str:
    return click.style(word, fg=_COLOURS.get(word), bold=True)


def _claim(claim: Claim) -> str:
    place = click.style(printable(place_of(claim)), bold=True)
    label = _label(claim.verdict if claim.kind == "result" else "setting")
    lines = [f'"{claim.context}"', *re.split(r"; (?=\S+ \S)|, (?=but )", claim.reason)]
    lines += [
        f"> {evidence.quote}"
        for evidence in claim.evidence
        if evidence.role != "operand"
        and " " in evidence.quote
        and evidence.quote.rpartition(" = ")[0] not in claim.reason
    ]
    lines += [
        f"written by {e.process}" for e in claim.evidence[:1] if e.process and claim.verdict != "derived"
    ]
    if claim.verdict == "derived":
        lines += [
            f"{e.source} {e.locator}: {e.quote}"
            for e in claim.evidence[:4]
            if e.role == "operand" and e.source not in claim.reason
        ]
    return "\n    ".join([f"{place}  {label}  {printable(claim.text)}", *map(printable, lines)])


def _finding(finding: Finding) -> str:
    place = click.style(printable(place_of(finding)), bold=True)
    return f"{place}  {_label(finding.severity)}  {finding.rule}\n    {printable(finding.message)}"


def _place(file: str, line: int | None) -> str:
    return printable(file if line is None else f"{file}:{line}")


def _listings(report: Report) -> Iterator[str]:
    """Yield the plan, the re-runs and the waivers, each as one block."""
    claims = {claim.id: claim for claim in report.claims}
    reruns = [
        (
            f"{_place(claims[rerun.claim].file, claims[rerun.claim].line)} {claims[rerun.claim].text}",
            rerun.source,
            "" if rerun.measured is None else shown(rerun.measured),
            "" if rerun.drift is None else f"{rerun.drift:+.1%}",
            rerun.status,
        )
        for rerun in report.reruns
    ]
    listings: dict[tuple[str, ...], Sequence[Sequence[str]]] = {
        ("Planned section", "Status", ""): [
            (entry.title, entry.status, entry.reason) for entry in report.plan
        ],
        ("Claim", "Source", "Measured now", "Drift", ""): reruns,
        ("Waiver", "Status", "Reason"): [
            (f"{_place(waiver.file, waiver.line)} {waiver.text}", waiver.status, waiver.reason)
            for waiver in report.waivers
        ],
    }
    yield from (columns([header, *rows]) for header, rows in listings.items() if rows)


def columns(rows: Sequence[Sequence[str]]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _skipped(skipped: tuple[Skipped, ...], everything: bool) -> Iterator[str]:
    by_reason: defaultdict[str, list[str]] = defaultdict(list)
    for entry in skipped:
        by_reason[entry.reason].append(entry.source)
    for reason, sources in by_reason.items():
        named = sources if everything else sources[:_SKIPPED_NAMES]
        more = f" and {len(sources) - len(named)} more" if len(named) < len(sources) else ""
        yield printable(f"skipped {', '.join(named)}{more}: {reason}")


def _summary(report: Report, results: list[Claim]) -> Iterator[str]:
    scores = report.scores
    verdicts = Counter(claim.verdict for claim in results)
    order = ("verified", "derived", "contradicted", "misattributed", "generated", "unsupported", "unchecked")
    tally = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in order if verdicts[verdict])  # type: ignore[index]
    yield (
        f"Found {_count(scores.results, 'result')} and "
        f"{_count(len(report.claims) - scores.results, 'setting')}; "
        f"checked {scores.checked} against {_count(len(report.sources), 'file')}; "
        f"skipped {_count(len(report.skipped), 'item')}."
    )
    cas = (
        f" CAS {scores.cas:.2f} (published rule {scores.cas_published:.2f})."
        if scores.cas is not None
        else ""
    )
    yield (
        f"{_label(report.decision)}: {tally or 'no results'}; {_count(len(report.findings), 'finding')}.{cas}"
    )
    if attempt := report.evaluation:
        yield printable(
            f"{attempt.system} on {attempt.task}, seed {attempt.seed}: {attempt.outcome}"
            f"{', disqualified' * attempt.disqualified}. Task score {scores.task_score:g}, "
            f"Dual Score {scores.dual_score:g} (published rule {scores.dual_score_published:g}), "
            f"CAS band {scores.cas_band}."
        )


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def place_of(item: Claim | Finding) -> str:
    if item.locator:
        return f"{item.file}, {item.locator}"
    parts = (item.file, item.line, item.col if isinstance(item, Claim) else None)
    return ":".join(str(part) for part in parts if part is not None)
