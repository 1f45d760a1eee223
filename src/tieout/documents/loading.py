"""Opens a document and hands it to the reader of its format."""

import os
from collections.abc import Callable
from pathlib import Path

from tieout.documents.markdown import read_markdown
from tieout.documents.plain import read_plain
from tieout.errors import TieoutError
from tieout.model.document import Document, Source
from tieout.text.decoding import decode

LARGEST_DOCUMENT = 10_000_000
LARGEST_WITH_IMAGES = 200_000_000
"""For formats that hold their pictures, which are most of the file and are never unpacked."""

_LATEX = frozenset({".tex", ".ltx", ".latex"})
_MARKDOWN = frozenset({".md", ".markdown", ".mdx", ".qmd", ".rmd"})
_RST = frozenset({".rst", ".rest"})
_OTHER_FORMATS = frozenset(".doc .docx .odt .pptx .xlsx .rtf .html .htm .ipynb".split())


def read_document(path: Path, within: Path | None = None) -> Document:
    """With `within`, nothing outside that folder is read, whether a link or an include leads there."""
    if within and not _real(path).is_relative_to(within.resolve()):
        raise TieoutError(f"{path}: leads outside {within}")
    _refuse_other_formats(path)
    roots = (within,) if within else (path.parent, Path.cwd())
    return _read(
        path, _read_bytes(path), lambda name, extension: _read_included(path.parent, name, extension, roots)
    )


def document_from(name: str, data: bytes) -> Document:
    """Read what a file of that name would hold. Nothing is read from disk, so an include is skipped."""

    def include(included: str, _: str) -> Source:
        raise TieoutError(f"{included}: a document in memory includes no file")

    _refuse_other_formats(Path(name))
    return _read(Path(name), data, include)


def _refuse_other_formats(path: Path) -> None:
    if (suffix := path.suffix.lower()) in _OTHER_FORMATS:
        raise TieoutError(
            f"{path}: {suffix} is not supported; give PDF, Markdown, LaTeX, reStructuredText or plain text"
        )


def _read(path: Path, data: bytes, include: Callable[[str, str], Source]) -> Document:
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        from tieout.documents.pdf.reader import read_pdf

        _refuse_larger(path, len(data), LARGEST_WITH_IMAGES)
        return read_pdf(path.as_posix(), data)
    source = _source_of(path, data)
    if not source.text.strip():
        raise TieoutError(f"{path}: is empty")
    if suffix in _LATEX:
        from tieout.documents.latex.reader import read_latex

        return read_latex(source, include)
    if suffix in _RST or path.name.lower().endswith(".rst.txt"):
        from tieout.documents.rst.reader import read_rst

        return read_rst(source)
    return read_markdown(source) if suffix in _MARKDOWN else read_plain(source)


def read_source(path: Path) -> Source:
    return _source_of(path, _read_bytes(path))


def _read_bytes(path: Path) -> bytes:
    limit = LARGEST_WITH_IMAGES if path.suffix.lower() == ".pdf" else LARGEST_DOCUMENT
    try:
        if not path.is_file():
            cause = (
                "is a folder"
                if path.is_dir()
                else "is not a regular file"
                if path.exists()
                else "no such file"
            )
            raise TieoutError(f"{path}: {cause}")
        _refuse_larger(path, path.stat().st_size, limit)
        return path.read_bytes()
    except OSError as error:
        raise TieoutError(f"{path}: {error.strerror}") from error


def _refuse_larger(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise TieoutError(f"{path}: is larger than the limit of {limit // 10**6} MB for a document")


def _source_of(path: Path, data: bytes) -> Source:
    _refuse_larger(path, len(data), LARGEST_DOCUMENT)
    try:
        text = decode(data)
    except UnicodeDecodeError as error:
        raise TieoutError(f"{path}: is not UTF-8 text (byte {error.start}); save it as UTF-8") from error
    if "\0" in text:
        raise TieoutError(f"{path}: is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")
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
