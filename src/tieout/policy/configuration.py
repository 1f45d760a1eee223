"""What a configuration can say."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from tieout.model.report import Origin

VERSION = 1
VERIFYING: tuple[Origin, ...] = ("measured", "retrieved", "supplied")

Words = Annotated[str, Meta(pattern=r"\S")]
Share = Annotated[float, Meta(ge=0, lt=1)]
Setting = Literal["error", "warning", "off"]


class Pattern(str):
    """A path under the configuration's folder. It covers all below it, and may hold `*`, `?` and `**`."""

    def covers(self, path: str) -> bool:
        spelled = re.escape(self).replace(r"\*\*/", "(?:.+/)?").replace(r"\*\*", ".+")
        spelled = spelled.replace(r"\*", "[^/]*").replace(r"\?", "[^/]")
        return self == "." or re.match(rf"{spelled}(?:/|\Z)", path) is not None


class DeclaredMeasurement(Struct, frozen=True, kw_only=True):
    command: Words
    outputs: tuple[Pattern, ...] = ()
    """Without any, what the command prints is its result."""


class DeclaredWaiver(Struct, frozen=True, kw_only=True):
    file: Pattern
    number: Words
    """As the document writes it."""
    reason: Words


class AuditOptions(Struct, frozen=True, kw_only=True):
    include: tuple[Pattern, ...] = ()
    exclude: tuple[Pattern, ...] = ()
    drift: Share = 0.01
    timeout: Annotated[float, Meta(gt=0, le=1e6)] = 600.0
    """In seconds, for one run of one command."""


class CheckOptions(Struct, frozen=True, kw_only=True):
    documents: tuple[Pattern, ...] = ()
    evidence: tuple[Pattern, ...] = ()
    exclude: tuple[Pattern, ...] = ()
    trust: tuple[Words, ...] = ()
    """The keys that may seal runs, as fingerprints or files."""


class DeclaredTolerance(Struct, frozen=True, kw_only=True):
    tolerance: Share
    metric: Words | None = None
    file: Pattern | None = None

    def __post_init__(self) -> None:
        if self.metric is None and self.file is None:
            raise ValueError("Expected a `metric`, a `file` or both")


class ApprovalOptions(Struct, frozen=True, kw_only=True):
    required: bool = False
    approvers: tuple[Words, ...] = ()
    """The keys that may approve, as fingerprints or files."""


class Configuration(Struct, frozen=True, kw_only=True):
    version: int = VERSION
    audit: AuditOptions = AuditOptions()
    measurement: tuple[DeclaredMeasurement, ...] = ()
    waiver: tuple[DeclaredWaiver, ...] = ()
    check: CheckOptions = CheckOptions()
    rules: dict[str, Setting] = {}
    aliases: dict[Words, Words] = {}
    tolerance: Share = 0.0
    tolerance_for: tuple[DeclaredTolerance, ...] = ()
    min_cas: Annotated[float, Meta(gt=0, le=1)] | None = None
    origins: Annotated[tuple[Origin, ...], Meta(min_length=1)] = VERIFYING
    baseline: Pattern | None = None
    approval: ApprovalOptions = ApprovalOptions()
