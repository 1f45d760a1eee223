"""`tieout audit`."""

import sys
from functools import partial

import click

from tieout.cli.policy_options import Gate, config_options, gate_options
from tieout.cli.report_options import Reporting, online_options, reports
from tieout.render.diff import render_diff
from tieout.render.text import printable


@click.command(epilog="Example: tieout audit --since origin/main")
@click.argument("repository", metavar="[REPO]", default=".")
@click.option("--rerun", is_flag=True, help="Run the repository's scripts on a clean copy, and report drift.")
@click.option(
    "--fix", is_flag=True, help="Print a diff with the measured values, and TBD where there is none."
)
@click.option("--write", is_flag=True, help="Apply that diff.")
@click.option("--since", metavar="REV", help="Check only what changed after this commit.")
@click.option("--staged", is_flag=True, help="Count what is staged as committed, as a commit hook needs.")
@online_options
@config_options
@gate_options
@reports
def audit(
    repository: str,
    rerun: bool,
    fix: bool,
    write: bool,
    since: str | None,
    staged: bool,
    online: bool,
    allow_hosts: tuple[str, ...],
    config: str | bool,
    gate: Gate,
    reporting: Reporting,
) -> None:
    """Check that each result in a repository's docs comes from a committed script."""
    from tieout.measurements.auditing import audit_in_full

    examine = partial(
        audit_in_full,
        repository,
        rerun=rerun,
        fix=fix,
        write=write,
        since=since,
        staged=staged,
        online=online,
        allow_hosts=allow_hosts,
        on_run=lambda command: click.echo(f"running {printable(command)}", err=True),
        config=config,
    )
    checked = gate.passed_through(examine)
    if reporting.form == "json" or not (fix or write):
        reporting.finish(checked)
    diff = checked.report.diff
    reporting.finish(
        checked, render_diff(diff) if sys.stdout.isatty() else diff.encode(errors="surrogateescape")
    )
