"""`tieout init`."""

import shutil
from pathlib import Path

import click

from tieout.render.text import printable


@click.group(invoke_without_command=True, epilog="Example: tieout init --baseline")
@click.option("--baseline", is_flag=True, help="Record today's findings too, so that only new ones fail.")
@click.pass_context
def init(ctx: click.Context, baseline: bool) -> None:
    """Write a short tieout.toml from what this folder holds. No file is overwritten."""
    if ctx.invoked_subcommand:
        if baseline:
            raise click.UsageError(
                f"--baseline is for 'tieout init', not 'tieout init {ctx.invoked_subcommand}'"
            )
        return
    from tieout.integrations.setup.starting import start

    click.echo("\n".join(map(printable, start(Path(), baseline))))


@init.command(epilog="Example: tieout init agents --hook")
@click.option(
    "--for",
    "names",
    type=click.Choice(["claude", "codex"]),
    multiple=True,
    help="Claude Code or Codex; may be repeated. Default: those with files here, or else both.",
)
@click.option("--hook", is_flag=True, help="Also hand the findings to the agent before it finishes.")
def agents(names: tuple[str, ...], hook: bool) -> None:
    """Give coding agents the rule "measure or write TBD", and a read-only auditor."""
    from tieout.integrations.setup.agents import set_up_agents
    from tieout.integrations.setup.project import find_project

    command = f"tieout {find_project(Path()).command}"
    for path, what, text in set_up_agents(Path(), names, command, hook):
        click.echo(
            f"{path.as_posix()} has {what} already."
            if text is None
            else f"Added {what} to {path.as_posix()}."
        )
    if not shutil.which("tieout"):
        click.echo("warning: tieout is not on the PATH, where agents will look for it", err=True)
