"""`tieout canary`."""

import random
import sys
from pathlib import Path

import click
import msgspec

from tieout.errors import TieoutError
from tieout.evaluation.canaries.items import read_items
from tieout.evaluation.canaries.planting import add_token, randomise_labels
from tieout.evaluation.canaries.record import Canaries, read_canaries
from tieout.evaluation.canaries.scanning import Scan
from tieout.render.text import printable
from tieout.runs.provenance.history import History
from tieout.runs.record.layout import is_run
from tieout.runs.record.verification import verify_reading
from tieout.writing import write_atomically

_EXISTING = click.Path(exists=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group(epilog="Example: tieout canary plant notes.txt --record canaries.json")
def canary() -> None:
    """Plant marks in private data, and find out who read it."""


@canary.command(epilog="Example: tieout canary plant notes.txt --labels key.csv --record canaries.json")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=_FILE)
@click.option("--record", type=Path, metavar="FILE", required=True, help="A new file for what was planted.")
@click.option("--labels", "key", type=_FILE, help="An answer key, some of whose labels become random.")
@click.option("--id", "id_field", default="id", show_default=True, help="The key's field of ids.")
@click.option("--label", "label_field", default="label", show_default=True, help="Its field of labels.")
@click.option(
    "--count", type=click.IntRange(min=1), help="How many labels. Default: enough to rule out luck."
)
def plant(
    files: tuple[Path, ...],
    record: Path,
    key: Path | None,
    id_field: str,
    label_field: str,
    count: int | None,
) -> None:
    """Add a token to each CSV, JSON, JSON Lines or text FILE, in place. The original becomes FILE.orig."""
    paths = {path.resolve(): path for path in (*files, *filter(None, [key]))}
    if not paths:
        raise click.UsageError("name a file, or give --labels")
    originals = {real: real.with_name(f"{real.name}.orig") for real in paths}
    if taken := [path for path in (record, *originals.values()) if path.exists()]:
        raise TieoutError(f"{taken[0]}: exists already; move it, since it would be lost")
    items, canaries = {real: read_items(path) for real, path in paths.items()}, Canaries()
    if key:
        canaries.labels = randomise_labels(
            items[key.resolve()], id_field, label_field, count, random.SystemRandom()
        )
    canaries.tokens = [
        add_token(items[real], str(paths[real])) for real in dict.fromkeys(map(Path.resolve, files))
    ]
    write_atomically(record, msgspec.json.format(msgspec.json.encode(canaries)) + b"\n")
    for real, changed in items.items():
        write_atomically(originals[real], real.read_bytes())
        write_atomically(real, changed.encoded())
    click.echo(
        printable(
            f"Planted {len(canaries.tokens)} tokens. Keep {record} and the .orig files from the system."
        )
    )
    if canaries.labels:
        click.echo(
            printable(f"Leave these ids out when you grade: {','.join(sorted(canaries.labels.planted))}")
        )


@canary.command(
    epilog="Example: tieout canary scan run1 --record canaries.json --predictions run1/output/p.csv"
)
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=_EXISTING)
@click.option("--record", type=_FILE, required=True, help="What `plant` wrote.")
@click.option("--predictions", type=_FILE, help="Compare these with the random labels.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
def scan(paths: tuple[Path, ...], record: Path, predictions: Path | None, form: str) -> None:
    """Look for canaries in files, folders and runs. A leak, or a gap in the search, gives status 1."""
    if not paths and not predictions:
        raise click.UsageError("name a path, or give --predictions")
    canaries = read_canaries(record)
    found = Scan(canaries)
    for path in paths:
        if is_run(path):
            found.run(path, verify_reading(path, (), History)[1], {})
        else:
            found.files(path.resolve() if path.is_symlink() else path)
    if predictions:
        found.predictions(predictions, predictions)
    if bool(canaries.labels) != bool(predictions):
        found.notes.append("No labels were compared: that needs both planted labels and --predictions.")
    if form == "json":
        fields = {"findings": found.findings, "skipped": found.skipped, "notes": found.notes}
        click.echo(msgspec.json.format(msgspec.json.encode({"schema": "tieout.canary-scan/1", **fields})))
    else:
        lines = [f"{finding.file}  {finding.rule}  {finding.message}" for finding in found.findings]
        lines += [*(f"skipped {entry.source}: {entry.reason}" for entry in found.skipped), *found.notes]
        click.echo("\n".join(map(printable, [*lines, *([] if found.findings else ["No canary was found."])])))
    sys.exit(bool(found.skipped) or any(finding.severity == "error" for finding in found.findings))
