"""Turns a person's decisions about the open items into a record."""

import os
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tieout.errors import TieoutError
from tieout.model.report import ItemDecision
from tieout.policy.approval_record import Decided, Predicate, Record, TamperedError, read_record, resources
from tieout.policy.binding import folder_of, relative
from tieout.policy.decisions import Decisions
from tieout.runs.record.layout import is_run
from tieout.version import VERSION

if TYPE_CHECKING:
    from tieout.checked import Checked

Choices = Mapping[str, ItemDecision]
"""By the item's id. An undecided item is absent."""


def exported_choices(decisions: Decisions, path: Path, checked: "Checked") -> Choices:
    """Refuse decisions that were made about anything else than what is now to be signed."""
    if decisions.binding != checked.binding.digest:
        raise TieoutError(
            f"{path}: was exported for other documents or evidence, or they have changed since; "
            "name the same ones as for the page, or make the page again"
        )
    items = {item.id: item for item in checked.items}
    choices: dict[str, ItemDecision] = {}
    for choice in decisions.decisions:
        if choice.id not in items:
            raise TieoutError(
                f"{path}: {choice.id[:20]} is no open item; "
                "give the options and the configuration that the page was made with"
            )
        if choices.setdefault(choice.id, choice) != choice:
            raise TieoutError(f"{path}: decides twice on {items[choice.id].title}")
        if choice.decision == "accept" and not choice.reason.strip():
            raise TieoutError(f"{path}: accepts {items[choice.id].title} without a reason")
    return choices


def run_around(folder: Path) -> Path | None:
    """Return the sealed run that a folder is a part of. A record there would break its seal."""
    real = folder.resolve()
    return next(filter(is_run, [*reversed(real.parents), real]), None)


def record_to_replace(path: Path) -> Record | None:
    """Refuse, before anyone has spent time on it, a place where a record cannot be written without loss."""
    if not path.parent.is_dir():
        raise TieoutError(f"{path}: cannot be written: there is no folder {path.parent}")
    if run_around(path.parent):
        raise TieoutError(f"{path}: lies in a sealed run, whose seal a new file would break")
    try:
        return read_record(path) if os.path.lexists(path) else None
    except TamperedError as error:
        raise TieoutError(f"{error}; remove it, or name another place with --approval") from error


def recorded_choices(record: Record, checked: "Checked") -> Choices:
    """Return what a record says about the items that are still open, and for the same cause."""
    now = {(item.id, item.name) for item in checked.items}
    return {
        item.id: ItemDecision(id=item.id, decision=item.decision, reason=item.reason)
        for item in record.predicate.items
        if item.decision != "undecided" and (item.id, item.found) in now
    }


def record_of(checked: "Checked", choices: Choices, approver: str, key: Ed25519PublicKey) -> Record:
    base = folder_of(document.name for document in checked.examination.documents)
    items = [
        Decided(
            id=item.id,
            file=relative(item.position.file, base),
            text=_storable(item.text),
            found=item.name,
            decision=choice.decision if choice else "undecided",
            reason=_storable(choice.reason) if choice else "",
        )
        for item in checked.items
        for choice in [choices.get(item.id)]
    ]
    predicate = Predicate(
        tieout=VERSION,
        public_key=key.public_bytes_raw().hex(),
        approver=_storable(approver),
        time=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        evidence=resources(checked.binding.evidence),
        items=items,
    )
    return Record(subject=resources(checked.binding.documents), predicate=predicate)


def _storable(typed: str) -> str:
    return typed.strip().encode(errors="replace").decode()
