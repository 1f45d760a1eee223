"""What `explain`, the manual and the reports say of each rule and verdict."""

from collections.abc import Mapping
from functools import cache
from typing import get_args

import msgspec
from msgspec import Struct

from tieout.model.report import Verdict

LOW_CAS, NOT_APPROVED = "low-cas", "not-approved"


class Explanation(Struct, frozen=True, forbid_unknown_fields=True):
    reason: str
    remedy: str
    example: str
    details: str = ""
    fixed: bool = False
    """No configuration can change this rule's severity."""


@cache
def explanations() -> Mapping[str, Explanation]:
    """Return those of the rules and of the verdicts, by name."""
    import tomllib
    from importlib.resources import files

    text = files("tieout.rules").joinpath("explanations.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, Explanation])


def configurable_rules() -> list[str]:
    return [name for name, said in explanations().items() if not said.fixed and name not in get_args(Verdict)]
