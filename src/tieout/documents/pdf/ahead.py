"""Lets the reading process begin on a PDF while the command is still loading its own code."""

from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from threading import Thread

from msgspec import Raw

from tieout.documents.pdf.isolation import read_apart

LARGEST = 20_000_000
"""In bytes. A larger file takes so long that a head start is not worth a second copy."""
_READER = "tieout.documents.pdf.layout:layout_of"
_begun: dict[bytes, Future[Raw]] = {}
"""By content, so that a file that changes meanwhile is read again."""


def begin_reading(path: Path) -> None:
    with suppress(OSError):  # the loader reports it
        if path.is_file() and path.stat().st_size <= LARGEST:
            data = path.read_bytes()
            _begun[data] = Future()
            Thread(target=_read, args=(data, _begun[data]), daemon=True).start()


def packed_layout_of(data: bytes) -> Raw:
    begun = _begun.pop(data, None)
    return begun.result() if begun else read_apart(_READER, data, Raw)


def _read(data: bytes, answer: Future[Raw]) -> None:
    try:
        answer.set_result(read_apart(_READER, data, Raw))
    except Exception as error:
        answer.set_exception(error)
