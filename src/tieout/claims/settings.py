"""Tells the inputs of an experiment from its results. A setting is never checked, so it takes clear signs."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tieout.claims.chosen import (
    CHOSEN_IF_ROUND,
    HYPERPARAMETERS,
    NEVER_MEASURED,
    OUTCOME,
    is_round,
    is_very_round,
)
from tieout.claims.conventions import (
    describes_equipment,
    is_criterion,
)
from tieout.claims.figures import Figure
from tieout.claims.software import is_given
from tieout.model.quantity import Dimension, Quantity
from tieout.model.statement import Bound, Part
from tieout.numbers.units import POINTS
from tieout.text.cues import CHANGE, COUNTERS, METRICS, PARAMETERS, SPREAD, parameter_named
from tieout.text.terms import plain_spaces, term_for, term_set, words

_DESIGN = term_set(
    "layer head unit neuron block channel filter seed run fold "
    "trial repetition repeat replicate gpu cpu core "
    "thread worker node process connection participant user subject epoch step episode round cycle shot bit "
    "dataset model method baseline class category condition "
    "configuration scenario task domain benchmark variant "
    "arm agent cluster expert resample bootstrap chunk warmup "
    "sample example image question prompt problem query "
    "item instance document sentence token pair feature point "
    "record patient group type level stage dimension "
    "experiment parameter language environment setting strategy metric component module approach"
)
_ACHIEVING = re.compile(
    r"\b(?:achiev|reach|obtain|yield|attain|scor(?:es|ed|ing)|observ|"
    r"got\b|answered|agreed|halve|doubled|result(?:s|ed) in)",
    re.I,
)
_CHOOSING = re.compile(
    r"\b(?:set (?:to|at)|fixed(?: at| to)?|default(?:s to| of)?|every|"
    r"capped at|limited to|we use[d]?|top|first|last)"
    r" (?:an? )?$",
    re.IGNORECASE,
)
_ASSIGNMENT = re.compile(r"(?<![\w^])([^\W\d](?:\w*_\{?\w+)?)\}?\s?(?:=|∈\s?[{\[])\s?[\"']?$")
_CONFIGURED = re.compile(r"(?<![\w^])([a-z]+(?:_[a-z]+)+): $")
_SWEEP = re.compile(
    r"\b(?:sweep\w*|swept|var(?:y|ying)|we varied|grid search\w*)\b[^.;:()]{0,30}"
    r"\b(?:from|over|between) (?:[\d.,]+ ?\S{0,3} (?:to|and) )?$",
    re.IGNORECASE,
)
_REACHED_AT = re.compile(r"\b(?:at|by|after|around|until|to|in) \w+ $")
_NOUN_END = re.compile(r"\b(?:of|in|on|for|with|to|and|at|than|from|by|is|was)\b")
_LABEL_END = re.compile(r"[^\W\d]\d?\W{0,4}(?:of|is|was|to|at|de)?\W{0,4}$")
_CONDITIONAL = re.compile(r"\b(?:if|unless|until|must|should|requires?)\b[^,;.]*$", re.IGNORECASE)
_QUALIFIED = re.compile(
    r"(?:\b(?:over|across|per|with|without|for|at|on|after|under) |\()(?:[\w.=-]+ ){0,3}[\w.=-]+\)?"
    r"(?: (?:is|was|are|were)|(?:(?<=s)|(?<=s\))):) $"
)
"""What stands between a metric and its value in "accuracy over 6 seeds is 99.9%"."""
_POSITIONS = PARAMETERS - term_set("k n") | term_set("order size")
_DATA = term_set(
    "sample example image question prompt problem task query "
    "instance document sentence pair patient participant n article volume scan utterance clip video "
    "recording passage molecule trajectory comparison"
)
_ALWAYS_DESIGN = term_set(
    "seed fold gpu dataset model method baseline scenario benchmark run trial layer thread worker"
)
_REPORTING = METRICS | OUTCOME | SPREAD | term_set("result total max min final worst finish complete")
_STATISTIC_SYMBOLS = frozenset("prdtzFHUWρχκΔδgRμσ")
_CLAUSE_EDGE = re.compile(r"[,;.，；。、](?!\d)|\band\b|\bwith\b|\d[^\s]*\s(?=[^\W\d])")


def setting_in_prose(figure: Figure, before: str, after: str, in_setup: bool) -> str | None:
    """Return None for a result; for a setting, the well-known parameter that it sets, or ""."""
    quantity = figure.numbers[0].quantity
    before, after = plain_spaces(before), plain_spaces(after)
    if figure.parts == (Part.SPREAD,) and quantity.whole and not SPREAD.isdisjoint(words(after[:20])):
        return ""
    if quantity.whole and _names_a_kind(figure, after):
        return _known(words(after[:20])[:1])
    if figure.parts[-1] is Part.DENOMINATOR:
        return "" if NEVER_MEASURED.intersection(words(before[-20:])[-1:]) else None
    if (
        figure.parts[-1] is Part.SPREAD
        or (quantity.signed and quantity.unit)
        or (quantity.unit == POINTS and not quantity.whole)
    ):
        return None
    if is_criterion(figure, before, after) or describes_equipment(quantity, before, after):
        return ""
    if is_given(figure.numbers[-1].quantity, figure.written, before, after):
        return ""
    qualified = _QUALIFIED.search(before)
    if qualified and not METRICS.isdisjoint(words(before[: qualified.start()])[-3:]):
        return None
    around = _Around.of(before, after)
    if _ACHIEVING.search(before) or re.search(r"\b(?:vs\.?|compared to) $", before):
        in_setup = False
        if re.search(r"\b(?:in|after|within|vs\.?|compared to)(?: just| only)? $", before):
            return None
    is_chosen = all(is_round(number.quantity) for number in figure.numbers)
    if HYPERPARAMETERS.intersection(around.prior[-2:]) and around.is_label:
        is_plain = is_chosen or quantity.whole or (around.prior[-1] in NEVER_MEASURED and not quantity.unit)
        is_computed = re.search(r"effective|global", around.lead, re.IGNORECASE)
        return ("" if is_computed else _known(around.prior[-2:])) if is_plain else None
    name = _ASSIGNMENT.search(before) or _CONFIGURED.search(before)
    if name and _is_assigned(name[1], is_chosen or quantity.value in (1, 10, 100), in_setup):
        return parameter_named(name[1])
    if (quantity.whole and _is_a_side(quantity, before, after)) or (is_chosen and _SWEEP.search(before)):
        return ""
    if quantity.whole and quantity.unit is None and _is_position_or_data_size(around, in_setup):
        return ""
    if not is_chosen:
        return None
    if figure.bound in (Bound.ABOVE, Bound.BELOW) and _CONDITIONAL.search(before):
        return ""
    if re.match(r"-[^\W\d]", after) and quantity.unit is None:
        return _known(around.noun[:1])
    is_count = quantity.whole and quantity.unit is None
    if (
        is_count
        and figure.bound in (Bound.EXACT, Bound.ABOVE)
        and (counted := _counted(around, quantity)) is not None
    ):
        return counted
    if around.names_result or around.has_outcome or quantity.dimension in (Dimension.RATE, Dimension.TIMES):
        return None
    if _CHOOSING.search(around.lead) or HYPERPARAMETERS.intersection(around.noun[:2]):
        return _known(around.noun[:1])
    is_named = CHOSEN_IF_ROUND.intersection((*around.prior[-1:], *around.noun[:1]))
    in_setup = in_setup and not (quantity.unit and not quantity.whole) and not _is_timed(around, quantity)
    return "" if in_setup or (is_named and (is_count or term_for("probability") in is_named)) else None


def _names_a_kind(figure: Figure, after: str) -> bool:
    """Recognise "4/8-bit" and "a 128K context", whatever the sentence goes on to do with them."""
    quantity = figure.numbers[-1].quantity
    if quantity.unit or not is_round(quantity):
        return False
    is_window = quantity.scale > 1 and re.match(r"\+?\W{0,2}(?:token )?(?:context|window)\b", after)
    return bool(is_window or re.match(r"-(?:bit|shot|layer|way|dim\w*|gram|class|core|node|chunk)\b", after))


def _is_a_side(quantity: Quantity, before: str, after: str) -> bool:
    """Recognise the parts of "224 × 224 × 3"."""
    if quantity.dimension is Dimension.TIMES:
        return after[:1].isdigit()
    return quantity.unit is None and bool(
        re.search(r"\d\s?[×x]\s?$", before) or re.match(r"\s?[×x]\s?\d", after)
    )


class _Around(NamedTuple):
    """The words on either side of a number, within its clause."""

    lead: str
    prior: tuple[str, ...]
    noun: tuple[str, ...]
    names_result: bool
    has_outcome: bool
    is_label: bool
    """The words before it name it, unlike those of "dropout reduces the loss by 5%"."""

    @classmethod
    def of(cls, before: str, after: str) -> "_Around":
        lead, tail = _CLAUSE_EDGE.split(before)[-1], re.split(r"[,;.:()，；。、（）\d]", after)[0]
        prior, noun = words(lead)[-3:], words(_NOUN_END.split(tail)[0])[:3]
        achieves = bool(_ACHIEVING.search(lead))
        return cls(
            lead,
            prior,
            noun,
            not (METRICS | CHANGE | SPREAD).isdisjoint((*prior[-2:], *noun[:2])),
            achieves or not OUTCOME.isdisjoint((*words(lead)[-4:], *words(tail)[:4])),
            bool(_LABEL_END.search(lead))
            and not re.search(r"\b(?:by|within|than|over|with|from|in)\W*$", lead)
            and not achieves
            and (METRICS | OUTCOME).isdisjoint((*prior[-1:], *noun[:1])),
        )


def _is_timed(around: _Around, quantity: Quantity) -> bool:
    """Recognise "starts in 40 ms", which is a result even in a section on usage."""
    is_duration = quantity.dimension is Dimension.TIME
    return is_duration and bool(re.search(r"\b(?:in|takes?)(?: about| under| just| only)? ~?$", around.lead))


def _is_assigned(name: str, is_chosen: bool, in_setup: bool) -> bool:
    """Judge the name in `k = 5`, `NUM_WORKERS=4` or `max_len=512`."""
    if len(name.split("_")[0]) == 1:
        return (is_chosen and name[0] not in _STATISTIC_SYMBOLS) or (in_setup and (is_chosen or name in "nN"))
    is_constant = "_" in name and name.isupper()
    return is_constant or (is_chosen and "_" in name and (METRICS | OUTCOME | SPREAD).isdisjoint(words(name)))


def _is_position_or_data_size(around: _Around, in_setup: bool) -> bool:
    """Recognise "at step 3125" and "7,442 images", which need not be round to have been given."""
    if re.search(r"[^\W\ds] $", around.lead) and around.prior[-1:] and around.prior[-1] in _POSITIONS:
        # "Converged at step 3125" is a result, but "step 3125 is the best" only names the step.
        return not (around.has_outcome and _REACHED_AT.search(around.lead))
    if around.has_outcome:
        return False
    label = around.prior[-1:] if re.search(r"[:=]\s?$", around.lead) else ()
    nouns = (_DESIGN - term_set("parameter token") if in_setup else _DATA).intersection(
        (*around.noun[:2], *label)
    )
    return bool(nouns) and not around.names_result and not re.search(r"\d of $", around.lead)


def _counted(around: _Around, quantity: Quantity) -> str | None:
    """Recognise a round count of what an experiment is made of: "5 seeds", "Layers: 6"."""
    noun, prior = around.noun, around.prior
    if around.has_outcome:
        # "The mean over 5 seeds" still counts seeds, but "took 20 epochs" is a result.
        is_design = _ALWAYS_DESIGN.intersection(noun[:2]) and not re.search(r"\b(?:only|of)\s*$", around.lead)
        return (
            ""
            if is_design or re.search(r"\b(?:over|across|top|all|each of)(?: the)? $", around.lead)
            else None
        )
    if re.search(
        r"\b(?:after|at|by|within|first|last|every|until)(?: the)? $", around.lead
    ) and COUNTERS.intersection(noun[:2]):
        return ""  # a point in training, not its length
    if _DESIGN.intersection(noun[:2]) and (not METRICS.intersection(noun[:1]) or noun[1:2] == ("step",)):
        return _known(noun[:2])
    if (
        noun
        and not around.names_result
        and is_very_round(quantity)
        and not re.search(r"\bof $|[:=]\W*$", around.lead)
    ):
        return ""
    if (
        prior
        and prior[-1] in _DESIGN
        and not around.names_result
        and re.search(r"[^\W\d]\W{0,4}$", around.lead)
    ):
        return _known(prior) if re.search(r"[:=]\W{0,3}$", around.lead) else ""
    return None


def _known(found: Iterable[str]) -> str:
    return next((word for word in reversed(list(found)) if parameter_named(word) == word), "")


def reports_nothing(figures: list[Figure], sentence: str) -> bool:
    """Recognise a whole sentence with only very round numbers, and no word of measuring or comparing."""
    is_round_only = all(
        figure.parts[-1] in (Part.VALUE, Part.HIGH)
        and figure.bound is not Bound.ABOUT
        and _is_plain_choice(number.quantity)
        for figure in figures
        for number in figure.numbers
    )
    found = words(sentence)
    return (
        is_round_only and len(found) >= 3 and _REPORTING.isdisjoint(found) and not _ACHIEVING.search(sentence)
    )


def _is_plain_choice(quantity: Quantity) -> bool:
    if quantity.signed or quantity.dimension not in (None, Dimension.OTHER, Dimension.MONEY, Dimension.COUNT):
        return False
    steps = round(abs(quantity.value) / quantity.step)
    return (
        is_round(quantity) and is_very_round(quantity)
        if quantity.whole
        else steps < 10 or steps in (10, 25, 75)
    )
