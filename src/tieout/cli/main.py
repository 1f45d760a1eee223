"""The `tieout` command: its subcommands, and how it ends."""

import gc
import io
import os
import sys

import click

from tieout.cli.check import check
from tieout.errors import TieoutError
from tieout.render.text import printable

COULD_NOT_RUN = 2
INTERRUPTED = 130


@click.group()
@click.version_option(package_name="tieout")
def commands() -> None:
    """Tie every number in a document to the evidence behind it."""


commands.add_command(check)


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
    except click.Abort:
        sys.exit(INTERRUPTED)
    except (click.ClickException, TieoutError, OSError) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"tieout: {printable(message)}", err=True)
        sys.exit(COULD_NOT_RUN)
    finally:
        gc.freeze()  # spares the interpreter one last search for cycles as it shuts down
