"""The head of the page: the decision, the coverage, and all that was noted or left unread."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import get_args

from tieout.model.report import Report, Verdict
from tieout.render import summary
from tieout.render.entries import counted
from tieout.render.markup import text


def overview(report: Report, has_open_items: bool) -> str:
    scores = report.scores
    figures = {"results checked": f"{scores.checked} of {scores.results}"}
    if scores.cas is not None:
        figures["backed by evidence (CAS)"] = f"{scores.cas:.2f}"
        figures["by the published rule"] = f"{scores.cas_published:.2f}"
    figures["findings"] = str(len(report.findings))
    terms = "".join(f"<div><dt>{name}</dt><dd>{value}</dd></div>" for name, value in figures.items())
    outcomes = dict.fromkeys(summary.outcomes(report))
    standing = "".join(f'<p class="outcome">{text(line)}</p>' for line in outcomes)
    notes = _list(note for note in report.notes if note not in outcomes)
    return (
        f'<section id="overview" aria-label="Summary"><h2>{_headline(report, has_open_items)}</h2>{standing}'
        f"<dl>{terms}</dl>{_bar(report)}{notes}{''.join(_folds(report))}</section>"
    )


def _headline(report: Report, has_open_items: bool) -> str:
    if report.decision != "pass":
        return "The check fails" if report.decision == "fail" else "A person has to look"
    if has_open_items:
        return "The check passes, but the evidence does not back all of it"
    return "The evidence backs every result" if report.scores.results else "No result was found"


def _bar(report: Report) -> str:
    verdicts = Counter(claim.verdict for claim in report.claims if claim.kind == "result")
    present = [verdict for verdict in get_args(Verdict) if verdicts[verdict]]
    parts, start = [], 0.0
    for verdict in present:
        width = 100 * verdicts[verdict] / verdicts.total()
        parts.append(f'<rect class="{verdict}" x="{start:.2f}%" width="{width:.2f}%" height="100%"/>')
        start += width
    key = "".join(f'<span class="tag {verdict}">{verdicts[verdict]} {verdict}</span>' for verdict in present)
    return (
        f'<svg class="bar" aria-hidden="true">{"".join(parts)}</svg><p class="key">{key}</p>' if parts else ""
    )


def _folds(report: Report) -> Iterator[str]:
    by_reason: defaultdict[str, list[str]] = defaultdict(list)
    for entry in report.skipped:
        by_reason[entry.reason].append(entry.source)
    if report.skipped:
        reasons = (f"<p>{text(reason)}</p>{_list(sources)}" for reason, sources in by_reason.items())
        yield _fold(f"{counted(len(report.skipped), 'item')} skipped", "".join(reasons))
    if report.sources:
        yield _fold(f"{counted(len(report.sources), 'file')} read", _list(report.sources))
    for title, (header, *rows) in summary.listings(report).items():
        table = _row("th", header) + "".join(_row("td", row) for row in rows)
        yield _fold(f"{title} ({len(rows)})", f'<div class="wide"><table>{table}</table></div>')
    if report.diff:
        lines = "\n".join(map(text, report.diff.splitlines()))
        yield _fold("Corrections", f"<pre>{lines}</pre>")


def _fold(title: str, html: str) -> str:
    return f"<details><summary>{title}</summary>{html}</details>"


def _list(lines: Iterable[str]) -> str:
    items = "".join(f"<li>{text(line)}</li>" for line in lines)
    return f"<ul>{items}</ul>" if items else ""


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{text(cell)}</{tag}>' for cell in cells)}</tr>"
