"""The text, title and address of an HTML page."""

import re
from itertools import islice
from typing import TYPE_CHECKING

from tieout.model.retrieval import Excerpt, Extent
from tieout.patterns import lazy_regex
from tieout.sources.urls import URL, is_url

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

_PAGE_START = lazy_regex(
    r"\s*(?:(?:<\?xml[^>]*>|<!--.*?-->)\s*){0,9}<(?:!doctype\s+html|html|head|body)[\s>]|\s*<(?:SEC-)?DOCUMENT>\s*<TYPE>",
    re.IGNORECASE | re.DOTALL,
)
_SAVED_FROM = lazy_regex(rf"<!--[^>]*?(?:saved from url=\(\d+\)|\burl: )({URL})")
_NOT_TEXT = "head, script, style, template, svg, nav, select, button, iframe, annotation, ix\\:header"
_PARAGRAPHS = frozenset(
    "address article aside blockquote caption details div dl fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hr main ol p pre section summary table ul".split()
)
_LINES = frozenset("br dd dt li tr".split())
_SPACES = lazy_regex(r"[^\S\n]+")
_WIDEST_SPAN = 50
# Filings give a number's currency sign and its closing marks cells of their own.
_OPENERS = frozenset("$ € £ ¥ ( $( US$".split())
_CLOSERS = frozenset("% ) )% %) pts".split())


def is_html(text: str) -> bool:
    return _PAGE_START.match(text[:5000]) is not None


def read_html(text: str, source: str, url: str = "") -> Excerpt:
    """Read a page. `url` is where it was fetched from; without one, the page's own word is taken."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(text)
    meta = _meta_tags(tree)
    saved_from = _SAVED_FROM.search(text[:2000])
    stated = [
        saved_from[1] if saved_from else "",
        *(link.attributes.get("href") or "" for link in tree.css("link[rel=canonical]")),
        *(meta.get(name, "") for name in ("og:url", "citation_abstract_html_url", "citation_pdf_url")),
    ]
    names = [url, *filter(is_url, stated)]
    names += [
        prefix + meta[name].removeprefix("doi:")
        for name, prefix in (
            ("citation_doi", "https://doi.org/"),
            ("citation_arxiv_id", "https://arxiv.org/abs/"),
        )
        if meta.get(name)
    ]
    address, *aliases = [*dict.fromkeys(filter(None, names))] or [""]
    heading = tree.css_first("head > title") or tree.css_first("h1")
    title = (
        meta.get("citation_title") or (heading.text() if heading else "").strip() or meta.get("og:title", "")
    )
    for node in reversed(tree.css(_NOT_TEXT)):  # children go before their parents
        node.decompose()
    body = _text_of(tree.body) if tree.body else ""
    description = meta.get("citation_abstract") or meta.get("description") or meta.get("og:description", "")
    return Excerpt(
        text=body or description,
        extent=Extent.PAGE if body or not description else Extent.SNIPPET,
        url=address,
        title=" ".join(title.split()),
        aliases=tuple(aliases),
        source=source,
    )


def _meta_tags(tree: "LexborHTMLParser") -> dict[str, str]:
    found: dict[str, str] = {}
    for node in tree.css("meta[content]"):
        attributes = node.attributes
        name = attributes.get("name") or attributes.get("property") or ""
        found.setdefault(name.lower(), (attributes["content"] or "").strip())
    return found


def _text_of(root: "LexborNode") -> str:
    pieces: list[str] = []
    pending: list[LexborNode | str] = [root]  # a stack, since pages nest deeper than Python recurses
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif (tag := node.tag) == "-text":
            pieces.append((node.text_content or "").replace("\n", " "))
        elif tag == "pre":
            pieces.append(f"\n\n{node.text()}\n\n")
        elif tag == "sup":
            pieces.append(_superscript(node.text().strip()))
        elif tag == "table" and (rows := _rows_of(node)):
            pieces.append(f"\n\n{rows}\n\n")
        else:
            gap = "\n\n" if tag in _PARAGRAPHS else " " if tag in ("td", "th") else ""
            pieces.append("\n" if tag in _LINES else gap)
            pending += [gap, *reversed([*node.iter(include_text=True)])]
    text = _SPACES.sub(" ", "".join(pieces).replace("\u200b", "").replace("\xad", ""))
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" ?\n ?", "\n", text)).strip()


def _superscript(text: str) -> str:
    """Keep a footnote's number or an exponent from running into the digits before it."""
    return f"^{text}" if text.lstrip("-−")[:1].isdigit() else text


def _rows_of(table: "LexborNode") -> str:
    """Return a table of data as lines, and nothing for one that only lays out a page."""
    if any(node.tag == "table" for node in islice(table.traverse(), 1, None)):
        return ""
    grid = _grid_of(table)
    if any(len(text) > 1000 for row in grid for _, text in row.values()):
        return ""
    # A column in which no value starts is padding, or the rest of a span.
    starts = [{column for column, (start, text) in row.items() if text and start == column} for row in grid]
    fullest = max(map(len, starts), default=0)
    wanted = sorted(set().union(*(columns for columns in starts if len(columns) * 2 > fullest)))
    lines = [_text_of(caption) for caption in table.css("caption")]
    for row, columns in zip(grid, starts, strict=True):
        shown = {row[column][0] for column in wanted if column in row}
        if len(columns) == 1 and len(shown) == 1:
            lines.append(row[min(columns)][1])
        elif columns:
            kept = sorted({*wanted, *(columns - shown)})
            line = " | ".join(row.get(column, (0, ""))[1] for column in kept)
            lines.append(f"|{line}" if line.startswith(" ") else line)  # one leading bar is only a border
    return "\n".join(lines)


def _grid_of(table: "LexborNode") -> list[dict[int, tuple[int, str]]]:
    """Return for each row and column where its cell starts, and the cell's text."""
    rows = table.css("tr")
    grid: list[dict[int, tuple[int, str]]] = [{} for _ in rows]
    for at, row in enumerate(rows):
        column = 0
        for text, width, height in _cells_of(row):
            while column in grid[at]:
                column += 1
            for below in grid[at : at + height]:
                below.update(dict.fromkeys(range(column, column + width), (column, text)))
            column += width
    return grid


def _cells_of(row: "LexborNode") -> list[tuple[str, int, int]]:
    cells: list[tuple[str, int, int]] = []
    for node in row.iter():
        if node.tag not in ("td", "th"):
            continue
        text = " ".join(_text_of(node).replace("|", "/").split())
        width, height = (_span(node.attributes.get(name)) for name in ("colspan", "rowspan"))
        before = cells[-1][0] if cells else ""
        if (before in _OPENERS and text) or (text in _CLOSERS and before.rstrip(")")[-1:].isdigit()):
            cells[-1] = (before + text, cells[-1][1] + width, height)
        else:
            cells.append((text, width, height))
    return cells


def _span(attribute: str | None) -> int:
    digits = (attribute or "").strip()[:4]
    return max(1, min(int(digits), _WIDEST_SPAN)) if digits.isdecimal() else 1
