"""The hashes that tie a person's decisions to the documents and evidence that they saw."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from tieout.errors import TieoutError
from tieout.model.document import Source
from tieout.runs.record.layout import SEAL
from tieout.sources.online import snapshots
from tieout.text.decoding import decode

if TYPE_CHECKING:
    from tieout.examination import Examination

_BLOCK = 1 << 20
UNREADABLE = "unreadable"


class Binding(Struct, frozen=True):
    """SHA-256 by path. Paths start from the documents' folder, so they are the same in every checkout."""

    documents: dict[str, str]
    evidence: dict[str, str]

    @property
    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self, order="sorted")).hexdigest()


def binding_of(examination: "Examination") -> Binding:
    base = folder_of(document.name for document in examination.documents)
    collection, held = examination.collection, examination.held
    documents = {
        relative(source.name, base): _of_source(source, held)
        for document in examination.documents
        for source in document.sources
    }
    names = {
        *collection.sources,
        *(entry.source for entry in collection.unreadable),
        *((run / SEAL).as_posix() for run in examination.runs),
    }
    evidence = {
        relative(name, base): _of_blocks([held[name]]) if name in held else _of_evidence(Path(name))
        for name in (name if name in held else _container(name) for name in names)
    }
    return Binding(dict(sorted(documents.items())), dict(sorted(evidence.items())))


def folder_of(names: Iterable[str]) -> Path:
    """Return the deepest folder that holds all of these files."""
    folders = [os.path.realpath(Path(name).parent) for name in names]
    try:
        return Path(os.path.commonpath(folders or [str(Path.cwd())]))
    except ValueError as error:
        raise TieoutError("the documents lie on different drives; check them one at a time") from error


def relative(name: str, base: Path) -> str:
    path = Path(os.path.realpath(Path(name).parent), Path(name).name)
    if path.drive == base.drive:
        path = Path(os.path.relpath(path, base))
    return path.as_posix().encode(errors="backslashreplace").decode()


def _container(name: str) -> str:
    """A member of an archive, or a part of a file, is bound through that file."""
    path = Path(name)
    if os.path.lexists(path):
        return name
    wholes = [name[:at] for at, mark in enumerate(name) if mark in "/#!"]
    return next(filter(os.path.isfile, wholes), name)


def _of_source(source: Source, held: dict[str, bytes]) -> str:
    if source.name in held:
        return _of_blocks([held[source.name]])
    # Text that a reader extracted may change with the reader, and leaves out the pictures.
    if (source.landmarks or not source.text.strip()) and Path(source.name).is_file():
        return _of_file(Path(source.name))
    return _of_blocks([source.text.encode(errors="replace")])


def _of_evidence(path: Path) -> str:
    """Each fetch dates a snapshot anew, so only its page counts."""
    if path.parent.parts[-2:] == snapshots.FOLDER.parts:
        with suppress(OSError, ValueError, RecursionError):
            snapshot = msgspec.json.decode(decode(path.read_bytes()), type=snapshots.Snapshot)
            page = snapshot.page
            said = page and [page.url, page.title, [[part.locator, part.text] for part in page.parts]]
            return _of_blocks([msgspec.json.encode(said)])
    return _of_file(path)


def _of_file(path: Path) -> str:
    try:
        if not path.is_file():
            return UNREADABLE
        with path.open("rb") as stream:
            return _of_blocks(iter(lambda: stream.read(_BLOCK), b""))
    except OSError:
        return UNREADABLE


def _of_blocks(blocks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for block in _with_plain_line_ends(blocks):
        digest.update(block)
    return digest.hexdigest()


def _with_plain_line_ends(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Git may check text out with CRLF. As in git, a file with an early zero byte is no text."""
    is_text, pending = None, b""
    for block in blocks:
        if is_text is None:
            is_text = b"\0" not in block[:8000]
        if not is_text:
            yield block
            continue
        text = pending + block
        pending = b"\r" * text.endswith(b"\r")
        yield text.removesuffix(pending).replace(b"\r\n", b"\n")
    yield pending
