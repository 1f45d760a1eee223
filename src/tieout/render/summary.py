"""The parts of a report that follow its entries, as plain words for any format."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from tieout.model.report import Report, Verdict
from tieout.numbers.rounding import shown
from tieout.render.entries import counted

Rows = Sequence[Sequence[str]]

_SKIPPED_NAMES = 3


def coverage(report: Report) -> str:
    scores = report.scores
    return (
        f"Found {counted(scores.results, 'result')} and "
        f"{counted(len(report.claims) - scores.results, 'setting')}; "
        f"checked {scores.checked} against {counted(len(report.sources), 'file')}; "
        f"skipped {counted(len(report.skipped), 'item')}."
    )


def tally(report: Report) -> str:
    scores = report.scores
    verdicts = Counter(claim.verdict for claim in report.claims if claim.kind == "result")
    counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in get_args(Verdict) if verdicts[verdict])
    cas = "" if scores.cas is None else f" CAS {scores.cas:.2f} (published rule {scores.cas_published:.2f})."
    return f"{counts or 'no results'}; {counted(len(report.findings), 'finding')}.{cas}"


def outcomes(report: Report) -> Iterator[str]:
    scores = report.scores
    if known := sum(subject.known for subject in report.claims) + sum(f.known for f in report.findings):
        yield f"Known from the baseline, and not failing: {known}."
    if approval := report.approval:
        yield f"Approval ({approval.status}): {approval.message}"
    if attempt := report.evaluation:
        yield (
            f"{attempt.system} on {attempt.task}, seed {attempt.seed}: {attempt.outcome}"
            f"{', disqualified' * attempt.disqualified}. Task score {scores.task_score:g}, "
            f"Dual Score {scores.dual_score:g} (published rule {scores.dual_score_published:g}), "
            f"CAS band {scores.cas_band}."
        )


def skipped_lines(report: Report, everything: bool) -> Iterator[str]:
    by_reason: defaultdict[str, list[str]] = defaultdict(list)
    for entry in report.skipped:
        by_reason[entry.reason].append(entry.source)
    for reason, sources in by_reason.items():
        named = sources if everything else sources[:_SKIPPED_NAMES]
        more = f" and {len(sources) - len(named)} more" if len(named) < len(sources) else ""
        yield f"skipped {', '.join(named)}{more}: {reason}"


def listings(report: Report) -> dict[str, Rows]:
    """Return the plan, the re-runs and the waivers by their titles, each with a row of headers."""
    claims = {claim.id: claim for claim in report.claims}
    plan = [(entry.title, entry.status, entry.reason) for entry in report.plan]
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
    waivers = [(f"{_place(w.file, w.line)} {w.text}", w.status, w.reason) for w in report.waivers]
    tables: dict[str, Rows] = {
        "Plan": [("Planned section", "Status", ""), *plan],
        "Re-runs": [("Claim", "Source", "Measured now", "Drift", ""), *reruns],
        "Waivers": [("Waiver", "Status", "Reason"), *waivers],
    }
    return {title: rows for title, rows in tables.items() if len(rows) > 1}


def _place(file: str, line: int | None) -> str:
    return file if line is None else f"{file}:{line}"
