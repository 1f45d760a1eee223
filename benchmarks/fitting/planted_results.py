"""Copies of a document's statements with faults planted in them, for the review to learn from."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from tieout.matching.direct import Outcome
from tieout.matching.grouping import grouped
from tieout.matching.hearing import Hearing
from tieout.matching.index import Index
from tieout.matching.search import Search
from tieout.model.quantity import Dimension
from tieout.model.statement import Bound, Statement
from tieout.numbers.rounding import interval, roundness

MOST_RESULTS = 160
COPIES = {"invented": 2, "swapped": 4}
RARE_CHANCE = 0.05
PLANTED_SHARE = 0.12
"""Few enough that the rest of a table still shows its structure."""
DRAWS = 10
LANDMARK_SHARE = 0.03
FAR_SHARE = 0.25
UNSTATED_SHARE = 0.15
"""Of the swaps, those that take a sibling's value from the evidence, whether the document has it or not."""
WHOLESALE_SHARE = 0.35


class Fault(NamedTuple):
    original: Statement
    weight: float
    """How often a fault of its kind, in its place, meets a stored value at all."""


class Copy(NamedTuple):
    kind: str
    statements: list[Statement]
    faults: dict[Statement, Fault]


def sample_of(results: Sequence[Statement], rng: random.Random) -> list[Statement]:
    """Keep whole tables and passages, up to `MOST_RESULTS`, so that no document outweighs the rest."""
    groups = list(_groups(results))
    kept: set[Statement] = set()
    for group in rng.sample(groups, len(groups)):
        if len(kept) < MOST_RESULTS:
            kept.update(group[: MOST_RESULTS // 2])
    return [result for result in results if result in kept]


def _groups(statements: Sequence[Statement]) -> Iterable[list[Statement]]:
    return grouped(statements, lambda s: s.place.grid if s.place else s.sentence.passage).values()


def copies(hearing: Hearing, rng: random.Random) -> Iterator[Copy]:
    statements = list(hearing.searches)
    size = max(1, round(PLANTED_SHARE * len(statements)))
    shuffled = [s for s in rng.sample(statements, len(statements)) if s.bound in (Bound.EXACT, Bound.ABOUT)]
    invented = [(s, found) for s in shuffled if (found := _invented_match(hearing.index, s, rng))]
    donors = [s for s in shuffled if s.bound is Bound.EXACT and _is_probably_real(hearing.outcomes[s])]
    swapped = [(s, (value, 1.0)) for s in donors if (value := _swapped(hearing, s, donors, rng))]
    for kind, faults in (("invented", invented), ("swapped", swapped)):
        room = COPIES[kind] * size
        more = max(1.0, len(faults) / room)  # each stands for those that no copy has room for
        for start in range(0, min(len(faults), room), size):
            chosen = {s: (value, weight * more) for s, (value, weight) in faults[start : start + size]}
            yield _copy(kind, statements, chosen)
    made_up = [s for group in _groups(statements) if rng.random() < WHOLESALE_SHARE for s in group]
    yield _copy("wholesale", statements, {s: (_invented(s, rng), 1.0) for s in made_up})


def _is_probably_real(outcome: Outcome) -> bool:
    return outcome.at is not None or (outcome.docket is not None and outcome.chance < RARE_CHANCE)


def _copy(
    kind: str, statements: Sequence[Statement], chosen: Mapping[Statement, tuple[float, float]]
) -> Copy:
    now: dict[Statement, Statement] = {}
    for old in statements:
        new = replace(old, partner=now[old.partner]) if old.partner in now else old
        now[old] = _with_value(new, chosen[old][0]) if old in chosen else new
    return Copy(kind, list(now.values()), {now[s]: Fault(s, weight) for s, (_, weight) in chosen.items()})


def _with_value(statement: Statement, size: float) -> Statement:
    quantity = statement.quantity
    return replace(statement, quantity=replace(quantity, value=-size if quantity.value < 0 else size))


def _invented(statement: Statement, rng: random.Random) -> float:
    quantity = statement.quantity
    size, step = abs(quantity.value), rng.choice((quantity.step, roundness(quantity)))
    low, high = interval(quantity, statement.bound)
    landmark = 100.0 if quantity.dimension is Dimension.PERCENT else 1.0 if size < 1 else 0.0
    if rng.random() < LANDMARK_SHARE and size != landmark:
        return landmark
    share = rng.uniform(0.15, 0.7) if rng.random() < FAR_SHARE else rng.uniform(0.03, 0.15)
    shift = max(size * share, 2 * step, 1.3 * (high - low))
    is_down = rng.random() < 0.5 or (size <= landmark < size + shift)
    return round((size - shift if is_down and shift < size else size + shift) / step) * step


def _invented_match(index: Index, statement: Statement, rng: random.Random) -> tuple[float, float] | None:
    """Return an invented value that some observation has, and the share of such values: no other can pass."""
    searches = [Search(index, _with_value(statement, _invented(statement, rng)), 0.0) for _ in range(DRAWS)]
    found = [s.statement for s in searches if len(s.view.between(s.low, s.high).ids)]
    return (abs(found[0].quantity.value), len(found) / DRAWS) if found else None


def _swapped(
    hearing: Hearing, statement: Statement, donors: Sequence[Statement], rng: random.Random
) -> float | None:
    index, hit = hearing.index, hearing.outcomes[statement].hits[0]
    size, step = abs(statement.quantity.value), statement.quantity.step
    if rng.random() < UNSTATED_SHARE:
        siblings = np.abs(index.values[index.with_key_of(hit.at)] * hit.factor)
        values = (np.round(siblings / step) * step).tolist()
    else:
        values = [abs(s.quantity.value) for s in donors if s.quantity.step == step]
    least_gap = max(0.02 * size, 2.5 * step)
    values = [value for value in values if size / 3 <= value <= size * 3 and abs(value - size) >= least_gap]
    return rng.choice(values) if values else None
