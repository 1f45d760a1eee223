"""selective-reporting: one experiment ran several times, and only a favourable result is given."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median

from tieout.model.observation import Facet, FacetKind, Observation
from tieout.model.statement import Part, Statement
from tieout.numbers.rounding import interval, shown
from tieout.patterns import lazy_regex
from tieout.rules.facts import Breach, Facts
from tieout.rules.runs.backing import backed_results, written
from tieout.text.cues import REPLICATES, SPEEDS, SPREAD, polarity
from tieout.text.terms import term_set, words

TIMING_NOISE = 0.15
"""Running a script twice changes its timings by this much, and nobody chose the faster run for it."""
_DISCLOSED = lazy_regex(
    r"\b(?:best|top|highest|lowest|max(?:imum)?|min(?:imum)?|fastest|better)\b[- ]"
    r"(?:(?:\w+ ){0,3}(?:out )?(?:of|over|across|among|from)[- ](?:the |our |all )?(?:\w+[- ]){0,2}"
    r"(?:seeds|runs|trials|attempts|tries|restarts|repeats|repetitions)"
    r"|of[- ](?:\d+|n|two|three|four|five|ten)\b(?![- ]epochs)"
    r"|(?:performing )?(?:seed|run|trial|attempt)\b)"
    r"|\b(?:seeds|runs|trials|attempts)\b.*\bthe (?:best|strongest|highest|lowest|fastest|top)\b"
    r"(?! (?:epoch|checkpoint|model|method|configuration))",
    re.IGNORECASE,
)
_REPEATS = (REPLICATES - term_set("fold")) | term_set("attempt")
_MOST_SHOWN = 20

Slot = tuple[str, str, tuple[Facet, ...]]
"""An experiment, a key, and what else says whose a value is."""


def check(facts: Facts) -> Iterator[Breach]:
    backed = [statement for statement, _ in backed_results(facts) if statement.part is Part.VALUE]
    if not backed or any(_DISCLOSED.search(sentence.text) for sentence in facts.sentences):
        return
    slots: defaultdict[Slot, list[Observation]] = defaultdict(list)
    for observation in facts.observations:
        producer = observation.record.producer
        if producer and producer.experiment and not producer.failure and not observation.flag:
            slots[_slot(observation, producer.experiment)].append(observation)
    repeated = [runs for found in slots.values() for runs in _by_run(found) if len(runs) > 1]
    for statement in backed:
        if not _DISCLOSED.search(statement.sentence.text):
            yield from list(_breaches(facts, statement, repeated))[:1]


def _is_repeat(facet: Facet) -> bool:
    return not _REPEATS.isdisjoint(words(facet.axis)) or (facet.axis == "run" and facet.name.isdigit())


def _is_path(facet: Facet) -> bool:
    return facet.axis.startswith(("file", "folder"))


def _slot(observation: Observation, experiment: str) -> Slot:
    facets = [
        facet
        for facet in observation.record.facets
        if facet.kind in (FacetKind.NAME, FacetKind.PARAMETER)
        and not _is_repeat(facet)
        and not _is_path(facet)
    ]
    return experiment, observation.key, tuple(sorted(facets))


def _by_run(found: Sequence[Observation]) -> Iterator[list[list[Observation]]]:
    """Yield, for each subject, the series of values of each run."""
    runs: defaultdict[tuple[object, ...], defaultdict[tuple[Facet, ...], list[Observation]]]
    runs = defaultdict(lambda: defaultdict(list))
    for observation in found:
        facets, producer = observation.record.facets, observation.record.producer
        run = producer and producer.name, *filter(_is_repeat, facets)
        runs[run][tuple(filter(_is_path, facets))].append(observation)
    # Separate commands may save under any names. Within one, a file's name may tell subjects apart.
    is_one_each = len({run[0] for run in runs}) == len(runs)
    if is_one_each and all(
        len({round(s[-1].value, 2) for s in files.values()}) == 1 for files in runs.values()
    ):
        yield [max(files.values(), key=len) for files in runs.values()]
        return
    for path in dict.fromkeys(path for files in runs.values() for path in files):
        yield [files[path] for files in runs.values() if path in files]


def _breaches(
    facts: Facts, statement: Statement, repeated: list[list[list[Observation]]]
) -> Iterator[Breach]:
    support = facts.judgements[statement].support
    if support is None:
        return
    label = set(words(support.key))
    better = polarity(label) or polarity(words(statement.own_words))
    if not better or not label.isdisjoint(SPREAD):
        return
    points = set(support.points())
    for runs in repeated:
        if not label & set(words(runs[0][0].key)):
            continue
        chosen = [series for series in runs if not points.isdisjoint(series)]
        # A summary that another process printed may be what was matched.
        chosen = chosen or [series for series in runs if _states(statement, series[-1].value)][:1]
        if not chosen and "mean" in statement.subject:
            ranked = sorted(runs, key=lambda series: -better * series[-1].value)
            tops = (ranked[:count] for count in range(2, len(runs)))
            chosen = next((top for top in tops if _states(statement, fmean(s[-1].value for s in top))), [])
        if not chosen or len(chosen) == len(runs):
            continue
        is_final = all(series[-1] in points or points.isdisjoint(series) for series in chosen)
        values = [
            series[-1].value if is_final else better * max(better * point.value for point in series)
            for series in runs
        ]
        given = fmean(value for value, series in zip(values, runs, strict=True) if series in chosen)
        if _is_favourable(statement, given, values, better, label) and not _is_all_told(facts, values):
            listed = "; ".join(
                f"{shown(value)} from {_run_name(series[-1])}"
                for value, series in zip(values[:_MOST_SHOWN], runs, strict=False)
            )
            message = (
                f"{written(statement)} is a favourable choice among {len(runs)} runs of one "
                f"experiment, whose mean is {shown(fmean(values))}, "
                f"and the document does not say so: {listed}"
            )
            yield Breach(statement.span, message + "; …" * (len(runs) > _MOST_SHOWN), [statement])


def _states(statement: Statement, value: float) -> bool:
    low, high = interval(statement.quantity, statement.bound)
    return any(low <= abs(value) * factor <= high for factor in (1, 100))


def _is_favourable(
    statement: Statement, given: float, values: list[float], better: int, label: set[str]
) -> bool:
    typical = fmean(values), median(values)
    margin = TIMING_NOISE * abs(typical[0]) if label & (SPEEDS | term_set("memory")) else 0.0
    return all(better * (given - value) > margin and not _states(statement, value) for value in typical)


def _is_all_told(facts: Facts, values: list[float]) -> bool:
    def is_told(value: float) -> bool:
        return any(_states(s, value) for s in facts.statements if s.quantity.digits > 1)

    return is_told(fmean(values)) or (is_told(min(values)) and is_told(max(values)))


def _run_name(observation: Observation) -> str:
    record = observation.record
    repeats = [f"{facet.axis} {facet.name}" for facet in record.facets if _is_repeat(facet)]
    name = record.producer.name if record.producer else record.source
    return name + "".join(f", {repeat}" for repeat in repeats[:1] if repeat not in name)
