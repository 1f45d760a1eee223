"""Reads a message's content as what it is, with the readers that files have."""

import re
from typing import Any

from msgspec.structs import replace

from tieout.evidence.formats import read_text
from tieout.evidence.tools.registry import read_tool_data
from tieout.evidence.tree import TreeReader
from tieout.model.observation import Observation, Record
from tieout.model.retrieval import Retrieval
from tieout.sources.fields import Field
from tieout.sources.gathering import Gathering, Place
from tieout.sources.messages import Request, answering
from tieout.sources.prose import has_phrase
from tieout.sources.reading import are_whole_file
from tieout.sources.records import RecordReader

_LINE = re.compile(r"line (\d{1,9})$")
_SENTENCE = re.compile(r"[^\W\d]{2}[^=|\t]*[.!?。](?:\s|$)")


def numbers_of(
    content: Any, suffix: str, record: Record, locator: str, call: str = "", measure: str = ""
) -> list[Observation]:
    """`call` goes into each locator, and `measure` labels a number that has no label."""
    if isinstance(content, str):
        # A part of a file, or a file with a note after it, is no damage: it is then read as a log.
        found = read_text(content, suffix, record)[0] if re.search(r"\d|true|false", content) else []
        lines = content.split("\n")
    else:
        found, lines = read_tool_data(content, record) or [], []
        if not found:
            TreeReader(found).read(content, record)
    told = f" ({call})" if call else ""
    return [
        replace(
            one,
            key=one.key or measure,
            locator=f"{locator}{_within(one.locator, len(lines))}{told}",
            in_prose=one.in_prose or _is_in_sentence(one, lines),
        )
        for one in found
    ]


def data_beside(data: list[tuple[str, Any]], record: Record) -> tuple[list[Observation], list[Retrieval]]:
    """Read what a file holds beside its messages, as any other file of data is read."""
    gathering = Gathering(record.source)
    reader = RecordReader(gathering)
    for locator, value in data:
        reader.read(value, Place(), locator)
    retrievals = gathering.finish()
    found: list[Observation] = []
    for position, (locator, value) in enumerate(() if are_whole_file(retrievals) else data):
        TreeReader(found, locator).read(value, record, position=position if len(data) > 1 else -1)
    return found, [replace(retrieval, is_whole_file=False) for retrieval in retrievals]


def _within(locator: str, lines: int) -> str:
    if not lines:
        return locator  # a pointer into data goes on from the message's own
    return "" if not locator or (lines == 1 and locator == "line 1") else f", text {locator}"


def _is_in_sentence(found: Observation, lines: list[str]) -> bool:
    number = _LINE.match(found.locator)
    line = lines[int(number[1]) - 1][:2_000] if number and int(number[1]) <= len(lines) else ""
    return "|" not in line and has_phrase(line) and bool(_SENTENCE.search(line))


def passages_of(
    content: Any, source: str, locator: str, request: Request | None
) -> tuple[list[Retrieval], bool]:
    """Return its searches, pages and prose, and whether it holds nothing else. A user has no `request`."""
    gathering = Gathering(source)
    place = Place(retrieval=locator)
    place = place if request is None else answering(request, place)
    RecordReader(gathering).read(content, place, locator, "content", Field.TEXT)
    found = gathering.finish()
    return [replace(retrieval, is_whole_file=False) for retrieval in found], are_whole_file(found)
