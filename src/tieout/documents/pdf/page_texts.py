"""The text of each page in the order of drawing, for a PDF that is evidence.

Unlike a document's layout it keeps the labels of figures, which may back a number, and holds one page at a
time. It runs in the process of `isolation`.
"""

from collections.abc import Iterator
from contextlib import closing

from tieout.documents.pdf.lines import parts_of, runs_of
from tieout.documents.pdf.opening import NO_TEXT, opened
from tieout.documents.pdf.page import Word
from tieout.documents.pdf.wording import Spelling, Wording, vocabulary_of
from tieout.documents.pdf.words import words_of
from tieout.errors import TieoutError

MOST_PAGES = 5_000
_LEAST_FULL_LINE = 40
"""In characters. A shorter line was not wrapped, however narrow the page."""


def texts_of(data: bytes) -> tuple[str, list[str]]:
    """Return the title and the pages."""
    pages = []
    with opened(data, MOST_PAGES) as document:
        title = document.get_metadata_value("Title").strip()
        for page in document:
            with closing(page), closing(page.get_textpage()) as characters:
                directions = sorted(words_of(characters).values(), key=len, reverse=True)
            pages.append("\n\n".join("".join(_paragraphs(words)).strip() for words in directions))
    if not any(pages):
        raise TieoutError(NO_TEXT)
    return title, pages


def _paragraphs(words: list[Word]) -> Iterator[str]:
    """Join the lines that were wrapped. A short line ends its paragraph, and rows keep their lines."""
    spelling, lines = Spelling(vocabulary_of(words)), runs_of(words)
    parts = [parts_of(line, []) for line in lines]
    # One wide gap, as after a heading's number, is no table.
    is_row = [
        len(own) > 1 and sum(len(near) > 1 for near in parts[max(0, at - 2) : at + 3]) > 1
        for at, own in enumerate(parts)
    ]
    lengths = [sum(len(word.text) + 1 for word in line.words) for line in lines]
    usual = sorted(length for length, row in zip(lengths, is_row, strict=True) if not row) or [0]
    full = max(_LEAST_FULL_LINE, 0.75 * usual[len(usual) * 3 // 4])
    paragraph = Wording(spelling)
    for at, line in enumerate(lines):
        if is_row[at]:
            yield " | ".join(_cell(part, spelling) for part in parts[at]).replace("$ | ", "$") + "\n"
            continue
        paragraph.add(line.words, "", {})
        may_wrap = at + 1 < len(lines) and not is_row[at + 1]
        if not (may_wrap and (lengths[at] >= full or lines[at + 1].words[0].text[0].islower())):
            yield paragraph.chars + (
                "\n\n" if may_wrap and paragraph.chars.endswith(tuple(".!?。")) else "\n"
            )
            paragraph = Wording(spelling)


def _cell(words: list[Word], spelling: Spelling) -> str:
    wording = Wording(spelling)
    wording.add(words, "", {})
    return wording.chars
