"""Documents and evidence that are not on disk."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import timedelta
from decimal import Decimal
from enum import Enum
from numbers import Real
from os import PathLike
from typing import Any

import msgspec

from tieout.errors import TieoutError

_CONVERSIONS = ("to_dicts", "to_pylist", "to_dict", "model_dump", "tolist", "to_list", "isoformat")
"""How polars, Arrow, pandas, pydantic, NumPy, PyTorch and dates give plain data. Labels are kept first."""


@dataclass(frozen=True)
class InMemory:
    """A document or a piece of evidence, read as if a file called `name` held `content`.

    The name's suffix chooses a document's format, and the report shows the name. Its words say whose the
    numbers are, as a file's would. `content` is text or bytes. Evidence may also be data, which is read as
    JSON: dicts, lists, dataclasses, data frames and arrays, nested in any way.
    """

    name: str
    content: object = field(repr=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name.strip("./ ") and self.name.isprintable()):
            raise TieoutError(
                f"InMemory takes a file name and then the content; the name was {self.name!r:.60}"
            )


def document_bytes(given: InMemory) -> bytes:
    if not isinstance(given.content, str | bytes | bytearray | memoryview):
        raise TieoutError(f"{given.name}: a document is text or bytes, not {type(given.content).__name__}")
    return evidence_bytes(given)


def evidence_bytes(given: InMemory) -> bytes:
    content = given.content
    if isinstance(content, bytes | bytearray | memoryview):
        return bytes(content)
    if isinstance(content, str):
        return content.encode(errors="replace")
    if content is None or isinstance(content, PathLike):
        raise TieoutError(f"{given.name}: the content is text, bytes or data, not {type(content).__name__}")
    try:
        return json.dumps(_plain(content, given.name)).encode()
    except RecursionError:
        raise TieoutError(f"{given.name}: is nested too deeply, or holds itself") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise TieoutError(f"{given.name}: cannot be read as data ({error})") from error


def _plain(value: Any, place: str) -> object:
    """Return what `json` can write. `place` names the value in a message."""
    if isinstance(value, Enum):
        return _plain(value.value, place)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return _labelled(value.items(), place)
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return _labelled(zip(value._fields, value, strict=True), place)
    if isinstance(value, list | tuple | range):
        return [_plain(entry, f"{place}/{at}") for at, entry in enumerate(value)]
    if isinstance(value, timedelta):
        return f"{value.total_seconds()} s"
    if isinstance(value, PathLike):
        return str(value)
    if is_dataclass(value):
        return _labelled(((entry.name, getattr(value, entry.name)) for entry in fields(value)), place)
    if isinstance(value, msgspec.Struct):
        return _plain(msgspec.structs.asdict(value), place)
    if hasattr(value, "itertuples"):
        return _records(value, place)
    if hasattr(value, "iloc"):
        # A column. Its own `to_dict` would drop the entries whose labels repeat.
        return _records(value.to_frame("value" if value.name is None else value.name), place)
    if names := getattr(getattr(value, "dtype", None), "names", None):
        return [_labelled(zip(names, row, strict=True), place) for row in value.reshape(-1).tolist()]
    for conversion in _CONVERSIONS:
        if callable(convert := getattr(value, conversion, None)):
            return _plain(convert(), place)
    if isinstance(value, Real | Decimal):
        return float(value)
    if type(value).__name__ == "NAType":  # a missing value of pandas
        return None
    raise TieoutError(f"{place}: {type(value).__name__} cannot be read as data; give dicts, lists or numbers")


def _records(frame: Any, place: str) -> list[object]:
    """Return the rows of a pandas frame. Its index labels them, unless it only counts them."""
    levels = list(frame.index.names)
    if levels == [None] and frame.index.dtype.kind in "iu":
        levels = []
    header = [f"label {at + 1}" if name is None else name for at, name in enumerate(levels)]
    header.extend(frame.columns)
    rows = []
    for at, (label, *cells) in enumerate(frame.itertuples(name=None)):
        labels = label if len(levels) > 1 else [label] * len(levels)
        rows.append(_labelled(zip(header, [*labels, *cells], strict=True), f"{place}/{at}"))
    return list(rows)


def _labelled(entries: Iterable[tuple[object, object]], place: str) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in entries:
        parts = key if isinstance(key, tuple) else (key,)
        label = " ".join(str(part.value if isinstance(part, Enum) else part) for part in parts).strip()
        if label in found:
            raise TieoutError(f"{place}: has two entries called {label!r}")
        found[label] = _plain(value, f"{place}/{label}")
    return found
