"""Decides which names and numbers in the evidence say whose value something is."""

import re
from functools import lru_cache

from tieout.model.observation import Facet, FacetKind
from tieout.text.cues import COUNTERS, METRICS, PARAMETERS
from tieout.text.terms import term_set, words

LONGEST_NAME = 100
"""Longer text is prose, not a name."""
LONGEST_KEY = 1_000
MOST_FACETS = 100
"""Of one row or line. The matcher tries each of them against all the others."""

_REPLICATE = re.compile(
    r"(?:^|[_\-. ])(seed|fold|rep|trial|split)[_\-= ]?(\d+)(?=$|[_\-. ])|"
    r"(?<=[^\W_])[_\-](run|r|s|)_?(\d{1,2})$",
    re.IGNORECASE,
)
_OPAQUE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:.*|(?=.*\d)[0-9a-f\-]{12,}|https?://.*")
_SIZES = term_set("size id index idx iteration year quarter month version")
_NOT_PARAMETERS = METRICS | term_set("mean median std total best max min final per")


def name_facets(axis: str, name: str) -> tuple[Facet, ...]:
    """Return the facets packed into a name: `small_seed2` is a model and a seed."""
    match = _REPLICATE.search(name)
    if not match or not (rest := (name[: match.start()] + name[match.end() :]).strip("_-., ")):
        return (Facet(axis, name),)
    if match[2]:
        return Facet(axis, rest), Facet(match[1].lower(), match[2], FacetKind.PARAMETER)
    if not match[3] and len(words(rest)) < 2:
        return (Facet(axis, name),)
    return Facet(axis, rest), Facet(match[3] or f"{axis} number", match[4], FacetKind.PARAMETER)


def is_name(text: str) -> bool:
    return 0 < len(text) <= LONGEST_NAME and "\n" not in text and not _OPAQUE.fullmatch(text)


@lru_cache(maxsize=1 << 14)
def parameter_kind(label: str) -> FacetKind | None:
    """Tell whether the number under this label counts steps, names a condition, or neither."""
    found = words(label)
    if not found or len(found) > 3 or label[-1].isdigit() or _NOT_PARAMETERS.intersection(found):
        return None
    if found[-1] in COUNTERS and not label.rstrip().endswith("s") and found[0] not in term_set("num n"):
        return FacetKind.STEP
    is_parameter = found[-1] in PARAMETERS or found[-1] in _SIZES or (len(found) == 1 and len(found[0]) == 1)
    return FacetKind.PARAMETER if is_parameter else None
