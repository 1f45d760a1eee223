"""The report as workflow commands, which GitHub Actions shows on the lines of a pull request."""

from tieout.model.report import Claim, Report
from tieout.render import summary
from tieout.render.entries import Entry, Tables, entries_of, from_here
from tieout.render.text import printable


def as_annotations(report: Report, everything: bool = False, tables: Tables | None = None) -> str:
    """Every line is a command: in any other, the runner would obey a `##[command]` that a document holds."""
    lines = [
        summary.tally(report),
        summary.coverage(report),
        *summary.outcomes(report),
        *summary.skipped_lines(report, everything),
        *report.notes,
    ]
    commands = [_annotation(entry) for entry in entries_of(report, everything, tables)]
    return "".join([*commands, _command("notice", {"title": f"tieout: {report.decision}"}, lines)])


def _annotation(entry: Entry) -> str:
    first = entry.subjects[0]
    properties: dict[str, object] = {"file": from_here(first.file), "line": first.line}
    if isinstance(first, Claim) and first.col and "\n" not in first.text:
        properties |= {"col": first.col, "endColumn": first.col + len(first.text) - 1}
    properties["title"] = f"{entry.label}: {entry.title}" if isinstance(first, Claim) else entry.title
    lines = [first.locator or "", f'"{entry.context}"' * bool(entry.context), *entry.lines]
    return _command("notice" if entry.level == "note" else entry.level, properties, lines)


def _command(name: str, properties: dict[str, object], lines: list[str]) -> str:
    settings = ",".join(
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
        if value
    )
    return f"::{name} {settings}::{'%0A'.join(map(_escaped, filter(None, lines)))}\n"


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25")
