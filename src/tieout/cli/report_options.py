"""The options of every command that prints a report, and how such a command ends."""

import functools
import os
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeVar

import click
from click.core import ParameterSource

from tieout.errors import TieoutError
from tieout.render.formats import FORMATS, SUFFIXES, rendered
from tieout.render.text import closing, printable

if TYPE_CHECKING:
    from tieout.checked import Checked

Command = TypeVar("Command", bound=Callable[..., None])

_NAMING_INPUTS = (
    "--evidence",
    "--run",
    "--trust",
    "--notes",
    "--plan",
    "--tolerance",
    "--config",
    "--no-config",
)
"""`approve` needs these again, to see what the check saw. It reads the snapshots that `--online` left."""


def online_options(command: Command) -> Command:
    online = click.option(
        "--online", is_flag=True, help="Fetch the cited pages, and keep snapshots for offline checks."
    )
    allow_host = click.option(
        "--allow-host",
        "allow_hosts",
        metavar="HOST",
        multiple=True,
        help="A private name, address or network that --online may reach; may be repeated.",
    )
    return online(allow_host(command))


class Reporting(NamedTuple):
    form: str
    output: Path | None
    everything: bool
    fail_on: str

    def finish(self, checked: "Checked", diff: str | bytes | None = None) -> NoReturn:
        """Print or write the report, and exit with the status of its decision.

        A `diff` has standard output to itself, so that it can be piped to `git apply`.
        """
        text = rendered(checked, self.form, self.everything, _approve_command(click.get_current_context()))
        if self.output:
            _write(self.output, self.form, text, checked)
            click.echo(f"{closing(checked.report)}\nWrote {printable(str(self.output))}.", err=True)
        else:
            click.echo(text if self.form == "text" else text.encode(), nl=False, err=diff is not None)
        if diff:
            click.echo(diff, nl=False)
        sys.exit(checked.report.decision in ("fail", self.fail_on))


def reports(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and hand them to the command as one argument, `reporting`."""

    @click.option(
        "--format",
        "form",
        type=click.Choice(FORMATS),
        help="Default: what the extension of --output names, or else text.",
    )
    @click.option("--output", metavar="FILE", help="Write the report to this file.")
    @click.option("--all", "everything", is_flag=True, help="List every number, each in an entry of its own.")
    @click.option(
        "--fail-on",
        type=click.Choice(["review", "fail"]),
        default="review",
        show_default=True,
        help="The mildest decision that gives exit status 1.",
    )
    @functools.wraps(command)
    def with_reporting(
        form: str | None, output: str | None, everything: bool, fail_on: str, **rest: Any
    ) -> None:
        path = None if output in (None, "-") else _writable(Path(str(output)))
        form = form or SUFFIXES.get(path.suffix.lower() if path else "", "text")
        command(reporting=Reporting(form, path, everything, fail_on), **rest)

    return with_reporting


def _approve_command(context: click.Context) -> str:
    """Return the `approve` command for the documents and evidence of the command that is running."""
    words = ["tieout", "approve", *["--audit"] * (context.command.name == "audit")]
    for parameter in context.command.params:
        name, given = parameter.opts[0], context.params.get(parameter.name or "")
        if context.get_parameter_source(parameter.name or "") is not ParameterSource.COMMANDLINE:
            continue
        for value in given if isinstance(given, tuple) else [given]:
            if isinstance(parameter, click.Argument):
                words.append(f"./{value}" if re.match("-.", str(value)) else str(value))
            elif name in _NAMING_INPUTS:
                words += [name] if value is True else [name, str(value)]
    return shlex.join(words)


def _writable(path: Path) -> Path:
    """Refuse a wrong path before the work, which may take long."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise TieoutError(f"{path}: --output needs a regular file, or - for standard output")
    if not path.parent.is_dir():
        raise TieoutError(f"{path}: cannot be written: there is no folder {path.parent}")
    return path


def _write(path: Path, form: str, text: str, checked: "Checked") -> None:
    from tieout.writing import write_atomically

    documents = (source.name for document in checked.examination.documents for source in document.sources)
    for name in (*documents, *checked.report.sources) if path.exists() else ():
        if os.path.exists(name) and path.samefile(name):  # noqa: PTH110 (a source's name may be no valid path)
            raise TieoutError(f"{path}: was read by this check, so the report may not replace it")
    # Without the mark, Excel reads a CSV file in the system's code page.
    encoding = "utf-8-sig" if form == "csv" else "utf-8"
    write_atomically(path, (click.unstyle(text) if form == "text" else text).encode(encoding))
