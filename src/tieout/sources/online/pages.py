"""A reply to the text that a reader of the page would see."""

import csv
import io
import re

import httpx2
import webencodings

from tieout.errors import TieoutError
from tieout.model.retrieval import Extent
from tieout.sources.html import is_html, read_html
from tieout.sources.online.client import Client, Reply
from tieout.sources.online.guard import FetchError
from tieout.sources.online.snapshots import Page, Part
from tieout.sources.pdf import is_pdf, read_pdf
from tieout.sources.quality import flaw_of

LONGEST_TEXT = 10_000_000

_META_CHARSET = re.compile(rb"""<meta[^>]+charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_TEXTUAL = re.compile(r"|text/.*|.*[/+](?:json|xml|yaml)|application/octet-stream")
_FRONT_PAGE = re.compile(r"/*(?:[a-z]{2}(?:[-_][a-z]{2})?/?)?(?:(?:index|home|default)(?:\.\w+)?/?)?", re.I)


def fetch_page(url: str, client: Client) -> Page:
    reply = client.get(url)
    asked, reached = httpx2.URL(url), httpx2.URL(reply.url)
    is_same_site = asked.raw_host.removeprefix(b"www.") == reached.raw_host.removeprefix(b"www.")
    if is_same_site and _is_front_page(reached) and not _is_front_page(asked):
        raise FetchError("it redirects to the site's front page")
    return page_of(reply)


def _is_front_page(url: httpx2.URL) -> bool:
    return not url.query and _FRONT_PAGE.fullmatch(url.path) is not None


def page_of(reply: Reply) -> Page:
    """A page without readable text has no parts, and `lacks` says why."""
    try:
        title, parts = _read_pdf(reply) if is_pdf(reply.body) else _read_text(reply)
        if sum(len(part.text) for part in parts) > LONGEST_TEXT:
            raise TieoutError(f"it has more than {LONGEST_TEXT:,} characters")
    except TieoutError as error:
        return Page(url=reply.url, parts=(), lacks=f"the link works, but was not read: {error}")
    return Page(url=reply.url, title=title, parts=parts)


def _read_pdf(reply: Reply) -> tuple[str, tuple[Part, ...]]:
    excerpts = read_pdf(reply.body, reply.url)
    return excerpts[0].title, tuple(Part(locator=page.locator, text=page.text) for page in excerpts)


def _read_text(reply: Reply) -> tuple[str, tuple[Part, ...]]:
    text = _decoded(reply)
    if not _TEXTUAL.fullmatch(reply.media_type) or reply.media_type == "image/svg+xml" or "\0" in text[:1000]:
        raise TieoutError(f"it is {reply.media_type[:80] or 'binary data'}, not HTML, PDF or text")
    if "html" in reply.media_type or is_html(text):
        page = read_html(text, reply.url)
        # Sites send these with the status 200. Taken for the page, they would accuse a true citation.
        if (flaw := flaw_of(page)) not in ("", "is empty"):
            raise FetchError(f"what the site sent {flaw}")
        title = page.title
        part = Part(extent="page" if page.extent is Extent.PAGE else "snippet", text=page.text)
    else:
        title, part = "", Part(text=_as_rows(text) if reply.media_type == "text/csv" else text)
    if not part.text.strip():
        raise TieoutError("it has no text, or shows it only through JavaScript")
    return title, (part,)


def _decoded(reply: Reply) -> str:
    """A byte-order mark comes first, then the header, then the page's own word, as in a browser."""
    stated = _META_CHARSET.search(reply.body[:4096])
    labels = [reply.charset, stated[1].decode() if stated else "", "utf-8"]
    encoding = next(filter(None, map(webencodings.lookup, labels)))
    return webencodings.decode(reply.body, encoding, "replace")[0].replace("\r\n", "\n")


def _as_rows(text: str) -> str:
    try:
        return "\n".join(" | ".join(row) for row in csv.reader(io.StringIO(text, newline=None)))
    except csv.Error:
        return text
