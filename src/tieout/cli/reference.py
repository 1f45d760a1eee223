"""Writes the reference in docs/commands.md from the commands' own help."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from tieout.cli.main import commands
from tieout.writing import write_atomically

MARKER = "<!-- The rest is made from the commands' help: python -m tieout.cli.reference docs/commands.md -->"

Described = dict[str, str]
"""Each row of a table of options, with the first command that has it."""


def each_command(
    words: str = "tieout", command: click.Command = commands
) -> Iterator[tuple[str, click.Command]]:
    """Yield a command and all below it, with the words that call each."""
    yield words, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            if below := command.get_command(context, name):
                yield from each_command(f"{words} {name}", below)


def renewed(page: str) -> str:
    """Keep what stands above the marker."""
    parts = [page.partition(MARKER)[0] + MARKER]
    described: Described = {}
    for words, command in each_command():
        if not isinstance(command, click.Group) or command.invoke_without_command:
            parts += _section(words, command, described)
    return "\n\n".join(parts) + "\n"


def _section(words: str, command: click.Command, described: Described) -> Iterator[str]:
    context = click.Context(command)
    usage = [piece for piece in command.collect_usage_pieces(context) if "COMMAND" not in piece]
    example = (command.epilog or "").partition("Example: ")[2]
    yield f"## {words}"
    yield " ".join((command.help or "").split())
    yield f"```text\n{words} {' '.join(usage)}\n{example}\n```"
    rows, shared = [], defaultdict(list)
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            row = _row(option, context)
            if (first := described.setdefault(row, words)) == words:
                rows.append(row)
            else:
                shared[first].append(f"`{option.opts[0]}`")
    if rows:
        yield "\n".join(["| Option | Meaning |", "|---|---|", *rows])
    for first, flags in shared.items():
        yield f"As for [{first}](#{first.replace(' ', '-')}): {', '.join(flags)}."


def _row(option: click.Option, context: click.Context) -> str:
    flags = " / ".join([*option.opts, *option.secondary_opts])
    form = flags if option.is_flag else f"{flags} {option.make_metavar(context)}"
    default = option.get_help_extra(context).get("default")
    meaning = [option.help, f"Default: `{default}`." if default else "", "Required." * option.required]
    cells = f"`{form}`", " ".join(filter(None, meaning))
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


if __name__ == "__main__":
    path = Path(sys.argv[1])
    write_atomically(path, renewed(path.read_text(encoding="utf-8")).encode())
