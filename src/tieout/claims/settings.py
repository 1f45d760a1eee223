"""Tells the inputs of an experiment from its results. A setting is never checked, so it takes clear signs."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tieout.claims.figures import Figure
from tieout.model.quantity import Dimension, Quantity
from tieout.model.statement import Bound, Part
from tieout.numbers.rounding import roundness
from tieout.text.cues import CHANGE, METRICS, PARAMETERS, SPREAD, parameter_named
from tieout.text.terms import plain_spaces, term_for, term_set, words

HYPERPARAMETERS = term_set(
    "lr batch wd dropout momentum seed temperature threshold warmup dimension hidden alpha beta betas gamma "
    "lambda tau epsilon eps eta zeta patience stride decay smoothing clipping clip budget timeout tolerance "
    "resolution vocabulary vocab target goal limit cap coefficient topk topp modulus"
)
"""A number that one of these names was chosen."""
_CHOSEN_IF_ROUND = term_set(
    "size length window context probability weight ratio split rank depth width scale interval period level "
    "sigma rate factor frequency capacity noise concurrency"
)
_DESIGN = term_set(
    "layer head unit neuron block channel filter seed run fold trial repetition repeat replicate gpu cpu core "
    "thread worker node process connection participant user subject epoch step episode round cycle shot bit "
    "dataset model method baseline class category condition configuration scenario task domain benchmark variant "
    "arm agent cluster expert resample bootstrap chunk warmup sample example image question prompt problem query "
    "item instance document sentence token pair feature point record patient group type level stage dimension "
    "experiment parameter language environment setting strategy metric component module approach"
)
_OUTCOME = CHANGE | term_set(
    "converge convergence required requires took needs needed only failure passed found identified detected "
    "correct incorrect solved success best mean median remained wins won lost errors stopped produced measured"
)
_ACHIEVING = re.compile(
    r"\b(?:achiev|reach|obtain|yield|attain|scor(?:es|ed|ing)|observ|result(?:s|ed) in)", re.I
)
_CHOOSING = re.compile(
    r"\b(?:set (?:to|at)|fixed(?: at| to)?|default(?:s to| of)?|every|capped at|limited to|we use[d]?|top|first|last)"
    r" (?:an? )?$",
    re.IGNORECASE,
)
_ASSIGNMENT = re.compile(r"(?<![\w^])([^\W\d](?:\w*_\{?\w+)?)\}?\s?(?:=|∈\s?[{\[])\s?[\"']?$")
_NOUN_END = re.compile(r"\b(?:of|in|on|for|with|to|and|at|than|from|by|is|was)\b")
_LABEL_END = re.compile(r"[^\W\d]\d?\W{0,4}(?:of|is|was|to|at|de)?\W{0,4}$")
_CONDITIONAL = re.compile(r"\b(?:if|unless|until|must|should|requires?)\b[^,;.]*$", re.IGNORECASE)
_POSITIONS = PARAMETERS - term_set("k n") | term_set("order size")
_DATA = term_set(
    "sample example image question prompt problem task query instance document sentence pair patient participant n"
)
_NEVER_MEASURED = term_set("lr wd dropout momentum seed batch epsilon eps")
_ALWAYS_DESIGN = term_set(
    "seed fold gpu dataset model method baseline scenario benchmark run trial layer thread worker"
)
_STATISTIC_SYMBOLS = frozenset("prdtzFHUWρχκΔδgRμσ")
_CONFIDENCE = re.compile(
    r"\s?(?:\w+ )?(?:CIs?\b|conf|credible|interval|Wilson|bootstrap|置信|信頼|区間|신뢰|IC\b)", re.I
)
_MILESTONE = re.compile(
    r"\b(?:steps?|time|epochs?|iterations?) (?:\w+ )?to (?:reach |achieve |hit )?$", re.IGNORECASE
)
_REACHED_IN = re.compile(r" (?:\w+ ){1,2}(?:in|after|within) [\d,]+ (?:\w+ )?(?:steps|epochs|iterations)")
_HARDWARE = re.compile(
    r"\b(?:RAM|VRAM|GPUs?|CPUs?|NVIDIA|RTX|[AHV]100|Xeon|Ryzen|Intel|AMD|Apple|Hardware|cards?|disk|machine|node|Mac\w*)\b"
)
_CLAUSE_EDGE = re.compile(r"[,;.，；。、](?!\d)|\band\b|\bwith\b|\d[^\s]*\s(?=[^\W\d])")

_SETUP = term_set(
    "setup configuration hyperparameter implementation method hardware environment settings architecture dataset "
    "protocol design procedure installation usage requirements preliminaries prerequisites reproduce reproducibility "
    "future parameter"
)
_FINDINGS = term_set(
    "result analysis findings comparison performance conclusion abstract summary discussion ablation accuracy"
)


def describes_setup(titles: Iterable[str]) -> bool:
    """Tell whether the innermost title that says either way is about the set-up, not the findings."""
    for title in titles:
        found = set(words(title))
        if found & _FINDINGS:
            return False
        if found & _SETUP:
            return True
    return False


def is_round(quantity: Quantity) -> bool:
    """People choose numbers like 300, 0.05, 512 and 0.999. Measurements are ragged."""
    steps = round(abs(quantity.value) / roundness(quantity))
    whole = round(abs(quantity.value))
    is_power = quantity.whole and whole > 0 and whole // (whole & -whole) in (1, 3)
    return steps < 100 or is_power or str(steps) in ("125", "995", "999", "9999")


def _is_very_round(quantity: Quantity) -> bool:
    whole = round(abs(quantity.value) / quantity.scale)
    return whole <= 12 or whole % 5 == 0 or whole & (whole - 1) == 0


def label_names_setting(label: str, quantity: Quantity) -> bool:
    """Judge a row label or a column header."""
    found = words(re.sub(r"\(.*?\)", "", label)) or words(label)
    if (
        not found
        or (METRICS | _OUTCOME | SPREAD).intersection(found)
        or re.search(r"\d", label.split("(")[0])
    ):
        return False
    if HYPERPARAMETERS.intersection(found[-2:]):
        return is_round(quantity) or quantity.whole or found[-1] in _NEVER_MEASURED
    if found[-1] in term_set("id index type version year code"):
        return quantity.whole or is_round(quantity)
    if found[-1] in _CHOSEN_IF_ROUND and quantity.unit is None and is_round(quantity):
        return (quantity.whole and _is_very_round(quantity)) or found[-1] == "weight"
    counted = term_set(
        "epoch step layer head seed run fold trial thread worker gpu shot bit k n context chunk configuration"
    )
    is_named_alone = len(found) == 1 or found[-1] not in term_set("step k n")
    return (
        found[-1] in counted
        and is_named_alone
        and quantity.whole
        and is_round(quantity)
        and quantity.unit is None
    )


def setting_in_prose(figure: Figure, before: str, after: str, in_setup: bool) -> str | None:
    """Return None for a result; for a setting, the well-known parameter that it sets, or ""."""
    quantity = figure.numbers[0].quantity
    before, after = plain_spaces(before), plain_spaces(after)
    if figure.parts == (Part.SPREAD,) and quantity.whole and not SPREAD.isdisjoint(words(after[:20])):
        return ""
    if figure.parts[-1] is Part.DENOMINATOR:
        return "" if _NEVER_MEASURED.intersection(words(before[-20:])[-1:]) else None
    if figure.parts[-1] is Part.SPREAD or (quantity.signed and quantity.unit):
        return None
    if _is_criterion(figure, before, after) or _describes_equipment(quantity, before, after):
        return ""
    around = _Around.of(before, after)
    if _ACHIEVING.search(before) or re.search(r"\b(?:vs\.?|compared to) $", before):
        in_setup = False
        if re.search(r"\b(?:in|after|within|vs\.?|compared to)(?: just| only)? $", before):
            return None
    is_chosen = all(is_round(number.quantity) for number in figure.numbers)
    if HYPERPARAMETERS.intersection(around.prior[-2:]) and around.is_label:
        is_plain = is_chosen or quantity.whole or around.prior[-1] in _NEVER_MEASURED
        return _known(around.prior[-2:]) if is_plain else None
    if (name := _ASSIGNMENT.search(before)) and _is_assigned(name[1], is_chosen, in_setup):
        return parameter_named(name[1])
    if (
        quantity.whole
        and quantity.unit is None
        and (re.search(r"\d\s?[×x]\s?$", before) or re.match(r"\s?[×x]\s?\d", after))
    ):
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
        and (counted := _counted(around, _is_very_round(quantity))) is not None
    ):
        return counted
    if around.names_result or around.has_outcome or quantity.dimension in (Dimension.RATE, Dimension.TIMES):
        return None
    if _CHOOSING.search(around.lead) or HYPERPARAMETERS.intersection(around.noun[:2]):
        return _known(around.noun[:1])
    is_named = _CHOSEN_IF_ROUND.intersection((*around.prior[-1:], *around.noun[:1]))
    in_setup = in_setup and not (quantity.unit and not quantity.whole)
    return "" if in_setup or (is_named and (is_count or term_for("probability") in is_named)) else None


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
            achieves or not _OUTCOME.isdisjoint((*words(lead)[-4:], *words(tail)[:4])),
            bool(_LABEL_END.search(lead))
            and not achieves
            and (METRICS | _OUTCOME).isdisjoint((*prior[-1:], *noun[:1])),
        )


def _is_assigned(name: str, is_chosen: bool, in_setup: bool) -> bool:
    """Judge the name in `k = 5`, `NUM_WORKERS=4` or `max_len=512`."""
    if len(name.split("_")[0]) == 1:
        return (is_chosen and name[0] not in _STATISTIC_SYMBOLS) or (in_setup and (is_chosen or name in "nN"))
    is_constant = "_" in name and name.isupper()
    return is_constant or (
        is_chosen and "_" in name and (METRICS | _OUTCOME | SPREAD).isdisjoint(words(name))
    )


def _is_position_or_data_size(around: _Around, in_setup: bool) -> bool:
    """Recognise "at step 3125" and "7,442 images", which need not be round to have been given."""
    if around.has_outcome:
        return False
    if re.search(r"[^\W\ds] $", around.lead) and around.prior[-1:] and around.prior[-1] in _POSITIONS:
        return True
    label = around.prior[-1:] if re.search(r"[:=]\s?$", around.lead) else ()
    nouns = (_DESIGN - term_set("parameter token") if in_setup else _DATA).intersection(
        (*around.noun[:2], *label)
    )
    return bool(nouns) and not around.names_result and not re.search(r"\d of $", around.lead)


def _counted(around: _Around, is_very_round: bool) -> str | None:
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
    if _DESIGN.intersection(noun[:2]) and (not METRICS.intersection(noun[:1]) or noun[1:2] == ("step",)):
        return _known(noun[:2])
    if noun and not around.names_result and is_very_round and not re.search(r"\bof $|[:=]\W*$", around.lead):
        return ""
    if (
        prior
        and prior[-1] in _DESIGN
        and not around.names_result
        and re.search(r"[^\W\d]\W{0,4}$", around.lead)
    ):
        return _known(prior) if re.search(r"[:=]\W{0,3}$", around.lead) else ""
    return None


def _describes_equipment(quantity: Quantity, before: str, after: str) -> bool:
    """Recognise "80 GB A100", "4× H100", "a 7B model" and the "1M" of a price per million."""
    if quantity.scale >= 1e6 and quantity.unit is None:
        is_size = (
            quantity.scale >= 1e9
            and not re.match(r" (?:tok|param|FLOP)", after)
            or re.search(r"(?:/|per )$", before)
        )
        return bool(is_size or re.search(r"\b(?:[Ss]mall|[Mm]edium|[Ll]arge|[Bb]ase|XL) \($", before))
    if quantity.dimension is Dimension.MONEY:
        return bool(re.match(r" ?(?:/|per )\s?(?:1?[KM]\b|million|MTok)", after))
    if quantity.dimension is Dimension.TIMES:
        return quantity.whole and bool(re.match(r" ?(?:NVIDIA|RTX|[AHVLT]\d+\b|GPU|TPU)", after))
    is_measured = _OUTCOME.intersection(words(before[-60:])) or re.search(r"[Pp]eak|usage", before[-40:])
    return (
        quantity.dimension is Dimension.SIZE
        and quantity.whole
        and not is_measured
        and bool(_HARDWARE.search(before[-40:] + after[:20]))
    )


def _known(found: Iterable[str]) -> str:
    return next((word for word in reversed(list(found)) if parameter_named(word) == word), "")


def _is_criterion(figure: Figure, before: str, after: str) -> bool:
    """Recognise a confidence level, a significance level, a threshold or the ends of a scale."""
    quantity = figure.numbers[0].quantity
    if quantity.dimension is Dimension.PERCENT and quantity.value in (80, 90, 95, 99):
        if _CONFIDENCE.match(after) or re.search(
            r"(?:CI|IC|interval\w*|confian[zç]a)\W+(?:al |de |del |of |at )?$", before
        ):
            return True
    if quantity.value == 100 and re.search(r"[×*] ?$", before):
        return True
    if _MILESTONE.search(before) or (is_round(quantity) and quantity.unit and _REACHED_IN.match(after)):
        return True
    if re.search(r"\b(?:p|α|alpha)(?:[- ]values?)?\s?[<>≤≥]\s?$", before, re.IGNORECASE):
        return quantity.value in (0.05, 0.1)
    if figure.parts[0] is Part.LOW and quantity.value in (0, 1, -1) and figure.numbers[1].quantity.whole:
        return figure.numbers[1].quantity.value in (1, 5, 7, 10, 100)
    if re.search(r"\d\.\d+\s?(?:/|out of)\s?$", before) and quantity.value in (5, 10, 100):
        return True
    return bool(re.search(r"[^\W\dp]\)?\|?\s?[<>≤≥]=? $|∈\s?[\[(]$", before)) and is_round(quantity)
