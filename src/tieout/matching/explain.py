"""Builds judgements, with reasons that a person can follow to the evidence."""

from msgspec.structs import replace

from tieout.matching.search import Hit, Search
from tieout.matching.summaries import length_of, stored_point
from tieout.matching.weighing import Rival
from tieout.model.judgement import Doubt, Judgement
from tieout.model.observation import PRIME, ROWS, FacetKind, Observation
from tieout.numbers.rounding import shown


def located(observation: Observation) -> tuple[str, str, str]:
    """Return the source, locator and quote of a stored or a computed observation."""
    if point := stored_point(observation):
        return point.record.source, point.locator, point.quote
    first, last = located(observation.members[0]), located(observation.members[-1])
    end = last[1] if last[0] == first[0] else f"{last[0]} {last[1]}"
    return first[0], f"{first[1]} to {end}", f"{_computation(observation)} = {shown(observation.value)}"


def _computation(observation: Observation) -> str:
    members, facets = observation.members, observation.record.facets
    what = (
        "records"
        if observation.key == ROWS
        else f"{members[0].statistic} {observation.key.rstrip(PRIME)} values"
    )
    what += (
        " that are true"
        if members[0].flag and observation.key != ROWS and observation.statistic == "count"
        else ""
    )
    names = [facet.name for facet in facets if facet.kind is FacetKind.NAME and len(facet.name) <= 40]
    numbers = [
        f"{facet.axis} {facet.name}"
        for facet in facets
        if facet.kind in (FacetKind.PARAMETER, FacetKind.STEP)
    ]
    group = [*dict.fromkeys(names)][-3:] + (numbers if len(numbers) <= 1 else [])
    return " ".join(f"{observation.statistic} of {length_of(members)} {what}".split()) + (
        f" ({', '.join(group)})" if group else ""
    )


def named(observation: Observation) -> str:
    source, locator, _ = located(observation)
    if point := stored_point(observation):
        label = (
            f" ({point.key.rstrip(PRIME)})" if point.key.rstrip(PRIME) and point.key not in locator else ""
        )
        end = (
            f", the {observation.statistic} of {length_of(observation.members)},"
            if observation.statistic
            else ""
        )
        return f"{source} {locator}{label}{end}"
    others = (
        len({located(member)[0] for member in observation.members}) - 1
        if not observation.record.source
        else 0
    )
    return f"the {_computation(observation)} in {source}" + (f" and {others} more" if others else "")


def _value(observation: Observation, factor: float) -> str:
    unit = f" {observation.unit.symbol}" if observation.unit and factor != 1 else ""
    converted = f" (× {shown(factor)} = {shown(observation.value * factor)})" if factor != 1 else ""
    return shown(observation.value) + unit + converted


def passed(search: Search, hit: Hit) -> Judgement:
    observation = search.index.observations[hit.at]
    return Judgement(
        verdict="verified" if stored_point(observation) else "derived",
        reason=f"{named(observation)} is {_value(observation, hit.factor)}",
        support=observation,
        factor=hit.factor,
        exact=observation.value * hit.factor,
    )


def absent() -> Judgement:
    return Judgement(
        verdict="unsupported", reason="the evidence does not hold this value", doubt=Doubt.ABSENT
    )


def generated(search: Search, hit: Hit) -> Judgement:
    observation = search.index.observations[hit.at]
    reason = f"only {named(observation)} has it, where it was typed or written by a model, not measured"
    return Judgement(
        verdict="generated", reason=reason, support=observation, factor=hit.factor, doubt=Doubt.ABSENT
    )


def doubted(search: Search, hit: Hit, doubt: Doubt, why: str) -> Judgement:
    observation = search.index.observations[hit.at]
    reason = f"the value occurs as {named(observation).rstrip(',')}, {why}"
    return Judgement(
        verdict="unsupported", reason=reason, support=observation, factor=hit.factor, doubt=doubt
    )


def coincidence(search: Search, hit: Hit) -> Judgement:
    return doubted(search, hit, Doubt.COINCIDENCE, "which may be a coincidence")


def outranked(search: Search, hit: Hit, rival: Rival, is_real: bool) -> Judgement:
    """`is_real` says that the value's other occurrence is no coincidence."""
    if rival.is_clear and not is_real:
        return replace(contradicted(search, rival), doubt=Doubt.RIVAL)
    return misplaced(search, hit, rival, line=None, is_accused=rival.is_clear)


def misplaced(search: Search, hit: Hit, rival: Rival | None, line: int | None, is_accused: bool) -> Judgement:
    """`line` is where the document gives the same value to a subject with a better right to it."""
    observation = search.index.observations[hit.at]
    other = search.index.observations[rival.at] if rival else None
    reason = f"the value is {named(observation).rstrip(',')}"
    reason += f", which line {line} gives to another subject" if line else ""
    if rival and other:
        fits = "for this subject" if is_accused and rival.is_clear else "and fits the subject better"
        reason += f"; {named(other)} has {_value(other, rival.factor)} {fits}"
    return Judgement(
        verdict="misattributed" if is_accused else "unsupported",
        reason=reason,
        support=observation,
        factor=hit.factor,
        rival=other,
        doubt=Doubt.RIVAL,
        corrected=other.value * rival.factor if rival and other and is_accused and rival.is_clear else None,
    )


def contradicted(search: Search, rival: Rival) -> Judgement:
    other = search.index.observations[rival.at]
    reason = f"{named(other)} has {_value(other, rival.factor)} for this subject"
    return Judgement(
        verdict="contradicted",
        reason=reason,
        rival=other,
        doubt=Doubt.ABSENT,
        corrected=other.value * rival.factor,
    )


def with_nearest(judgement: Judgement, search: Search, rival: Rival | None) -> Judgement:
    if rival is None:
        return judgement
    other = search.index.observations[rival.at]
    nearest = f"nearest by subject is {named(other)} with {_value(other, rival.factor)}"
    return replace(judgement, reason=f"{judgement.reason}; {nearest}", rival=other)
