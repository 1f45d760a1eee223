"""`tieout check`."""

import click

from tieout.cli.progress import progress_bar
from tieout.cli.report_options import Reporting, online_options, reports


@click.command(epilog="Example: tieout check paper.tex --evidence results/")
@click.argument("documents", metavar="DOC...", nargs=-1, required=True)
@click.option(
    "--evidence",
    metavar="PATH",
    multiple=True,
    help="A file or folder of results or sources; may be repeated. "
    "Default: the data files in the document's folder.",
)
@click.option("--run", "runs", metavar="RUN", multiple=True, help="A sealed run; may be repeated.")
@click.option(
    "--trust",
    metavar="KEY",
    multiple=True,
    help="A public key, as a file or fingerprint, that may sign runs.",
)
@click.option(
    "--notes",
    metavar="PATH",
    multiple=True,
    help="An agent's own files. They back nothing, and show a bad number's route; may be repeated.",
)
@click.option("--plan", metavar="FILE", help="Planned sections: say of each whether evidence supports it.")
@online_options
@reports
@click.option(
    "--tolerance", type=float, default=0.0, metavar="SHARE", help="Slack beyond rounding: 0.001 is 0.1%."
)
def check(
    documents: tuple[str, ...],
    evidence: tuple[str, ...],
    runs: tuple[str, ...],
    trust: tuple[str, ...],
    notes: tuple[str, ...],
    plan: str | None,
    online: bool,
    allow_hosts: tuple[str, ...],
    reporting: Reporting,
    tolerance: float,
) -> None:
    """Check each number in Markdown, LaTeX or text documents against the evidence."""
    from tieout.checking import check_in_full

    with progress_bar() as progress:
        checked = check_in_full(
            documents,
            evidence=evidence or None,
            run=runs,
            trust=trust,
            notes=notes,
            plan=plan,
            online=online,
            allow_hosts=allow_hosts,
            tolerance=tolerance,
            progress=progress,
        )
    reporting.finish(checked)
