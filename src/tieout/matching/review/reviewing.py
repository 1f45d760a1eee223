"""Weighs each match's signs, and upholds or overturns its first hearing."""

import math
from typing import NamedTuple

from tieout.matching import explain
from tieout.matching.chance import SOME_FIT
from tieout.matching.company import is_short
from tieout.matching.direct import Outcome
from tieout.matching.hearing import Hearing, withdrawn
from tieout.matching.repeats import line_of
from tieout.matching.review.cases import Case, cases_of, owners
from tieout.matching.review.signs import signs_of
from tieout.matching.review.standing import CUES, fields_of
from tieout.matching.review.weights import fitted, kind_of, log_odds
from tieout.matching.search import Hit, Search
from tieout.matching.summaries import stored_point
from tieout.matching.weighing import Rival
from tieout.model.judgement import Judgement
from tieout.model.report import ACCUSING
from tieout.model.statement import Statement

COINCIDENCE_COST = 0.9
MISPLACED_COST = 0.7
"""The odds assume that a document has as many faults as right numbers. These scale them to the price of
passing each fault, against that of doubting a right number."""
ACCUSING_ODDS = 12.0
"""Against a right match, before a number is called another subject's."""
STANDING_ODDS = 3.0
"""The same, to uphold an accusation for which the first hearing had its own grounds."""
PLAIN_LEAD = 2.5
"""In log odds. Such an accusation also stands if the number's words point this firmly elsewhere."""
REPEATED_DIGITS = 5
SURE_RIVAL = 0.9
"""The share of a subject's odds that one value needs to be offered as the correction."""


class Odds(NamedTuple):
    """Of each fault, against the match being right."""

    coincidence: float
    misplaced: float

    @property
    def is_acceptable(self) -> bool:
        return COINCIDENCE_COST * self.coincidence + MISPLACED_COST * self.misplaced < 1

    @property
    def is_accusing(self) -> bool:
        return self.misplaced > max(ACCUSING_ODDS, self.coincidence)


def review(hearing: Hearing) -> dict[Statement, Outcome]:
    weights = fitted()
    cases = cases_of(hearing.outcomes, fields_of(hearing), [weights.cues[cue] for cue in CUES])
    outcomes = dict(hearing.outcomes)
    for statement, case in cases.items():
        if case.outcome.is_stated:
            continue
        signs = signs_of(case, cases)
        kind = kind_of(signs, statement.place is not None)
        odds = Odds(*(math.exp(log_odds(w, signs, kind)) for w in (weights.coincidence, weights.misplaced)))
        first, standing = outcomes[statement], case.standing
        owner = next((other.statement for other in owners(case, cases) if other.hold > case.hold), None)
        outcomes[statement] = first._replace(
            judgement=_ruling(hearing.searches[statement], case, first.judgement, odds, owner),
            nearest=standing.view.part(standing.ranked),
        )
    not_accused_before = (s for s in cases if hearing.outcomes[s].judgement.verdict not in ACCUSING)
    return outcomes | withdrawn(outcomes, set(not_accused_before))


def _ruling(search: Search, case: Case, first: Judgement, odds: Odds, owner: Statement | None) -> Judgement:
    hit = case.standing.field.docket.hits[case.standing.match]
    if odds.is_acceptable:
        return first if first.passed or _is_a_stranger(search, hit, case) else explain.passed(search, hit)
    if first.verdict in ACCUSING and (sum(odds) > STANDING_ODDS or case.hold < -PLAIN_LEAD):
        return first
    rival, line = _rival(case), line_of(owner) if owner else None
    if odds.is_accusing and (owner or (rival and rival.is_clear)) and _is_unlike_a_repeat(case, rival):
        return explain.misplaced(search, hit, rival, line, is_accused=True)
    if first.verdict == "unsupported":
        return first
    if (owner or rival) and (odds.misplaced > odds.coincidence or not first.passed):
        return explain.misplaced(search, hit, rival, line, is_accused=False)
    return explain.with_nearest(explain.coincidence(search, hit), search, rival)


def _is_a_stranger(search: Search, hit: Hit, case: Case) -> bool:
    """With no word in common, only a long value, stored as it is written, may overturn a doubt.

    The odds are fitted to documents with their own evidence, so they trust any match too much.
    """
    observation, quantity = search.index.observations[hit.at], case.statement.quantity
    is_as_written = observation.value == quantity.value or (hit.factor == 1 and stored_point(observation))
    return case.outcome.fit < SOME_FIT and (is_short(quantity) or not is_as_written)


def _is_unlike_a_repeat(case: Case, rival: Rival | None) -> bool:
    """A document gives one long value twice, in other words, more often than it misplaces one."""
    return case.statement.quantity.digits < REPEATED_DIGITS or bool(rival and rival.is_clear)


def _rival(case: Case) -> Rival | None:
    """Return the observation that fits the subject better than the match, if one does."""
    standing = case.standing
    if (
        not len(standing.rivals)
        or standing.scores[best := standing.rivals[0]] <= standing.scores[standing.match]
    ):
        return None
    is_sure = case.is_sibling[best] and case.share_of(best) >= SURE_RIVAL
    return Rival(int(standing.view.ids[best]), float(standing.view.factors[best]), bool(is_sure))
