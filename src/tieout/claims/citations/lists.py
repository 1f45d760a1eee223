"""Separates a document's lists of references from its body."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from tieout.claims.citations.addresses import links_in
from tieout.claims.citations.cutting import part_of
from tieout.documents.builder import TextBuilder
from tieout.model.document import Block, BlockKind, Document, Entry, Table, Text
from tieout.patterns import lazy_regex

_CLEAR_TITLES = (
    r"references?|bibliogra\w+|works cited|citations|referencias|"
    r"referências|références|literatur(?:verzeichnis)?|"
    r"literature cited|(?:список )?литератур[аы]|参考文献|參考文獻|"
    r"参考资料|參考資料|引用文献|引用的著作|참고\s?(?:문헌|자료)"
)
_LOOSE_TITLES = (
    r"sources?|footnotes|endnotes|further reading|fuentes|fontes|quellen|источники|"
    r"(?:资料|信息|数据|参考|引用)?来源|参考(?:链接|資料)?|出典|情報源|출처"
)
_TITLE = lazy_regex(
    r"[\W\d]*(?:(?:[IVX]+\.|[一二三四五六七八九十]+、|appendix \w?:?|key|main|"
    r"primary|selected|cited|data|list of) ?)?"
    rf"(?:(?P<clear>{_CLEAR_TITLES})|{_LOOSE_TITLES})"
    r"(?: (?:used(?: in (?:the|this) report)?|cited|consulted|list|bibliográficas)| ?(?:and|&|/|"
    rf"\() ?(?:{_CLEAR_TITLES}|{_LOOSE_TITLES}|notes|links))?"
    r"\W*|\s*⁂\s*",
    re.IGNORECASE,
)
_KEY = lazy_regex(
    r"[ \t]*(?:[-*•] )?(?:[\[【［]\^?(?:(?:source|ref|reference) )?(?P<bracketed>[\w+:.-]{1,40})[\]】］][:.]?"
    r"|\^?\(?(?P<number>\d{1,3})(?:[.)](?!\d)|、)|(?:source|ref|reference) (?P<named>\d{1,3}):"
    r"|\^(?P<raised>\d{1,3})\^?|(?P<superscript>[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}))\s*",
    re.IGNORECASE,
)
_ITEM_NUMBER = lazy_regex(r"[\s>]*\(?(\d{1,4})[.)]\s")
_YEAR = lazy_regex(r"(?<![\d.])(?:19|20)\d\d[a-z]?(?![\d%])|\bn\.d\.")
_DATED = lazy_regex(r"\((?:(?:19|20)\d\d[a-z]?|n\.d\.)[,)]|\bet al\b|[.,] (?:19|20)\d\d[a-z]?[.,)]")
_REMARK = lazy_regex(
    r"\b(?:we|our|I|measured|tested|benchmarked|ran|using|with|was|were|is|are|takes?|took)\b|本文|我们",
)
_NOTES = lazy_regex(r"\W*(?:(?:foot|end)?notes?|remarks|caveats)\W*", re.IGNORECASE)
_REMARK_KEY = lazy_regex(r"^ *\[\^?(\d{1,3})\]:? +(?![a-z]+(?:ed|s) )\S", re.MULTILINE)
IBID = lazy_regex(
    r"\s*(?:ibid(?:em)?\b\.?|id\.|同上)[\s,，.。]*(?:(?:at|pp?\.) ?)?[\d–-]*\.?\s*", re.IGNORECASE
)
_FILE_NAME = lazy_regex(r"\S+\.(?:pdf|docx?|html?|txt|md)\s*")
PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹０１２３４５６７８９", "0123456789" * 2)


class Listed(NamedTuple):
    entry: Entry
    before: int
    """The number of body blocks that precede it."""


class Parts(NamedTuple):
    body: list[Block | Table]
    listed: list[Listed]
    remarks: set[str]
    """The keys of footnotes that cite nothing, and so stay in the body."""


class _Zone(Enum):
    BODY = auto()
    CLEAR = auto()
    """Under a title that can only head references."""
    LOOSE = auto()
    """Under one such as "Sources", which may head other things too."""


def split(document: Document) -> Parts:
    splitter = _Splitter()
    for block in document.blocks:
        splitter.read(block)
    parts = splitter.parts
    parts.listed.extend(Listed(entry, len(parts.body)) for entry in document.entries)
    parts.remarks.difference_update(listed.entry.key for listed in parts.listed)
    return parts


class _Splitter:
    def __init__(self) -> None:
        self.parts = Parts([], [], set())
        self._zone = _Zone.BODY
        self._depth = 0
        """Of the heading that opened the zone; 0 if a mere line did."""
        self._number = 0
        self._after_entry = False
        self._in_notes = False

    def read(self, block: Block | Table) -> None:
        if isinstance(block, Table):
            entries = list(_table_entries(block)) if self._zone is not _Zone.BODY else []
        elif block.key:
            entries = self._footnote(block)
        elif block.kind is BlockKind.HEADING:
            self._heading(block)
            entries = []
        else:
            entries = self._entries(block)
        self._after_entry = bool(entries)
        if not entries:
            self.parts.body.append(block)
            if isinstance(block, Block) and block.kind is not BlockKind.HEADING:
                self._note_remarks(block)
        self.parts.listed.extend(Listed(entry, len(self.parts.body)) for entry in entries)

    def _note_remarks(self, block: Block) -> None:
        """Notice notes numbered by hand, such as "[1] Measured on a laptop", whose markers do not dangle."""
        self.parts.remarks.update(_REMARK_KEY.findall(block.text.chars))
        if self._in_notes and (number := self._item_number(block)):
            self.parts.remarks.add(number)
        if block.kind is BlockKind.PROSE:
            self._in_notes = self._in_notes or bool(_NOTES.fullmatch(block.text.chars[:40]))

    def _open(self, title: re.Match[str], depth: int) -> None:
        self._zone = _Zone.CLEAR if title["clear"] else _Zone.LOOSE
        self._depth, self._number = depth, 0

    def _heading(self, block: Block) -> None:
        self._in_notes = bool(_NOTES.fullmatch(block.text.chars[:40]))
        if title := _TITLE.fullmatch(block.text.chars[:100]):
            self._open(title, block.depth)
        elif self._zone is not _Zone.BODY:
            self._zone = _Zone.LOOSE if 0 < self._depth < block.depth else _Zone.BODY

    def _footnote(self, block: Block) -> list[Entry]:
        text = block.text
        links = links_in(text)
        if _FILE_NAME.fullmatch(text.chars) or IBID.fullmatch(text.chars):
            return [Entry(block.key, text, text.origin_of(0))]
        own_words = text.chars[: links[0].start] if links else text.chars
        is_titled = (
            links and re.search(r"[-–—:|.,)\"”]\s*$", own_words) and not _REMARK.match(own_words.lower())
        )
        is_remark = _REMARK.search(own_words[:1].lower() + own_words[1:]) and not is_titled
        if text.chars.strip() and (
            _DATED.search(own_words) or ((links or _YEAR.search(own_words)) and not is_remark)
        ):
            return [Entry(block.key, text, text.origin_of(0))]
        self.parts.remarks.add(block.key)
        return []

    def _entries(self, block: Block) -> list[Entry]:
        text = block.text
        first_line, _, rest = text.chars.partition("\n")
        if block.kind is BlockKind.PROSE and (title := _TITLE.fullmatch(first_line[:100])):
            if not self._depth or self._zone is _Zone.BODY:
                self._open(title, 0)
            if not rest.strip():
                return []
            text = part_of(text, len(first_line) + 1, len(text.chars))
        if not text.chars.strip() or (
            self._zone is _Zone.BODY and not text.chars.lstrip().startswith(tuple("[【"))
        ):
            return []
        number = self._item_number(block)
        entries = [_entry(line, "" if at else number) for at, line in enumerate(_lines(text))]
        if self._are_entries(entries, block):
            return entries
        if not self._depth:
            self._zone = _Zone.BODY
        return []

    def _are_entries(self, entries: list[Entry], block: Block) -> bool:
        first = entries[0]
        links, chars = links_in(first.text), first.text.chars
        if self._zone is _Zone.BODY:
            # Without a title, only "[1] ..." that ends in an address or reads like a citation.
            is_located = bool(links) and (links[0].start == 0 or not chars[links[-1].end :].strip(" .)\n"))
            looks_cited = (
                is_located or (_DATED.search(chars) and not _REMARK.search(chars)) or self._after_entry
            )
            return bool(re.search(r"\d", first.key) and looks_cited and not _opens_with_link(block.text))
        if self._in_notes and not links and not _DATED.search(chars):
            return False
        if links or _DATED.search(chars) or (first.key and block.text.chars.lstrip().startswith("[")):
            is_prose = block.kind is BlockKind.PROSE and not first.key and self._zone is _Zone.LOOSE
            return not (is_prose and _REMARK.search(chars[: links[0].start] if links else chars))
        if self._zone is _Zone.CLEAR:
            return bool(
                first.key or block.kind is not BlockKind.PROSE or _YEAR.search(chars) or self._after_entry
            )
        is_listed = first.key or block.kind is BlockKind.ITEM
        return bool(is_listed and (self._after_entry or not re.search(r"\d", _YEAR.sub("", chars))))

    def _item_number(self, block: Block) -> str:
        if block.number or block.kind is not BlockKind.ITEM:
            return block.number
        begin = block.text.origin_of(0)
        line_start = begin.source.text.rfind("\n", 0, begin.start) + 1
        if not (written := _ITEM_NUMBER.match(begin.source.text, line_start, begin.start)):
            return ""
        # Markdown counts on when every item is written "1."
        is_lazy = written[1] == "1" and self._after_entry and block.depth == 1
        self._number = self._number + 1 if is_lazy else int(written[1])
        return str(self._number)


def _opens_with_link(text: Text) -> bool:
    return any(link.start <= 1 for link in text.links)


def _lines(text: Text) -> list[Text]:
    """Split a block into its entries, each of which may be wrapped over several lines."""
    chars = text.chars
    starts = [0, *(line.end() for line in re.finditer(r"\n(?=.)", chars))]
    if keyed := [start for start in starts[1:] if _KEY.match(chars, start)]:
        starts = [0, *keyed]
    elif _KEY.match(chars):
        starts = [0]
    else:
        ends = {link.end for link in links_in(text)}
        starts = [start for start in starts if not start or not ends.isdisjoint(range(start - 3, start))]
    return [part_of(text, start, end) for start, end in pairwise([*starts, len(chars)])]


def _entry(line: Text, number: str) -> Entry:
    span = line.origin_of(0)
    if not (key := _KEY.match(line.chars)) or (number and not key["bracketed"]):
        return Entry(number, line, span)
    name = next(filter(None, key.groups())).translate(PLAIN_DIGITS)
    linked = next((link for link in line.links if link.start < key.end()), None)
    return Entry(name, line if linked else part_of(line, key.end(), len(line.chars)), span)


def _table_entries(table: Table) -> Iterator[Entry]:
    rows = [[cell.text for cell in row if cell.text.chars.strip()] for row in table.rows]
    located = [row for row in rows if any(map(links_in, row))]
    for row in located if 2 * len(located) >= len(rows) else ():
        span = row[0].origin_of(0)
        key = re.fullmatch(r"\W*([A-Z]?\d{1,3})\W*", row[0].chars)
        joined = TextBuilder()
        for text in row[bool(key) :]:
            joined.extend(text)
            joined.add(" ", span)
        yield Entry(key[1] if key else "", joined.build(), span)
