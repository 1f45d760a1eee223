"""Holds an open number to the one value that the evidence has for its metric, if the evidence is complete.

A check must allow that other evidence exists. In a repository the results are all there is, so if only one
accuracy was measured and no other sentence reports it, a stated accuracy must be that one. Whether it is,
and in which unit, is for `Search` to say, as for any other number.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from tieout.matching import explain
from tieout.matching.aggregates import aggregate
from tieout.matching.grouping import grouped
from tieout.matching.index import Index
from tieout.matching.search import Search
from tieout.matching.weighing import Rival
from tieout.model.judgement import Doubt, Judgement
from tieout.model.observation import Observation
from tieout.model.quantity import Dimension
from tieout.model.statement import LABEL, Bound, Part, Statement
from tieout.numbers.units import UNITS
from tieout.text.cues import CHANGE, METRICS
from tieout.text.terms import GENERIC, term_for, words

_OPEN = (None, Doubt.ABSENT, Doubt.COINCIDENCE)
_NEEDS_A_UNIT = (Dimension.TIME, Dimension.RATE, Dimension.BANDWIDTH, Dimension.SIZE)
"""For these, a stored value without a unit could mean anything."""


def by_sole_values(
    judgements: Mapping[Statement, Judgement],
    observations: Sequence[Observation],
    tolerance: float,
    is_result: Callable[[Observation], bool] = lambda _: True,
) -> dict[Statement, Judgement]:
    """Return the judgements that change."""
    reported = {judgement.support for judgement in judgements.values() if judgement.passed}
    waiting = [s for s, j in judgements.items() if j.verdict == "unsupported" and j.doubt in _OPEN]
    pairs = _paired([*filter(_is_plain, waiting)], observations)
    found = {}
    for observation, claimants in grouped(pairs, lambda pair: pair[1]).items():
        is_free = observation not in reported and len({s.quantity.value for s, _ in claimants}) == 1
        if is_free and observation.record.origin != "generated" and is_result(observation):
            index = Index([observation], aggregate([], set()))
            for statement, _ in claimants:
                if judgement := _judged(Search(index, statement, tolerance, is_contested=False)):
                    reason = f"{judgement.reason}, and no result has another"
                    found[statement] = replace(judgement, reason=reason)
    return found


def _paired(
    statements: Sequence[Statement], observations: Sequence[Observation]
) -> Iterator[tuple[Statement, Observation]]:
    by_key = grouped(observations if statements else (), lambda observation: observation.key)
    metrics = {key: own for key in by_key if not METRICS.isdisjoint(own := _words_of(key))}
    for statement in statements:
        fitting = [o for key, own in metrics.items() if _names(statement, own) for o in by_key[key][:2]]
        if len(fitting) == 1 and not fitting[0].flag:
            yield statement, fitting[0]


def _judged(search: Search) -> Judgement | None:
    quantity, view = search.statement.quantity, search.view
    is_guess = search.index.is_bare[0] and quantity.dimension in _NEEDS_A_UNIT
    is_change = search.is_change and quantity.dimension is not Dimension.TIMES
    if is_guess or is_change or not quantity.value or not view.sizes.any():
        return None
    if hits := search.hits(1, {}):
        return explain.passed(search, hits[0])
    likest = np.abs(np.log(view.sizes / abs(quantity.value))).argmin()
    return explain.contradicted(search, Rival(0, float(view.factors[likest]), True))


def _is_plain(statement: Statement) -> bool:
    """Near a word of change, a number may be the value before it."""
    is_stated = statement.bound is Bound.EXACT and not statement.sentence.tentative and not statement.cited
    is_level = statement.quantity.dimension is Dimension.TIMES or CHANGE.isdisjoint(
        words(statement.own_words)
    )
    return statement.kind == "result" and statement.part is Part.VALUE and is_stated and is_level


def _words_of(key: str) -> set[str]:
    return {word for word in words(key) if word not in UNITS} - GENERIC


def _names(statement: Statement, key: set[str]) -> bool:
    if statement.quantity.dimension is Dimension.TIMES:
        return key == {term_for("speedup")} and bool(re.search(r"fast|speed", statement.sentence.text, re.I))
    return all(statement.subject.get(word, 0.0) >= LABEL for word in key)
