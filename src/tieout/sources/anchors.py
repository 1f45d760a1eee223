"""Finds the addresses in a text that may open a page, as against those that a page mentions."""

import html
import re
from typing import NamedTuple

from tieout.patterns import lazy_regex
from tieout.sources.labels import COLON, LEAD
from tieout.sources.urls import URL, is_local, trimmed

_LINK = r"(?:\[(?P<title>[^\n]{0,300}?)\]\(|<|[\"'`])?"
# What may stand before the address on its line.
_OPENINGS = {
    "tag": r".*<(?:document|source|result|page|doc|webpage|article|search_result)\b[^<>]*"
    r"\b(?:href|url|source|link|src)=[\"']",
    "label": rf"{LEAD}(?:(?:source|page|final|original)[ _]?)?(?:url|href)(?: source)?{COLON}{_LINK}|"
    rf"[ \t]*<(?:url|link|source|id)>\s*|[=-]{{3,}} ?(?:\w+ ?\d*: )?|(?:{LEAD}|Observations?: )"
    r"(?:The useful information in|(?:Contents?|Full text|Page content) (?:of|from|for)|"
    r"(?:Fetched|Scraped|Crawled|Visited)(?: (?:page|url|content))?(?: from)?):? ",
    "credit": rf"{LEAD}(?:<!-- ?)?(?:source|link|address|website|来源|链接|网址|原文链接|出典|出所|출처|링크|"
    rf"fuente|fonte|quelle|источник)(?: ?\[?\d+\]?)?{COLON}(?:[^\n\[]{{1,200}} [(–—-] ?)?{_LINK}",
    "entry": r"[\0 \t]*(?:#+ )?(?:\[?(?P<id>[A-Z]{0,3}\d{1,4})[.)\]]:? |(?P<bullet>[-*]) )?\**"
    r"(?:\[(?P<title>[^\n]{1,300})\]\(|(?(id)(?P<name>[^\n]{1,300}?)\**(?: [(<]|:? (?:[–—|-] )?)|"
    r"(?(bullet)(?P<label>[^\n:]{1,200}?)\** \(|(?!))))?",
}
_OPENING = {kind: lazy_regex(pattern, re.IGNORECASE) for kind, pattern in _OPENINGS.items()}
_ADDRESS = lazy_regex(URL)
_CLOSING = lazy_regex(
    r"[\"'][^<>\n]*>|</\w+>| for user goal .*? as follows:|[.)>\"'`*:\]]*(?: ?(?:[=-]{3,}|-->))?"
)
_TITLE_NEXT = lazy_regex(rf"[ \t]*\n{LEAD}title{COLON}", re.IGNORECASE)
_ATTRIBUTE = lazy_regex(r"\b(title|id)=\"([^\"]*)")
_LONGEST_OPENING = 400


class Anchor(NamedTuple):
    kind: str
    style: str
    """Equal for lines that one print statement wrote."""
    start: int
    end: int
    url: str
    title: str
    id: str

    @property
    def is_sure(self) -> bool:
        """Pages have credits and lists of links of their own, but no such tags or labels."""
        return self.kind in ("tag", "label")


def anchors_in(text: str) -> list[Anchor]:
    return [anchor for address in _ADDRESS.finditer(text) if (anchor := _anchor_at(text, address))]


def _anchor_at(text: str, address: re.Match[str]) -> Anchor | None:
    floor = max(0, address.start() - _LONGEST_OPENING)
    start = text.rfind("\n", floor, address.start()) + 1 or floor
    before, is_titled = text[start : address.start()], _TITLE_NEXT.match(text, address.end())
    if is_titled and before.endswith("Source: "):  # gpt-researcher joins its contexts with a space
        start, before = address.start() - len("Source: "), "Source: "
    elif start == floor > 0 or is_local(address[0]):
        return None
    for kind, pattern in _OPENING.items():
        if opening := pattern.fullmatch(before):
            closing, named = _CLOSING.match(text, address.end()), opening.groupdict()
            end = closing.end() if closing else address.end()
            named |= {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(text, start, end)}
            return Anchor(
                kind="label" if is_titled and kind == "credit" else kind,
                style=re.sub(
                    r"\d+",
                    "0",
                    re.sub(r"(?<=\d[.)\]]).*|\[(?!\w{0,3}\d+\]).*|(?<=:).*|(?<=^[-*] ).*\($", "", before),
                ),
                start=start,
                end=end,
                url=trimmed(address[0]),
                title=named.get("title") or named.get("name") or named.get("label") or "",
                id=named.get("id") or "",
            )
    return None
