"""`tieout trace`."""

import fnmatch
import sys
from contextlib import suppress
from pathlib import Path
from typing import get_args

import click
import msgspec

from tieout.errors import SealError
from tieout.paths import path_of
from tieout.render.text import printable
from tieout.render.trace import described, line_of, shortened, tree
from tieout.runs.provenance.history import History
from tieout.runs.record.chain import BrokenRecordError, Chain
from tieout.runs.record.events import AnyEvent, Fork, Output
from tieout.runs.record.layout import TRACE
from tieout.runs.record.verification import verify_reading

_KINDS = [kind.__name__.lower() for kind in get_args(AnyEvent)]


@click.command(epilog="Example: tieout trace run1 --who 87.3")
@click.argument("run", type=click.Path(path_type=Path))
@click.option("--who", metavar="NUMBER", help="Show who wrote this number, and where they had it from.")
@click.option(
    "--event", "kinds", type=click.Choice(_KINDS), multiple=True, metavar="KIND", help=", ".join(_KINDS)
)
@click.option("--process", "pids", type=int, multiple=True, metavar="N", help="Only this process.")
@click.option("--path", metavar="GLOB", help="Only events on these files: '*.json'.")
@click.option("--grep", metavar="TEXT", help="Only events that hold this text.")
@click.option(
    "--all", "everything", is_flag=True, help="Include forks, and reads of system files and packages."
)
@click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", help="json: one per line."
)
def trace(
    run: Path,
    who: str | None,
    kinds: tuple[str, ...],
    pids: tuple[int, ...],
    path: str | None,
    grep: str | None,
    everything: bool,
    form: str,
) -> None:
    """Show a run's commands and events. The exit status is 1 if the run does not verify."""
    is_filtered = bool(kinds or pids or path or grep)
    if who is not None and is_filtered:
        raise click.UsageError("--who takes no filter")
    events, fault = _read(run)
    if who is not None:
        _show_sightings(run, History(events), who, form)
    else:
        if form == "text" and not is_filtered:
            click.echo("\n".join([*tree(History(events)), ""]))
        for event in events:
            kind = type(event).__name__.lower()
            is_noise = getattr(event, "library", False) or (isinstance(event, Fork | Output) and not kinds)
            names = [getattr(event, name, "") for name in ("path", "to")]
            if (
                (everything or not is_noise)
                and kind in (kinds or [kind])
                and event.pid in (pids or [event.pid])
                and (
                    not path
                    or any(fnmatch.fnmatchcase(name, p) for name in names for p in (path, f"*/{path}"))
                )
                and (not grep or grep in described(event) or grep in str(getattr(event, "body", "")))
            ):
                click.echo(msgspec.json.encode(event) if form == "json" else line_of(event, events[0].time))
    if fault:
        click.echo(f"tieout: this run does not verify: {printable(fault)}", err=True)
        sys.exit(1)


def _read(run: Path) -> tuple[list[AnyEvent], str]:
    """Return the events, and why the run does not verify. A faulty one is read as far as its chain holds."""
    events: list[AnyEvent] = []
    try:
        verify_reading(path_of(run), (), events.extend)
    except SealError as error:
        # Verification stops at the seal's first objection, which may come before the chain's.
        events = []
        with suppress(BrokenRecordError, FileNotFoundError):
            events.extend(Chain().follow(run / TRACE))
        return events, str(error)
    return events, ""


def _show_sightings(run: Path, history: History, number: str, form: str) -> None:
    from tieout.runs.provenance.sightings import sightings

    found = sightings(run, history, number)
    for seen in found:
        if form == "json":
            click.echo(msgspec.json.encode(seen._asdict()))
        else:
            click.echo(printable(f"event {seen.event}  {seen.origin}  {seen.path}  by {seen.process}"))
            click.echo(f"    > {shortened(seen.quote)}\n    {printable(seen.explanation)}")
    if not found and form == "text":
        click.echo(f"No process wrote {printable(number)}, or a value that rounds to it.")
