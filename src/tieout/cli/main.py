"""The `tieout` command: its subcommands, and how it ends."""

import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import click

from tieout.errors import TieoutError
from tieout.render.text import printable
from tieout.version import VERSION

COULD_NOT_RUN = 2
INTERRUPTED = 130
CLOSED_PIPE = 141

_UNWRAPPED = "\b\n"
"""Keeps click from folding an example, so that it can be copied."""

_COMMANDS = (
    "check",
    "explain",
    "approve",
    "run",
    "verify",
    "trace",
    "context",
    "audit",
    "bench",
    "evaluate",
    "canary",
    "leaderboard",
    "batch",
    "init",
    "hook",
    "mcp",
    "completion",
)


class _Commands(click.Group):
    """Each command is in the module of its name, which loads only when it is called."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"tieout.cli.{cmd_name}"), cmd_name)
        _prepare(command, is_completing=ctx.resilient_parsing)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            raise click.UsageError(f"no such command '{args[0]}'; {_advice(args[0])}")
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
            ctx.color = False
        with _ending_on_a_closed_pipe():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _ending_on_a_closed_pipe():
            return super().invoke(ctx)


def _prepare(command: click.Command, is_completing: bool) -> None:
    if command.epilog and not command.epilog.startswith(_UNWRAPPED):
        command.epilog = _UNWRAPPED + command.epilog
    # Without a limit, the list of commands folds a long sentence instead of cutting it.
    command.short_help = command.get_short_help_str(limit=sys.maxsize)
    if is_completing:
        from tieout.cli.completion import complete_paths

        complete_paths(command)
    for subcommand in command.commands.values() if isinstance(command, click.Group) else ():
        _prepare(subcommand, is_completing)


def _advice(typed: str) -> str:
    from difflib import get_close_matches

    if os.path.isfile(typed):  # noqa: PTH113 (Path.is_file raises on a long name)
        return f"did you mean 'tieout check {typed}'?"
    close = get_close_matches(typed.lower(), _COMMANDS, 1)
    return f"did you mean '{close[0]}'?" if close else "'tieout --help' lists them"


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return error.format_message() if isinstance(error, click.ClickException) else str(error)


@contextmanager
def _ending_on_a_closed_pipe() -> Iterator[None]:
    """click would end with status 1, which here means that a document failed."""
    try:
        yield
    except BrokenPipeError:
        # What is still buffered would fail again, and loudly, as the interpreter ends.
        nowhere = os.open(os.devnull, os.O_WRONLY)
        for descriptor in (1, 2):
            os.dup2(nowhere, descriptor)
        sys.exit(CLOSED_PIPE)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog=f"{_UNWRAPPED}Example: tieout check paper.tex --evidence results/",
)
@click.version_option(VERSION)
def commands() -> None:
    """Tie every number in a document to the evidence behind it.

    The exit status is 0 for pass, 1 for review or fail, and 2 if the job could not be done.
    """


def main() -> None:
    # A check makes many objects and almost no cycles, so looking for them is wasted time.
    gc.disable()
    # Nothing here is worth a pool of linear-algebra threads, and starting one is slow.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        commands.main(prog_name="tieout", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(COULD_NOT_RUN)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)
    except (click.ClickException, TieoutError, OSError) as error:
        click.echo(f"tieout: {printable(_cause(error))}", err=True)
        sys.exit(COULD_NOT_RUN)
    except Exception as error:
        # Left to itself, Python would end with status 1, which here means that a document failed.
        sys.excepthook(type(error), error, error.__traceback__)
        click.echo("tieout: stopped by a fault of its own, so nothing was decided", err=True)
        sys.exit(COULD_NOT_RUN)
    finally:
        gc.freeze()  # spares the interpreter one last search for cycles as it shuts down
