"""A page of HTML. No script is run, and nothing that it links to is opened."""

import re

import webencodings

from tieout.documents.html.body import Body
from tieout.documents.html.tree import Tree
from tieout.errors import TieoutError
from tieout.model.document import Document, Source
from tieout.model.report import Skipped

MOST_TAGS = 500_000

_CHARSET = re.compile(rb"<meta\s[^<>]{0,200}?charset\s*=\s*[\"']?([\w-]{1,40})", re.IGNORECASE)
_CUT_SHORT = "the page is cut short, or a tag in it never ends; the rest is not read"


def encoding_of(data: bytes) -> webencodings.Encoding:
    """Return the encoding that a page declares. One that could be read so far is not UTF-16."""
    declared = _CHARSET.search(data, 0, 4096)
    encoding = webencodings.lookup(declared[1].decode()) if declared else None
    return encoding if encoding and not encoding.name.startswith("utf-16") else webencodings.UTF8


def read_page(source: Source) -> Document:
    if source.text.count("<") + source.text.count("&") > MOST_TAGS:
        raise TieoutError(f"has more than the limit of {MOST_TAGS:,} tags and entities")
    tree, body = Tree(source, is_page=True), Body()
    tree.read(0, len(source.text))
    if not tree.root.elements or re.match(r'\s*\{\s*"', source.text):
        raise TieoutError("is not HTML, whatever its name says")
    body.read(tree.root)
    if not body.blocks:
        cause = "it is cut short" if tree.ends_within_markup else "no script is run, so print it to PDF"
        raise TieoutError(f"has no text; {cause}")
    is_cut = tree.ends_within_markup or any(map(tree.is_open, ("body", "table")))
    reasons = [_CUT_SHORT] * is_cut
    if next(tree.root.find("script"), None):
        reasons.append("scripts are not run, so what they would show is not read")
    skipped = (*body.skipped, *(Skipped(source=source.name, reason=reason) for reason in reasons))
    return Document(source.name, (source,), tuple(body.blocks), skipped, complete=not is_cut)
