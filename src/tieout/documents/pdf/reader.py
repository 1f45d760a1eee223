"""Turns a PDF into blocks and tables."""

from msgspec import msgpack

from tieout.documents.gaps import CODE, skipped_in
from tieout.documents.pdf.ahead import packed_layout_of
from tieout.documents.pdf.page import Gap
from tieout.documents.pdf.paragraphs import Layout
from tieout.documents.pdf.transcript import Transcriber
from tieout.documents.pdf.wording import Spelling
from tieout.model.document import Document


def read_pdf(name: str, data: bytes) -> Document:
    layout = msgpack.decode(packed_layout_of(data), type=Layout)
    transcriber = Transcriber(layout.found, Spelling(layout.vocabulary), layout.is_plain_text)
    source, blocks = transcriber.transcript.finish(name)
    code = [Gap(page, CODE) for page in transcriber.pages_with_code]
    gaps = sorted({*layout.gaps, *code})
    skipped = skipped_in(name, [(f"page {gap.page}", gap.reason) for gap in gaps])
    return Document(name, (source,), blocks, skipped, complete=not any(gap.hides_text for gap in gaps))
