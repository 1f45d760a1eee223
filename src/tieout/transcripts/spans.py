"""OpenTelemetry's GenAI spans and events, as OTLP JSON or as the Python SDK prints them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tieout.evidence.literals import Literal
from tieout.sources.embedded import whole_value
from tieout.transcripts.messages import turns_in
from tieout.transcripts.turns import Conversation, Speaker, Transcript, Turn

_HOLDERS = ("resourceSpans", "scopeSpans", "spans", "resourceLogs", "scopeLogs", "logRecords", "batches")
_MESSAGES = ("gen_ai.input.messages", "gen_ai.prompt"), ("gen_ai.output.messages", "gen_ai.completion")
_EVENT = re.compile(r"gen_ai\.(?:(system|user|assistant|tool)\.message|choice)")
_FLATTENED = re.compile(r"(gen_ai\.(?:prompt|completion))\.(\d+)\.(?:tool_calls\.(\d+)\.)?(\w+)")
_STARTS = ("startTimeUnixNano", "start_time", "timeUnixNano", "observedTimeUnixNano", "timestamp")
_ENDS = ("endTimeUnixNano", "end_time", *_STARTS)


class _Entry(NamedTuple):
    """A span or an event."""

    fields: dict[str, Any]
    attributes: dict[str, Any]
    locator: str
    trace: str


def read_spans(values: Sequence[tuple[str, Any]]) -> Transcript | None:
    entries = [entry for locator, value in values for entry in _entries(value, locator, "")]
    if not any(name.startswith("gen_ai.") for entry in entries for name in (*entry.attributes, _name(entry))):
        return None
    # Spans are exported as they end, but an echo is told from a result by what came first.
    timed: defaultdict[str, list[tuple[tuple[int, str], Turn]]] = defaultdict(list)
    for entry in entries:
        asked, answered = _turns(entry)
        timed[entry.trace] += [(_time(entry, _STARTS), turn) for turn in asked]
        timed[entry.trace] += [(_time(entry, _ENDS), turn) for turn in answered]
    ordered = (sorted(pairs, key=lambda pair: pair[0]) for pairs in timed.values() if pairs)
    conversations = [Conversation([turn for _, turn in pairs]) for pairs in ordered]
    return Transcript(conversations, [*filter(None, map(_measures, entries))])


def _entries(value: Any, locator: str, trace: str) -> Iterator[_Entry]:
    if isinstance(value, list):
        for at, item in enumerate(value):
            yield from _entries(item, f"{locator}/{at}", trace)
    elif isinstance(value, dict):
        context = value["context"] if isinstance(value.get("context"), dict) else value
        trace = str(value.get("traceId") or context.get("trace_id") or trace)
        if not value.keys().isdisjoint(("attributes", "body")) and not value.keys().isdisjoint(_STARTS):
            yield _Entry(value, _mapping(value.get("attributes")), locator, trace)
        for key in (*_HOLDERS, "events"):
            yield from _entries(value.get(key), f"{locator}/{key}", trace)


def _mapping(pairs: Any) -> dict[str, Any]:
    if not isinstance(pairs, list):
        return pairs if isinstance(pairs, dict) else {}
    return {str(pair.get("key")): _plain(pair.get("value")) for pair in pairs if isinstance(pair, dict)}


def _plain(value: Any) -> Any:
    """Unwrap OTLP's AnyValue, which spells a whole number as a string."""
    match value:
        case {"kvlistValue": dict() as inner}:
            return _mapping(inner.get("values"))
        case {"arrayValue": {"values": list() as items}}:
            return [*map(_plain, items)]
        case {"intValue": str() as digits} if re.fullmatch(r"-?[0-9]+", digits):
            return Literal(digits)
        case {"stringValue": inner} | {"doubleValue": inner} | {"boolValue": inner}:
            return inner
    return value


def _decoded(value: Any) -> Any:
    """Where an attribute cannot hold nested data, it holds it as JSON."""
    return (whole_value(value) or value) if isinstance(value, str) else value


def _name(entry: _Entry) -> str:
    fields = entry.fields
    names = (fields.get("eventName"), fields.get("event_name"), entry.attributes.get("event.name"))
    return str(next(filter(None, names), fields.get("name", "")))


def _time(entry: _Entry, keys: Sequence[str]) -> tuple[int, str]:
    """Nanoseconds and ISO dates both sort by length and then as text."""
    text = next((str(entry.fields[key]) for key in keys if entry.fields.get(key) not in (None, "0")), "")
    return len(text), text


def _turns(entry: _Entry) -> tuple[list[Turn], list[Turn]]:
    """Return what was said as the entry began, and as it ended."""
    attributes, locator = entry.attributes | _unflattened(entry.attributes), entry.locator
    asked, answered = (
        [turn for name in names for turn in _listed(attributes.get(name), f"{locator} {name}")]
        for names in _MESSAGES
    )
    if system := _decoded(attributes.get("gen_ai.system_instructions")):
        asked[:0] = turns_in({"role": "system", "parts": system}, f"{locator} gen_ai.system_instructions")
    if (result := attributes.get("gen_ai.tool.call.result")) is not None:
        tool, call = str(attributes.get("gen_ai.tool.name", "")), attributes.get("gen_ai.tool.call.id")
        arguments = _decoded(attributes.get("gen_ai.tool.call.arguments"))
        call = str(call or locator)
        asked.append(Turn(Speaker.CALL, arguments, f"{locator} gen_ai.tool.call.arguments", tool, call))
        answered.append(Turn(Speaker.TOOL, result, f"{locator} gen_ai.tool.call.result", tool, call))
    if event := _EVENT.fullmatch(_name(entry)):
        body = _decoded(_plain(entry.fields.get("body")) or attributes.get("gen_ai.event.content"))
        body = body if isinstance(body, dict) else attributes | {"content": body or attributes.get("content")}
        message = _decoded(body.get("message", body))
        message = message if isinstance(message, dict) else {"content": message}
        calls = {"tool_calls": _decoded(message.get("tool_calls") or body.get("tool_calls"))}
        asked += turns_in(message | calls | {"role": event[1] or "assistant"}, f"{locator} {event[0]}")
    return asked, answered


def _listed(messages: Any, locator: str) -> Iterator[Turn]:
    messages = _decoded(messages)
    for at, message in enumerate(messages if isinstance(messages, list) else ()):
        if isinstance(message, dict):
            yield from turns_in(message, f"{locator}/{at}")


def _unflattened(attributes: dict[str, Any]) -> dict[str, list[dict[str, Any]]]:
    """Older instrumentation has an attribute for each field: `gen_ai.prompt.2.tool_calls.0.name`."""
    found: defaultdict[str, dict[str, dict[str, Any]]] = defaultdict(dict)
    calls: dict[tuple[str, ...], dict[str, Any]] = {}
    for name, value in attributes.items():
        if match := _FLATTENED.fullmatch(name):
            role = "assistant" if "completion" in match[1] else "user"
            holder = message = found[match[1]].setdefault(match[2], {"role": role})
            if match[3]:
                if (key := match.group(1, 2, 3)) not in calls:
                    calls[key] = {}
                    message["tool_calls"] = [call for at, call in calls.items() if at[:2] == key[:2]]
                holder = calls[key]
            holder[match[4]] = value
    return {
        name: [messages[at] for at in sorted(messages, key=lambda at: (len(at), at))]
        for name, messages in found.items()
    }


def _measures(entry: _Entry) -> tuple[str, dict[str, Any]] | None:
    """Token counts, scores and whatever else a span measured, with the names that say whose they are."""
    kept = {
        name: value
        for name, value in entry.attributes.items()
        if (isinstance(value, Literal) and not name.startswith(("gen_ai.tool.call", *sum(_MESSAGES, ()))))
        or name in ("gen_ai.request.model", "gen_ai.evaluation.name", "gen_ai.agent.name")
    }
    is_telling = any(isinstance(value, Literal) for value in kept.values())
    return (f"{entry.locator} ", kept) if is_telling and not _EVENT.fullmatch(_name(entry)) else None
