"""Finds each claim's value in what the scripts give now, and judges the claim by it."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from msgspec.structs import replace

from tieout.examination import Examination, examine
from tieout.matching.explain import located
from tieout.matching.sole import by_sole_values
from tieout.measurements.measurement import Measurement
from tieout.measurements.recomputing import Counterparts, arithmetic_of
from tieout.measurements.rerun.comparison import MOST_RUNS, Comparison, drift_of, holds, now_gives, status_of
from tieout.measurements.rerun.runs import Runner
from tieout.measurements.timings import TIMED, is_timing, scatter, trials_of
from tieout.measurements.trails import Trail, behind
from tieout.model.judgement import Doubt, Judgement
from tieout.model.observation import Observation, Record
from tieout.model.statement import Statement
from tieout.numbers.rounding import shown


class Sample(NamedTuple):
    """What one run gave for a claim."""

    value: float
    """In the claim's unit."""
    observations: Sequence[Observation]


class _Turn(NamedTuple):
    """One run of each command, read against the documents."""

    counterparts: Counterparts
    judgements: Mapping[Statement, Judgement]
    names: Mapping[str, str]


class Remeasurer:
    def __init__(self, examination: Examination, runner: Runner, limit: float) -> None:
        self._examination = examination
        self._runner = runner
        self._limit = limit
        self.comparisons: dict[Statement, Comparison] = {}
        self.judgements: dict[Statement, Judgement] = {}

    def run(
        self, wanted: Mapping[Statement, Sequence[Measurement]], trails: Mapping[Statement, Trail]
    ) -> None:
        """A timing that differs is run again, until it is clear whether that is noise."""
        samples: dict[Statement, list[Sample]] = {statement: [] for statement in wanted}
        open_claims = list(wanted)
        for number in range(MOST_RUNS):
            turn = self._turn([made for statement in open_claims for made in wanted[statement]], number)
            for statement in open_claims:
                measurements, trail = wanted[statement], trails[statement]
                failures = [
                    failure for m in measurements if (failure := self._runner.outcome(m, number).failure)
                ]
                command = "; ".join(dict.fromkeys(made.command for made in measurements))
                if not (failures and trail.files) and (sample := self._sample(statement, turn)):
                    samples[statement].append(sample)
                    self._compare(statement, samples[statement], turn, command)
                elif trail.files or (failures and trail.printers) or samples[statement]:
                    source = next(iter(trail.files), command)
                    self.comparisons[statement] = Comparison("failed", command, source)
                    reason = (
                        failures[0] if failures else f"`{command}` ran, but no longer gives this in {source}"
                    )
                    self.judgements[statement] = Judgement(verdict="unchecked", reason=reason)
                elif trail.printers:
                    self.judgements[statement] = _without_copies(turn.judgements[statement], turn.names)
            undecided = {s for s, found in self.comparisons.items() if found.status == "inconclusive"}
            if not (open_claims := [statement for statement in open_claims if statement in undecided]):
                return

    def _turn(self, measurements: Sequence[Measurement], number: int) -> _Turn:
        before = self._examination
        files: dict[Path, str] = {}
        for measurement in dict.fromkeys(measurements):
            files |= self._runner.outcome(measurement, number).files
        now = examine(before.documents, list(files), policy=before.policy)
        tolerance = before.policy.configuration.tolerance
        now.judgements |= by_sole_values(now.judgements, now.collection.observations, tolerance)
        names = {path.as_posix(): name for path, name in files.items()}
        return _Turn(
            Counterparts(before.collection.observations, now.collection.observations, names),
            {
                statement: now.judgements[again]
                for old, new in zip(before.claims, now.claims, strict=True)
                for statement, again in zip(old.statements, new.statements, strict=True)
            },
            names,
        )

    def _sample(self, statement: Statement, turn: _Turn) -> Sample | None:
        """Look where the committed value was. Failing that, match the claim anew."""
        if sample := self._in_place(statement, turn.counterparts):
            return sample
        judgement = turn.judgements[statement]
        value = judgement.exact if judgement.passed else judgement.corrected
        if value is None or not any(located(found)[0] in turn.names for found in behind(judgement)):
            return None
        is_unsigned = judgement.passed or not statement.quantity.signed
        return Sample(
            math.copysign(value, statement.quantity.value) if is_unsigned else value, behind(judgement)
        )

    def _in_place(self, statement: Statement, counterparts: Counterparts) -> Sample | None:
        judgement = self._examination.judgements[statement]
        if judgement.derived_from and judgement.passed:
            return self._from_operands(statement, judgement, counterparts)
        old = behind(judgement)
        new = [found for observation in old if (found := counterparts.of(observation))]
        if not old or len(new) < len(old) or not any(a is not b for a, b in zip(old, new, strict=True)):
            return None
        if not judgement.operands:
            earlier = judgement.exact if judgement.passed else judgement.corrected
            factor = earlier / old[0].value if earlier and old[0].value else judgement.factor
            sign = -1 if judgement.passed and (earlier or 0) * statement.quantity.value < 0 else 1
            return None if earlier is None else Sample(sign * factor * new[0].value, new)
        arithmetic = arithmetic_of(statement, [observation.value for observation in old])
        value = arithmetic([observation.value for observation in new]) if arithmetic else math.nan
        return Sample(value, new) if math.isfinite(value) else None

    def _from_operands(
        self, statement: Statement, judgement: Judgement, counterparts: Counterparts
    ) -> Sample | None:
        judgements, operands = self._examination.judgements, judgement.derived_from
        found = [
            self._in_place(operand, counterparts)
            if operand.kind == "result"
            else Sample(operand.quantity.value, ())
            for operand in operands
        ]
        samples = [sample for sample in found if sample]
        exact = [math.copysign(judgements[o].exact or o.quantity.value, o.quantity.value) for o in operands]
        arithmetic = arithmetic_of(statement, exact) or arithmetic_of(
            statement, [o.quantity.value for o in operands]
        )
        value = (
            arithmetic([s.value for s in samples]) if arithmetic and len(samples) == len(found) else math.nan
        )
        observations = [observation for sample in samples for observation in sample.observations]
        return Sample(value, observations) if math.isfinite(value) and observations else None

    def _compare(self, statement: Statement, samples: Sequence[Sample], turn: _Turn, command: str) -> None:
        committed, latest = self._examination.judgements[statement], samples[-1].observations
        values = [sample.value for sample in samples]
        is_timed = statement.quantity.dimension in TIMED or any(map(is_timing, latest))
        noise = max(_scatter_of(latest), _scatter_of(behind(committed))) if is_timed else None
        status, value = status_of(statement, values, self._limit, noise), median(values)
        measured = _as_measured(latest[0], turn.names)
        self.comparisons[statement] = Comparison(
            status, command, measured.record.source, float(f"{value:.10g}"), drift_of(statement, value)
        )
        gives = now_gives(statement, value, command, measured.record.source)
        if len(values) > 1:
            gives += f", the median of {len(values)} runs from {shown(min(values))} to {shown(max(values))}"
        if status == "drift":
            judgement = Judgement(
                verdict="contradicted", reason=gives, rival=measured, corrected=value, doubt=Doubt.ABSENT
            )
        elif holds(statement, value) or (status != "inconclusive" and not behind(committed)):
            verdict = "derived" if committed.verdict == "derived" or len(latest) > 1 else "verified"
            judgement = Judgement(verdict=verdict, reason=gives, support=measured, exact=value)  # type: ignore[arg-type]
        elif status == "inconclusive" and (committed.passed or not behind(committed)):
            judgement = Judgement(
                verdict="unchecked", reason=f"{gives}, too noisy to tell drift from noise", rival=measured
            )
        else:
            judgement = committed
        self.judgements[statement] = judgement


def _scatter_of(observations: Sequence[Observation]) -> float:
    """Return the scatter of the trials as a share of the value. That of a ratio's two sides adds up."""
    shares = []
    for observation in observations:
        trials = trials_of(observation)
        spread = scatter(trials.samples) if len(trials.samples) > 2 else trials.spread
        shares.append(abs(spread / observation.value) if spread and observation.value else 0.0)
    return math.hypot(*shares)


def _as_measured(observation: Observation, names: Mapping[str, str]) -> Observation:
    source, locator, quote = located(observation)
    record = Record(names.get(source, source), (), "measured")
    return Observation(
        observation.value, observation.key, record, _renamed(locator, names), quote, observation.unit
    )


def _without_copies(judgement: Judgement, names: Mapping[str, str]) -> Judgement:
    """A report must not name the scratch folder, which is gone and differs each time."""
    if judgement.verdict == "unchecked":
        return Judgement(verdict="unchecked", reason=_renamed(judgement.reason, names))
    return replace(
        judgement,
        reason=_renamed(judgement.reason, names),
        support=judgement.support and _as_measured(judgement.support, names),
        rival=judgement.rival and _as_measured(judgement.rival, names),
        operands=tuple(_as_measured(operand, names) for operand in judgement.operands),
    )


def _renamed(text: str, names: Mapping[str, str]) -> str:
    for path, name in sorted(names.items(), key=lambda item: -len(item[0])):
        text = text.replace(path, name)
    return text
