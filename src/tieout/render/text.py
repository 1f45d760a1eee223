"""The report for a terminal: place, sentence, evidence, and one summary."""

import re
from collections.abc import Sequence

import click

from tieout.model.report import ACCUSING, PASSING, Claim, Finding, Report
from tieout.render import summary
from tieout.render.entries import Entry, Tables, entries_of

_COLOURS = {
    **dict.fromkeys((*ACCUSING, "error", "fail"), "red"),
    **dict.fromkeys(("unsupported", "unchecked", "warning", "review"), "yellow"),
    **dict.fromkeys((*PASSING, "pass"), "green"),
}
# Control and direction characters would let a document or a log rewrite the terminal.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: " " if match[0] in "\t\n" else ascii(match[0])[1:-1], text)


def render(report: Report, everything: bool = False, tables: Tables | None = None) -> str:
    entries = map(entry_text, entries_of(report, everything, tables))
    footer = [*map(printable, [*summary.skipped_lines(report, everything), *report.notes]), closing(report)]
    return "\n\n".join([*entries, *map(columns, summary.listings(report).values()), "\n".join(footer)])


def closing(report: Report) -> str:
    decision = f"{_label(report.decision)}: {summary.tally(report)}"
    return "\n".join([summary.coverage(report), decision, *map(printable, summary.outcomes(report))])


def _label(word: str) -> str:
    return click.style(word, fg=_COLOURS.get(word), bold=True)


def entry_text(entry: Entry) -> str:
    place = click.style(printable(place_of(entry.subjects[0])), bold=True)
    title = printable(entry.title) + " (known)" * entry.known
    lines = [f'"{entry.context}"'] * bool(entry.context) + entry.lines
    return "\n    ".join([f"{place}  {_label(entry.label)}  {title}", *map(printable, lines)])


def columns(rows: Sequence[Sequence[str]]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def place_of(item: Claim | Finding) -> str:
    if item.locator:
        return f"{item.file}, {item.locator}"
    parts = (item.file, item.line, item.col if isinstance(item, Claim) else None)
    return ":".join(str(part) for part in parts if part is not None)
