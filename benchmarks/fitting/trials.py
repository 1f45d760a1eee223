"""Hears a document as it is, and with faults planted in it."""

import contextlib
import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from fitting.planted_results import Fault, copies, sample_of
from tieout.claims.extraction import extract
from tieout.documents.loading import read_document
from tieout.evidence.collection import collect
from tieout.examination import wanted_by
from tieout.judging import mentioned_in
from tieout.matching.aggregates import aggregate
from tieout.matching.direct import Outcome
from tieout.matching.facet_terms import IS_SPREAD
from tieout.matching.hearing import Hearing
from tieout.matching.index import Index
from tieout.matching.review.standing import Field, fields_of
from tieout.model.judgement import Judgement
from tieout.model.statement import Statement

FULL_WEIGHT = 30
"""A document's cells, and its numbers in prose, count less and less beyond this many."""


class Heard(NamedTuple):
    kind: str
    outcomes: dict[Statement, Outcome]
    fields: dict[Statement, Field]
    faults: Mapping[Statement, Fault]


class Trial(NamedTuple):
    original: Heard
    copies: list[Heard]
    intervals: dict[Statement, tuple[float, float]]
    counts: Counter[bool]

    def weight_of(self, statement: Statement) -> float:
        return min(1.0, math.sqrt(FULL_WEIGHT / self.counts[statement.place is not None]))


def trial_of(document: Path) -> Trial | None:
    """The evidence is in a folder of that name beside the document."""
    claims = extract(read_document(document))
    rng = random.Random(document.parent.name)
    results = sample_of([s for s in claims.statements if s.kind == "result"], rng)
    if not results:
        return None
    with contextlib.chdir(document.parent):  # the folders above must not name any record
        observations = collect([Path("evidence")], wanted_by([], claims.statements, 0.0)).observations
    index = Index(observations, aggregate(observations, mentioned_in([claims]) | {IS_SPREAD}))

    def hear(statements: Sequence[Statement]) -> Hearing:
        index.forget()
        return Hearing(index, statements, 0.0)

    first = hear(results)
    return Trial(
        _heard("original", first, {}),
        [_heard(copy.kind, hear(copy.statements), copy.faults) for copy in copies(first, rng)],
        {s: (search.low, search.high) for s, search in first.searches.items()},
        Counter(s.place is not None for s in results),
    )


def _heard(kind: str, hearing: Hearing, faults: Mapping[Statement, Fault]) -> Heard:
    """Keep no observation, so that a document's evidence can be let go."""
    outcomes = {
        s: o._replace(judgement=Judgement(verdict=o.judgement.verdict, reason="", doubt=o.judgement.doubt))
        for s, o in hearing.outcomes.items()
    }
    return Heard(kind, outcomes, fields_of(hearing), faults)
