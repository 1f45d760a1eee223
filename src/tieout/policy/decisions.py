"""The file of decisions that the review page exports, and `approve` signs."""

from pathlib import Path

from msgspec import Struct

from tieout.model.report import ItemDecision
from tieout.policy.stored import read_stored

DECISIONS_FORMAT = "tieout.decisions/1"


class Decisions(Struct, frozen=True, kw_only=True):
    schema: str = DECISIONS_FORMAT
    binding: str
    """The digest of the documents and evidence that the page showed."""
    reviewer: str = ""
    decisions: tuple[ItemDecision, ...]
    """An item that is still undecided is left out."""


def read_decisions(path: Path) -> Decisions:
    return read_stored(path, Decisions, DECISIONS_FORMAT, "a file of decisions from the review page")
