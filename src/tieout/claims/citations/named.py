"""Markers made of words: (Smith et al., 2020), (Source: Gartner) and "passage 2"."""

import re
from collections.abc import Iterator

from tieout.claims.citations.bibliography import Bibliography
from tieout.claims.citations.mark import Mark, Role, span_of
from tieout.model.citation import Reference
from tieout.model.document import Text
from tieout.patterns import lazy_regex

SOURCE_LABEL = (
    r"(?:data )?sources?|refs?\.?|references?|citations?|fuentes?|fontes?|quellen?|источники?|"
    r"(?:资料|数据)?来源|(?:資料)?來源|出典|出所|출처"
)
_NAME = r"[A-ZÀ-Þ][^\W\d]+(?:[-’'][^\W\d]+)?"
_AUTHOR_YEAR = lazy_regex(
    rf"\b(?P<name>{_NAME})(?P<others> et al\.?| (?:and|&) {_NAME})?,? [(\[]?"
    r"(?P<year>(?:19|20)\d\d|n\.d\.)-?[a-z]?"
    r"(?:, (?:pp?\.|paras?\.|ch\.|sec\.|[Cc]hapter|[Ss]ection|Table|Figure|§) ?\d[\d.–-]*)?[);\]]"
)
_SOURCE_NOTE = lazy_regex(
    rf"[(（\[【](?:{SOURCE_LABEL})\s?[:：]\s*(?P<enclosed>(?:[^()（）\[\]【】\n]|\([^()\n]{{1,40}}\)){{2,200}})[)）\]】]"
    rf"|(?:^|(?<=\n)|(?<=[.。] ))(?:{SOURCE_LABEL})\s?[:：][ \t]*(?P<line>[^\n]{{2,200}})$",
    re.IGNORECASE | re.MULTILINE,
)
_OWN_SOURCE = lazy_regex(
    r"\b(?:own|our|authors?|this|self|measured|internal)\b|\w\.\w{2,5}$(?<!\.com)(?<!\.org)(?<!\.gov)(?<!\.pdf)|\w/|作者|本文",
    re.IGNORECASE,
)
_DATA_SET = lazy_regex(r"\W?data source", re.IGNORECASE)
"""It says what was measured, not who measured it."""
_POINTER = lazy_regex(
    r"(?P<open>[(\[](?:(?:see|from|per|in|source:|according to) )?)?"
    r"\b(?P<noun>passage|source|document|doc|excerpt|snippet|reference|search result)s? ?#?"
    r"(?P<list>[1-9]\d?(?:(?:,? (?:and|&) |"
    r", ?)(?:(?P=noun) )?[1-9]\d?){0,20})(?![\w%]|[.,]\d)(?P<close>[)\]])?",
    re.IGNORECASE,
)
_AFTER_POINTER = lazy_regex(
    r"\s*(?:$|[,.:;)])| (?:also |both |all )?(?:states?|says?|mentions?|"
    r"notes?|reports?|suggests?|gives?|provides?|"
    r"shows?|indicates?|explains?|describes?|lists?|claims?|does|do)\b"
)


def named_markers(text: Text, bibliography: Bibliography, block: int) -> Iterator[Mark]:
    yield from _pointers(text, bibliography, block)
    yield from _source_notes(text, bibliography)
    if bibliography.listed:
        yield from _authors(text, bibliography)


def _pointers(text: Text, bibliography: Bibliography, block: int) -> Iterator[Mark]:
    for match in _POINTER.finditer(text.chars):
        noun, is_enclosed = match["noun"].lower(), bool(match["open"] and match["close"])
        if not (is_enclosed or noun == "passage" or _AFTER_POINTER.match(text.chars, match.end("list"))):
            continue
        start, end = match.span() if is_enclosed else (match.start("noun"), match.end("list"))
        span = span_of(text, start, end)
        is_keyed = bibliography.is_numbered and noun in ("source", "reference")
        targets = tuple(
            (name, bibliography.by_key(key, block) if is_keyed else bibliography.in_text(name, span))
            for key in re.findall(r"\d+", match["list"])
            for name in [f"{noun} {key}"]
        )
        if is_enclosed or all(reference for _, reference in targets):
            role = Role.CLOSING if is_enclosed else Role.NARRATIVE
            # A passage is part of what the writer was given, not other work that may be missing.
            yield Mark(start, end, role, targets, span, credits=is_keyed, is_cut=is_enclosed)


def _source_notes(text: Text, bibliography: Bibliography) -> Iterator[Mark]:
    for match in _SOURCE_NOTE.finditer(text.chars):
        names = (match["enclosed"] or match["line"]).strip(" .。")
        span = span_of(text, *match.span())
        targets: list[tuple[str, Reference | None]] = []
        for name in filter(None, map(str.strip, re.split(r"[;；、]", names))):
            author = re.split(r",| \(| et al| \d{4}", name)[0]
            listed = bibliography.by_author(author)
            targets += [(name, reference) for reference in listed or [bibliography.in_text(name, span)]]
        # "Source: a survey of 1,200 adults" holds a claim of its own.
        is_name = not re.search(r"\d", re.sub(r"\b(?:19|20)\d\d\b|\bpp?\. ?[\d–-]+|\w\d+", "", names))
        is_code = any(match.start() <= start < match.end() for start, _ in text.code)
        credits = not (is_code or _OWN_SOURCE.search(names) or _DATA_SET.match(match[0]))
        if re.search(r"[^\W\d]", names):
            yield Mark(*match.span(), Role.CLOSING, tuple(targets), span, credits, is_name, is_cut=is_name)


def _authors(text: Text, bibliography: Bibliography) -> Iterator[Mark]:
    for match in _AUTHOR_YEAR.finditer(text.chars):
        name, shown = match["name"], match[0].rstrip(";]") if "(" in match[0] else match[0][:-1]
        listed = bibliography.by_author(name, match["year"])
        # A name that opens its entry is the first author, where several entries have it.
        leading = [reference for reference in listed if name in reference.label[: len(name) + 20]]
        targets: tuple[tuple[str, Reference | None], ...] = tuple(
            (shown, found) for found in leading or listed
        )
        if not targets and "et al" in (match["others"] or "") and not bibliography.by_author(name):
            targets = ((shown, None),)
        if targets:
            role = Role.NARRATIVE if "(" in match[0] else Role.CLOSING
            yield Mark(*match.span(), role, targets, span_of(text, *match.span()))
