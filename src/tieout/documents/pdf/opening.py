"""Opens a PDF, as a document or as evidence, or says why it cannot be opened."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2  # type: ignore[import-untyped]

from tieout.documents.pdf.isolation import allow_time_for
from tieout.errors import TieoutError

MOST_UNPACKED = 200_000_000
"""Bytes in all streams but images, which are never unpacked."""
NO_TEXT = "the PDF has no text, as a scan has none; run OCR on it first"

_DAMAGED = "the PDF is damaged or cut short"
_STREAM = re.compile(rb">>\s*stream\r?\n?")
_IMAGE = re.compile(rb"/Subtype\s*/Image\b|/Type\s*/EmbeddedFile\b")
_CHUNK = 1 << 14


@contextmanager
def opened(data: bytes, most_pages: int) -> Iterator[pypdfium2.PdfDocument]:
    if b"%PDF-" not in data[:1024]:
        raise TieoutError("not a PDF")
    # PDFium recovers what it can of such a file, and does not say what it lost.
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:
        raise TieoutError(_DAMAGED)
    _refuse_bombs(data)
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > most_pages:
                raise TieoutError(f"the PDF has more than {most_pages:,} pages; split it")
            allow_time_for(len(document))
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise TieoutError("the PDF is encrypted; save a copy without a password") from error
        raise TieoutError(_DAMAGED) from error


def _refuse_bombs(data: bytes) -> None:
    """Name the common bomb at once. Any other runs into the limits of the process."""
    room, view, last = MOST_UNPACKED, memoryview(data), 0
    for stream in _STREAM.finditer(data):
        opening = max(last, data.rfind(b" obj", last, stream.start()))
        last = stream.end()
        if not _IMAGE.search(data, opening, stream.start()):
            room -= _unpacked_size(view[last:], room)
        if room < 0:
            raise TieoutError(f"the PDF unpacks to more than the limit of {MOST_UNPACKED // 10**6} MB")


def _unpacked_size(packed: memoryview, room: int) -> int:
    inflater, size = zlib.decompressobj(), 0
    try:
        for at in range(0, len(packed), _CHUNK):
            size += len(inflater.decompress(packed[at : at + _CHUNK]))
            if inflater.eof or size > room:
                break
    except zlib.error:
        pass  # packed in another way, or not at all
    return size
