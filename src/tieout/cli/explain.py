"""`tieout explain`."""

import os
from functools import partial

import click

from tieout.cli.check_options import Examine, audit_option, check_options
from tieout.errors import TieoutError
from tieout.render.text import columns


@click.command(epilog="Example: tieout explain paper.tex:12 --evidence results/")
@click.argument("target", metavar="[RULE | ID | FILE:LINE]", required=False)
@check_options
@audit_option
def explain(target: str | None, examine: Examine) -> None:
    """Explain a rule or a verdict, or how a number came by its verdict.

    A number is named by its id or its place, with the documents and options of its check.
    Without an argument, the rules and verdicts are listed.
    """
    from tieout.render.explanation import ID, PLACE, explained, of_name
    from tieout.rules.catalogue import explanations

    if target and (ID.fullmatch(target) or PLACE.fullmatch(target)):
        given = click.get_current_context().params
        if (place := PLACE.fullmatch(target)) and not given["documents"] and not given["audit"]:
            examine = partial(examine, documents=(place["file"],))
        click.echo(explained(examine(baseline=False, require_approval=False), target))
        return
    from tieout.manual import SEVERITY_OF
    from tieout.policy.configuration_file import suggestion

    if target is None:
        click.echo(columns([(name, SEVERITY_OF.get(name, "verdict")) for name in explanations()]))
    elif (name := target.lower().replace("_", "-")) in explanations():
        click.echo(of_name(name, SEVERITY_OF.get(name)))
    elif os.path.isfile(target):  # noqa: PTH113 (Path.is_file raises on a long name)
        raise TieoutError(f"name a number of {target} first: by its id, or as {target}:LINE")
    else:
        raise TieoutError(f"`{target}` is no rule, verdict, id or place; {suggestion(name, explanations())}")
