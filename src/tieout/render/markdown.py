"""The report for a pull request or a job summary.

It uses lists, since no text can break out of one. Any word that could be markup, a link or a mention
becomes a code span: GitHub finds mentions after it has undone backslash escapes, but never in code.
"""

import re
from collections.abc import Iterable, Iterator

from tieout.model.report import Report
from tieout.render import summary
from tieout.render.entries import Entry, Tables, entries_of
from tieout.render.text import place_of, printable

MARK = "<!-- tieout.report -->"
"""Lets a bot find its own comment, and tieout its own output."""

_MOST_FOR_ENTRIES, _MOST_FOR_A_LIST = 40_000, 4_000
"""Characters. A comment on GitHub holds 65,536."""
_PLAIN = re.compile(r"(?:[^\W_]|[-.,;/%()'\"+=?!±×−–—…‘’“”])+:?")
_LINKED = re.compile(r"www\.|gh-\d|[0-9a-f]{7}", re.IGNORECASE)
_WORDS = re.compile(r"\S+")


def as_markdown(report: Report, everything: bool = False, tables: Tables | None = None) -> str:
    parts = [
        MARK,
        f"## tieout: {report.decision}",
        f"{summary.tally(report)}\n{summary.coverage(report)}",
        *(_opening(line) for line in summary.outcomes(report)),
        _fitted(map(_entry, entries_of(report, everything, tables)), _MOST_FOR_ENTRIES, everything),
    ]
    sections = {
        title: [_row(rows[0], row) for row in rows[1:]] for title, rows in summary.listings(report).items()
    }
    sections["Skipped"] = [f"- {_prose(line)}" for line in summary.skipped_lines(report, everything)]
    sections["Notes"] = [f"- {_opening(note)}" for note in report.notes]
    for title, items in sections.items():
        parts += [f"### {title}", _fitted(items, _MOST_FOR_A_LIST, everything)] if items else []
    return "\n\n".join(filter(None, parts)) + "\n"


def _fitted(items: Iterable[str], room: int, everything: bool) -> str:
    kept, left_out = [], 0
    for item in items:
        if everything or len(item) < room:
            kept.append(item)
            room -= len(item) + 1
        else:
            left_out += 1
    return "\n".join(kept + [f"- and {left_out} more, which `--all` lists"] * bool(left_out))


def _entry(entry: Entry) -> str:
    title = _prose(entry.title) if len(entry.subjects) > 1 else _code(entry.title)
    head = f"- **{entry.label}**{' (known)' * entry.known} {title} at {_code(place_of(entry.subjects[0]))}"
    return "\n".join([head, *_details(entry)])


def _details(entry: Entry) -> Iterator[str]:
    if entry.context:
        yield f"  - “{_prose(entry.context)}”"
    for line in entry.lines:
        yield f"  - {_code(line[2:]) if line.startswith('> ') else _opening(line)}"


def _row(headers: Iterable[str], cells: Iterable[str]) -> str:
    named = (
        f"{header}: " * bool(header) + _prose(cell)
        for header, cell in zip(headers, cells, strict=True)
        if cell
    )
    return f"- {'; '.join(named)}"


def _opening(text: str) -> str:
    """At the start of a line, "1." or "-" would open a list, and "---" draw a rule."""
    first, space, rest = printable(text).strip().partition(" ")
    opens_block = re.fullmatch(r"[-+=]+|\d+[.)]", first)
    return (_code(first) if opens_block else _prose(first)) + space + _prose(rest)


def _prose(text: str) -> str:
    return _WORDS.sub(
        lambda word: word[0] if _PLAIN.fullmatch(word[0]) and not _LINKED.search(word[0]) else _code(word[0]),
        printable(text),
    )


def _code(text: str) -> str:
    text = printable(text).strip() or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " * ("`" in text)
    return f"{fence}{padding}{text}{padding}{fence}"
