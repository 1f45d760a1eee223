"""Tells which program wrote a transcript."""

import re
from typing import Any, BinaryIO

from tieout.evidence.literals import JSON
from tieout.sources.embedded import values_in
from tieout.text.decoding import decode
from tieout.transcripts.coding_agents import read_claude_code, read_codex
from tieout.transcripts.inspect_logs import data_of, open_log, read_inspect
from tieout.transcripts.lists import read_lists
from tieout.transcripts.spans import read_spans
from tieout.transcripts.turns import Transcript

_READERS = (read_inspect, read_claude_code, read_codex, read_spans, read_lists)
_GAP = re.compile(r"[\s,]*")
_MOST_BROKEN = 100


def transcript_in(stream: BinaryIO) -> Transcript | None:
    is_archive = stream.read(2) == b"PK"
    stream.seek(0)
    if is_archive:
        return read_inspect([("", data_of(open_log(stream)))])
    values, broken = _values(decode(stream.read(), errors="replace"))
    transcript = next(filter(None, (read(values) for read in _READERS)), None)
    if transcript and broken:
        lines = f"line {broken[0]}" + f" and {len(broken) - 1} more" * (len(broken) > 1)
        transcript.damage = f"not valid JSON at {lines}; only its whole records were read"
    return transcript


def _values(text: str) -> tuple[list[tuple[str, Any]], list[int]]:
    """Return one value or those of JSON Lines, and the lines that are broken, as a live log's last is."""
    values: list[tuple[str, Any]] = []
    broken: list[int] = []
    at, line = 0, 1
    while (gap := _GAP.match(text, at)) and gap.end() < len(text) and len(broken) < _MOST_BROKEN:
        line += gap[0].count("\n")
        try:
            value, at = JSON.raw_decode(text, gap.end())
            values.append((f"line {line} ", value))
        except ValueError:
            broken.append(line)
            if not values:
                return _whole_parts(text), broken
            at = text.find("\n", gap.end()) % (len(text) + 1)
        line += text.count("\n", gap.end(), at)
    return [("", values[0][1])] if len(values) == 1 else values, broken


def _whole_parts(text: str) -> list[tuple[str, Any]]:
    """Of one value that was cut short, the messages before the cut still say who spoke."""
    parts, line, at = [], 1, 0
    for part in values_in(text):
        line, at = line + text.count("\n", at, part.start), part.start
        parts.append((f"line {line} ", part.value))
    return parts
