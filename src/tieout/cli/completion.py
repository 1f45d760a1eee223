"""`tieout completion`."""

import click
from click.shell_completion import BashComplete, CompletionItem, FishComplete, ZshComplete

VARIABLE = "_TIEOUT_COMPLETE"
_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}
_PATHS = frozenset("DIR DOC FILE KEY PATH REPO RUN TASK CMD".split())


@click.command(epilog='Example: eval "$(tieout completion bash)"')
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and paths in a shell."""
    click.echo(_SHELLS[shell](ctx.find_root().command, {}, "tieout", VARIABLE).source())


class _PathAsTyped(click.types.StringParamType):
    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(incomplete, type="file")]


def complete_paths(command: click.Command) -> None:
    """Most commands take paths as plain text, and leave it to the library to say what is wrong with one."""
    for param in command.params:
        if (param.metavar or param.human_readable_name).strip("[]. -") in _PATHS:
            param.type = _PathAsTyped()
