"""Turns a PDF into blocks and tables."""

from tieout.documents.pdf.isolation import read_apart
from tieout.documents.pdf.page import Gap
from tieout.documents.pdf.paragraphs import Layout
from tieout.documents.pdf.transcript import Transcript
from tieout.documents.pdf.wording import Spelling
from tieout.errors import TieoutError
from tieout.model.document import Document
from tieout.model.report import Skipped


def read_pdf(name: str, data: bytes) -> Document:
    try:
        layout = read_apart("tieout.documents.pdf.layout:layout_of", data, Layout)
    except TieoutError as error:
        raise TieoutError(f"{name}: {error}") from error
    transcript = Transcript(layout.found, Spelling(layout.vocabulary), layout.is_plain_text)
    source, blocks = transcript.finish(name)
    code = [Gap(page, "numbers in source code are not claims") for page in transcript.pages_with_code]
    gaps = sorted({*layout.gaps, *code})
    skipped = tuple(Skipped(source=name, reason=f"page {gap.page}: {gap.reason}") for gap in gaps)
    return Document(name, (source,), blocks, skipped, complete=not any(gap.hides_text for gap in gaps))
