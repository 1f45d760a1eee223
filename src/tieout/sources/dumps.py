"""Reads text that holds pages: an agent's context, a tool's output, a log or a printed transcript."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from msgspec.structs import replace

from tieout.model.retrieval import Extent
from tieout.patterns import lazy_regex
from tieout.sources.anchors import Anchor, anchors_in
from tieout.sources.embedded import whole_value
from tieout.sources.fields import TEXTS, Field
from tieout.sources.gathering import Gathering, Place, Voice
from tieout.sources.inline import one_line_records, printed_in
from tieout.sources.labels import BODY, COLON, LEAD, LOGGED, at_line_starts
from tieout.sources.listings import Listed, listed_in
from tieout.sources.messages import Request, answering, request_in, turns_of
from tieout.sources.pages import add_text, kinds_of, place_of
from tieout.sources.prose import has_phrase, has_words, is_prose

_LEVEL = r"\[?(?:INFO|DEBUG|WARNING|ERROR) *\]?"
_LOG_PREFIX = lazy_regex(
    rf"^(?:\[?(?:\d{{4}}-\d\d-\d\d[ T])?\d\d:\d\d:\d\d[\d.,:+Z]*\]?(?:[ |:-]+[\w.]+(?=[ |:-]+{_LEVEL}))?"
    rf"(?:[ |:-]+{_LEVEL})?|{_LEVEL}(?::[\w.]+:|(?=[: ])))[ |:-]*",
    re.MULTILINE,
)
_QUERY = lazy_regex(
    rf"^{LEAD}(?:(?:(?:web )?search |sub-?)?(?:query|查询|搜索|search(?:ing)?)(?: \d+)?{COLON}|"
    r"(?:(?:web )?search results|searching(?: the web)?|a google search) for(?: query)?:? )"
    r"(?P<query>[^\n]{2,400}?)(?: found \d+ results)?:?[ =*-]*$",
    re.IGNORECASE | re.MULTILINE,
)
_ANSWER = lazy_regex(
    rf"^{LEAD}(?:(?:ai|tavily|final|direct|quick|generated) )?"
    rf"(?:answer|ai overview|ai summary)(?:{COLON}|\**$)",
    re.IGNORECASE | re.MULTILINE,
)
_PAGE_HEADER = lazy_regex(
    r"\s*(?:<tool_response>|Title: .*\s+URL Source: |The useful information in |Contents of http|"
    r"Source: http\S+\nTitle: |<Document href=)"
)


class _Span(NamedTuple):
    """A part of the text that is being read."""

    text: str
    line: int | None
    """Of its start, in a file of text."""
    locator: str
    """Of the string that holds it, in any other file."""

    def cut(self, start: int, end: int | None = None) -> "_Span":
        line = self.line and self.line + self.text.count("\n", 0, start)
        return _Span(self.text[start:end], line, self.locator)

    def parts(self, bounds: list[tuple[int, int]]) -> "list[_Span]":
        """Cut at many places, in order, counting each line once."""
        parts, line, at = [], self.line, 0
        for start, end in bounds:
            line, at = line and line + self.text.count("\n", at, start), start
            parts.append(_Span(self.text[start:end], line, self.locator))
        return parts

    @property
    def where(self) -> str:
        return self.locator or f"line {self.line}"


class DumpReader:
    def __init__(self, gathering: Gathering, read_value: Callable[[Any, Place, str], None]) -> None:
        self._found = gathering
        self._read_value = read_value
        self._loose: list[tuple[_Span, Place]] = []

    def read(self, text: str, place: Place, locator: str) -> bool:
        """Tell whether the text held pages or a model's words. If not, nothing was taken from it."""
        if ("http" not in text and "<Answer>" not in text and "<generated " not in text) or (
            place.url and not _PAGE_HEADER.match(text)
        ):
            return False
        outer, self._loose, before = self._loose, [], self._found.count
        is_log = any(at_line_starts(_LOG_PREFIX, text[: text.find("http")]))
        span = _Span(_LOG_PREFIX.sub(LOGGED, text) if is_log else text, None if locator else 1, locator)
        turns = [*turns_of(span.text, first_page=span.text.find("http") % (len(text) + 1) + 200)]
        request = Request()
        for turn, part in zip(turns, span.parts([(turn.start, turn.end) for turn in turns]), strict=True):
            if turn.voice is Voice.MODEL:
                request = request_in(part.text)
                self._add(part, Field.SYNTHESIS, replace(place, url="", title="", aliases=()))
            elif turn.voice is Voice.TOOL and request != Request():
                self._read_searches(part, answering(request, replace(place, retrieval=part.where)))
            else:
                self._read_searches(part, replace(place, voice=turn.voice or place.voice))
        loose, self._loose = self._loose, outer
        if self._found.count == before:
            return False
        for part, around in loose:
            if is_prose(part.text) or (around.voice is Voice.TOOL and has_phrase(part.text)):
                self._add(part, Field.TEXT, around)
            else:
                self._found.other_text += len(part.text.strip())
        return True

    def _read_searches(self, span: _Span, place: Place) -> None:
        if place.url and not _PAGE_HEADER.match(span.text):
            self._add(span, Field.TEXT, place)
            return
        queries = [*at_line_starts(_QUERY, span.text)]
        if queries and 0 <= span.text.find("http") < queries[0].start():
            queries = []  # they begin inside a page
        starts, ends = (
            [0, *(query.end() for query in queries)],
            [*(query.start() for query in queries), len(span.text)],
        )
        for query, part in zip([None, *queries], span.parts([*zip(starts, ends, strict=True)]), strict=True):
            asked = query["query"].strip("\"'`* ") if query else ""
            self._read_results(part, replace(place, query=asked, retrieval=part.where) if asked else place)

    def _read_results(self, span: _Span, place: Place) -> None:
        text = span.text
        anchors = anchors_in(text)
        first_page = next((anchor.start for anchor in anchors if anchor.is_sure), len(text))
        values = printed_in(text, first_page)
        if not values and not anchors:
            values = one_line_records(text)
        edges = [0, *(edge for value in values for edge in (value.start, value.end)), len(text)]
        parts = span.parts([*pairwise(edges)])
        for value, part in zip(values, parts[1::2], strict=True):
            self._read_value(value.value, place, f"{part.where} " if span.line else part.where)
        # Claude Code's search gives its links, and then what a model made of them.
        is_digest = bool(values) and bool(place.query) and parts[0].text.rstrip().endswith("Links:")
        for part in parts[::2]:
            if is_digest:
                self._add(part, Field.SYNTHESIS, place)
            else:
                self._read_listing(part, anchors_in(part.text) if values else anchors, place)

    def _read_listing(self, span: _Span, anchors: list[Anchor], place: Place) -> None:
        listed = listed_in(span.text, anchors, bool(place.query) or place.voice is Voice.TOOL)
        edges = [0, *(edge for page in listed for edge in (page.start, page.end)), len(span.text)]
        parts = span.parts([*pairwise(edges)])
        if (listed or place.query) and (answer := _ANSWER.search(parts[0].text)):
            self._add(parts[0].cut(answer.end()), Field.SYNTHESIS, place)
            parts[0] = parts[0].cut(0, answer.start())
        for page, part in zip(listed, parts[1::2], strict=True):
            is_alone = len(listed) == 1 and not place.query and BODY in page.fields
            self._read_page(page, part, replace(place, was_fetched=is_alone or place.was_fetched))
        self._loose += [(part, place) for part in parts[::2] if part.text.strip()]

    def _read_page(self, page: Listed, span: _Span, around: Place) -> None:
        place = place_of(page.fields, replace(around, url=page.fields["url"], title="", aliases=()))
        texts = {
            name: kind
            for name, kind in kinds_of(page.fields, place, names_page=True).items()
            if kind in (*TEXTS, Field.SYNTHESIS) and page.fields[name] != "None"
        }
        if not place.title and not any(has_words(page.fields[name]) for name in texts):
            self._found.other_text += len(span.text)
            if around.query or around.voice is Voice.TOOL:
                self._found.add("", Extent.NONE, place, span.where)
            return
        for name, kind in texts.items():
            text = page.fields[name]
            if (value := whole_value(text)) is not None:
                self._read_value(value, place, span.where)
            else:
                self._add(
                    span.cut(max(0, span.text.find(text[:80].partition("\n")[0])))._replace(text=text),
                    kind,
                    place,
                )
        if not texts:
            self._found.add("", Extent.NONE, place, span.where)

    def _add(self, span: _Span, kind: Field, place: Place) -> None:
        span = span.cut(len(span.text) - len(span.text.lstrip()))
        if place.url or has_words(span.text):
            add_text(self._found, span.text.replace(LOGGED, ""), kind, place, span.where, span.line)
