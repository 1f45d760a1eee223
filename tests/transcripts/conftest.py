"""Writes one session in each format, after the vendors' published schemas and source."""

import json

import pytest


def chat_completions(steps):
    messages = []
    for at, (kind, *rest) in enumerate(steps):
        if kind == "call":
            tool, arguments, result = rest
            function = {"name": tool, "arguments": json.dumps(arguments)}
            call = {"id": f"call_{at}", "type": "function", "function": function}
            messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
            messages.append({"role": "tool", "tool_call_id": f"call_{at}", "content": result})
        else:
            messages.append({"role": kind, "content": rest[0]})
    return messages


def responses(steps):
    items = []
    for at, (kind, *rest) in enumerate(steps):
        if kind == "call":
            tool, arguments, result = rest
            call = {"call_id": f"call_{at}", "name": tool, "arguments": json.dumps(arguments)}
            items.append({"type": "function_call", **call})
            items.append({"type": "function_call_output", "call_id": f"call_{at}", "output": result})
        else:
            block = {"type": "output_text" if kind == "assistant" else "input_text", "text": rest[0]}
            items.append({"type": "message", "role": kind, "content": [block]})
    return items


def anthropic(steps):
    messages = []
    for at, (kind, *rest) in enumerate(steps):
        if kind == "call":
            tool, arguments, result = rest
            use = {"type": "tool_use", "id": f"toolu_{at}", "name": tool, "input": arguments}
            content = [{"type": "text", "text": result}]
            answer = {"type": "tool_result", "tool_use_id": f"toolu_{at}", "content": content}
            messages += [{"role": "assistant", "content": [use]}, {"role": "user", "content": [answer]}]
        else:
            messages.append({"role": kind, "content": [{"type": "text", "text": rest[0]}]})
    return messages


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def claude_code(steps):
    common = {"parentUuid": None, "isSidechain": False, "sessionId": "s", "version": "2.1.12"}
    return json_lines(common | {"type": message["role"], "message": message} for message in anthropic(steps))


def codex(steps):
    items = responses(steps)
    for item in items:
        if "output" in item:
            head = "Chunk ID: 5e1f\nWall time: 0.4312 seconds\nProcess exited with code 0\nOutput:\n"
            item["output"] = head + item["output"]
    meta = {"type": "session_meta", "payload": {"id": "s", "source": "cli"}}
    return json_lines([meta, *({"type": "response_item", "payload": item} for item in items)])


def any_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": attributes(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": [any_value(item) for item in value]}}
    return {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}


def attributes(named):
    return [{"key": key, "value": any_value(value)} for key, value in named.items() if value is not None]


def traces(spans):
    """The last to begin comes first: an exporter promises no order."""
    timed = [
        {"traceId": "ab", "startTimeUnixNano": str(10 * at + 1), "endTimeUnixNano": str(10 * at + 5), **span}
        for at, span in enumerate(spans)
    ]
    return {"resourceSpans": [{"scopeSpans": [{"spans": timed[::-1]}]}]}


def tool_spans(steps):
    spans = []
    for kind, *rest in steps:
        if kind == "call":
            named = {
                "gen_ai.operation.name": "execute_tool",
                "gen_ai.tool.name": rest[0],
                "gen_ai.tool.call.arguments": json.dumps(rest[1]),
                "gen_ai.tool.call.result": rest[2],
            }
        else:
            message = {"role": kind, "parts": [{"type": "text", "content": rest[0]}]}
            named = {f"gen_ai.{'output' if kind == 'assistant' else 'input'}.messages": json.dumps([message])}
        spans.append({"attributes": attributes(named)})
    return traces(spans)


def chat_spans(steps):
    history, spans = [], []
    for at, (kind, *rest) in enumerate(steps):
        if kind == "call":
            call = {"type": "tool_call", "id": f"c{at}", "name": rest[0], "arguments": rest[1]}
            answer = {"type": "tool_call_response", "id": f"c{at}", "response": rest[2]}
            history += [{"role": "assistant", "parts": [call]}, {"role": "tool", "parts": [answer]}]
        else:
            history.append({"role": kind, "parts": [{"type": "text", "content": rest[0]}]})
        spans.append({"attributes": attributes({"gen_ai.input.messages": history})})
    return traces(spans)


def log_events(steps):
    records = []
    for at, message in enumerate(chat_completions(steps)):
        body = {"id": message.get("tool_call_id"), **message, "role": None, "tool_call_id": None}
        name = f"gen_ai.{message['role']}.message"
        records.append({"timeUnixNano": str(at + 1), "eventName": name, "body": any_value(body)})
    return {"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]}


def span_events(steps):
    events = []
    for message in chat_completions(steps):
        named = {"gen_ai.event.content": json.dumps(message)}
        name = f"gen_ai.{message['role']}.message"
        events.append({"timeUnixNano": "3", "name": name, "attributes": attributes(named)})
    return traces([{"attributes": attributes({"gen_ai.system": "openai"}), "events": events}])


def flattened_span(steps):
    named = {}
    for at, message in enumerate(chat_completions(steps)):
        for call in message.pop("tool_calls", ()):
            fields = {"id": call["id"], **call["function"]}
            named |= {f"gen_ai.prompt.{at}.tool_calls.0.{key}": value for key, value in fields.items()}
        named |= {f"gen_ai.prompt.{at}.{key}": value for key, value in message.items()}
    return traces([{"attributes": attributes(named)}])


FORMATS = {
    "chat completions": chat_completions,
    "a request": lambda steps: {"model": "m", "messages": chat_completions(steps), "temperature": 0.2},
    "a message a line": lambda steps: json_lines(chat_completions(steps)),
    "responses": responses,
    "anthropic": anthropic,
    "claude code": claude_code,
    "codex": codex,
    "tool spans": tool_spans,
    "chat spans": chat_spans,
    "log events": log_events,
    "span events": span_events,
    "a flattened span": flattened_span,
}


@pytest.fixture(params=FORMATS)
def any_format(request):
    return FORMATS[request.param]


@pytest.fixture
def formats():
    return FORMATS
