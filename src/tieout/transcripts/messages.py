"""Reads a message into turns, as OpenAI, Anthropic, Inspect and OpenTelemetry write it."""

import re
from collections.abc import Iterator
from typing import Any

from tieout.sources.embedded import whole_value
from tieout.sources.gathering import Voice
from tieout.sources.messages import call_id, voice_of
from tieout.transcripts.turns import Speaker, Turn

Message = dict[str, Any]

_PEOPLE = ("user", "human", "system", "developer")
_SUMMARIES = ("compaction", "compaction_summary", "redacted_thinking")
_ARGUMENTS = ("arguments", "input", "args", "action", "operation", "code", "queries", "command")
_RESULTS = ("content", "output", "outputs", "response", "result", "results", "aggregated_output")
_WORDS = ("content", "parts", "text", "thinking", "reasoning", "reasoning_content", "summary", "refusal")
_PICTURES = ("image", "image_url", "input_image", "computer_screenshot", "blob", "audio", "video")
_RELAYED = re.compile(
    r"\s*(?:This session is being continued from a previous conversation|"
    r"Another language model started to solve this problem|\[CONTEXT COMPACTION SUMMARY\]|"
    r"<(?:task-notification|subagent_notification|teammate-message)\b)"
)
"""A harness hands these to the model in the user's name, but a model wrote them."""


def speaker_of(record: Any) -> Speaker | None:
    """Return who speaks in a message or in one of its blocks, or None if it is neither."""
    if not isinstance(record, dict):
        return None
    role, kind = record.get("role"), record.get("type")
    if isinstance(role, str):
        if role in _PEOPLE:
            return Speaker.USER
        voice = voice_of({"role": role})
        return {Voice.MODEL: Speaker.MODEL, Voice.TOOL: Speaker.TOOL}.get(voice or Voice.UNKNOWN)
    if not isinstance(kind, str):
        return None
    # The vendors add kinds of tool all the time, and name them alike.
    if kind.endswith(("tool_result", "call_output", "call_response")) and call_id(record):
        return Speaker.TOOL
    if kind.endswith(("tool_use", "_call")) and not record.keys().isdisjoint(_ARGUMENTS):
        return Speaker.CALL
    is_thought = kind in ("reasoning", "thinking") and not record.keys().isdisjoint(_WORDS)
    return Speaker.MODEL if is_thought or kind in _SUMMARIES else None


def turns_in(message: Message, locator: str, is_relayed: bool = False) -> Iterator[Turn]:
    """`is_relayed` says that the user is a model, as for a sub-agent."""
    speaker = speaker_of(message)
    if speaker is Speaker.CALL:
        yield from call_turns(message, locator)
    elif speaker is Speaker.TOOL and not any(map(speaker_of, _listed(message, "parts", "content"))):
        yield from _result(message, locator)
    elif speaker:
        speaker = Speaker.MODEL if is_relayed and speaker is Speaker.USER else speaker
        for key in _WORDS:
            yield from _words(message.get(key), speaker, f"{locator}/{key}")
        for at, call in enumerate(_listed(message, "tool_calls")):
            yield from call_turns(call, f"{locator}/tool_calls/{at}")
        yield from call_turns(message.get("function_call"), f"{locator}/function_call")


def call_turns(call: Any, locator: str) -> Iterator[Turn]:
    """Yield the call, and its result too where the vendor ran the tool."""
    if not isinstance(call, dict):
        return
    inner = next((call[key] for key in ("function", "custom") if isinstance(call.get(key), dict)), call)
    names = (inner.get("name"), call.get("function"), call.get("tool"), call.get("type"))
    tool = next((name for name in names if isinstance(name, str)), "")
    key = next((key for key in _ARGUMENTS if inner.get(key) is not None), "")
    arguments = inner.get(key, {})
    if key in ("code", "queries", "command"):
        arguments = {key: arguments}
    elif isinstance(arguments, str):
        arguments = whole_value(arguments) or {"input": arguments}
    yield Turn(Speaker.CALL, arguments, locator, tool, call_id(call).strip())
    if any(call.get(key) for key in _RESULTS):
        yield from _result(call, locator)
    elif isinstance(arguments, dict) and call.get("type") == "web_search_call" and arguments.get("sources"):
        yield Turn(Speaker.TOOL, {"sources": arguments["sources"]}, f"{locator}/{key}", tool, call_id(call))


def _listed(message: Message, *keys: str) -> list[Any]:
    return [item for key in keys if isinstance(message.get(key), list) for item in message[key]]


def _result(message: Message, locator: str) -> Iterator[Turn]:
    key = next((key for key in (*_RESULTS, "parts") if message.get(key) is not None), "content")
    names = (message.get("name"), message.get("function"))
    tool = next((name for name in names if isinstance(name, str)), "")
    yield Turn(Speaker.TOOL, message.get(key), f"{locator}/{key}", tool, call_id(message).strip())


def _words(content: Any, speaker: Speaker, locator: str) -> Iterator[Turn]:
    if isinstance(content, str) and content.strip():
        yield Turn(Speaker.MODEL if _RELAYED.match(content) else speaker, content, locator)
    elif isinstance(content, list):
        for at, block in enumerate(content):
            yield from _words(block, speaker, f"{locator}/{at}")
    elif speaker_of(content):
        yield from turns_in(content, locator)
    elif isinstance(content, dict) and not is_picture(content):
        if speaker is not Speaker.MODEL and content.get("type") in ("document", "search_result"):
            yield Turn(speaker, content, locator)
            return
        for key in _WORDS:
            yield from _words(content.get(key), speaker, f"{locator}/{key}")
        for key in ("citations", "annotations"):
            # The vendor, not the model, fills these with the pages and the words that were cited.
            if cited := [item for item in _listed(content, key) if isinstance(item, dict) and "url" in item]:
                yield Turn(Speaker.TOOL, {key: cited}, locator, "citations", locator)


def is_picture(block: Any) -> bool:
    return isinstance(block, dict) and block.get("type") in _PICTURES
