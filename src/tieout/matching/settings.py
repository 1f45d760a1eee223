"""Looks for a setting in the evidence. Its absence is no fault."""

import math

from tieout.matching import explain
from tieout.matching.search import Search
from tieout.model.judgement import Doubt, Judgement
from tieout.text.terms import GENERIC


def judge_setting(search: Search) -> Judgement:
    index, said = search.index, search.said()
    for hit in search.hits(3, said):
        is_named = any(
            said.get(term, 0) >= 0.7 and term not in GENERIC and term[0] != "#"
            for term in index.key_terms_of(hit.at)
        )
        is_exact = math.isclose(index.values[hit.at] * hit.factor, search.statement.quantity.value)
        if is_named and is_exact and not index.observations[hit.at].statistic:
            return explain.passed(search, hit)
    return Judgement(
        verdict="unsupported", reason="the evidence does not record this setting", doubt=Doubt.ABSENT
    )
