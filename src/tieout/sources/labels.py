"""Reads the labelled lines and tags, such as `Title:` or `<snippet>`, of one page in a text."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from tieout.patterns import lazy_regex
from tieout.sources.fields import TEXTS, Field, field_of, plain_name

LOGGED = "\0"
"""Stands for the time and level with which a logger began a line."""
BODY = "body"
"""The name of text that has no label."""
LEAD = r"[\0 \t>*#_•=\[-]{0,12}(?:\d{1,4}[.)\]] [ *]{0,3})?"
COLON = r"[*_]{0,2} ?[:：][*_]{0,2}[ \t]*"
LABEL = lazy_regex(
    rf"^{LEAD}(?P<name>[^\W\d][\w ]{{0,40}}?)(?: limited to \d+ tokens| \d+)?{COLON}(?!//)|"
    r"^[ \t]*<(?P<tag>\w+)>",
    re.MULTILINE,
)
HEADING = lazy_regex(
    r"[\0 \t]*(?=[#\[*=-]|\d+[.)] |(?:Source|Result|Document)\b)[#*=\[ -]*"
    r"(?:(?:search )?(?:source|result|document)\b ?)?"
    r"(?:\[?(?P<id>[A-Z]{0,3}\d{1,4})(?:[.)\]:]+(?!\d)|\s*$|(?= [=—–-])))?[:* ]*(?P<title>.*)",
    re.IGNORECASE,
)
RULE = lazy_regex(r"[\0\s=*_~`─━-]*|\s*</?\w+(?: [^<>]*)?>\s*")
# A page may well have a line "Cost: $5", so fewer names are bookkeeping here than in JSON.
_BOOKKEEPING = lazy_regex(
    r"id|rank|position|\w*score|relevance|confidence|credibility|status|authors?|wordcount|sha256|length|"
    r"(?:date|published|retrieved|fetched|accessed|crawled|scraped)\w*|日期|发布时间"
)
_LONGEST_HEAD = 5_000


def name_of(label: re.Match[str]) -> str:
    return plain_name(label["name"] or label["tag"])


def is_about_page(label: re.Match[str]) -> bool:
    """Tell whether a label's line describes the page, and is no part of its text."""
    name = name_of(label)
    return field_of(name) in (Field.TITLE, Field.ID) or _BOOKKEEPING.fullmatch(name) is not None


def at_line_starts(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """Find what `finditer` would for a pattern that begins with `^`, several times as fast."""
    starts = chain([0], (found.end() for found in _after_newline(pattern).finditer(text)))
    return filter(None, (pattern.match(text, start) for start in starts))


@cache
def _after_newline(pattern: re.Pattern[str]) -> re.Pattern[str]:
    return re.compile(f"\n(?={pattern.pattern})", pattern.flags)


def line_end(text: str, at: int) -> int:
    return text.find("\n", at) + 1 or len(text)


def read_labels(head: str, body: str = "") -> dict[str, str]:
    """Return the fields of what stands before and after a page's address."""
    fields: dict[str, str] = {}
    first, _, rest = head.lstrip("\n").partition("\n")
    label, heading = LABEL.match(first), HEADING.match(first)
    is_field = label and (
        is_about_page(label) or (field_of(name_of(label)) in TEXTS and name_of(label) != "result")
    )
    is_title = heading or not first.rstrip().endswith((".", "。"))
    if is_title and not is_field and len(first) < 300:
        title, number = (heading["title"], heading["id"]) if heading else (first, "")
        fields, head = {"name": title.strip("\0=-*#: \t"), "id": number or ""}, rest
    for name, value in (*_labelled(head), *_labelled(body)):
        if not (value := _without_rules(value)):
            continue
        if field_of(name) in TEXTS and name in fields:
            fields[name] += f"\n\n{value}"
        elif not fields.get(name):
            fields[name] = value if field_of(name) in TEXTS else value.strip('"*')
    # Two agents put a model's summary beside what it copied from the page, and say so in these labels.
    if "summary" in fields and ("keyexcerpts" in fields or "evidenceinpage" in fields):
        fields["aisummary"] = fields.pop("summary")
    return fields


def _labelled(text: str) -> Iterator[tuple[str, str]]:
    name, start = BODY, 0
    for label in at_line_starts(LABEL, text) if text else ():
        if label.start() < start or not _ends_text(label, name, start):
            continue
        yield name, text[start : label.start()]
        if label["tag"]:
            closing = f"</{label['tag']}>"
            end = found if (found := text.find(closing, label.end())) >= 0 else len(text)
            yield name_of(label), text[label.end() : end]
            name, start = BODY, end + len(closing)
        elif is_about_page(label):
            name, start = BODY, line_end(text, label.end())
            yield name_of(label), text[label.end() : start]
        else:
            name, start = name_of(label), label.end()
    yield name, text[start:]


def _ends_text(label: re.Match[str], name: str, start: int) -> bool:
    """Once a text has begun in earnest, what looks like a label is part of it."""
    field = field_of(name_of(label))
    if field is Field.PAGE or (name, name_of(label)) == ("evidenceinpage", "summary"):
        return field_of(name) is not Field.PAGE
    if (field not in TEXTS and not is_about_page(label)) or label.start() - start > _LONGEST_HEAD:
        return False
    lines = _without_rules(label.string[start : label.start()]).splitlines()
    if name == BODY:
        return all(LABEL.match(line) or RULE.fullmatch(line) for line in lines)
    if not lines:
        return bool(label["tag"])
    is_short = all(LABEL.match(line) or RULE.fullmatch(line) for line in lines[1:])
    return is_short and field not in (Field.REMARK, Field.TITLE) and field_of(name) is not Field.PAGE


def _without_rules(text: str) -> str:
    start, end = 0, len(text)
    while end > 0 and RULE.fullmatch(text, last := text.rfind("\n", 0, end) + 1, end):
        end = last - 1
    while start < end and RULE.fullmatch(text, start, first := line_end(text, start)):
        start = first
    return text[start : max(end, 0)].replace(LOGGED, "").strip()
