"""Derives p-values, intervals, effect sizes and correlations from the samples that a subject names."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tieout.matching import inference
from tieout.matching.chance import AS_GOOD, Agreement, is_coincidence, neighbourhood
from tieout.matching.explain import named
from tieout.matching.formulas import Judgements, derived_from, spelled
from tieout.matching.index import Index
from tieout.matching.inference import Figure, Result
from tieout.matching.pairs import SOME_FIT, STRONG_FIT, Siblings
from tieout.matching.search import Search
from tieout.model.judgement import Judgement
from tieout.model.observation import Facet, Observation
from tieout.model.quantity import Dimension
from tieout.model.statement import Bound, Part, Statement, Terms
from tieout.numbers.rounding import shown
from tieout.numbers.scanner import Floats
from tieout.text.terms import GENERIC, blend, term_set, terms

MOST_SAMPLES = 30
MOST_COMPARISONS = 60
SUBGROUP_COST = 0.5
"""For each facet that narrows a sample and that the claim does not name."""
REUSED_BONUS = 0.6
"""A paper reports several figures of the same comparison."""

_UNITS = term_set("participant subject patient seed run")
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
_CUES = (
    (Figure.P_VALUE, term_set("pvalue p")),
    (Figure.EFFECT_SIZE, term_set("cohen hedges cliff d")),
    (Figure.CORRELATION, term_set("correlation pearson spearman")),
    (Figure.STATISTIC, term_set("t tstatist tstat")),
)


class _Candidate(NamedTuple):
    value: float
    score: float
    name: str
    samples: tuple[int, ...]


def figure_claimed(search: Search) -> Figure | None:
    statement = search.statement
    names_interval = statement.subject.get("ci", 0) >= 0.25
    if statement.part is Part.SPREAD:
        return Figure.HALF_WIDTH
    if statement.part in (Part.LOW, Part.HIGH):
        is_bracketed = (
            statement.sentence.text[: (statement.partner or statement).extent[0]].rstrip().endswith("[")
        )
        return Figure.LIMIT if names_interval or is_bracketed else None
    if symbol := _SYMBOL.search(statement.sentence.text[: statement.extent[0]][-30:]):
        return _SYMBOLS.get(symbol[1].replace("P", "p"), Figure.STATISTIC)
    if names_interval and not term_set("lower upper low high ci").isdisjoint(search.own):
        return Figure.LIMIT
    return next((figure for figure, cues in _CUES if not cues.isdisjoint(search.own)), None)


class Significance:
    def __init__(self, index: Index, siblings: Siblings, mentioned: Collection[str]) -> None:
        self._index, self._siblings, self._mentioned = index, siblings, mentioned
        self._level = next((level / 100 for level in (90, 99) if f"ci{level}" in mentioned), 0.95)
        self._means = np.array(
            [
                at
                for at, o in enumerate(index.observations)
                if o.statistic == "mean" and len(o.members) > 2 and not o.members[0].totals
            ],
            np.intp,
        )
        self._results: dict[tuple[int, ...], list[Result]] = {}
        self._levels: dict[int, dict[str, Floats]] = {}
        self._used: set[int] = set()
        self._narrowness: Floats | None = None

    def derive(
        self, search: Search, extra: Terms, sentence: Sequence[Statement], judgements: Judgements
    ) -> Judgement | None:
        figure = figure_claimed(search)
        if figure is None or (figure is Figure.HALF_WIDTH and "ci" not in self._mentioned):
            return None
        return self._from_fraction(search, figure, sentence, judgements) or self._from_samples(
            search, figure, extra
        )

    def _from_fraction(
        self, search: Search, figure: Figure, sentence: Sequence[Statement], judgements: Judgements
    ) -> Judgement | None:
        for total in sentence if figure in (Figure.LIMIT, Figure.HALF_WIDTH) else ():
            if (
                total.part is Part.DENOMINATOR
                and total.partner
                and total.partner.quantity.value >= 0
                and total.quantity.value > 0
            ):
                for kind, name, value in inference.of_proportion(
                    total.partner.quantity.value, total.quantity.value, self._level
                ):
                    value *= (
                        100
                        if abs(search.statement.quantity.value) > 1 or search.statement.quantity.unit
                        else 1
                    )
                    if kind is figure and search.low <= value <= search.high:
                        working = f"{name} of {spelled(total.partner)}/{spelled(total)} = {shown(value)}"
                        return derived_from((total.partner, total), working, value, judgements)
        return None

    def _from_samples(self, search: Search, figure: Figure, extra: Terms) -> Judgement | None:
        statement = search.statement
        scale = 100.0 if statement.quantity.dimension is Dimension.PERCENT else 1.0
        candidates = [
            _Candidate(value * factor, score, name, samples)
            for samples, score in self._comparisons(search, figure, extra)
            for kind, name, value in self._computed(samples)
            if kind is figure
            for factor in {1.0, scale}
        ]
        is_below = statement.bound is Bound.BELOW and figure is Figure.P_VALUE
        low = 0.0 if is_below else search.low
        right = [candidate for candidate in candidates if low <= abs(candidate.value) <= search.high]
        if not right:
            return None
        best = max(right, key=lambda candidate: candidate.score)
        as_good = [candidate for candidate in candidates if candidate.score >= best.score - AS_GOOD]
        agreement = (
            Agreement.STRONG
            if best.score >= STRONG_FIT
            else Agreement.SOME
            if best.score >= SOME_FIT / 2
            else Agreement.NONE
        )
        size, width = abs(statement.quantity.value), statement.quantity.step
        near = neighbourhood(size, width)
        others = {
            round(abs(c.value) / width)
            for c in as_good
            if near[0] <= abs(c.value) <= near[1] and c not in right
        }
        if is_below and (
            agreement is Agreement.NONE or {c.samples for c in as_good} - {c.samples for c in right}
        ):
            return None
        if not is_below and is_coincidence(len(others), size, width, agreement):
            return None
        self._used.update(best.samples)
        if statement.quantity.digits >= 3:
            self._index.teach(np.array(sorted(best.samples)), set(search.own) - GENERIC)
        operands = tuple(self._index.observations[at] for at in best.samples)
        reason = f"{best.name} = {shown(best.value)}, from the samples behind " + " and ".join(
            map(named, operands[:3])
        )
        return Judgement(verdict="derived", reason=reason, operands=operands, exact=best.value)

    def _comparisons(
        self, search: Search, figure: Figure, extra: Terms
    ) -> Iterator[tuple[tuple[int, ...], float]]:
        """Yield the samples, alone or together, that the subject could mean."""
        index, means = self._index, self._means
        if not len(means):
            return
        said = {term: weight for term, weight in search.said().items() if weight > 0 and term != "mean"}
        scores = index.fit(blend((said, 1.0), (extra, 1.0)))[means] - self._narrowness_costs()
        scores += REUSED_BONUS * np.isin(means, list(self._used))
        best = np.argsort(-scores, kind="stable")[:MOST_SAMPLES]
        fits = dict(zip(means[best].tolist(), scores[best].tolist(), strict=True))
        if figure in (Figure.LIMIT, Figure.HALF_WIDTH):
            yield from (((at,), score) for at, score in fits.items())
        if figure is Figure.CORRELATION or (
            figure is Figure.P_VALUE and not _CUES[2][1].isdisjoint(search.statement.subject)
        ):
            for a, b in combinations(list(fits)[:12], 2):
                first, second = index.observations[a], index.observations[b]
                if (
                    first.key != second.key
                    and first.record.facets == second.record.facets
                    and len(first.members) == len(second.members)
                ):
                    yield (a, b), (fits[a] + fits[b]) * 0.75
        if figure is Figure.CORRELATION:
            return
        against = index.known(search.statement.against)
        pairs: dict[tuple[int, ...], float] = {}
        for at, score in list(fits.items()):
            peers = [
                peer
                for peer in self._siblings.of(at)[0].tolist()
                if _are_arms(index.observations[at], index.observations[peer])
            ]
            for peer in peers:
                gain = sum(
                    max(said.get(t, 0) * 0.6, against.get(t, 0))
                    for t in index.terms_of(peer) - index.terms_of(at)
                )
                key = tuple(sorted((at, peer)))
                pairs[key] = max(
                    pairs.get(key, -np.inf), score + min(gain, 1.5) - 0.1 * min(len(peers) - 1, 4)
                )
            if len(peers) > 1 and not {"anova", "kruskal"}.isdisjoint(self._mentioned):
                pairs.setdefault(tuple(sorted((at, *peers))), score)
        yield from sorted(pairs.items(), key=lambda pair: -pair[1])[:MOST_COMPARISONS]

    def _narrowness_costs(self) -> Floats:
        if self._narrowness is None:
            samples = [self._index.observations[at] for at in self._means.tolist()]
            widest: dict[str, int] = defaultdict(int)
            for sample in samples:
                widest[sample.key] = max(widest[sample.key], len(sample.members))
            self._narrowness = SUBGROUP_COST * np.clip(
                np.log2([widest[s.key] / len(s.members) for s in samples]) - 1, 0, 3
            )
        return self._narrowness

    def _computed(self, samples: tuple[int, ...]) -> list[Result]:
        if samples not in self._results:
            observations = [self._index.observations[at] for at in samples]
            found: list[Result] = []
            with np.errstate(all="ignore"):
                for at in samples:
                    if at not in self._levels:
                        self._levels[at] = _at_each_level(self._index.observations[at])
                for unit in self._levels[samples[0]]:
                    values = [self._levels[at][unit] for at in samples if unit in self._levels[at]]
                    if len(values) < len(samples):
                        continue
                    found += [
                        (kind, name + unit, float(value))
                        for kind, name, value in self._tests(observations, values)
                        if np.isfinite(value)
                    ]
            self._results[samples] = found
        return self._results[samples]

    def _tests(self, observations: list[Observation], values: list[Floats]) -> Iterator[Result]:
        if len(values) == 1:
            return inference.of_one(values[0], self._level)
        if observations[0].key != observations[1].key:
            return inference.of_columns(*values) if len(values[0]) == len(values[1]) else iter(())
        return (
            inference.of_two(*values, self._level, self._mentioned)
            if len(values) == 2
            else inference.of_many(values, self._mentioned)
        )


def _are_arms(a: Observation, b: Observation) -> bool:
    """Tell two samples that differ along an axis from a sample and a part of it."""
    axes = [{facet.axis for facet in sample.record.facets} for sample in (a, b)]
    differing = set(a.record.facets) ^ set(b.record.facets)
    return a.key == b.key and axes[0] == axes[1] and 0 < len(differing) <= 4 and len(b.members) > 2


def _at_each_level(sample: Observation) -> dict[str, Floats]:
    """Return a sample as it is, and averaged per participant or other unit that repeats in it."""
    levels = {"": np.array([member.value for member in sample.members])}
    axes = [
        facet.axis for facet in sample.members[0].record.facets if not _UNITS.isdisjoint(terms(facet.axis))
    ]
    if axes:
        unit_axes = {axis for axis in axes if axis.startswith(axes[0])}
        groups: defaultdict[tuple[Facet, ...], list[float]] = defaultdict(list)
        for member in sample.members:
            groups[tuple([facet for facet in member.record.facets if facet.axis in unit_axes])].append(
                member.value
            )
        if 2 < len(groups) < len(sample.members):
            levels[f" over the means per {axes[0]}"] = np.array(
                [sum(group) / len(group) for group in groups.values()]
            )
    return levels
