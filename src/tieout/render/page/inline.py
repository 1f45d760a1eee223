"""One text as markup: its marked numbers, code, formulas, links and citations."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from tieout.model.document import Text
from tieout.render import markup
from tieout.render.page.marks import Mark

_SCRIPT = re.compile(r"([_^])\{([^{}]*)\}|(_)(\d+|[^\W_])|(\^)([-−]?\d+|[^\W\d_]+|[*†])")
_SYNTAX = "syntax"
_TAGS = {"_": "sub", "^": "sup"}


def inline(text: Text, marks: Sequence[Mark], marked: Callable[[int, str], str]) -> str:
    """`marked` wraps the markup of a statement's number."""
    styles = _styles(text)
    citations: defaultdict[int, list[str]] = defaultdict(list)
    for at, key, _ in text.citations:
        citations[min(at, len(text.chars))].append(key)
    cuts = sorted({0, len(text.chars), *citations, *(edge for mark in marks for edge in mark[:2])})
    starting = {mark.start: mark for mark in marks}
    parts, done = [], 0
    for cut, following in zip(cuts, [*cuts[1:], cuts[-1]], strict=True):
        if cut in citations:
            parts.append(f'<span class="cite">[{markup.text(", ".join(citations[cut]))}]</span>')
        if mark := starting.get(cut):
            parts.append(marked(mark.at, "".join(_styled(text.chars, styles, cut, mark.end))))
            done = mark.end
        elif cut >= done:
            parts += _styled(text.chars, styles, cut, following)
    return "".join(parts)


def _styles(text: Text) -> dict[int, tuple[str, ...]]:
    """Return the tags around each character that has any."""
    styles: dict[int, tuple[str, ...]] = {}

    def add(tag: str, start: int, end: int) -> None:
        styles.update({at: (*styles.get(at, ()), tag) for at in range(start, end)})

    for link in text.links:
        add("u", link.start, link.end)
    for start, end in text.code:
        add("code", start, end)
    for start, end in text.math:
        for letters in re.compile(r"(?<![^\W\d_])[^\W\d_]{1,2}(?![^\W\d_])").finditer(text.chars, start, end):
            add("i", *letters.span())
        for script in _SCRIPT.finditer(text.chars, start, end):
            body = script.lastindex or 0
            add(_SYNTAX, script.start(), script.start(body))
            add(_TAGS[script[body - 1]], *script.span(body))
            add(_SYNTAX, script.end(body), script.end())
    return styles


def _styled(chars: str, styles: dict[int, tuple[str, ...]], start: int, end: int) -> Iterator[str]:
    if not styles:
        yield markup.text(chars[start:end])
        return
    for tags, places in groupby(range(start, end), key=lambda at: styles.get(at, ())):
        if _SYNTAX not in tags:
            html = markup.text("".join(chars[at] for at in places))
            for tag in dict.fromkeys(tags):
                html = f"<{tag}>{html}</{tag}>"
            yield html
