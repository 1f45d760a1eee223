"""The JSON Lines logs of Claude Code and Codex: their saved sessions, and what they print when scripted."""

from collections.abc import Iterator, Sequence
from typing import Any

from tieout.transcripts.messages import call_turns, turns_in
from tieout.transcripts.turns import Conversation, Speaker, Transcript, Turn

Lines = Sequence[tuple[str, Any]]

_TOTALS = ("total_cost_usd", "duration_ms", "num_turns", "usage")
_CODEX_LINES = ("session_meta", "response_item")
_CODEX_EVENTS = ("thread.started", "item.completed")


def read_claude_code(lines: Lines) -> Transcript | None:
    records = _records(lines)
    if not any(map(_is_claude_message, (record for _, record in records))):
        return None
    turns: list[Turn] = []
    totals = []
    for locator, record in records:
        kind = record.get("type")
        if _is_claude_message(record):
            is_relayed = any(map(record.get, ("isSidechain", "isCompactSummary", "parent_tool_use_id")))
            turns += turns_in(record["message"], f"{locator}/message", is_relayed)
        elif kind in ("summary", "result") and isinstance(record.get(kind), str):
            turns.append(Turn(Speaker.MODEL, record[kind], f"{locator}/{kind}"))
        if kind == "result":
            totals.append((locator, {key: record[key] for key in _TOTALS if key in record}))
    return Transcript([Conversation(turns)], totals)


def _is_claude_message(record: dict[str, Any]) -> bool:
    has_session = not record.keys().isdisjoint(("sessionId", "session_id", "parentUuid"))
    return has_session and record.get("type") in ("user", "assistant") and _has(record, "message")


def read_codex(lines: Lines) -> Transcript | None:
    records = _records(lines)
    if any(record.get("type") in _CODEX_LINES and _has(record, "payload") for _, record in records):
        return Transcript([Conversation([*_rollout(records)])])
    if any(record.get("type") in _CODEX_EVENTS for _, record in records):
        return Transcript([Conversation([*_printed_items(records)])])
    return None


def _rollout(records: Lines) -> Iterator[Turn]:
    """The lines of kind `event_msg` repeat the items for display."""
    is_relayed = False
    for locator, record in records:
        kind, payload = record.get("type"), record["payload"] if _has(record, "payload") else {}
        if kind == "session_meta":
            is_relayed = _has(payload, "source") and "subagent" in payload["source"]
        elif kind == "response_item":
            yield from turns_in(payload, f"{locator}/payload", is_relayed)
        elif kind == "compacted":
            yield Turn(Speaker.MODEL, payload.get("message"), f"{locator}/payload/message")


def _printed_items(records: Lines) -> Iterator[Turn]:
    for locator, record in records:
        if record.get("type") == "item.completed" and _has(record, "item"):
            item = record["item"]
            if item.get("type") in ("command_execution", "mcp_tool_call"):
                yield from call_turns(item, f"{locator}/item")
            elif item.get("type") == "collab_tool_call":
                yield Turn(Speaker.MODEL, item.get("agents_states"), f"{locator}/item/agents_states")
            else:
                yield Turn(Speaker.MODEL, item.get("text"), f"{locator}/item/text")


def _records(lines: Lines) -> Lines:
    """`claude --output-format json --verbose` prints the same records as one list."""
    if len(lines) == 1 and isinstance(lines[0][1], list):
        lines = [(f"/{at}", item) for at, item in enumerate(lines[0][1])]
    return [(locator, value) for locator, value in lines if isinstance(value, dict)]


def _has(record: dict[str, Any], key: str) -> bool:
    return isinstance(record.get(key), dict)
