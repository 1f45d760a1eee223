"""What every format of transcript is read into."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from tieout.model.observation import Facet


class Speaker(Enum):
    USER = auto()
    MODEL = auto()
    CALL = auto()
    """The model, in the arguments of a tool call."""
    TOOL = auto()


class Turn(NamedTuple):
    speaker: Speaker
    content: Any
    """Text or nested data: words, a call's arguments, or a tool's result."""
    locator: str
    tool: str = ""
    call_id: str = ""


@dataclass
class Conversation:
    turns: list[Turn] = field(default_factory=list)
    facets: tuple[Facet, ...] = ()
    """What tells it from the file's other conversations."""


@dataclass
class Transcript:
    conversations: list[Conversation] = field(default_factory=list)
    data: list[tuple[str, Any]] = field(default_factory=list)
    """What the file holds beside its messages, such as scores, each value with its locator."""
    damage: str = ""
    """Why a part of the file could not be read."""


def leaves(value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Yield each text and number of nested data, with the nearest name above it."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from leaves(inner, str(name))
    elif isinstance(value, list):
        for inner in value:
            yield from leaves(inner, key)
    elif value is not None:
        yield key, str(value)


def as_text(value: Any) -> str:
    """A short value keeps its name, which labels a number. Code and files keep their own lines."""
    return "\n".join(
        f"{key}: {text}" if key and not any(map(str.isspace, text)) else text for key, text in leaves(value)
    )
