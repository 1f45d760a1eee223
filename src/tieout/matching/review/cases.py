"""A number under review: its ranked docket, its first hearing, and the other numbers with its value."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from tieout.matching.direct import Outcome
from tieout.matching.review.kinship import Kin, kin_of
from tieout.matching.review.standing import Field, Standing
from tieout.model.statement import Statement

SPAN = 6.0
"""Log odds beyond this, either way, say nothing more."""
_LEAST_CHANCE = 1e-4


def clipped(log_odds: float) -> float:
    return max(-SPAN, min(SPAN, log_odds))


class Case:
    def __init__(self, statement: Statement, outcome: Outcome, standing: Standing, kin: Kin) -> None:
        self.statement = statement
        self.outcome = outcome
        self.standing = standing
        self.kin = kin
        docket, view, match, rivals = standing.field.docket, standing.view, standing.match, standing.rivals
        self.stored = float(view.sizes[match] / view.factors[match])
        self.is_sibling = (docket.keys == docket.keys[match]) | (docket.records == docket.records[match])
        self.rarity = -math.log(max(outcome.chance, _LEAST_CHANCE))
        against = np.logaddexp.reduce(standing.scores[rivals])
        self.hold = clipped(float(np.logaddexp.reduce(standing.scores[: len(docket.hits)]) - against))
        """How firmly its words point to its own value, as log odds."""
        self._shares = np.exp(standing.scores[rivals] - against)
        self.rival_shares: dict[int, float] = dict(
            zip(view.ids[rivals].tolist(), self._shares.tolist(), strict=True)
        )
        """For each rival, the chance that it is meant if the match is not."""

    def share_of(self, place: int) -> float:
        """Return the chance that a rival, or another with its value, is meant if the match is not."""
        sizes = self.standing.view.sizes
        is_same = np.abs(sizes[self.standing.rivals] - sizes[place]) <= self.statement.quantity.step / 2
        return float(self._shares @ is_same)


def cases_of(
    outcomes: Mapping[Statement, Outcome], fields: Mapping[Statement, Field], weights: Sequence[float]
) -> dict[Statement, Case]:
    """`outcomes` holds every result of the document, in its order."""
    if not fields:
        return {}
    return {
        statement: Case(statement, outcomes[statement], Standing(fields[statement], weights), kin)
        for statement, kin in zip(outcomes, kin_of(list(outcomes)), strict=True)
        if statement in fields
    }


def owners(case: Case, cases: Mapping[Statement, Case]) -> list[Case]:
    """Return the other numbers that rest on the same stored value, the one with the best right first."""
    found = (cases[other] for other, _ in case.kin.claimants if other in cases)
    same = (other for other in found if math.isclose(other.stored, case.stored, rel_tol=1e-3))
    return sorted(same, key=lambda other: -other.hold)
