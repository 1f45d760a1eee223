"""setting-mismatch: the document gives a parameter a value that no run had."""

import math
from collections import defaultdict
from collections.abc import Iterator

from tieout.model.observation import Observation
from tieout.model.statement import Bound, Part
from tieout.numbers.rounding import shown
from tieout.rules.facts import Breach, Facts
from tieout.text.cues import parameter_named

_SCHEDULED = 6
"""A parameter with more values than this is a counter or a schedule, not a setting."""


def check(facts: Facts) -> Iterator[Breach]:
    stated = [s for s in facts.statements if s.parameter and s.part is Part.VALUE and s.bound is Bound.EXACT]
    recorded: defaultdict[str, dict[float, Observation]] = defaultdict(dict)
    for observation in facts.observations if stated else ():
        is_usable = not observation.flag and observation.record.origin != "generated"
        if is_usable and (parameter := parameter_named(observation.key)) and not _is_counter(observation.key):
            recorded[parameter].setdefault(observation.value, observation)
    for statement in stated:
        values = recorded[statement.parameter]
        # A document that also gives the recorded value is describing several stages or models.
        claimed = [other.quantity.value for other in stated if other.parameter == statement.parameter]
        is_matched = any(math.isclose(value, other, rel_tol=1e-3) for value in values for other in claimed)
        if values and len(values) <= _SCHEDULED and not is_matched and not statement.sentence.tentative:
            found = "; ".join(
                f"{o.record.source} {o.locator} has {shown(o.value)}" for o in list(values.values())[:3]
            )
            key = next(iter(values.values())).key
            yield Breach(
                statement.span, f"the document gives {shown(statement.quantity.value)} for {key}, but {found}"
            )


def _is_counter(key: str) -> bool:
    """Tell "epoch: 3" and "layer 2" from "epochs: 10" and the 10 of "Epoch 3/10"."""
    return key.lower().strip() in (
        "epoch",
        "layer",
        "head",
        "batch",
        "batch total",
        "train epoch",
        "training epoch",
    )
