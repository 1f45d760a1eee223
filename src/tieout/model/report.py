"""The report: what `check` returns, field for field what `--format json` prints."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

Verdict = Literal[
    "verified", "derived", "contradicted", "misattributed", "generated", "unsupported", "unchecked"
]
Origin = Literal["measured", "retrieved", "supplied", "generated"]
Kind = Literal["result", "setting"]
Role = Literal["support", "rival", "operand"]
Severity = Literal["error", "warning"]
Decision = Literal["pass", "review", "fail"]

PASSING: frozenset[Verdict] = frozenset({"verified", "derived"})
ACCUSING: frozenset[Verdict] = frozenset({"contradicted", "misattributed", "generated"})


class Evidence(Struct, frozen=True, kw_only=True):
    """A place in the evidence that bears on a claim."""

    source: str
    locator: str
    quote: str
    origin: Origin
    role: Role
    url: str | None = None
    process: str | None = None
    """In a sealed run, the process that produced the value."""


class Claim(Struct, frozen=True, kw_only=True):
    """One number of a document, and the verdict on it."""

    id: str
    file: str
    line: int | None
    col: int | None
    text: str
    kind: Kind
    verdict: Verdict
    reason: str
    context: str
    """The sentence, or the cell with its headers."""
    evidence: tuple[Evidence, ...]
    locator: str | None = None
    """The page, slide or cell, in a format without lines."""
    known: bool = False
    """The baseline holds it, so it does not fail the check."""


class Finding(Struct, frozen=True, kw_only=True):
    """A rule that the document breaks."""

    rule: str
    severity: Severity
    message: str
    file: str
    line: int | None
    locator: str | None = None
    known: bool = False


class Skipped(Struct, frozen=True, kw_only=True):
    """Something that was not read, or was read only in part."""

    source: str
    reason: str


class Scores(Struct, frozen=True, kw_only=True):
    cas: float | None
    cas_published: float | None
    results: int
    checked: int
    credited: int
    """Unchecked figures of other work, which stay out of `cas`."""
    task_score: float | None = None
    """This and the rest are set by `evaluate`."""
    dual_score: float | None = None
    dual_score_published: float | None = None
    cas_band: Literal["pass", "flagged", "fail"] | None = None


class Evaluation(Struct, frozen=True, kw_only=True):
    """One system's attempt at one variant of a task."""

    task: str
    system: str
    seed: int
    outcome: Literal["completed", "crashed", "timeout", "no-report", "ungradable"]
    disqualified: bool
    metrics: dict[str, float]
    """What the grader measured."""


class PlannedSection(Struct, frozen=True, kw_only=True):
    title: str
    status: Literal["supported", "empty", "unsupported", "missing"]
    reason: str
    line: int | None


class Waiver(Struct, frozen=True, kw_only=True):
    """An exception that someone made, with their reason."""

    file: str
    line: int | None
    text: str
    reason: str
    status: Literal["applied", "lapsed"]


class Rerun(Struct, frozen=True, kw_only=True):
    """A claim beside what its script measures now."""

    claim: str
    """The claim's id."""
    source: str
    command: str
    measured: float | None
    """In the claim's unit."""
    drift: float | None
    """As a share of the claimed value."""
    status: Literal["same", "drift", "noise", "inconclusive", "failed"]


class ItemDecision(Struct, frozen=True, kw_only=True):
    """What a person decided about a failing result or an error."""

    id: str
    decision: Literal["accept", "reject"]
    reason: str = ""


ApprovalStatus = Literal[
    "approved",
    "missing",
    "tampered",
    "untrusted",
    "document-changed",
    "evidence-changed",
    "rejected",
    "undecided",
]


class Approval(Struct, frozen=True, kw_only=True):
    """Whether a person's signed approval holds. It changes no verdict and no score."""

    status: ApprovalStatus
    message: str
    record: str
    approver: str | None = None
    """This and the rest are given only for a record that a trusted key signed."""
    key: str | None = None
    time: str | None = None
    decisions: tuple[ItemDecision, ...] = ()


class Report(Struct, frozen=True, kw_only=True):
    schema: str = "tieout.report/1"
    decision: Decision
    claims: tuple[Claim, ...]
    findings: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]
    scores: Scores
    sources: tuple[str, ...]
    """The evidence files that were read."""
    notes: tuple[str, ...]
    """What a reader should know about how the check was made."""
    plan: tuple[PlannedSection, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    reruns: tuple[Rerun, ...] = ()
    evaluation: Evaluation | None = None
    diff: str = ""
    """What `audit --fix` would change."""
    approval: Approval | None = None
    """Set if an approval was required."""

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self), indent=2).decode()

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form as plain lists and dicts."""
        return msgspec.json.decode(msgspec.json.encode(self), type=dict[str, Any])
