"""`tieout hook`."""

import json
import sys

import click

_LARGEST_EVENT = 20_000_000
_REFUSED = 2
"""To an agent this status means "go on", so a stop that gave it might never end."""


@click.command(epilog="Example: echo '{}' | tieout hook")
@click.option(
    "--read-only", is_flag=True, help="Guard the auditor instead: refuse any command but a reading one."
)
def hook(read_only: bool) -> None:
    """Hand the findings to a coding agent that is about to finish.

    `tieout init agents --hook` has Claude Code or Codex call this, with an event on standard input.
    """
    from tieout.integrations.setup.hooks import refusal_of, reply_to_stop

    try:
        event = None if sys.stdin.isatty() else json.loads(sys.stdin.buffer.read(_LARGEST_EVENT))
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        click.echo("tieout: standard input must hold the hook's event, as a JSON object", err=True)
        sys.exit(_REFUSED if read_only else 1)
    if not read_only:
        click.echo(json.dumps(reply_to_stop(event)))
    elif refusal := refusal_of(event):
        click.echo(f"tieout: {refusal}", err=True)
        sys.exit(_REFUSED)
