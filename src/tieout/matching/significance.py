"""Derives p-values, intervals, effect sizes and correlations from the samples that a subject names."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tieout.matching import inference
from tieout.matching.chance import AS_GOOD, Agreement, agreement_for, is_coincidence, neighbourhood
from tieout.matching.explain import named
from tieout.matching.formulas import Judgements, derived_from, spelled
from tieout.matching.index import Index
from tieout.matching.inference import Figure, Result
from tieout.matching.samples import Comparison, Samples
from tieout.matching.search import Search
from tieout.model.judgement import Judgement
from tieout.model.quantity import Dimension
from tieout.model.statement import Bound, Part, Statement
from tieout.numbers.rounding import interval, shown
from tieout.numbers.scanner import Floats
from tieout.text.terms import GENERIC, term_set, words

_SYMBOLS = {
    "p": Figure.P_VALUE,
    "d": Figure.EFFECT_SIZE,
    "g": Figure.EFFECT_SIZE,
    "r": Figure.CORRELATION,
    "ρ": Figure.CORRELATION,
}
_SYMBOL = re.compile(
    r"(?<![^\W\d_])([pPdgrρtFHUWz]|χ\^?[2²])(?:[- ]val(?:ue)?| ?\([\d., ]+\))? ?(?:[=<≈≤:]|of) ?$"
)
_CORRELATION = term_set("correlation pearson spearman")
_CUES = (
    (Figure.P_VALUE, term_set("pvalue p")),
    (Figure.EFFECT_SIZE, term_set("cohen hedges cliff d")),
    (Figure.CORRELATION, _CORRELATION),
    (Figure.STATISTIC, term_set("t")),
)
_ENDS = term_set("lower upper low high ci")


class _Candidate(NamedTuple):
    value: float
    score: float
    name: str
    samples: tuple[int, ...]


def figure_claimed(search: Search) -> Figure | None:
    statement = search.statement
    names_interval = statement.subject.get("ci", 0) >= 0.25
    if statement.part is Part.SPREAD:
        return Figure.HALF_WIDTH if statement.partner else None
    if statement.part in (Part.LOW, Part.HIGH):
        is_bracketed = (
            statement.sentence.text[: (statement.partner or statement).extent[0]].rstrip().endswith("[")
        )
        return Figure.LIMIT if names_interval or (is_bracketed and "rang" not in search.own) else None
    if symbol := _SYMBOL.search(statement.sentence.text[: statement.extent[0]][-30:]):
        return _SYMBOLS.get(symbol[1].replace("P", "p"), Figure.STATISTIC)
    if names_interval and not statement.has_spread and not _ENDS.isdisjoint(search.own):
        return Figure.LIMIT
    labels = (*place.column_labels, *place.row_labels) if (place := statement.place) else ()
    found = {term for term in search.own if len(term) > 1}
    found.update(
        first[0] for label in labels if not re.search(r"[=\d]", label) and 0 < len(first := words(label)) <= 2
    )
    return next((figure for figure, cues in _CUES if not cues.isdisjoint(found)), None)


class Significance:
    def __init__(self, index: Index, statements: Sequence[Statement], mentioned: Collection[str]) -> None:
        self._index, self._statements, self._mentioned = index, statements, mentioned
        self._samples: Samples | None = None
        self._results: dict[tuple[tuple[int, ...], float], list[Result]] = {}

    def derive(
        self, search: Search, sentence: Sequence[Statement], judgements: Judgements
    ) -> Judgement | None:
        figure = figure_claimed(search)
        if figure is None or (figure is Figure.HALF_WIDTH and "ci" not in self._mentioned):
            return None
        subject = search.statement.subject
        level = next((level / 100 for level in (95, 90, 99) if f"#{level}" in subject), 0.95)
        return _from_fraction(search, figure, level, sentence, judgements) or self._from_samples(
            search, figure, level
        )

    def _from_samples(self, search: Search, figure: Figure, level: float) -> Judgement | None:
        statement = search.statement
        samples = self._samples = self._samples or Samples(self._index, self._statements)
        factors = (1.0, 100.0) if statement.quantity.dimension is Dimension.PERCENT else (1.0,)
        candidates = [
            _Candidate(value * factor, score, name, ids)
            for ids, score in self._comparisons(search, figure, samples)
            for kind, name, value in self._computed(ids, level, samples)
            if kind is figure and _is_the_named_test(name, statement)
            for factor in factors
        ]
        best = _convincing(search, figure, candidates)
        if best is None:
            return None
        samples.note_used(best.samples)
        if statement.quantity.digits >= 3:
            self._index.teach(
                np.array(best.samples), {t for t, w in statement.subject.items() if w >= 0.8} - GENERIC
            )
        operands = tuple(self._index.observations[at] for at in best.samples)
        reason = f"{best.name} = {shown(best.value)}, from the samples behind " + " and ".join(
            map(named, operands[:3])
        )
        return Judgement(verdict="derived", reason=reason, operands=operands, exact=best.value)

    def _comparisons(self, search: Search, figure: Figure, samples: Samples) -> Iterator[Comparison]:
        fits = samples.fitting(search)
        if figure is Figure.HALF_WIDTH and (mean := search.statement.partner):
            low, high = interval(mean.quantity)
            fits = {
                at: fit
                for at, fit in fits.items()
                if any(low <= abs(self._index.values[at]) * k <= high for k in (1, 100))
            }
        if figure in (Figure.LIMIT, Figure.HALF_WIDTH):
            yield from (((at,), fit) for at, fit in fits.items())
        if figure is Figure.CORRELATION or (
            figure is Figure.P_VALUE and not _CORRELATION.isdisjoint(search.statement.subject)
        ):
            yield from samples.columns(fits)
        if figure not in (Figure.CORRELATION, Figure.HALF_WIDTH):
            yield from samples.arms(
                search, fits, together="anova" in self._mentioned or "kruskal" in self._mentioned
            )

    def _computed(self, ids: tuple[int, ...], level: float, samples: Samples) -> list[Result]:
        if (ids, level) not in self._results:
            with np.errstate(all="ignore"):
                self._results[ids, level] = [
                    (kind, name + unit, float(value))
                    for unit, values in samples.values(ids)
                    for kind, name, value in self._tests(ids, values, level)
                    if np.isfinite(value)
                ]
        return self._results[ids, level]

    def _tests(self, ids: tuple[int, ...], values: list[Floats], level: float) -> Iterable[Result]:
        if len(ids) == 1:
            return inference.of_one(values[0], level)
        if len(ids) > 2:
            return inference.of_many(values, self._mentioned)
        if self._index.observations[ids[0]].key == self._index.observations[ids[1]].key:
            return inference.of_two(values[0], values[1], level, self._mentioned)
        return inference.of_columns(values[0], values[1]) if len(values[0]) == len(values[1]) else ()


def _convincing(search: Search, figure: Figure, candidates: list[_Candidate]) -> _Candidate | None:
    statement = search.statement
    is_below = statement.bound is Bound.BELOW and figure is Figure.P_VALUE
    right = [
        candidate
        for candidate in candidates
        if (0 if is_below else search.low) <= abs(candidate.value) <= search.high
    ]
    if not right:
        return None
    best = max(right, key=lambda candidate: candidate.score)
    agreeing = {candidate.samples for candidate in right}
    others = [c for c in candidates if c.score >= best.score - AS_GOOD and c.samples not in agreeing]
    agreement = agreement_for(best.score)
    if is_below or statement.quantity.value == 0:
        # Many tests are below any threshold, so the words must single this one out.
        return best if agreement is not Agreement.NONE and not others else None
    size, width = abs(statement.quantity.value), statement.quantity.step
    low, high = neighbourhood(size, width)
    near = {round(abs(other.value) / width) for other in others if low <= abs(other.value) <= high}
    return None if is_coincidence(len(near), size, width, agreement) else best


def _from_fraction(
    search: Search, figure: Figure, level: float, sentence: Sequence[Statement], judgements: Judgements
) -> Judgement | None:
    """Derive the interval that follows a fraction such as 202/276."""
    quantity = search.statement.quantity
    scale = 100 if abs(quantity.value) > 1 or quantity.unit else 1
    for total in sentence if figure in (Figure.LIMIT, Figure.HALF_WIDTH) else ():
        if (
            total.part is Part.DENOMINATOR
            and total.partner
            and 0 <= total.partner.quantity.value <= total.quantity.value > 0
        ):
            for kind, name, value in inference.of_proportion(
                total.partner.quantity.value, total.quantity.value, level
            ):
                if kind is figure and search.low <= value * scale <= search.high:
                    working = f"{name} of {spelled(total.partner)}/{spelled(total)} = {shown(value * scale)}"
                    return derived_from((total.partner, total), working, float(value * scale), judgements)
    return None


def _is_the_named_test(name: str, statement: Statement) -> bool:
    named = [
        test
        for test in ("paired", "Welch")
        if re.search(rf"\b{test}", statement.sentence.text, re.IGNORECASE)
    ]
    return not named or "t-test" not in name or any(test in name for test in named)
