"""The options that say what is checked against what, which `check`, `explain` and `approve` share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tieout.cli.policy_options import config_options
from tieout.cli.progress import progress_bar
from tieout.cli.report_options import online_options
from tieout.cli.standard_input import stdin_name_option, with_standard_input

if TYPE_CHECKING:
    from tieout.checked import Checked

Examine = Callable[..., "Checked"]
"""Runs the check. It takes the library's arguments for a baseline and an approval."""

_ONLY_FOR_A_CHECK = ("evidence", "runs", "trust", "notes", "plan", "stdin_name", "tolerance")

audit_option = click.option(
    "--audit", is_flag=True, help="Take the audit of a repository, named in place of DOC, and not a check."
)


def check_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the documents and the options, and hand them to the command as one argument, `examine`."""

    @click.argument("documents", metavar="[DOC]...", nargs=-1)
    @click.option(
        "--evidence",
        metavar="PATH",
        multiple=True,
        help="A file or folder of results or sources; may be repeated. "
        "Default: the configuration's, or the data files in the document's folder.",
    )
    @click.option("--run", "runs", metavar="RUN", multiple=True, help="A sealed run; may be repeated.")
    @click.option(
        "--trust",
        metavar="KEY",
        multiple=True,
        help="A public key, as a file or fingerprint, that may sign runs.",
    )
    @click.option(
        "--notes",
        metavar="PATH",
        multiple=True,
        help="An agent's own files. They back nothing, and show a bad number's route; may be repeated.",
    )
    @click.option(
        "--plan", metavar="FILE", help="Planned sections: say of each whether evidence supports it."
    )
    @stdin_name_option
    @online_options
    @click.option("--tolerance", type=float, metavar="SHARE", help="Slack beyond rounding: 0.001 is 0.1%.")
    @config_options
    @functools.wraps(command)
    def with_examine(documents: tuple[str, ...], audit: bool = False, **rest: Any) -> None:
        shared = {name: rest.pop(name) for name in ("online", "allow_hosts", "config")}
        own = {name: rest.pop(name) for name in _ONLY_FOR_A_CHECK}
        if not audit:
            if documents and documents[0].lower().endswith(".pdf"):
                from tieout.documents.pdf.ahead import begin_reading

                begin_reading(Path(documents[0]))
            command(examine=functools.partial(_check, documents=documents, **own, **shared), **rest)
            return
        if len(documents) > 1 or any(value not in (None, ()) for value in own.values()):
            raise click.UsageError("--audit takes one folder, and finds the evidence itself")
        from tieout.measurements.auditing import audit_in_full

        command(examine=functools.partial(audit_in_full, *documents, **shared), **rest)

    return with_examine


def _check(
    documents: tuple[str, ...],
    evidence: tuple[str, ...],
    runs: tuple[str, ...],
    stdin_name: str | None,
    **options: Any,
) -> "Checked":
    from tieout.checking import check_in_full

    given, backing = with_standard_input(documents, evidence, stdin_name)
    with progress_bar() as progress:
        return check_in_full(given or None, evidence=backing or None, run=runs, progress=progress, **options)
