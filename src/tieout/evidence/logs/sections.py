"""Follows which section of a log a line is in: the model being trained, the seed, the banner above it."""

import re
from collections import Counter
from typing import NamedTuple

from tieout.evidence.facets import is_name, name_facets
from tieout.evidence.logs.line import Line
from tieout.model.observation import Facet, FacetKind
from tieout.patterns import lazy_regex
from tieout.text.cues import METRICS
from tieout.text.terms import term_set, words

_BANNER = lazy_regex(
    r"\s*(?:([=*\-─━>~])\1+|(#{1,6}) )\s*(\S.*?)[\s=*\-─━<~#]*|\s*\[([^\[\]]*[^\W\d][^\[\]]*)\]"
)
_ACTIVITY = lazy_regex(
    r"[^\w]{0,6}(?:\[\d+/\d+\] )?(training|evaluating|running|testing|starting|processing|benchmark(?:ing)?|"
    r"fine-?tuning|fitting|profiling|measuring|validating|simulating|results? (?:for|on|of))\b",
    re.IGNORECASE,
)
_NAMING = lazy_regex(r"\s*([^\W\d][\w ]{1,24}?)\s*[:=]\s*(\S.*)")
_NAMING_KEYS = term_set(
    "model method dataset task variant configuration experiment "
    "benchmark scenario algorithm strategy condition "
    "mode name backend target policy optimizer environment suite case run"
)
_ENDINGS = term_set("complete completed finished done saved ended")
_DEEPEST = 6


class Opener(NamedTuple):
    style: str
    """An opener replaces the last one of its style, and all that were opened after that."""
    facets: tuple[Facet, ...]
    indent: int = -1
    """For the head of an indented list: a line that is indented no further than this ends it."""


def opener_of(text: str, line: Line, rule: str = "", heads_list: bool = False) -> Opener | None:
    """Return the section that a line opens.

    `rule` is the character with which it is underlined. With `heads_list`, the next line is indented further.
    """
    if len(text) > 200:
        return None
    parameters = tuple(facet for facet in line.facets if facet.kind is not FacetKind.NAME)
    if parameters and all(value.is_parameter for value in line.values):
        return Opener("=" + parameters[0].axis.lower(), line.facets)
    measures = any(not value.is_parameter and not value.quantity.whole for value in line.values)
    measures = measures and (":" in text.rstrip(":") or "=" in text.strip("= "))
    if banner := _BANNER.fullmatch(text):
        name = banner[3] or banner[4]
        return _named(f"banner {banner[1] or banner[2] or '['}", name) if not measures else None
    if measures:
        return None
    if rule and (not line.values or ":" not in text):
        return _named(f"banner {rule}", text)
    if text.endswith(":"):
        return _list_head(text, heads_list)
    found = words(text)
    if (activity := _ACTIVITY.match(text)) and _ENDINGS.isdisjoint(found):
        is_result = line.values and not METRICS.isdisjoint(found)
        return None if is_result else _named(activity[1].lower(), text[activity.end() :])
    if (naming := _NAMING.fullmatch(text)) and _NAMING_KEYS.intersection(words(naming[1])[:2]):
        is_result = line.values and not METRICS.isdisjoint(words(naming[1]))
        return None if is_result else _named(naming[1].lower(), naming[2])
    return _list_head(text, True) if heads_list and not line.values else None


def indent_of(text: str) -> int:
    return len(text) - len(text.lstrip())


def _list_head(text: str, is_indented: bool) -> Opener | None:
    opener = _named(f"list {indent_of(text)}", text)
    return opener and opener._replace(indent=indent_of(text) if is_indented else -1)


def _named(style: str, name: str) -> Opener | None:
    name = name.strip(" :.=-*#")
    return Opener(style, name_facets(style, name)) if is_name(name) and any(map(str.isalnum, name)) else None


class Sections:
    def __init__(self) -> None:
        self.facets: tuple[Facet, ...] = ()
        self._open: list[Opener] = []
        self._visits: Counter[tuple[Facet, ...]] = Counter()
        self._last_steps: dict[tuple[str, ...], float] = {}
        self._passes: Counter[tuple[str, ...]] = Counter()

    def open(self, opener: Opener) -> None:
        replaced = next((at for at, old in enumerate(self._open) if _same_role(old, opener)), len(self._open))
        kept = self._open[:replaced]
        if not opener.style.startswith("list"):
            kept = [old for old in kept if not old.style.startswith("list")]
        self._open = [*kept, opener][-_DEEPEST:]
        self.facets = self._open_facets()
        self._visits[self.facets] += 1
        if self._visits[self.facets] > 1:
            self.facets += (Facet("visit", str(self._visits[self.facets]), FacetKind.INDEX),)
        self._last_steps.clear()
        self._passes.clear()

    def leave_lists(self, indent: int) -> None:
        if self._open and self._open[-1].indent >= indent:
            self._open = [old for old in self._open if old.indent < indent]
            self.facets = self._open_facets()

    def _open_facets(self) -> tuple[Facet, ...]:
        return tuple(dict.fromkeys(facet for opener in self._open for facet in opener.facets))

    def facets_of(self, line: Line) -> tuple[Facet, ...]:
        """Return all facets of a line. A counter that starts again begins another series."""
        own_axes = {facet.axis for facet in line.facets}
        facets = tuple(facet for facet in self.facets if facet.axis not in own_axes) + line.facets
        step = next((facet for facet in line.facets if facet.kind is FacetKind.STEP), None)
        if step is None:
            return facets
        series = (step.axis, *(facet.name for facet in line.facets if facet.kind is FacetKind.NAME))
        series += tuple(value.key for value in line.values[:4])
        count = next((value.quantity.value for value in line.values if value.key.startswith(step.axis)), 0.0)
        self._passes[series] += count < self._last_steps.get(series, count)
        self._last_steps[series] = count
        passes = self._passes[series]
        return (*facets, Facet("pass", str(passes + 1), FacetKind.INDEX)) if passes else facets


def _same_role(old: Opener, new: Opener) -> bool:
    """Tell "Running small model" after "Running large model" from "Running seed sweep" inside it."""
    if old.style != new.style:
        return False
    if old.style.startswith(("banner", "list", "=")) or not _ACTIVITY.fullmatch(old.style):
        return True
    before, after = (re.sub(r"\d+", "0", opener.facets[0].name).split() for opener in (old, new))
    return abs(len(before) - len(after)) <= 1 or before[0] == after[0] or before[-1] == after[-1]
