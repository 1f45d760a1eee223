"""Finds the pages that stand on one line each: in printed data, in a table's rows, or between commas."""

import re
from collections.abc import Iterator

from tieout.patterns import lazy_regex
from tieout.sources.embedded import Embedded, printed_string, values_in
from tieout.sources.fields import TEXTS, Field, field_of
from tieout.sources.urls import URL, trimmed
from tieout.text.grids import barred_cells, is_rule

_HOLDS_PAGE = lazy_regex(
    r"""(?:url|link|href|source|URL|Url)\\*["']?\s*[:=]\s*\\*["']https?:|["']https?://\S+["']: """
)
_HOLDS_TEXT = lazy_regex(
    r"""(?:title|content|snippet|text|body|description|markdown|summary)s?\\*["']?\s*[:=]"""
)
_HOLDS_RESULT = lazy_regex(r"""(?:content|snippet|body|results)\\*["']?\s*[:=]""")
_QUOTED_ADDRESS = lazy_regex(r"""http(?<=["']http)""")
_STRING = lazy_regex(r"""(?:=|: )('(?:[^'\\\n]|\\.){40,}+'|"(?:[^"\\\n]|\\.){40,}+")""")
_NAME = r"(?i:(title|url|link|source|snippet|content|description|summary|date|score)) ?[:=] ?"
_FIELD = lazy_regex(rf"(?:^|\[|[,;|] |\b(?=[Tt]itle[:=]))\s*{_NAME}")
_LINE_OF_FIELDS = lazy_regex(r"[,;|] (?:url|URL|[Ll]ink|[Ss]ource) ?[:=] ?http")
_TABLE = lazy_regex(r"(?:^\|.*\n?){3,}", re.MULTILINE)


def printed_in(text: str, first_page: int) -> list[Embedded]:
    """Return the JSON and Python values that hold pages. Past `first_page` stand pages' own scripts too."""
    if not _QUOTED_ADDRESS.search(text):
        return []
    return [
        value
        for value in values_in(text)
        if _HOLDS_PAGE.search(text, value.start, value.end)
        and (_HOLDS_TEXT if value.start < first_page else _HOLDS_RESULT).search(text, value.start, value.end)
    ]


def one_line_records(text: str) -> list[Embedded]:
    """Return records in forms that a page may have of its own, for a text that shows no other page."""
    return [*_escaped(text)] or [*_table_rows(text)] or [*_fields_in_lines(text)]


def _escaped(text: str) -> Iterator[Embedded]:
    for string in _STRING.finditer(text) if "\\n" in text else ():
        if "http" in string[1] and "\\n" in string[1] and (value := printed_string(string[1])):
            yield Embedded(*string.span(1), value)


def _table_rows(text: str) -> Iterator[Embedded]:
    for table in _TABLE.finditer(text) if "\n|" in text else ():
        head, *lines = table[0].splitlines(keepends=True)
        header, at = [cell.text.strip("*") for cell in barred_cells(head)], table.start() + len(head)
        kinds = set(map(field_of, header))
        for line in lines if Field.URL in kinds and not kinds.isdisjoint(TEXTS) else ():
            row = dict(zip(header, (cell.text for cell in barred_cells(line)), strict=False))
            named = " ".join(cell for name, cell in row.items() if field_of(name) is Field.URL)
            if not is_rule(line) and (url := re.search(URL, named)):
                yield Embedded(at, at + len(line), row | {"url": trimmed(url[0])})
            at += len(line)


def _fields_in_lines(text: str) -> Iterator[Embedded]:
    end = 0
    for sign in _LINE_OF_FIELDS.finditer(text):
        if sign.start() < end:
            continue
        start, end = text.rfind("\n", 0, sign.start()) + 1, text.find("\n", sign.end()) + 1 or len(text)
        _, *parts = _FIELD.split(text[start:end])
        records: list[dict[str, str]] = [{}]
        for name, value in zip(map(str.lower, parts[::2]), parts[1::2], strict=True):
            if name in records[-1]:
                records.append({})
            records[-1][name] = value.strip().rstrip("],") if field_of(name) is Field.URL else value.strip()
        if any(field_of(name) in TEXTS for name in records[0]):
            yield Embedded(start, end, records)
