"""The numbers of a research report that are its writer's own: what it says of itself, and what it advises."""

import re

from tieout.claims.chosen import is_round
from tieout.model.statement import Statement

_COUNTS_ITS_WORK = re.compile(
    r"\+?[ -](?:(?:unique|distinct|web|search) )?(?:sources|search results|searches|min(?:ute)? read)\b"
    r"| ?(?:[个条篇](?:信息)?来源|件の情報源|개의? 출처)",
    re.IGNORECASE,
)
_RATES_ITSELF = re.compile(
    r"(?:\b(?:confidence(?: score| level)?|word count|read(?:ing)? time|sources(?: \w+ed)?|iterations)"
    r"|置信度|信頼度|신뢰도)"
    r"\W{0,3}[:：][\s*~]*(?:[\d.]+ ?/ ?)?$",
    re.IGNORECASE,
)
_NAMES_ITSELF = re.compile(r"\b(?:summary|this (?:report|answer|brief))\b", re.IGNORECASE)
_ADVISES = re.compile(
    r"(?:Aim|Allocate|Budget for|Set aside|Plan for|Pilot|Start with|Target (?!price|market))\b"
    r"|.*?\b(?:[Ww]e|I) (?:recommend|suggest|propose)\b|建议"
)


def is_writers_own(statement: Statement) -> bool:
    """No page can be expected to hold such a number. One that carries a citation is never the writer's."""
    if statement.cites_directly:
        return False
    text, (start, end) = statement.sentence.text, statement.extent
    before, after = text[:start], text[end:]
    return bool(
        _COUNTS_ITS_WORK.match(after)
        or _RATES_ITSELF.search(before[-40:])
        or (after.startswith((" words", "-word")) and _NAMES_ITSELF.search(text))
        or (not statement.place and is_round(statement.quantity) and _ADVISES.match(before))
    )
