"""Turns each page upright, and tells the pages that can be read from scans and garbled text."""

import re
from contextlib import closing

from pypdfium2 import PdfDocument, PdfPage  # type: ignore[import-untyped]

from tieout.documents.pdf.graphics import drawing_of, has_typed_annotations, links_of
from tieout.documents.pdf.lines import CAPTION, runs_of
from tieout.documents.pdf.page import Box, Drawing, Face, Gap, Page, Word, spelled, turned
from tieout.documents.pdf.words import SLANTED, words_of
from tieout.errors import TieoutError

MOST_CHARACTERS = 3_000_000
MOST_ON_A_PAGE = 100_000
GARBLED = "its fonts do not say which characters they draw; export it again, or run OCR on it"
_FEW_WORDS = 40
_EDGE = 0.1
"""Of the page's height. Archives and scanners stamp their notices there."""
_LEGIBLE = re.compile(
    r"[(“]?(?:[A-Z]?[a-z]*[aeiouy][a-z-]*|[A-Z][a-z]*|\d+(?:[.,]\d+)*%?|[•–—=±])[).,:;”]{0,2}"
)


def pages_of(document: PdfDocument) -> tuple[list[Page], list[Gap]]:
    pages: list[Page] = []
    gaps: list[Gap] = []
    total = 0
    for number, page in enumerate(document, 1):
        with closing(page), closing(page.get_textpage()) as characters:
            total += characters.count_chars()
            if total > MOST_CHARACTERS or characters.count_chars() > MOST_ON_A_PAGE:
                raise TieoutError(
                    f"the PDF has more than {MOST_CHARACTERS:,} characters, or {MOST_ON_A_PAGE:,} on a page"
                )
            pages += _upright(page, number, words_of(characters), gaps)
    return pages, gaps


def _upright(page: PdfPage, number: int, by_turn: dict[int, list[Word]], gaps: list[Gap]) -> list[Page]:
    """Return a page for each direction that has much text, as a table set sideways has."""
    if any(re.search(r"\d", word.text) for word in by_turn.pop(SLANTED, [])):
        gaps.append(Gap(number, "slanted text, as of a watermark or an axis, is not read"))
    if _is_garbled([word for words in by_turn.values() for word in words]):
        gaps.append(Gap(number, f"some text is garbled: {GARBLED}", True))
        by_turn = {turn: [word for word in words if not word.is_unmapped] for turn, words in by_turn.items()}
    drawing = drawing_of(page)
    turns = sorted(by_turn, key=lambda turn: -len(by_turn[turn])) or [0]
    gaps += _scanned(number, turned(Box(*page.get_bbox()), turns[0]), by_turn.get(turns[0], []), drawing)
    if has_typed_annotations(page):
        gaps.append(Gap(number, "form fields and text boxes that lie over the page are not read", True))
    links = list(links_of(page))
    pages: list[Page] = []
    for turn in turns:
        words = by_turn.get(turn, [])
        if pages and sum(bool(re.search(r"\d", word.text)) for word in words) < 12 and len(words) < 100:
            pages[0].sideways += _sideways(words, turn, turns[0])
            continue
        for area, url in links:
            for word in filter(turned(area, turn).holds, words):
                word.url = url
        upright = Drawing(*([turned(shape, turn) for shape in shapes] for shapes in drawing))
        pages.append(
            Page(number, turned(Box(*page.get_bbox()), turn), _with_bullets(words, upright), upright, [])
        )
    return pages


def _is_garbled(words: list[Word]) -> bool:
    doubtful = [
        word.text for word in words if word.is_unmapped and not word.face.is_math and len(word.text) > 1
    ]
    return 2 * sum(bool(_LEGIBLE.fullmatch(text)) for text in doubtful) < len(doubtful)


def _scanned(number: int, box: Box, words: list[Word], drawing: Drawing) -> list[Gap]:
    pictured = sum(image.area for image in drawing.images) / (box.area or 1)
    margin = _EDGE * box.height
    words = [word for word in words if box.top + margin < word.base < box.bottom - margin]
    if len(words) >= _FEW_WORDS:
        reason = "its text lies over an image, as after OCR; that the two agree was not checked"
        return [Gap(number, reason)] if pictured > 0.9 else []
    if any(CAPTION.match(run.text) for run in runs_of(words)):
        return []
    if pictured > (0.45 if words else 0.05):
        return [Gap(number, "an image with next to no text, as a scan is; run OCR on it", True)]
    if len(drawing.curves) + len(drawing.rules) > 100 and len(words) < 10:
        return [
            Gap(number, "a drawing with next to no text, as when letters are outlines; run OCR on it", True)
        ]
    return []


def _sideways(words: list[Word], turn: int, main: int) -> list[Word]:
    phrases = []
    for run in runs_of(words):
        # Each conversion of coordinates is its own inverse.
        box = turned(turned(run.box, turn), main)
        phrases.append(
            Word(spelled(run.words), box.left, box.right, box.bottom, run.size, Face(), run.words[0].order)
        )
    return phrases


def _with_bullets(words: list[Word], drawing: Drawing) -> list[Word]:
    """Browsers draw the bullets of a list as shapes."""
    dots = [
        dot for dot in (*drawing.curves, *drawing.shapes) if dot.width < 7 and abs(dot.width - dot.height) < 1
    ]
    bullets = {}
    for run in runs_of(words) if 0 < len(dots) < 200 else ():
        for dot in dots:
            if (
                0.2 * run.size < run.left - dot.right < 1.5 * run.size
                and 0 < run.base - dot.top < 0.8 * run.size
            ):
                first = run.words[0]
                bullets[first.order] = Word("•", dot.left, dot.right, run.base, run.size, Face(), first.order)
    return [one for word in words for one in (bullets.get(word.order), word) if one]
