"""One identity for all the spellings of an address."""

import html
import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from tieout.patterns import lazy_regex

URL = r"https?://(?:[^\s<>\"'`()\[\]{}|\\，。；）、]|\([^\s<>\"()]*\)|'(?=\w))+"
"""An address in running text. It may take in a closing full stop, which `trimmed` removes."""

_WHOLE_URL = lazy_regex(r"(?:https?://|www\.)[^\s<>\"]+", re.IGNORECASE)
_PARTS = lazy_regex(
    r"(?:[a-z][a-z\d+.-]*:)?(?://)?(?:[^/?#@]*@)?([^/?#]*)([^?#]*)\??([^#]*)#?(.*)", re.I | re.S
)
_HOST_PREFIX = lazy_regex(r"^(?:www\d?|m|mobile|amp)\.(?=.+\.)|(?<=\.)m\.(?=wikipedia\.org)")
_LOCAL = lazy_regex(r"https?://(?:[\w-]+|[\d.]+|\[[\da-f:]*\]?)(?:[:/]|$)")
_WRAPPER = lazy_regex(r"(?:https?://)?(?:r\.jina\.ai|web\.archive\.org/web/\w+)/(?=https?://)", re.I)
_ARXIV = lazy_regex(
    r"(?:arxiv: ?|10\.48550/arxiv\.|(?:[\w.]+\.)?(?:arxiv|ar5iv)\.org/(?:abs|pdf|html|format)/)"
    r"(\d{4}\.\d{4,5}|[a-z.-]+/\d{7})(?:v\d+)?(?:\.pdf)?/?$",
    re.IGNORECASE,
)
_DOI = lazy_regex(r"(?:doi: ?|(?:dx\.)?doi\.org/|[^/]+/doi/(?:abs/|full/|e?pdf/)?)?(10\.\d{4,9}/.+)", re.I)
_TRACKING = lazy_regex(
    r"utm_.*|mc_[ce]id|_hs.*|_g[al]|(?:fb|g|d|y|ms|tw)clid|gad_\w+|[gw]braid|igshid|srsltid|mkt_tok|"
    r"ref_(?:src|url)|trk|spm|guccounter|guce_\w+|cmpid|ocid|smid",
    re.IGNORECASE,
)
_DEFAULT_PAGE = lazy_regex(r"/(?:index\.(?:html?|php)|amp)?/*$")


def is_url(text: str) -> bool:
    return _WHOLE_URL.fullmatch(text) is not None


def is_local(url: str) -> bool:
    """Tell the address of a server under test, as benchmarks print it, from that of a page."""
    return _LOCAL.match(url) is not None


def trimmed(url: str) -> str:
    """Return an address without the punctuation of the sentence around it."""
    return url.rstrip(".,;:!?*")


@lru_cache(maxsize=1 << 15)
def canonical(url: str) -> str:
    """Return what all spellings of the address share. It is an identity, and not an address to fetch."""
    url = re.sub(r"\\(?=[_&#()~*-])", "", url.strip().strip("<>"))  # Markdown exports escape these
    url = re.sub(r"&(?:amp|#38);", lambda entity: html.unescape(entity[0]), url)
    if wrapper := _WRAPPER.match(url):
        url = url[wrapper.end() :]
    if name := _registered_name(unquote(url.partition("#")[0])):
        return name
    parts = _PARTS.fullmatch(url)
    assert parts, "every part is optional"
    host, path, query, fragment = parts.groups()
    host = _HOST_PREFIX.sub("", re.sub(r"\.?(?::(?:80|443))?$", "", host.lower()))
    path = _DEFAULT_PAGE.sub("", re.sub("//+", "/", unquote(path)))
    if name := _registered_name(host + path):
        return name
    kept = sorted(
        pair for pair in parse_qsl(query, keep_blank_values=True) if not _TRACKING.fullmatch(pair[0])
    )
    # In a single-page application the fragment is the path.
    route = unquote(fragment.partition(":~:")[0]).rstrip("/") if fragment.startswith(("/", "!/")) else ""
    return (
        host + path + ("?" + "&".join(map("=".join, kept)) if kept else "") + (f"#{route}" if route else "")
    )


def _registered_name(address: str) -> str:
    if doi := _DOI.fullmatch(address) if "://" not in address else None:
        address = doi[1]
    if paper := _ARXIV.match(address):
        return f"arxiv.org/abs/{paper[1].lower()}"
    return f"doi.org/{address.lower().rstrip('/')}" if doi else ""
