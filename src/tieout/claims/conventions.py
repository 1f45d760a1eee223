"""Set phrases whose numbers are conventions or equipment: "95% CI", "p < 0.05", "4× A100"."""

import re

from tieout.claims.chosen import (
    OUTCOME,
    is_round,
)
from tieout.claims.figures import Figure
from tieout.model.quantity import Dimension, Quantity
from tieout.model.statement import Part
from tieout.text.cues import METRICS
from tieout.text.terms import words

_CONFIDENCE = re.compile(
    r"\s?(?:\w+ )?(?:CIs?\b|conf|credible|interval|Wilson|bootstrap|置信|信頼|区間|신뢰|IC\b)", re.I
)
_MILESTONE = re.compile(
    r"\b(?:steps?|time|epochs?|iterations?) (?:\w+ )?to (?:reach |achieve |hit )?$", re.IGNORECASE
)
_REACHED_IN = re.compile(r" (?:\w+ ){1,2}(?:in|after|within) [\d,]+ (?:\w+ )?(?:steps|epochs|iterations)")
_HARDWARE = re.compile(
    r"\b(?:RAM|VRAM|[Ss]ystem memory|GPUs?|CPUs?|NVIDIA|RTX|[AHV]100|Xeon|Ryzen|Intel|AMD|Apple|Hardware"
    r"|cards?|disk|SSD|NVMe|(?:LP)?DDR\d\w*|EPYC|[Pp]rocessor|machine|node|Mac\w*)\b"
)
_SAMPLING_RATES = (8, 16, 22.05, 24, 32, 44.1, 48)
_PROCESSORS = re.compile(r"[ -](?:(?:logical|physical|performance|efficiency|CPU|GPU)\b|v?CPUs?\b|cores?\b)")
_CONDITION = re.compile(
    r"\b(?:if|when|where|unless|target|goal|threshold|criteri\w+|must|should|filter\w*)\b", re.I
)


def describes_equipment(quantity: Quantity, before: str, after: str) -> bool:
    """Recognise "80 GB A100", "4× H100", "a 7B model" and the "1M" of a price per million."""
    if quantity.scale >= 1e6 and quantity.unit is None:
        is_size = (quantity.scale >= 1e9 and not re.match(r" (?:tok|param|FLOP)", after)) or re.search(
            r"(?:/|per )$", before
        )
        return bool(is_size or re.search(r"\b(?:[Ss]mall|[Mm]edium|[Ll]arge|[Bb]ase|XL) \($", before))
    if quantity.unit and quantity.unit.symbol in ("GHz", "MHz"):
        return bool(_HARDWARE.search(before[-60:] + after[:20])) or before.endswith("@ ")
    if quantity.unit and quantity.unit.symbol == "kHz":
        return quantity.value in _SAMPLING_RATES
    if quantity.unit is None and quantity.whole and _PROCESSORS.match(after):
        return True
    if quantity.unit and quantity.unit.symbol == "W":
        return bool(_HARDWARE.search(before[-60:])) and is_round(quantity)
    if quantity.dimension is Dimension.MONEY:
        return bool(re.match(r" ?(?:/|per )\s?(?:1?[KM]\b|million|MTok)", after))
    if quantity.dimension is Dimension.TIMES:
        return quantity.whole and bool(re.match(r" ?(?:NVIDIA|RTX|[AHVLT]\d+\b|GPU|TPU)", after))
    is_measured = OUTCOME.intersection(words(before[-60:])) or re.search(r"[Pp]eak|usage", before[-40:])
    return (
        quantity.dimension is Dimension.SIZE
        and quantity.whole
        and not is_measured
        and bool(_HARDWARE.search(before[-40:] + after[:20]))
    )


def is_criterion(figure: Figure, before: str, after: str) -> bool:
    """Recognise a confidence level, a significance level, a threshold or the ends of a scale."""
    quantity = figure.numbers[0].quantity
    is_level = quantity.dimension is Dimension.PERCENT and quantity.value in (80, 90, 95, 99)
    if is_level and (
        _CONFIDENCE.match(after)
        or re.search(r"(?:CI|IC|interval\w*|confian[zç]a)\W+(?:al |de |del |of |at )?$", before)
    ):
        return True
    if quantity.value == 100 and re.search(r"[×*] ?$", before):
        return True
    if (
        _MILESTONE.search(before) and quantity.dimension in (None, Dimension.PERCENT) and is_round(quantity)
    ) or (is_round(quantity) and quantity.unit and _REACHED_IN.match(after)):
        return True
    if re.search(r"\b(?:p|α|alpha)(?:[- ]values?)?\s?[<>≤≥]\s?$", before, re.IGNORECASE):
        return quantity.value in (0.05, 0.1)
    if figure.parts[0] is Part.LOW and quantity.value in (0, 1, -1) and figure.numbers[1].quantity.whole:
        return figure.numbers[1].quantity.value in (1, 5, 7, 10, 100)
    if re.search(r"\d\.\d+\s?(?:/|out of)\s?$", before) and quantity.value in (5, 10, 100):
        return True
    is_performance = quantity.dimension in (Dimension.TIME, Dimension.SIZE) or (
        quantity.unit is not None and not METRICS.isdisjoint(words(after[:20])[:1])
    )
    if is_performance and not _CONDITION.search(before):
        return False
    return bool(
        re.search(r"(?:^|[^\W\dp]\)?[|}]{0,2})\s?[<>≤≥]=? $|\([≤≥]$|∈\s?[\[(]$", before)
    ) and is_round(quantity)
