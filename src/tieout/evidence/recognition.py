"""Tells from a file's first bytes how it is compressed and what it holds, whatever its name says."""

import re
from collections.abc import Iterable

from tieout.evidence import compression
from tieout.evidence.files import BINARY_SUFFIXES, EvidenceFile, Form, Unread
from tieout.evidence.tools.tensorboard import is_event_file
from tieout.text.decoding import decode
from tieout.text.own_output import OWN_OUTPUT, is_own_output

LARGEST_STRUCTURED = 16_000_000
"""A JSON, CSV or YAML file past this size is streamed like a log."""
_HEAD = 4096
_SIGNATURES = {
    Form.PARQUET: rb"PAR[1E](?![ -~]{8})",
    Form.NPY: rb"\x93NUMPY",
    Form.SQLITE: rb"SQLite format 3\x00",
    Form.NPZ: rb"(?s)PK\x03\x04.{26}[^\x00-\x1f]{0,200}?\.npy",
}
_CONTAINERS = (b"PK", b"\xd0\xcf\x11\xe0")
"""A zip archive, and what Office wraps one in to encrypt it."""
_PICKLE = rb"\x80[\x02-\x05]"
_LFS_POINTER = b"version https://git-lfs."


def recognised(files: Iterable[EvidenceFile]) -> tuple[list[EvidenceFile], list[Unread]]:
    """Return the files that can be read, with their form and unpacked size, and what is amiss with others."""
    readable, unread = [], []
    for file in files:
        try:
            found = _recognise(file) if file.form is None else file
        except OSError as error:
            found = Unread(file.path, error.strerror or "cannot be read", True)
        if isinstance(found, Unread):
            unread.append(found)
            continue
        readable.append(found)
        if file.form is None and not file.is_stream and (truth := _despite_its_name(found)):
            unread.append(
                Unread(file.path, f"is {truth}, whatever its name says, and was read as that", False)
            )
    return readable, unread


def _recognise(file: EvidenceFile) -> EvidenceFile | Unread:
    with file.open() as stream:
        head = stream.read(_HEAD)
        if packing := compression.compression_of(head):
            size = compression.unpacked_size(stream, packing, LARGEST_STRUCTURED)
            file = file._replace(compression=packing, size=size)
    if packing:
        with file.open() as stream:
            head = stream.read(_HEAD)
    if head.startswith(_LFS_POINTER):
        return Unread(file.path, "a Git LFS pointer, not the file; run git lfs pull", True)
    if re.match(_PICKLE, head):
        return Unread(file.path, "a pickle, which is never loaded; save JSON or plain arrays", True)
    if is_own_output(decode(head, errors="replace")):
        return Unread(file.path, OWN_OUTPUT, False)
    form = _form_of(head, file.suffix)
    promised = "" if packing else compression.SUFFIXES.get(file.path.suffix.lower(), "")
    # Data in memory is JSON under any name.
    if form is Form.TEXT and file.content is None and (promised or file.suffix in BINARY_SUFFIXES):
        return Unread(file.path, _mislabelled(head, promised or BINARY_SUFFIXES[file.suffix].value), True)
    return file._replace(form=form)


def _form_of(head: bytes, suffix: str) -> Form:
    for form, signature in _SIGNATURES.items():
        if re.match(signature, head):
            return form
    if head.startswith(_CONTAINERS):
        if (named := BINARY_SUFFIXES.get(suffix)) in (Form.XLSX, Form.NPZ):
            return named
        if re.match(rb"(?s)PK\x03\x04.*?xl/(?:work|_rels|theme)", head):
            return Form.XLSX
    return Form.EVENTS if is_event_file(head) else Form.TEXT


def _mislabelled(head: bytes, promised: str) -> str:
    if not head:
        return "is empty"
    if re.search(r"[\x00-\x08\ufffd]", decode(head[:200], errors="replace")[:50]):
        return f"is not {promised}, whatever its name says; it may be encrypted"
    return f"is text and not {promised}, whatever its name says; rename it"


def _despite_its_name(file: EvidenceFile) -> str:
    if file.compression and compression.SUFFIXES.get(file.path.suffix.lower()) != file.compression:
        return file.compression if file.path.suffix else ""
    is_plain = file.form in (Form.TEXT, Form.EVENTS) or not file.suffix
    return (
        "" if not file.form or is_plain or BINARY_SUFFIXES.get(file.suffix) is file.form else file.form.value
    )
