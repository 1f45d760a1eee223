"""A docket with the weights applied: how likely each observation is to be what a number's words mean."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tieout.matching.hearing import Hearing
from tieout.matching.review.docket import DOCKET_CUES, Docket
from tieout.matching.review.naming import KEY_CUES, RECORD_CUES
from tieout.matching.review.usage import USAGE_CUES, Usage, guess
from tieout.model.statement import Statement
from tieout.numbers.scanner import Floats, Ints

CUES = (*DOCKET_CUES, *USAGE_CUES)

_IS_WORD = np.isin(CUES, ("taught by a table", "whole label", *KEY_CUES, *RECORD_CUES))
_IS_PLACING = np.isin(CUES, (*DOCKET_CUES[:3], *USAGE_CUES[:-1]))
"""What the rest of the document says, as opposed to the number's own words."""
TAKEN = len(CUES) - 1


class Field(NamedTuple):
    docket: Docket
    cues: Floats
    """A row for each observation, and a column for each of `CUES`."""
    company: tuple[float, float]


def fields_of(hearing: Hearing) -> dict[Statement, Field]:
    """Add to each docket what the document's other numbers show."""
    dockets = {s: docket for s in hearing.searches if (docket := hearing.outcomes[s].docket)}
    if not dockets:
        return {}
    usage = Usage(hearing.index, {s: guess(s, hearing.outcomes[s].hits) for s in hearing.searches})
    return {
        s: Field(docket, np.hstack((docket.cues, usage.cues(s, docket.view.ids.tolist()))), usage.company(s))
        for s, docket in dockets.items()
    }


class Standing:
    """Places count through the docket's view."""

    def __init__(self, field: Field, weights: Sequence[float]) -> None:
        self.field = field
        self.view = field.docket.view
        hits = len(field.docket.hits)
        parts = field.cues * np.array(weights)
        # Which of two claimants has the better right to a value is for the signs to say.
        parts[:hits, TAKEN] = 0
        self.scores: Floats = parts.sum(axis=1)
        self.by_words: Floats = parts @ _IS_WORD
        self.by_placing: Floats = parts @ _IS_PLACING
        self.match = int(self.scores[:hits].argmax())
        self.rivals: Ints = hits + np.argsort(-self.scores[hits:], kind="stable")
        """The likeliest first."""
        self.ranked: Ints = np.argsort(-self.scores, kind="stable")
