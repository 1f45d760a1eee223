"""Compares a document's numbers with each other: which share a value, and which share a subject.

This needs no evidence, so it works where the document's words and the evidence's have little in common.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tieout.matching.weighing import LIKE_SIZE
from tieout.model.statement import IN_CONTEXT, Statement
from tieout.numbers.scanner import Floats

BLOCK = 400
"""A number is compared with its own block of the document and the two beside it, to keep time linear."""
MOST_CLAIMANTS = 8


class Kin(NamedTuple):
    claimants: list[tuple[Statement, float]]
    """The other numbers with this value, each with the likeness of its subject, the most alike first."""
    twin: float
    """The likeness of the most alike subject that the document gives another value of like size."""


def kin_of(statements: Sequence[Statement]) -> Iterator[Kin]:
    for start in range(0, len(statements), BLOCK):
        first = max(0, start - BLOCK)
        window = statements[first : start + 2 * BLOCK]
        subjects = _subjects(window)
        sizes = np.array([abs(s.quantity.value) for s in window])
        steps = np.array([s.quantity.step for s in window])
        sentences = np.array([id(s.place.grid if s.place else s.sentence) for s in window])
        own = range(start - first, min(len(window), start - first + BLOCK))
        for at, likeness in zip(own, subjects[own.start : own.stop] @ subjects.T, strict=True):
            is_same = np.abs(sizes - sizes[at]) <= np.maximum(steps, steps[at]) * 0.5001
            is_like = (sizes * LIKE_SIZE > sizes[at]) & (sizes < sizes[at] * LIKE_SIZE)
            twin = likeness[is_like & ~is_same & (sentences != sentences[at])].max(initial=0.0)
            is_same &= (steps <= steps[at] * 101) & (steps * 11 >= steps[at])
            is_same[at] = False
            same = np.flatnonzero(is_same)
            same = same[np.argsort(-likeness[same], kind="stable")[:MOST_CLAIMANTS]]
            yield Kin([(window[other], float(likeness[other])) for other in same.tolist()], float(twin))


def _subjects(statements: Sequence[Statement]) -> Floats:
    """Return a row of unit length for each. A word counts by its nearness and its rarity."""
    near = [{term: w for term, w in s.subject.items() if w >= IN_CONTEXT} for s in statements]
    uses = Counter(term for subject in near for term in subject)
    columns = {term: at for at, term in enumerate(sorted(term for term, n in uses.items() if n > 1))}
    rows = np.zeros((len(near), len(columns)))
    for row, subject in zip(rows, near, strict=True):
        for term, weight in subject.items():
            if term in columns:
                row[columns[term]] = weight**2 * math.log(1 + len(near) / uses[term])
    found: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return found
