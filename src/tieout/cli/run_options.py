"""The options that `run` and `evaluate` share."""

import gc
import os
import re
import signal
from collections.abc import Callable

import click

from tieout.runs.options import BACKENDS


def _size(context: click.Context, parameter: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?([kmgt]?)(?:i?b)?", text.strip().lower())):
        raise click.BadParameter("give a size such as 512M or 8G")
    return int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " "))


def _variables(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if unset := [entry for entry in given if "=" not in entry and entry not in os.environ]:
        raise click.BadParameter(f"{unset[0]} is not set; give NAME=VALUE")
    pairs = (entry.partition("=") for entry in given)
    return {name: value if has_value else os.environ[name] for name, has_value, value in pairs}


_OPTIONS = [
    click.option("--out", metavar="RUN", required=True, help="A new folder. RUN/output is /output inside."),
    click.option(
        "--mount", "mounts", metavar="PATH", multiple=True, help="Show this read-only, at the same path."
    ),
    click.option(
        "--backend",
        type=click.Choice(BACKENDS),
        default=BACKENDS[0],
        show_default=True,
        help="The sandbox; none only traces.",
    ),
    click.option("--image", metavar="NAME", help="The Docker image. Default: the host's programs."),
    click.option("--append-only", is_flag=True, help="Refuse to overwrite or delete outputs."),
    click.option("--upstream", metavar="URL", help="A model service that the command may call."),
    click.option("--timeout", type=float, metavar="SECONDS", help="Stop after this time, with status 124."),
    click.option("--memory", metavar="SIZE", callback=_size, help="A limit for all processes together: 8G."),
    click.option("--processes", type=int, metavar="N", help="A limit on processes and threads at once."),
    click.option(
        "--env", metavar="NAME[=VALUE]", multiple=True, callback=_variables, help="Set or pass a variable."
    ),
    click.option("--device", "devices", metavar="PATH", multiple=True, help="Allow a device, such as a GPU."),
    click.option(
        "--signing-key", metavar="FILE", help="The private key. Default: your own, made on first use."
    ),
    click.argument("command", metavar="-- CMD...", nargs=-1, required=True),
]


def run_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def prepare_to_record() -> None:
    """Have a request to end seal the run as interrupted, as Ctrl-C does."""
    gc.enable()  # a run may last for days
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) is not signal.SIG_IGN:  # as under nohup
            signal.signal(ending, signal.default_int_handler)
