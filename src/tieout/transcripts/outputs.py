"""Takes what a harness wrapped around a tool's result off it."""

import re
from typing import Any, NamedTuple

from tieout.sources.embedded import whole_value
from tieout.transcripts.messages import is_picture

_STREAMS = ("stdout", "stderr", "logs")
_BLOCKS = ("text", "input_text", "output_text", "text_editor_code_execution_view_result")
_MCP_RESULT = {"content", "structured_content", "structuredContent", "isError", "_meta"}
_CODEX_HEAD = re.compile(
    r"(?:(?:Chunk ID|Exit code|Wall time|Original token count|Total output lines): .*\n|"
    r"Process (?:exited|running) with .*\n)+Output:\n?"
)
_REMINDER = re.compile(r"<system-reminder>.*?(?:</system-reminder>|\Z)", re.DOTALL)
_TAG = re.compile(r"<(\w*status|exit_code|timestamp|task_\w+)>[^<>]*</\1>|</?(?:stdout|stderr|output)>")
_HANDLE = re.compile(
    r"(?:Process running with session ID|Command running in background with ID:|agentId:) ([\w-]+)|"
    r'"agent_id": ?"([\w-]+)"'
)
_NUMBERED = re.compile(r" *L?(\d{1,9})(?:→|\t|: )")
_EDITOR_HEAD = re.compile(r"Here's the result of running `cat -n` on .*\n")


class Output(NamedTuple):
    content: Any
    """Text, or nested data."""
    has_pictures: bool
    handle: str
    """The name under which later calls ask for more of it."""


def unwrap(content: Any, is_a_file: bool) -> Output:
    blocks = content if isinstance(content, list) else [content]
    kept = [block for block in blocks if not is_picture(block)]
    texts = [*map(_text_of, kept)]
    is_data = isinstance(content, list) and any(isinstance(block, str) for block in kept)
    if is_data or None in texts:
        return Output(kept if isinstance(content, list) else content, len(kept) < len(blocks), "")
    text = "\n".join(filter(None, texts)).replace("\r\n", "\n")
    handle = _HANDLE.search(text[:500])
    if head := _CODEX_HEAD.match(text) or _EDITOR_HEAD.match(text):
        text = text[head.end() :]
    text = _REMINDER.sub("", text).rstrip()
    if text.startswith(("<status>", "<retrieval_status>")):
        text = _TAG.sub("", text)
    text = _without_line_numbers(text) if is_a_file else text
    return Output(text, len(kept) < len(blocks), handle[1] or handle[2] if handle else "")


def _text_of(block: Any) -> str | None:
    """Return None for data that is the result itself."""
    if block is None:
        return ""
    if isinstance(block, str):
        is_wrapped = block.startswith(('{"output":', '{"stdout":')) and (inner := whole_value(block))
        return text if is_wrapped and (text := _text_of(inner)) is not None else str(block)
    if not isinstance(block, dict):
        return None
    if block.get("type") in _BLOCKS:
        return _text_of(block.get("text", block.get("content")))
    if any(isinstance(block.get(name), str) for name in _STREAMS):
        return "\n".join(block[name] for name in _STREAMS if isinstance(block.get(name), str))
    if block.keys() == {"output", "metadata"}:
        return _text_of(block["output"])
    if isinstance(parts := block.get("content"), list) and block.keys() <= _MCP_RESULT:
        texts = [_text_of(part) for part in parts if not is_picture(part)]
        return None if None in texts else "\n".join(filter(None, texts))
    return None


def _without_line_numbers(text: str) -> str:
    lines = text.split("\n")
    marks = [_NUMBERED.match(f"{line}\t") for line in lines]
    first = int(marks[0][1]) if marks[0] else 0
    count = next((at for at, m in enumerate(marks) if not m or int(m[1]) != first + at), len(marks))
    # A notice that the file was cut short may follow.
    if count < max(1, len(lines) - 3):
        return text
    return "\n".join(line[mark.end() :] for line, mark in zip(lines[:count], marks, strict=False) if mark)
