"""Reads one line of a log: which label each number has, and what else names the line."""

import re
from functools import lru_cache
from typing import NamedTuple

from tieout.evidence.facets import MOST_FACETS, is_name, parameter_kind
from tieout.model.observation import PRIME, Facet, FacetKind
from tieout.model.quantity import Quantity, Unit, Written
from tieout.numbers.grammar import Notation, find_numbers
from tieout.numbers.units import unit_in_label
from tieout.patterns import lazy_regex

_ANSI = lazy_regex(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[@-Z\\-_])")
_LEVEL = r"(?:DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|CRITICAL)"
_STAMP = r"(?:\d{2,4}[-/]\d\d(?:[-/]\d{2,4})?[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?"
_PREFIX = lazy_regex(
    rf"""^(?:\[?{_STAMP}\]?[ |:\-]{{0,3}})?
        (?:(?:\[?[\w.]{{1,60}}\]?[ |:\-]{{0,3}})??\[?\b{_LEVEL}\b\s{{0,8}}\]?
           (?::[\w.]+:|\ ?[|\-]\ (?:[\w.:<>]+\ [|\-]\ )?|[ :\-]?))?""",
    re.VERBOSE,
)
_PROGRESS_BAR = lazy_regex(
    r"\s?\d{1,3}%\|[^|]*\|(?: ?[\d.]+\w?/[\d.]+\w?)?|\[[=>.#\- ]{5,}\]|[━█▏▎▍▌▋▊▉]+|\[?\d[\d:]{3,8}<[\d:?]+,?"
)
_SEPARATOR = lazy_regex(
    r"[,;|\t，；│]|\s[-–—]\s|\.\s|->|→|[)\]}](?=\s*$)|[(\[{](?![^()\[\]{}]*[)\]}])|^[^(\[{]*?[)\]}]"
)
_TEXT_PAIR = lazy_regex(r"([^\W\d][\w.]*)=['\"]?([^\s,'\"]+)['\"]?")
_PLUS_MINUS = lazy_regex(r"\s*\(?(?:±|\+/?-|\\pm)\s*")
_LETTER = lazy_regex(r"[^\W\d_]")
_DURATION = lazy_regex(
    r"((?:[Ee]lapsed|[Dd]uration|[Tt]ook|(?:[Tt]otal|ing|all|[Rr]un)[ _]?time|\bin|real)[ \t:=]{1,8})"
    r"(?:(\d{1,3}):(\d\d):(\d\d(?:\.\d+)?)|(?:(\d{1,3})h ?)?(\d{1,3})m(?:in)? ?(\d{1,2}(?:\.\d+)?)s)(?!\w)"
)
_CLOCK = lazy_regex(r"\d(?::|m(?:in)? ?)\d")
_TRIM = " \t:=：'\"*#>-•~≈"
_LONGEST_GAP = 160
_QUOTE_MARGIN = 70


class Value(NamedTuple):
    key: str
    quantity: Quantity
    unit: Unit | None
    quote: str
    is_parameter: bool


class Line(NamedTuple):
    facets: tuple[Facet, ...]
    values: list[Value]


class _Gap(NamedTuple):
    """The text between two numbers."""

    noun: str
    """Follows the number before."""
    facets: tuple[Facet, ...]
    label: str
    """Precedes the number after."""
    assigns: bool
    """The label ends in a colon or an equals sign."""
    divided: bool


def without_colour(text: str) -> str:
    return _ANSI.sub("", text) if "\x1b" in text else text


def message_of(line: str) -> str:
    """Return a line without colour, time stamp, logger and progress bar."""
    line = without_colour(line)
    return _PROGRESS_BAR.sub(" ", _PREFIX.sub("", line.rstrip().replace("\b", ""), count=1))


def cell_values(key: str, text: str, notation: Notation = Notation.POINT) -> list[tuple[str, Quantity]]:
    """Label the numbers of a cell such as "0.91 ± 0.02" or "17/24"."""
    found: list[tuple[str, Quantity]] = []
    end = 0
    for written in find_numbers(text, notation):
        found.append(
            (_continued(key, text[end : written.start], len(found)) if found else key, written.quantity)
        )
        end = written.end
    return found


def _continued(key: str, gap: str, slot: int) -> str:
    if _PLUS_MINUS.fullmatch(gap):
        return f"{key} std"
    return f"{key} total" if gap.strip() in ("/", "of", "out of") else key + PRIME * min(slot, 12)


@lru_cache(maxsize=1 << 14)
def _read_gap(gap: str, first: bool) -> _Gap:
    pieces = _SEPARATOR.split(gap)
    noun = "" if first or len(pieces) == 1 else pieces.pop(0)
    label = pieces.pop()
    if noun.startswith((":", "：")):
        noun, pieces = "", [noun, *pieces]
    assigns = label.rstrip(" '\"").endswith((":", "=", "："))
    facets = []
    label = label.strip(_TRIM)
    for pair in _TEXT_PAIR.finditer(label):
        facets.append(Facet(pair[1], pair[2]))
    label = _TEXT_PAIR.sub("", label).strip(_TRIM)
    if split := re.fullmatch(r"(.*\S)(?::\s*|\s{2,})(\S.*)|(\[.*\])\s*(\S.*)", label):
        pieces.append(split[1] or split[3])
        label = split[2] or split[4]
    elif (
        gap.endswith("=") and not gap.endswith(" =") and (split := re.fullmatch(r"(.*\S)\s+(\S*_\S*)", label))
    ):
        pieces.append(split[1])
        label = split[2]
    for piece in pieces:
        axis, _, name = re.sub(r"[:=：]", ":", piece.strip(_TRIM)).rpartition(":")
        if _LETTER.search(name) and is_name(name):
            facets.append(Facet(axis.strip(_TRIM) or "line", name.strip(_TRIM)))
    label = " ".join(label.split()[-8:]) if _LETTER.search(label) else ""
    noun = " ".join(noun.split()[:4]).strip(_TRIM) if _LETTER.search(noun) else ""
    return _Gap(noun, tuple(facets), label, assigns, len(_SEPARATOR.findall(gap)) > 0)


def _as_seconds(match: re.Match[str]) -> str:
    hours, minutes, seconds = (
        float(part or 0) for part in (match.groups()[1:4] if match[3] else match.groups()[4:])
    )
    return f"{match[1]}{3600 * hours + 60 * minutes + seconds:.10g}s"


def read_line(text: str) -> Line:
    if _CLOCK.search(text):
        text = _DURATION.sub(_as_seconds, text)
    numbers = list(find_numbers(text))
    if not numbers:
        return Line((), [])
    starts = [0, *(number.end for number in numbers)]
    between = [
        text[start : number.start][-_LONGEST_GAP:] for start, number in zip(starts, numbers, strict=False)
    ]
    between.append(text[starts[-1] : starts[-1] + _LONGEST_GAP] + ",")
    gaps = [_read_gap(gap, at == 0) for at, gap in enumerate(between)]
    nouns_follow = bool(gaps[-1].noun) and not gaps[0].assigns
    facets = [facet for gap in gaps for facet in gap.facets]
    values: list[Value] = []
    key, slot = "", 0
    for at, number in enumerate(numbers):
        gap, following = gaps[at], gaps[at + 1]
        noun = following.noun or (
            following.label if nouns_follow and not following.assigns and not following.divided else ""
        )
        if at and not gap.label and not (noun and gap.divided):
            slot += 1
            label = _continued(key, between[at], slot)
        else:
            is_previous_noun = at > 0 and nouns_follow and not gap.assigns and not gap.divided
            key = label = noun if is_previous_noun else f"{gap.label} {noun}".strip()
            slot = 0
        kind = _kind_of(gap.label, number, between[at + 1], at, len(numbers)) if not slot else None
        if kind:
            facets.append(Facet(gap.label, text[number.start : number.end], kind))
            key = "" if between[at + 1].strip() != "/" and not gap.label else key
        elif at == 0 and gap.label and len(numbers) > 1:
            facets.append(Facet("first label", gap.label))
        is_parameter = kind is not None or (slot > 0 and values[-1].is_parameter and label.endswith(" total"))
        unit = number.quantity.unit or unit_in_label(label)
        values.append(Value(label, number.quantity, unit, _quote(text, number), is_parameter))
    return Line(tuple(dict.fromkeys(facets))[:MOST_FACETS], values)


def _kind_of(label: str, number: Written, after: str, at: int, count: int) -> FacetKind | None:
    if number.quantity.unit is None and (kind := parameter_kind(label)):
        is_chosen = number.quantity.whole or kind is FacetKind.STEP or at == 0 or count == 1
        return kind if is_chosen and (number.quantity.whole or len(label) > 1) else None
    opens_line = at == 0 and count > 1 and (after.startswith(":") or (not label and not after.strip()))
    return FacetKind.PARAMETER if opens_line else None


def _quote(text: str, number: Written) -> str:
    start, end = max(0, number.start - _QUOTE_MARGIN), number.end + _QUOTE_MARGIN
    return text.strip() if len(text) <= 2 * _QUOTE_MARGIN else text[start:end].strip()
