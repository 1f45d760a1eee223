"""Chooses the renderer for a format. Each loads only when it is asked for."""

from typing import TYPE_CHECKING

from tieout.render.entries import Tables

if TYPE_CHECKING:
    from tieout.checked import Checked

FORMATS = ("text", "json", "html", "markdown", "csv", "sarif", "github")
SUFFIXES = {
    ".json": "json",
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".csv": "csv",
    ".sarif": "sarif",
}


def rendered(
    checked: "Checked", form: str, everything: bool = False, approve_command: str = "tieout approve DOC..."
) -> str:
    """Return the whole output, which ends in a newline. That of `text` has colours."""
    report = checked.report
    match form:
        case "json":
            return report.to_json() + "\n"
        case "html":
            from tieout.render.page.assembly import as_html

            return as_html(checked, "" if report.evaluation else approve_command)
        case "markdown":
            from tieout.render.markdown import as_markdown

            return as_markdown(report, everything, tables_of(checked))
        case "csv":
            from tieout.render.spreadsheet import as_csv

            return as_csv(report)
        case "sarif":
            from tieout.render.sarif import as_sarif

            return as_sarif(report, everything)
        case "github":
            from tieout.render.annotations import as_annotations

            return as_annotations(report, everything, tables_of(checked))
        case _:
            from tieout.render.text import render

            return render(report, everything, tables_of(checked)) + "\n"


def tables_of(checked: "Checked") -> Tables:
    pairs = zip(checked.report.claims, checked.examination.statements, strict=False)
    return {claim: statement.place.grid for claim, statement in pairs if statement.place}
