"""Who speaks in a transcript, and what a tool was asked for."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from tieout.patterns import lazy_regex
from tieout.sources.fields import plain_name
from tieout.sources.gathering import Place, Voice
from tieout.sources.urls import URL, is_url

_KINDS = {
    Voice.MODEL: "assistant ai aimessage aimessagechunk model outputtext reasoning thinking summarizer "
    "agentmessage assistantmessage llmresponse finalanswer",
    Voice.CALL: "toolcall tooluse servertooluse functioncall mcptooluse",
    Voice.TOOL: "tool function toolmessage toolresult toolresponse tooloutput toolreturn observation "
    "functioncalloutput functionresponse mcptoolresult websearchtoolresult webfetchtoolresult "
    "websearchcall searchresults fetchurlresults",
}
_VOICES = {kind: voice for voice, kinds in _KINDS.items() for kind in kinds.split()}
RESULT_KEYS = frozenset(
    "result results output response observation observations toolresult tooloutput".split()
)
ARGUMENT_KEYS = frozenset("args arguments input params parameters toolinput toolargs request action".split())

_ASKED_QUERY = lazy_regex(
    r"""(?:\b(?:query|queries|q)\\?["']?\s*[:=]\s*\[?\s*|search\()\\?["']((?:[^"'\\\n]|\\[^"]|(?<=\w)'(?=\w))+)"""
)
_ASKED_URL = lazy_regex(
    rf"""(?:\burls?\\?["']?\s*[:=]\s*\[?\s*|\w\(|Input: *)\\?["']?({URL})(["'], *["']http)?"""
)
_TURN = lazy_regex(
    r"(?P<model><(?:think|thinking|answer|tool_call|generated note=[^>]*)>|"
    r"^(?:Thought|Final Answer|Assistant|Action)(?: \d+)?:|"
    r"^=+ Ai Message =+$|^(?:#+ |\[)(?:\d+\. )?(?:\W )?Assistant\]?:?$)|"
    r"(?P<tool><tool_(?:response|result)>|^(?:Observations?|Tool (?:result|output|response))(?: \d+)?:|"
    r"^=+ Tool Message =+$|^(?:#+ |\[)(?:\d+\. )?(?:\W )?Tool(?: result)?\]?:?$)|"
    r"</(?:think|thinking|answer|generated|tool_call|tool_response|tool_result)>|^=+ Human Message =+$",
    re.IGNORECASE | re.MULTILINE,
)
_TURN_SIGNS = (
    "<tool_",
    "<Answer>",
    "<answer>",
    "<think",
    "<generated ",
    "Observation",
    "Tool ",
    "# Tool",
    "[tool",
)


class Request(NamedTuple):
    query: str = ""
    url: str = ""


class Turn(NamedTuple):
    voice: Voice | None
    start: int
    end: int


def voice_of(record: dict[str, Any]) -> Voice | None:
    if "tool_call_id" in record and record.get("name") in ("think_tool", "think", "final_answer"):
        return Voice.MODEL  # these tools only hand the model's words back
    for key in ("type", "role", "event", "kind", "part_kind"):
        if isinstance(kind := record.get(key), str) and (voice := _VOICES.get(plain_name(kind[:40]))):
            if voice is Voice.MODEL and key != "role" and "url" in record:
                return None  # a page about a model
            is_call = voice is Voice.CALL or kind == "function"
            if is_call and not RESULT_KEYS.isdisjoint(map(plain_name, record)):
                return Voice.TOOL  # a log that keeps the call and its result in one record
            return Voice.CALL if is_call and "function" in record else voice
    return Voice.TOOL if "tool_call_id" in record or "tool" in record or "tool_name" in record else None


def call_id(record: dict[str, Any]) -> str:
    names = ("tool_call_id", "tool_use_id", "call_id", "id")
    return next((record[name] for name in names if isinstance(record.get(name), str)), "")


class Calls:
    """Pairs each tool's result with what the tool was asked for."""

    def __init__(self) -> None:
        self._by_id: dict[str, Request] = {}
        self._open: set[Request] = set()

    def note(self, request: Request, name: str = "") -> None:
        self._by_id[name] = request
        self._open.add(request)

    def answered(self, name: str = "") -> Request:
        """Without ids, only a call that stands alone is surely the one answered."""
        waiting, self._open = self._open - {Request()}, set()
        if name and name in self._by_id:
            return self._by_id[name]
        return waiting.pop() if len(waiting) == 1 else Request()


def request_of(call: dict[str, Any]) -> Request:
    asked = {key: value for key, value in call.items() if plain_name(key) not in RESULT_KEYS}
    for key, value in asked.items():
        if plain_name(key) in ARGUMENT_KEYS and isinstance(value, str) and not value.startswith("{"):
            if is_url(value):
                return Request(url=value)
            if "search" in str([asked.get(name) for name in ("tool", "tool_name", "name")]):
                return Request(query=value[:400])
    return request_in(json.dumps(asked, ensure_ascii=False, default=str)[:20_000])


def request_in(text: str) -> Request:
    """Read a call, as JSON or as code. Of several addresses none is taken: any might be the one read."""
    queries, urls = _ASKED_QUERY.findall(text), _ASKED_URL.findall(text)
    is_single = len(set(urls)) == 1 and not urls[0][1] and not queries
    return Request("; ".join(dict.fromkeys(queries)), urls[0][0] if is_single else "")


def answering(request: Request, place: Place) -> Place:
    return replace(
        place,
        voice=Voice.TOOL,
        query=request.query or ("" if request.url else place.query),
        url=request.url,
        title="",
        aliases=(),
        was_fetched=bool(request.url),
    )


def turns_of(text: str, first_page: int) -> Iterator[Turn]:
    """Cut a printed transcript where the speaker changes. Marks that begin inside a page are its text."""
    marks = [*_TURN.finditer(text)] if any(sign in text for sign in _TURN_SIGNS) else []
    style = ""
    if not marks or marks[0].start() > first_page:
        marks = [mark for mark in marks if mark[0].lstrip("</").startswith(("Answer>", "generated"))]
    else:
        style = next((_style(mark) for mark in marks if mark.lastgroup == "tool"), "<")
        marks = [mark for mark in marks if _style(mark) == style or mark[0].endswith("Answer>")]
    voice, start = None, 0
    for mark in marks:
        if voice is Voice.TOOL and style == "<" and not ("tool_res" in mark[0] or "Answer>" in mark[0]):
            continue
        yield Turn(voice, start, mark.start())
        voice, start = {"model": Voice.MODEL, "tool": Voice.TOOL}.get(mark.lastgroup or ""), mark.end()
    yield Turn(voice, start, len(text))


def _style(mark: re.Match[str]) -> str:
    """One program prints its marks in one style: as tags, banners, headings or plain words."""
    return "word" if mark[0][0].isalpha() else mark[0][0]
