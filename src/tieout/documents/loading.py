"""Opens a document and hands it to the reader of its format."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tieout.archives import COMPOUND_FILE
from tieout.documents import limits
from tieout.documents.html.reader import encoding_of, read_page
from tieout.documents.markdown import read_markdown
from tieout.documents.plain import read_plain
from tieout.errors import TieoutError
from tieout.model.document import Document, Source
from tieout.text.decoding import decode

NOTEBOOK = ".ipynb"

_LATEX = frozenset({".tex", ".ltx", ".latex"})
_MARKDOWN = frozenset({".md", ".markdown", ".mdx", ".qmd", ".rmd"})
_RST = frozenset({".rst", ".rest"})
_HTML = frozenset({".html", ".htm", ".xhtml"})
_LARGEST = dict.fromkeys((".pdf", ".docx", ".pptx"), limits.LARGEST_WITH_IMAGES) | dict.fromkeys(
    (*_HTML, NOTEBOOK), limits.LARGEST_PAGE
)
_SAVE_AS = {
    suffix: remedy
    for remedy, suffixes in {
        "save it as DOCX or PDF": ".doc .docm .odt .rtf .pages .epub",
        "save it as PPTX or PDF": ".ppt .pptm .ppsx .odp .key",
        "a workbook is evidence, so name it with --evidence": ".xlsx .xls .ods",
    }.items()
    for suffix in suffixes.split()
}
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip file, such as DOCX or PPTX",
    COMPOUND_FILE: "an old or encrypted Office file",
    b"\x1f\x8b": "compressed with gzip",
    b"{\\rtf1": "RTF",
}


def read_document(path: Path, within: Path | None = None) -> Document:
    """With `within`, nothing outside that folder is read, whether a link or an include leads there."""
    if within and not _real(path).is_relative_to(within.resolve()):
        raise TieoutError(f"{path}: leads outside {within}")
    roots = (within,) if within else (path.parent, Path.cwd())

    def include(name: str, extension: str) -> Source:
        return _read_included(path.parent, name, extension, roots)

    with _naming(path):
        return _read(path, _read_bytes(path), include)


def document_from(name: str, data: bytes) -> Document:
    """Read what a file of that name would hold. Nothing is read from disk, so an include is skipped."""

    def include(included: str, _: str) -> Source:
        raise TieoutError(f"{included}: a document in memory includes no file")

    with _naming(Path(name)):
        return _read(Path(name), data, include)


def read_source(path: Path) -> Source:
    with _naming(path):
        return _source_of(path, _read_bytes(path))


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """The readers' messages leave out the file's name."""
    try:
        yield
    except TieoutError as error:
        raise TieoutError(f"{path}: {error}") from error


def _read(path: Path, data: bytes, include: Callable[[str, str], Source]) -> Document:
    suffix = path.suffix.lower()
    if suffix in _SAVE_AS:
        raise TieoutError(f"{suffix} is not supported as a document; {_SAVE_AS[suffix]}")
    limits.refuse_larger(len(data), _LARGEST.get(suffix, limits.LARGEST_TEXT))
    try:
        document = _by_format(path, data, include)
    except RecursionError:
        raise TieoutError("is nested too deeply") from None
    limits.refuse_excess(document)
    return document


def _by_format(path: Path, data: bytes, include: Callable[[str, str], Source]) -> Document:
    name, suffix = path.as_posix(), path.suffix.lower()
    if suffix == ".pdf":
        from tieout.documents.pdf.reader import read_pdf

        return read_pdf(name, data)
    if suffix == ".docx":
        from tieout.documents.office.word import read_word

        return read_word(name, data)
    if suffix == ".pptx":
        from tieout.documents.office.slides import read_slides

        return read_slides(name, data)
    source = _source_of(path, data)
    if not source.text.strip():
        raise TieoutError("is empty")
    if suffix in _HTML:
        return read_page(source)
    if suffix == NOTEBOOK:
        from tieout.documents.notebook.reader import read_notebook

        return read_notebook(source)
    if suffix in _LATEX:
        from tieout.documents.latex.reader import read_latex

        return read_latex(source, include)
    if suffix in _MARKDOWN:
        return read_markdown(source)
    limits.refuse_more_markup(source.text)
    if suffix in _RST or name.lower().endswith(".rst.txt"):
        from tieout.documents.rst.reader import read_rst

        return read_rst(source)
    return read_plain(source)


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise TieoutError("is a folder")
        if not path.is_file():
            raise TieoutError("is not a regular file" if path.exists() else "no such file")
        limits.refuse_larger(path.stat().st_size, _LARGEST.get(path.suffix.lower(), limits.LARGEST_TEXT))
        return path.read_bytes()
    except OSError as error:
        raise TieoutError(error.strerror) from error


def _source_of(path: Path, data: bytes) -> Source:
    if kind := next((kind for start, kind in _SIGNATURES.items() if data.startswith(start)), None):
        raise TieoutError(f"is not text but {kind}, whatever its name says")
    try:
        text = decode(data, declared=encoding_of(data)) if path.suffix.lower() in _HTML else decode(data)
    except UnicodeDecodeError as error:
        raise TieoutError(f"is not UTF-8 text (byte {error.start}); save it as UTF-8") from error
    if "\0" in text:
        raise TieoutError("is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")
    # No column moves, since only the ends of lines change.
    return Source(path.as_posix(), text.replace("\r\n", "\n").replace("\r", "\n"))


def _read_included(folder: Path, name: str, extension: str, roots: tuple[Path, ...]) -> Source:
    if "\0" in name or len(name) > 255:
        raise TieoutError(f"{name[:40]}: is not a file name")
    path = Path(os.path.normpath(folder / name))
    with_extension = Path(f"{path}{extension}")
    if not path.suffix or with_extension.is_file():
        path = with_extension
    # A document is untrusted, and its report quotes what it includes.
    if not any(_real(path).is_relative_to(root.resolve()) for root in roots if root.resolve().name):
        raise TieoutError(
            f"{path}: is outside the document's folder" + " and the current one" * (len(roots) > 1)
        )
    return read_source(path)


def _real(path: Path) -> Path:
    """`Path.resolve` raises on a link to itself."""
    return Path(os.path.realpath(path))
