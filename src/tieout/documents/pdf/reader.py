"""Turns a PDF into blocks and tables."""

import re

from tieout.documents.pdf.columns import columns_of
from tieout.documents.pdf.extraction import GARBLED, Gap, pages_of
from tieout.documents.pdf.figures import remove_figures
from tieout.documents.pdf.margins import clear_margins
from tieout.documents.pdf.opening import NO_TEXT, opened
from tieout.documents.pdf.paragraphs import Measures, Paragraph, paragraphs_of
from tieout.documents.pdf.structure import mark_headings, nest_lists, tie_captions
from tieout.documents.pdf.transcript import Transcript
from tieout.documents.pdf.wording import Spelling
from tieout.errors import TieoutError
from tieout.model.document import Document
from tieout.model.report import Skipped

MOST_PAGES = 1_000


def read_pdf(name: str, data: bytes) -> Document:
    try:
        return _read(name, data)
    except TieoutError as error:
        raise TieoutError(f"{name}: {error}") from error


def _read(name: str, data: bytes) -> Document:
    with opened(data, MOST_PAGES) as document:
        count = len(document)
        pages, gaps = pages_of(document)
    # PDFium recovers what it can of such a file, and does not say what it lost.
    if b"%%EOF" not in data[-2048:]:
        raise TieoutError("the PDF is damaged or cut short")
    unread = {gap.page for gap in gaps if gap.hides_text}
    clear_margins(pages)
    for page in pages:
        if remove_figures(page) and page.number not in unread:
            gaps.append(Gap(page.number, "figure: numbers in images and drawings are not read"))
    columns = columns_of(pages)
    is_garbled = any(GARBLED in gap.reason for gap in gaps)
    if not columns or (len(unread) == count and sum(len(page.words) for page in pages) < 40 * count):
        raise TieoutError(f"the PDF's text is garbled: {GARBLED}" if is_garbled else NO_TEXT)

    measures = Measures(columns)
    found = paragraphs_of(columns, measures)
    paragraphs = [one for one in found if isinstance(one, Paragraph)]
    mark_headings(paragraphs, measures)
    nest_lists(paragraphs, measures)
    tie_captions(found)
    transcript = Transcript(found, Spelling(word for page in pages for word in page.words), measures.is_fixed)
    source, blocks = transcript.finish(name)

    gaps += [Gap(page, "numbers in source code are not claims") for page in transcript.pages_with_code]
    gaps += [
        Gap(page.number, "text that is set on end, as a stamp in the margin is, is not read")
        for page in pages
        if any(re.search(r"\d", word.text) for word in page.sideways)
    ]
    skipped = tuple(
        Skipped(source=name, reason=f"page {gap.page}: {gap.reason}") for gap in sorted(set(gaps))
    )
    return Document(name, (source,), blocks, skipped, complete=not unread)
