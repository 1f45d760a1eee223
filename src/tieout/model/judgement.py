"""The matcher's answer for one statement."""

from enum import Enum, auto

from msgspec import Struct

from tieout.model.observation import Observation
from tieout.model.report import PASSING, Verdict
from tieout.model.statement import Statement


class Change(Struct, frozen=True):
    """The two values between which a statement reports a change."""

    before: float
    after: float
    metric: str
    begins: int | None = None
    """If no number gives its size: where in the sentence its first value stands."""


class Doubt(Enum):
    """Why a statement did not pass."""

    ABSENT = auto()
    COINCIDENCE = auto()
    RIVAL = auto()
    OPERAND = auto()
    CITATION = auto()
    """The page that it cites does not back it, whatever else does."""


class Candidate(Struct, frozen=True):
    """An observation that was weighed for a statement."""

    observation: Observation
    value: float
    """In the statement's unit."""
    has_value: bool
    why: str
    """What spoke for and against it."""


class Judgement(Struct, frozen=True, kw_only=True):
    verdict: Verdict
    reason: str
    support: Observation | None = None
    """What holds the value. Under a failing verdict, it holds it for another subject."""
    factor: float = 1.0
    """Turns the support's value into the statement's unit."""
    rival: Observation | None = None
    operands: tuple[Observation, ...] = ()
    derived_from: tuple[Statement, ...] = ()
    exact: float | None = None
    """The unrounded value, in the statement's unit."""
    corrected: float | None = None
    """Under an accusing verdict: the right value, in the statement's unit."""
    route: tuple[Observation, ...] = ()
    """Where a model wrote the value, besides `support`, before it reached the document."""
    change: Change | None = None
    doubt: Doubt | None = None
    candidates: tuple[Candidate, ...] = ()
    """Those that fit the subject best, and the best that has the value. The best comes first."""

    @property
    def passed(self) -> bool:
        return self.verdict in PASSING
