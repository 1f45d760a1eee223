"""`tieout approve`."""

import getpass
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tieout.cli.check_options import Examine, audit_option, check_options
from tieout.errors import TieoutError
from tieout.paths import path_of
from tieout.render.text import printable

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    from tieout.checked import Checked
    from tieout.policy.approval_record import Record
    from tieout.policy.approving import Choices


@click.command(epilog="Example: tieout approve paper.tex --evidence results/")
@check_options
@audit_option
@click.option("--decisions", metavar="FILE", help="Sign the decisions that the review page exported.")
@click.option("--approval", metavar="FILE", help="Where the record goes. Default: beside the documents.")
@click.option("--name", metavar="NAME", help="Your name, for the record.")
@click.option("--again", is_flag=True, help="Ask also about the items that you have already decided.")
@click.option("--signing-key", metavar="FILE", help="The private key. Default: your own, made on first use.")
@click.option("--show-key", is_flag=True, help="Only print the key's fingerprint. Make it if there is none.")
def approve(
    examine: Examine,
    decisions: str | None,
    approval: str | None,
    name: str | None,
    again: bool,
    signing_key: str | None,
    show_key: bool,
) -> None:
    """Decide on each open item, and sign for the documents and their evidence.

    The exit status is 0 if every item was accepted, and 1 if not.
    """
    from tieout.cli import walk
    from tieout.policy import approving
    from tieout.policy.approval import automatic_keys, record_path
    from tieout.policy.approval_record import write_record
    from tieout.policy.decisions import read_decisions
    from tieout.runs.record.keys import fingerprint

    if show_key:
        click.echo(fingerprint(_key(signing_key, may_create=True).public_key()))
        return
    if decisions is None and not _has_terminal():
        raise click.UsageError("approving takes a person at a terminal, or the review page's --decisions")
    if decisions is not None and again:
        raise click.UsageError("--again and --decisions exclude each other")
    given = click.get_current_context().params
    if not given["audit"] and any(path_of(name).is_dir() for name in given["documents"]):
        raise click.UsageError("a folder cannot be approved; name its documents, or add --audit")
    exported = None if decisions is None else read_decisions(path_of(decisions))
    # Nobody signed the baseline, so what it knows is open too.
    checked = examine(baseline=False, require_approval=False)
    binding = checked.binding  # now, so that an edit during the walk is not signed for
    choices = approving.exported_choices(exported, Path(str(decisions)), checked) if exported else {}
    path = record_path(checked) if approval is None else path_of(approval)
    old = approving.record_to_replace(path)
    key = _key(signing_key, may_create=signing_key is None)
    signer = fingerprint(key.public_key())
    if signer in automatic_keys(checked):
        raise TieoutError(f"the key {signer} seals runs, with nobody looking, so it cannot approve")

    own = old if old and old.signer == signer else None
    name = name or (exported.reviewer.strip() if exported else "") or (own.predicate.approver if own else "")
    walk.show_overview(checked)
    if exported is None:
        earlier = approving.recorded_choices(own, checked) if own else {}
        stands = own is not None and own.binding == binding and not again
        choices = walk.walk(checked, earlier if stands else {}, earlier)
    walk.show_choices(checked, choices)
    if old and not own:
        _say(f"This replaces the record of {old.predicate.approver}, {_counts(old)}.")
    name = _signature(name)
    record = approving.record_of(checked, choices, name, key.public_key())
    write_record(path, record, key)
    _say(f"Wrote {path.as_posix()}, signed by {name}, {_counts(record)}. Every number keeps its verdict.")
    _say_how_to_trust(checked, signer)
    sys.exit(not _accepts_all(checked, choices))


def _has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def _say(text: str, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def _key(named: str | None, may_create: bool) -> "Ed25519PrivateKey":
    from tieout.policy.approval_key import create_key, default_approval_key, open_key

    path = default_approval_key() if named is None else path_of(named)

    def ask_passphrase() -> str:
        if not _has_terminal():
            raise TieoutError(f"{path}: has a passphrase, which only a terminal can ask for")
        return str(click.prompt(printable(f"Passphrase of {path}"), hide_input=True, err=True))

    if path.exists():
        return open_key(path, ask_passphrase)
    if not may_create:
        raise TieoutError(f"{path}: no such key; --show-key makes one")
    passphrase = ""
    if _has_terminal():
        question = "Passphrase for your new approval key (empty for none)"
        passphrase = click.prompt(
            question, "", hide_input=True, confirmation_prompt=True, show_default=False, err=True
        )
    key = create_key(path, passphrase)
    warning = " It has no passphrase, so any program that runs as you can approve with it."
    _say(f"Made the key {path}.{warning * (not passphrase)}", err=True)
    return key


def _signature(name: str) -> str:
    """Return the signer's name, once they have agreed to sign."""
    if not _has_terminal():
        if not name.strip():
            raise click.UsageError("the decisions name no reviewer; give yours with --name")
        return name
    while not name.strip():
        name = click.prompt("Your name", default=_login())
    if not click.confirm(printable(f"Sign this as {name}?"), default=None):
        click.echo("Nothing was signed.")
        sys.exit(1)
    return name


def _login() -> str | None:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # a container's user may have no name
        return None


def _counts(record: "Record") -> str:
    counts = Counter(item.decision for item in record.predicate.items)
    return (
        f"with {counts['accept']} accepted, {counts['reject']} rejected and {counts['undecided']} undecided"
    )


def _accepts_all(checked: "Checked", choices: "Choices") -> bool:
    return all(item.id in choices and choices[item.id].decision == "accept" for item in checked.items)


def _say_how_to_trust(checked: "Checked", signer: str) -> None:
    from tieout.runs.record.keys import trusted_fingerprint

    policy = checked.examination.policy
    if signer not in map(trusted_fingerprint, policy.keys(policy.configuration.approval.approvers)):
        click.echo(f"It counts where this key is trusted: --require-approval --approver {signer}")
