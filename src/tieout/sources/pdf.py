"""A PDF as evidence: an excerpt for each page."""

import re

from tieout.model.retrieval import Excerpt, Extent

_ARXIV_STAMP = re.compile(r"arXiv:(\d{4}\.\d{4,5})v\d+ +\[")
_FILE_NAME = re.compile(r"(?i)untitled|microsoft word|\.(?:docx?|pdf|dvi|tex|indd|pptx?)$")


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip().startswith(b"%PDF-")


def read_pdf(data: bytes, source: str, url: str = "") -> list[Excerpt]:
    """Return an excerpt for each page that has text. Raises `TieoutError` with the reason if none has."""
    from tieout.documents.pdf.isolation import read_apart

    title, pages = read_apart("tieout.documents.pdf.page_texts:texts_of", data, tuple[str, list[str]])
    stamp = _ARXIV_STAMP.search(pages[0])
    names = [*filter(None, [url, f"https://arxiv.org/abs/{stamp[1]}" if stamp else ""])] or [""]
    return [
        Excerpt(
            text=text,
            extent=Extent.PAGE,
            url=names[0],
            title="" if _FILE_NAME.search(title) else title,
            aliases=tuple(names[1:]),
            source=source,
            locator=f"page {number}",
        )
        for number, text in enumerate(pages, 1)
        if text
    ]
