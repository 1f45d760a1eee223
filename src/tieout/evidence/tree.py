"""Observations from nested data: JSON, YAML, and dicts printed into logs."""

import math
from typing import Any

from tieout.evidence.facets import LONGEST_KEY, is_name, name_facets, parameter_kind
from tieout.evidence.literals import DEEPEST, Literal
from tieout.evidence.logs.line import cell_values, read_line
from tieout.evidence.timings import is_about_method, with_method
from tieout.model.observation import ROWS, Facet, FacetKind, Observation, Record
from tieout.numbers.units import unit_in_label
from tieout.text.grids import is_numeric
from tieout.text.terms import term_set, words

MOST_NODES = 5_000_000
_USUAL_POINTER = 100
"""Characters. Every value keeps its own pointer, so one with a longer pointer counts as several."""
_MOST_NAMES = 24
_CONFIGURATION = term_set(
    "configuration args arguments parameter hyperparameter hparams settings options meta metadata"
)


class TreeError(ValueError):
    """The data is past a limit."""


def _is_number(value: Any) -> bool:
    return isinstance(value, Literal | int | float) and not isinstance(value, bool)


def pointer_part(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1")


class TreeReader:
    """Appends to `found`. A locator is `prefix` and a JSON Pointer."""

    def __init__(self, found: list[Observation], prefix: str = "") -> None:
        self._found = found
        self._prefix = prefix
        self._nodes = 0

    def read(self, data: Any, within: Record, key: str = "", position: int = -1) -> None:
        self._value(data, within, key, self._prefix, position, 0)

    def _value(self, value: Any, record: Record, key: str, pointer: str, position: int, depth: int) -> None:
        self._nodes += 1 + len(pointer) // _USUAL_POINTER
        if self._nodes > MOST_NODES:
            raise TreeError(f"more than {MOST_NODES:,} values")
        if isinstance(value, Literal | int | float):
            self._scalar(value, record, key, pointer, position)
        elif isinstance(value, str):
            self._text(value, record, key, pointer, position)
        elif depth > DEEPEST:
            raise TreeError(f"nested deeper than {DEEPEST} levels")
        elif isinstance(value, dict):
            self._object(value, record, key, pointer, position, depth)
        elif isinstance(value, list | tuple):
            if position >= 0:
                record = _with(record, Facet(f"[{depth}]", str(position), FacetKind.INDEX))
            label = (
                value[0] if 1 < len(value) <= 6 and type(value[0]) is str and _is_number(value[-1]) else ""
            )
            if label and is_name(label):
                record = _with(record, Facet(key, label))
            for at, item in enumerate(value):
                self._value(item, record, key, f"{pointer}/{at}", at, depth + 1)

    def _scalar(self, value: Literal | float, record: Record, key: str, pointer: str, position: int) -> None:
        flag = isinstance(value, bool)
        number = float(value if flag else str(value))
        if math.isfinite(number):
            unit = None if flag else unit_in_label(key)
            quote = str(value).lower() if flag else str(value)
            self._found.append(Observation(number, key, record, pointer, quote, unit, position, flag))

    def _text(self, text: str, record: Record, key: str, pointer: str, position: int) -> None:
        if len(text) <= 60 and is_numeric(text):
            for label, quantity in cell_values(key, text):
                unit = quantity.unit or unit_in_label(key)
                self._found.append(Observation(quantity.value, label, record, pointer, text, unit, position))
        elif " " in text or "=" in text:
            self._found += prose_observations(text, _with(record, Facet("field", key)), pointer)

    def _object(
        self, data: dict[Any, Any], outer: Record, key: str, pointer: str, position: int, depth: int
    ) -> None:
        facets = outer.facets + (name_facets(f"/{depth}", key) if key else ())
        is_reply = data.get("role") == "assistant"
        if position >= 0 or not _is_configuration(key):
            facets += tuple(_names_in(data, in_list=position >= 0))
        record = Record(outer.source, facets, "generated" if is_reply else outer.origin)
        start = len(self._found)
        if position >= 0:
            self._found.append(Observation(1.0, ROWS, record, pointer, "", flag=True))
        inner: Record | None = None
        for name, value in data.items():
            place = f"{pointer}/{pointer_part(str(name))}"
            name = str(name)[:LONGEST_KEY]
            if position >= 0 and isinstance(value, list | dict):
                is_step = any(facet.kind is FacetKind.STEP for facet in facets[len(outer.facets) :])
                inner = inner or (
                    record if is_step else _with(record, Facet(f"[{depth}]", str(position), FacetKind.INDEX))
                )
                self._value(value, inner, name, place, -1, depth + 1)
            else:
                self._value(value, record, name, place, position, depth + 1)
        if any(is_about_method(str(name)) for name in data):
            self._found[start:] = with_method(data, self._found[start:])


def _with(record: Record, facet: Facet) -> Record:
    return Record(record.source, (*record.facets, facet), record.origin)


def _is_configuration(key: str) -> bool:
    return not _CONFIGURATION.isdisjoint(words(key))


def _names_in(data: dict[Any, Any], in_list: bool) -> list[Facet]:
    """Return what names an object: its short texts and its parameters, and those of its configuration."""
    facets: list[Facet] = []
    fields = [(str(key), value, in_list) for key, value in data.items()]
    for key, value in data.items():
        if isinstance(value, dict) and _is_configuration(str(key)):
            fields += [(str(name), inner, False) for name, inner in value.items()]
    for key, value, counts_steps in fields:
        if _is_number(value):
            if kind := parameter_kind(key):
                facets.append(Facet(key, str(value), kind if counts_steps else FacetKind.PARAMETER))
        elif isinstance(value, str) and is_name(value):
            if not is_numeric(value):
                facets += name_facets(key, value)
            elif parameter_kind(key):
                facets.append(Facet(key, value, FacetKind.PARAMETER))
    return sorted(facets, key=lambda facet: facet.kind is FacetKind.PARAMETER)[:_MOST_NAMES]


def prose_observations(text: str, within: Record, locator: str) -> list[Observation]:
    """Read the numbers in a free text that stands inside structured data."""
    found = []
    for line in text.splitlines():
        parsed = read_line(line)
        record = Record(within.source, within.facets + parsed.facets, within.origin)
        found += [
            Observation(
                value.quantity.value, value.key, record, locator, value.quote, value.unit, in_prose=True
            )
            for value in parsed.values
        ]
    return found
