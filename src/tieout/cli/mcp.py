"""`tieout mcp`."""

import gc
from pathlib import Path

import click

from tieout.errors import needing


@click.command(epilog="Example: tieout mcp . ../results")
@click.argument(
    "folders", metavar="[FOLDER]...", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
def mcp(folders: tuple[Path, ...]) -> None:
    """Serve checks to an agent, by the Model Context Protocol on standard input and output.

    It reads only under the folders, by default the current one. It writes, runs and approves nothing.
    """
    gc.enable()  # a server lasts as long as its client
    # Some clients start their servers in the root or the home folder, which nobody meant to offer.
    if not folders and Path.cwd() in (Path(Path.cwd().anchor), Path.home().resolve()):
        raise click.UsageError(f"started in {Path.cwd()}; name the folders that it may read")
    with needing("mcp", "the MCP server"):
        from tieout.integrations.mcp.server import serve
    serve(folders or [Path()])
