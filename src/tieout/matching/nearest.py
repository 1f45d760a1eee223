"""Finds what the evidence has for a subject whose stated value nothing holds."""

import numpy as np

from tieout.matching.search import Search
from tieout.matching.weighing import LIKE_SIZE, Rival, Weighing, contenders
from tieout.matching.wording import is_spelled_out
from tieout.model.statement import Bound

CLEAR_ALIGNMENT = 1.9
CLEAR_FIT = 2.0
"""What an observation needs from the table, or from the words, to contradict a value that nothing holds."""
TIE = 0.2


def named_values(search: Search, weighing: Weighing) -> list[Rival]:
    """Return the observations that best fit a subject whose value nothing holds. Several mean a tie."""
    index, statement = search.index, search.statement
    is_open = bool(weighing.expected) or statement.bound in (Bound.ABOVE, Bound.BELOW)
    view, rated = contenders(search, weighing, 1e30 if is_open else LIKE_SIZE, 0.6)
    best = {
        index.values[view.ids[place]]: place
        for place in np.flatnonzero(rated >= rated.max(initial=0) - TIE)[::-1]
    }
    rivals = [
        Rival(int(view.ids[place]), float(view.factors[place]), False) for place in sorted(best.values())
    ]
    if len(rivals) != 1 or view.costs[0] > 0.2:
        return rivals
    own_terms = index.terms_of(rivals[0].at)
    aligned = sum(weight for term, weight in weighing.expected.items() if term in own_terms)
    if rated[0] >= CLEAR_FIT and is_spelled_out(search, rivals[0].at, weighing.said):
        return [rivals[0]._replace(is_clear=True)]
    is_aligned = aligned >= max(CLEAR_ALIGNMENT, 0.85 * sum(weighing.expected.values()))
    return [rivals[0]._replace(is_clear=is_aligned, is_aligned=is_aligned)]
