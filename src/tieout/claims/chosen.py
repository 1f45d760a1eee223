"""Signs that a number was chosen rather than measured: its roundness, its label, its section."""

import re
from collections.abc import Iterable

from tieout.model.quantity import Quantity
from tieout.numbers.rounding import roundness
from tieout.text.cues import CHANGE, COUNTERS, METRICS, SPREAD
from tieout.text.terms import term_set, words

HYPERPARAMETERS = term_set(
    "lr batch wd dropout momentum seed temperature threshold warmup dimension hidden alpha beta betas gamma "
    "lambda tau epsilon eps eta zeta patience stride decay smoothing clipping clip budget timeout tolerance "
    "resolution vocabulary vocab target goal limit cap coefficient topk topp modulus"
)
"""A number that one of these names was chosen."""
CHOSEN_IF_ROUND = term_set(
    "size length window context probability weight ratio split rank depth width scale interval period level "
    "sigma rate factor frequency capacity noise concurrency"
)
OUTCOME = CHANGE | term_set(
    "converge convergence required requires took needs needed only failure passed found identified detected "
    "wrong correct incorrect solved success best mean median remained "
    "wins won lost errors stopped produced measured"
)
NEVER_MEASURED = term_set("lr wd dropout momentum seed batch epsilon eps")
_SETUP = term_set(
    "setup configuration hyperparameter implementation method "
    "hardware environment settings architecture dataset "
    "protocol design procedure installation usage requirements "
    "preliminaries prerequisites reproduce reproducibility "
    "future parameter machine specs specification options"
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
    whole = round(abs(quantity.value) / quantity.scale)
    is_power = quantity.whole and whole > 0 and whole // (whole & -whole) in (1, 3)
    return steps < 100 or is_power or str(steps) in ("125", "995", "999", "9999")


def is_very_round(quantity: Quantity) -> bool:
    whole = round(abs(quantity.value) / quantity.scale)
    return whole <= 12 or whole % 5 == 0 or whole & (whole - 1) == 0


def label_names_setting(label: str, quantity: Quantity) -> bool:
    """Judge a row label or a column header."""
    found = words(re.sub(r"\(.*?\)", "", label)) or words(label)
    if not found or (METRICS | OUTCOME | SPREAD).intersection(found) or re.search(r"\d", label.split("(")[0]):
        return False
    if HYPERPARAMETERS.intersection(found[-2:]):
        return is_round(quantity) or quantity.whole or found[-1] in NEVER_MEASURED
    if found[-1] in term_set("version port"):
        return quantity.unit is None
    if found[-1] in term_set("id index type year code default"):
        return quantity.whole or is_round(quantity)
    if found[-1] in CHOSEN_IF_ROUND and quantity.unit is None and is_round(quantity):
        return (quantity.whole and is_very_round(quantity)) or found[-1] == "weight"
    counted = term_set(
        "epoch step layer head seed run fold trial thread worker gpu shot bit k n context chunk configuration"
    )
    if len(found) == 1 and found[0] in COUNTERS and not label.endswith("s"):
        return True
    is_named_alone = len(found) == 1 or found[-1] not in term_set("step k n")
    return (
        found[-1] in counted
        and is_named_alone
        and quantity.whole
        and is_round(quantity)
        and quantity.unit is None
    )
