"""Finds web addresses, DOIs and arXiv ids in a text."""

import re
from collections.abc import Iterator

from tieout.model.document import Hyperlink, Text
from tieout.patterns import lazy_regex

_ADDRESS = lazy_regex(
    r"(?P<url>(?:https?://|(?<![\w./@])www\.(?=\w+[\w-]*\.\w))[^\s<>\"`|，。；、（）【】「」“”]+)"
    r"|\bdoi:?\s?(?P<doi>10\.\d{4,9}/[^\s<>\"]+)"
    r"|\b(?:arxiv(?: preprint)?(?: arxiv)?:?\s?|abs/)(?P<arxiv>\d{4}\.\d{4,5}(?:v\d+)?|[a-z-]+/\d{7})",
    re.IGNORECASE,
)
_BRACKET = lazy_regex(r"[()\[\]]")
_CODE_FILE = lazy_regex(r"\.(?:m?js|ts|py|rs|go|c|cpp|java|sh|ipynb|ya?ml|toml|log|zip|gz|svg|png)(?:[?#]|$)")
_CODE_HOST = lazy_regex(
    r"https?://(?:www\.|gist\.)?(?:github\.com|gitlab\.com|codeberg\.org|bitbucket\.org|"
    r"localhost|127\.0\.0\.1|wandb\.ai|colab\.research\.google\.com|anonymous\.4open\.science)\b",
    re.IGNORECASE,
)


def links_in(text: Text) -> list[Hyperlink]:
    """Return the links to the web in their order, whether marked up or merely written out."""
    declared = [link for link in text.links if link.url.lower().startswith(("http://", "https://"))]
    taken = {at for link in text.links for at in range(link.start, link.end)}
    taken.update(at for start, end in text.code for at in range(start, end))
    written = [link for link in written_addresses(text.chars) if link.start not in taken]
    return sorted(declared + written, key=lambda link: link.start)


def written_addresses(chars: str) -> Iterator[Hyperlink]:
    at = 0
    while match := _ADDRESS.search(chars, at):
        name = match.lastgroup or ""
        address = _trimmed(match[name])
        at = match.start(name) + len(address)
        prefix = {"doi": "https://doi.org/", "arxiv": "https://arxiv.org/abs/"}.get(name, "")
        yield Hyperlink(
            match.start(), at, (prefix or "https://" * address.lower().startswith("www")) + address
        )


def _trimmed(address: str) -> str:
    """Drop the punctuation after an address, and keep the brackets that belong to it."""
    depth = 0
    for bracket in _BRACKET.finditer(address):
        depth += 1 if bracket[0] in "([" else -1
        if depth < 0 or (bracket[0] == "[" and re.match(r"\[\^?\d+\]", address[bracket.start() :])):
            address = address[: bracket.start()]
            break
    return address.rstrip(".,;:!?'*")


def is_project_address(url: str) -> bool:
    """Tell where authors keep their own code and runs from where others publish."""
    return bool(_CODE_HOST.match(url) or _CODE_FILE.search(url))
