"""Builds judgements, with reasons that a person can follow to the evidence."""

from msgspec.structs import replace

from tieout.matching.rivals import Rival
from tieout.matching.search import Hit, Search
from tieout.matching.summaries import length_of, stored_point
from tieout.model.judgement import Doubt, Judgement
from tieout.model.observation import ROWS, FacetKind, Observation
from tieout.numbers.rounding import shown


def located(observation: Observation) -> tuple[str, str, str]:
    """Return the source, locator and quote of a stored or a computed observation."""
    if point := stored_point(observation):
        return point.record.source, point.locator, point.quote
    members = observation.members
    first, last = located(members[0]), located(members[-1])
    what = "records" if observation.key == ROWS else f"{members[0].statistic} values".strip()
    if observation.key != ROWS:
        what += f" of {observation.key}" if observation.key else ""
    group = [
        facet.name if facet.kind is FacetKind.NAME else f"{facet.axis} {facet.name}"
        for facet in observation.record.facets
        if facet.kind is not FacetKind.INDEX and not facet.axis.startswith(("file", "folder"))
    ]
    quote = f"{observation.statistic} of {length_of(members)} {what}"
    quote += f" ({', '.join(group[-3:])})" if group else ""
    end = last[1] if last[0] == first[0] else f"{last[0]} {last[1]}"
    return first[0], f"{first[1]} to {end}", f"{quote} = {shown(observation.value)}"


def named(observation: Observation) -> str:
    source, locator, quote = located(observation)
    if point := stored_point(observation):
        label = f" ({point.key.rstrip(chr(39))})" if point.key and point.key not in locator else ""
        end = (
            f", the {observation.statistic} of {length_of(observation.members)}"
            if observation.statistic
            else ""
        )
        return f"{source} {locator}{label}{end}"
    return f"the {quote.rpartition(' = ')[0]} in {source}" + (
        "" if observation.record.source else " and other files"
    )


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
    reason = f"the value occurs as {named(observation)}, {why}"
    return Judgement(
        verdict="unsupported", reason=reason, support=observation, factor=hit.factor, doubt=doubt
    )


def outranked(search: Search, hit: Hit, rival: Rival, is_real: bool) -> Judgement:
    """`is_real` says that the value's other occurrence is no coincidence."""
    observation, other = search.index.observations[hit.at], search.index.observations[rival.at]
    if rival.is_clear and not is_real:
        return replace(contradicted(search, rival), doubt=Doubt.RIVAL)
    fits = "for this subject" if rival.is_clear else "and fits the subject better"
    return Judgement(
        verdict="misattributed" if rival.is_clear else "unsupported",
        reason=f"the value is {named(observation)}; {named(other)} has {_value(other, rival.factor)} {fits}",
        support=observation,
        factor=hit.factor,
        rival=other,
        doubt=Doubt.RIVAL,
    )


def contradicted(search: Search, rival: Rival) -> Judgement:
    other = search.index.observations[rival.at]
    reason = f"{named(other)} has {_value(other, rival.factor)} for this subject"
    return Judgement(verdict="contradicted", reason=reason, rival=other, doubt=Doubt.ABSENT)


def with_nearest(judgement: Judgement, search: Search, rival: Rival | None) -> Judgement:
    if rival is None:
        return judgement
    other = search.index.observations[rival.at]
    nearest = f"nearest by subject is {named(other)} with {_value(other, rival.factor)}"
    return replace(judgement, reason=f"{judgement.reason}; {nearest}", rival=other)
