"""Finds the paragraphs and tables of a PDF, in reading order. Runs in the process of `isolation`."""

import re

from tieout.documents.pdf.columns import columns_of
from tieout.documents.pdf.extraction import GARBLED, pages_of
from tieout.documents.pdf.figures import remove_figures
from tieout.documents.pdf.margins import clear_margins
from tieout.documents.pdf.opening import NO_TEXT, opened
from tieout.documents.pdf.page import Gap
from tieout.documents.pdf.paragraphs import Layout, Measures, Paragraph, paragraphs_of
from tieout.documents.pdf.structure import mark_headings, nest_lists, tie_captions
from tieout.documents.pdf.wording import vocabulary_of
from tieout.errors import TieoutError

MOST_PAGES = 1_000
_STAMP_WORDS = 8
"""What a scanner or an archive adds to a page. Slides on a picture have more."""


def layout_of(data: bytes) -> Layout:
    with opened(data, MOST_PAGES) as document:
        count = len(document)
        pages, gaps = pages_of(document)
    unread = {gap.page for gap in gaps if gap.hides_text}
    gaps += clear_margins(pages)
    for page in pages:
        if remove_figures(page) and page.number not in unread:
            gaps.append(Gap(page.number, "figure: numbers in images and drawings are not read"))
    columns = columns_of(pages)
    is_stamped_only = sum(len(page.words) for page in pages) < _STAMP_WORDS * count
    if not columns or (len(unread) == count and is_stamped_only):
        is_garbled = any(GARBLED in gap.reason for gap in gaps)
        raise TieoutError(f"the PDF's text is garbled: {GARBLED}" if is_garbled else NO_TEXT)

    measures = Measures(columns)
    found = paragraphs_of(columns, measures)
    paragraphs = [one for one in found if isinstance(one, Paragraph)]
    mark_headings(paragraphs, measures)
    nest_lists(paragraphs, measures)
    tie_captions(found)
    gaps += [
        Gap(page.number, "text that is set on end, as a stamp in the margin is, is not read")
        for page in pages
        if any(re.search(r"\d", word.text) for word in page.sideways)
    ]
    vocabulary = vocabulary_of(word for page in pages for word in page.words)
    return Layout(found, gaps, vocabulary, measures.is_fixed)
