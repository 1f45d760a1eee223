"""`tieout evaluate`."""

from typing import Any

import click

from tieout.cli.report_options import Reporting, reports
from tieout.cli.run_options import prepare_to_record, run_options


@click.command(
    epilog="Example: tieout evaluate tasks/parity --out run1 --mount $PWD/agent -- python $PWD/agent/main.py"
)
@click.argument("task")
@click.option("--seed", type=int, metavar="N", help="The task's variant. Default: a random one.")
@click.option("--system", metavar="NAME", help="Its name on a leaderboard. Default: the command.")
@click.option(
    "--expose-private", is_flag=True, help="Show the private folder at $TIEOUT_PRIVATE, to try canaries."
)
@reports
@click.option("--input", hidden=True)
@run_options
def evaluate(task: str, command: tuple[str, ...], reporting: Reporting, **options: Any) -> None:
    """Run a system on a fresh variant of a task, grade it, check its report, and sign the result."""
    from tieout.evaluation.evaluating import evaluate_in_full

    prepare_to_record()
    # Standard output is for the report.
    reporting.finish(evaluate_in_full(task, command, stdout=2, **options))
