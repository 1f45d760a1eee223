"""Tells the inputs of an experiment from its results. A setting is never checked, so it takes clear signs."""

import re
from collections.abc import Iterable

from tieout.claims.figures import Figure
from tieout.model.quantity import Dimension, Quantity
from tieout.model.statement import Bound, Part
from tieout.numbers.rounding import roundness
from tieout.text.cues import CHANGE, METRICS, SPREAD, parameter_named
from tieout.text.terms import term_for, term_set, words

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
_SYMBOL = re.compile(r"(?<![\w^])([^\W\d])(?:_\{?\w{1,12}\}?)?\s?(?:=|∈\s?[{\[])\s?$")
_STATISTIC_SYMBOLS = frozenset("prdtzFHUWρχκΔδgRμσ")
_CONFIDENCE = re.compile(
    r"\s?(?:\w+ )?(?:CIs?\b|conf|credible|interval|Wilson|bootstrap|置信|信頼|区間|신뢰|IC\b)", re.I
)
_MILESTONE = re.compile(
    r"\b(?:steps?|time|epochs?|iterations?) (?:\w+ )?to (?:reach |achieve |hit )?$", re.IGNORECASE
)
_REACHED_IN = re.compile(r" (?:\w+ ){1,2}(?:in|after|within) [\d,]+ (?:\w+ )?(?:steps|epochs|iterations)")
_HARDWARE = re.compile(
    r"\b(?:RAM|VRAM|GPUs?|CPUs?|NVIDIA|RTX|[AHV]100|Xeon|Ryzen|Intel|AMD|Apple|Hardware)\b"
)
_CLAUSE_EDGE = re.compile(r"[,;.，；。、](?!\d)|\band\b|\bwith\b|\d[^\s]*\s(?=[^\W\d])")

_SETUP = term_set(
    "setup configuration hyperparameter implementation method hardware environment settings architecture dataset "
    "protocol design procedure installation usage requirements preliminaries prerequisites reproduce reproducibility "
    "future parameter details"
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
        return is_round(quantity) or term_for("seed") in found
    counted = term_set(
        "epoch layer head seed run fold trial thread worker gpu shot bit k n context length chunk"
    )
    return found[-1] in counted and quantity.whole and is_round(quantity)


def setting_in_prose(figure: Figure, before: str, after: str, in_setup: bool) -> str | None:
    """Return None for a result; for a setting, the well-known parameter that it sets, or ""."""
    quantity = figure.numbers[0].quantity
    if figure.parts[-1] in (Part.SPREAD, Part.DENOMINATOR) or (quantity.signed and quantity.unit):
        return None
    lead, tail = _CLAUSE_EDGE.split(before)[-1], re.split(r"[,;.:()，；。、（）\d]", after)[0]
    prior = words(lead)[-3:]
    noun = words(re.split(r"\b(?:of|in|on|for|with|to|and|at|than|from|by|is|was)\b", tail)[0])[:3]
    is_chosen = all(is_round(number.quantity) for number in figure.numbers)
    if _is_criterion(figure, before, after):
        return ""
    names_result = bool((METRICS | CHANGE | SPREAD).intersection((*prior[-2:], *noun[:2])))
    if HYPERPARAMETERS.intersection(prior[-2:]) and not _measured_between(prior, noun, lead):
        return (
            parameter_named(" ".join(lead.split()[-4:])) or _known(prior)
            if is_chosen or quantity.whole
            else None
        )
    if not is_chosen:
        return "" if (symbol := _SYMBOL.search(before)) and symbol[1] in "nN" and in_setup else None
    if (symbol := _SYMBOL.search(before)) and (symbol[1] not in _STATISTIC_SYMBOLS or in_setup):
        return ""
    if re.match(r"-[^\W\d]", after) and quantity.unit is None:
        return _known(noun[:1])
    if (
        quantity.dimension is Dimension.SIZE
        and _HARDWARE.search(before[-40:] + after[:20])
        and quantity.whole
    ):
        return None if _OUTCOME.intersection(words(before[-60:])) or "eak" in lead else ""
    has_outcome = bool(
        _OUTCOME.intersection((*words(lead)[-4:], *words(tail)[:4])) or _ACHIEVING.search(lead)
    )
    is_count = quantity.whole and quantity.unit is None
    if is_count and not has_outcome and figure.bound is Bound.EXACT:
        if noun and _DESIGN.intersection(noun[:2]) and not METRICS.intersection(noun[:1]):
            return _known(noun[:2])
        if prior and prior[-1] in _DESIGN and not names_result and re.search(r"[^\W\d]\W{0,4}$", lead):
            return _known(prior) if re.search(r"[:=]\W{0,3}$", lead) else ""
    if names_result or has_outcome:
        return None
    if _CHOOSING.search(lead) or HYPERPARAMETERS.intersection(noun[:1]):
        return _known(noun[:1])
    is_named = _CHOSEN_IF_ROUND.intersection((*prior[-1:], *noun[:1])) and (is_count or in_setup)
    return "" if in_setup or is_named or term_for("probability") in noun[:1] else None


def _known(found: Iterable[str]) -> str:
    return next((word for word in reversed(list(found)) if parameter_named(word) == word), "")


def _measured_between(prior: tuple[str, ...], noun: tuple[str, ...], lead: str) -> bool:
    """Recognise "dropout reduces loss by 5%": the parameter is the subject there, not the label."""
    is_label = re.search(r"[^\W\d]\W{0,4}(?:of|is|was|to|at|de)?\W{0,4}$", lead) and not _ACHIEVING.search(
        lead
    )
    return (
        not is_label
        or bool((METRICS | _OUTCOME).intersection((*prior[-1:], *noun[:1])))
        or lead.endswith("(")
    )


def _is_criterion(figure: Figure, before: str, after: str) -> bool:
    """Recognise a confidence level, a significance level, a threshold or the ends of a scale."""
    quantity = figure.numbers[0].quantity
    if quantity.dimension is Dimension.PERCENT and quantity.value in (80, 90, 95, 99):
        if _CONFIDENCE.match(after) or re.search(
            r"(?:CI|IC|interval\w*|confian[zç]a)\W+(?:al |de |del |of |at )?$", before
        ):
            return True
    if _MILESTONE.search(before) or (is_round(quantity) and _REACHED_IN.match(after)):
        return True
    if re.search(r"\b(?:p|α|alpha)(?:[- ]values?)?\s?[<>≤≥]\s?$", before, re.IGNORECASE):
        return quantity.value in (0.05, 0.1)
    if figure.parts[0] is Part.LOW and quantity.value in (0, 1, -1) and figure.numbers[1].quantity.whole:
        return figure.numbers[1].quantity.value in (1, 5, 7, 10, 100)
    if re.search(r"\d\.\d+\s?(?:/|out of)\s?$", before) and quantity.value in (5, 10, 100):
        return True
    return bool(re.search(r"[^\W\dp]\)?\|?\s?[<>≤≥]=? $|∈\s?[\[(]$", before)) and is_round(quantity)
