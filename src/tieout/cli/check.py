"""`tieout check`."""

import click

from tieout.cli.check_options import Examine, check_options
from tieout.cli.policy_options import Gate, gate_options
from tieout.cli.report_options import Reporting, reports


@click.command(epilog="Example: tieout check paper.tex --evidence results/")
@check_options
@gate_options
@reports
def check(examine: Examine, gate: Gate, reporting: Reporting) -> None:
    """Check each number in documents against the evidence.

    Without DOC, the documents that the configuration lists are checked.
    """
    reporting.finish(gate.passed_through(examine))
