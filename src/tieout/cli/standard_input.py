"""`-` in place of a document or of evidence."""

import sys
from collections.abc import Sequence

import click

from tieout.errors import TieoutError
from tieout.in_memory import InMemory

LARGEST_INPUT = 200_000_000

stdin_name_option = click.option(
    "--stdin-name",
    metavar="NAME",
    help="What to call the file that - stands for; the suffix chooses its format. "
    "Default for a document: stdin.md.",
)


def with_standard_input(
    documents: Sequence[str], evidence: Sequence[str], name: str | None
) -> tuple[list[str | InMemory], list[str | InMemory]]:
    count = [*documents, *evidence].count("-")
    if count > 1:
        raise click.UsageError("standard input can be read only once, but - was given twice")
    if name is not None and not count:
        raise click.UsageError("--stdin-name needs - as a document or as evidence")
    return (
        [InMemory(name or "stdin.md", _read()) if path == "-" else path for path in documents],
        [InMemory(name or "stdin", _read()) if path == "-" else path for path in evidence],
    )


def _read() -> bytes:
    if sys.stdin is None:
        raise TieoutError("standard input is closed")
    data = sys.stdin.buffer.read(LARGEST_INPUT + 1)
    if len(data) > LARGEST_INPUT:
        raise TieoutError(f"standard input is larger than the limit of {LARGEST_INPUT // 10**6} MB")
    return data
