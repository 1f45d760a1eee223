"""Finds the evidence files, and sets aside those that cannot hold results."""

import io
import os
import stat
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tieout.confinement import OUTSIDE, is_within_reach
from tieout.errors import TieoutError
from tieout.evidence import compression
from tieout.evidence.facets import name_facets
from tieout.evidence.tools import is_tool_file
from tieout.model.observation import Facet
from tieout.model.report import Origin
from tieout.runs.record.layout import is_run
from tieout.text.scripts import SCRIPT_SUFFIXES
from tieout.writing import PARTIAL

MOST_FILES = 50_000
DEEPEST_FOLDER = 100


class Form(Enum):
    """What a file holds, once it is unpacked."""

    TEXT = "text"
    EVENTS = "TensorBoard events"
    XLSX = "XLSX"
    PARQUET = "Parquet"
    NPY = "a NumPy array"
    NPZ = "a NumPy archive"
    SQLITE = "SQLite"


BINARY_SUFFIXES = {
    suffix: form
    for form, suffixes in {
        Form.XLSX: ".xlsx .xlsm",
        Form.PARQUET: ".parquet .pq",
        Form.NPY: ".npy",
        Form.NPZ: ".npz",
        Form.SQLITE: ".sqlite .sqlite3 .db",
    }.items()
    for suffix in suffixes.split()
}
JOURNAL_ENDINGS = ("-wal", "-journal")
DATA_SUFFIXES = frozenset(".json .jsonl .ndjson .csv .tsv .yaml .yml .log .txt .out .eval".split())
_NOT_READ = {
    suffix: reason.format(suffix)
    for reason, suffixes in {
        "{} is not supported; export it as JSON, CSV or text": ".arrow .feather .h5 .hdf5 .mat .rds "
        ".docx .pptx",
        "{} is not supported; save it as XLSX or CSV": ".xls .xlsb .ods",
        "an archive of several files; unpack it": ".zip .tar .tgz .7z",
        "a pickle, which is never loaded; save JSON or plain arrays": ".pkl .pickle",
    }.items()
    for suffix in suffixes.split()
}
_MAY_BE_DATA = frozenset({*DATA_SUFFIXES, *BINARY_SUFFIXES, *compression.SUFFIXES, *_NOT_READ})
_NO_RESULTS = {
    suffix: reason
    for reason, suffixes in {
        "figure: numbers in images are not read": ".png .jpg .jpeg .gif .svg .webp .bmp .tif .tiff .eps .ico",
        "model weights hold no results": ".pt .pth .ckpt .safetensors .onnx .gguf .bin .tflite .keras",
        "not a result file": ".pyc .so .o .a .dll .exe .lock .sty .cls .bst "
        ".bib .aux .bbl .blg .css .ttf .woff "
        ".woff2 .mp3 .mp4 .wav .flac .ds_store .gitignore .gitkeep",
        "a journal of SQLite, which is read with its database": " ".join(
            suffix + ending
            for suffix, form in BINARY_SUFFIXES.items()
            for ending in (*JOURNAL_ENDINGS, "-shm")
            if form is Form.SQLITE
        ),
    }.items()
    for suffix in suffixes.split()
}
_NOTES = frozenset("notes todo plan scratchpad agents claude".split())
_OWN_FOLDER = ".tieout"
"""Snapshots lie there, and are read by their addresses."""
_TOOL_FOLDERS = frozenset(
    ".git .hg .svn __pycache__ node_modules .mypy_cache .pytest_cache .ruff_cache .tox".split()
)

_Identity = tuple[int, int]


class Unread(NamedTuple):
    path: Path
    reason: str
    may_hold_results: bool


class EvidenceFile(NamedTuple):
    path: Path
    size: int
    """Unpacked, once the file is recognised."""
    content: bytes | None = None
    """For a text that is no file of its own, such as what a traced process printed."""
    is_stream: bool = False
    """A process printed it, so its name says nothing of whose the numbers are."""
    compression: str = ""
    form: Form | None = None
    """None until the file is recognised."""

    @property
    def suffix(self) -> str:
        """That of the content: `.csv` for `scores.CSV.gz`."""
        return _unpacked_name(self.path).suffix.lower()

    @property
    def origin(self) -> Origin:
        """A number in a script or in an agent's notes was typed, not measured."""
        suffix = self.suffix
        is_note = suffix in (".md", ".txt") and _unpacked_name(self.path).stem.lower() in _NOTES
        return "generated" if is_note or suffix in SCRIPT_SUFFIXES else "supplied"

    @property
    def journals(self) -> list[Path]:
        """The files beside a database that hold changes which it does not have yet."""
        beside = [Path(f"{self.path}{ending}") for ending in JOURNAL_ENDINGS] if self.content is None else []
        return [path for path in beside if path.is_file() and not path.is_symlink() and path.stat().st_size]

    def open(self) -> BinaryIO:
        """Return the content, which of a compressed file can be read only from start to end."""
        stream = self.path.open("rb") if self.content is None else io.BytesIO(self.content)
        return compression.unpacking(stream, self.compression) if self.compression else stream

    def open_seekable(self, most_unpacked: int) -> BinaryIO:
        if not self.compression:
            return self.open()
        with self.open() as stream:
            data = stream.read(most_unpacked + 1)
        if len(data) > most_unpacked:
            raise TieoutError(f"unpacks to more than the limit of {most_unpacked // 10**6} MB")
        return io.BytesIO(data)


def _unpacked_name(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in compression.SUFFIXES else path


def find_files(roots: Sequence[Path], data_only: bool) -> tuple[list[EvidenceFile], list[Unread]]:
    """Walk the roots. A file that is reached twice counts once."""
    found: dict[Path, EvidenceFile | Unread] = {}
    walked: set[_Identity] = set()
    for root in sorted(roots):
        if not os.path.lexists(root):
            raise TieoutError(f"{root}: no such file or folder")
        for entry in _walk(root, frozenset(), walked):
            if not data_only or entry.path.suffix.lower() in _MAY_BE_DATA or is_tool_file(entry.path):
                found.setdefault(Path(os.path.realpath(entry.path)), entry)
            if len(found) > MOST_FILES:
                raise TieoutError(f"{root}: holds more than {MOST_FILES:,} files; name the result folders")
    entries = sorted(found.values(), key=lambda entry: entry.path)
    return [e for e in entries if isinstance(e, EvidenceFile)], [e for e in entries if isinstance(e, Unread)]


def _walk(path: Path, above: frozenset[_Identity], walked: set[_Identity]) -> Iterator[EvidenceFile | Unread]:
    if not is_within_reach(path):  # some readers open a file in native code, which nothing else binds
        yield Unread(path, f"leads {OUTSIDE}", True)
        return
    try:
        status = path.stat()
        children = sorted(path.iterdir()) if stat.S_ISDIR(status.st_mode) else []
    except OSError as error:
        yield Unread(path, error.strerror or "cannot be opened", True)
        return
    identity = status.st_dev, status.st_ino
    if stat.S_ISDIR(status.st_mode):
        if identity in above:
            yield Unread(path, "a link to a folder above it", False)
        elif above and (path.name in _TOOL_FOLDERS or (path / "pyvenv.cfg").exists()):
            yield Unread(path, "a tool's own folder", False)
        elif above and is_run(path):
            yield Unread(path, "a recorded run; name it with --run", False)
        elif len(above) > DEEPEST_FOLDER:
            yield Unread(path, f"lies more than {DEEPEST_FOLDER} folders deep", True)
        elif identity not in walked:  # links may lead to one folder in countless ways
            walked.add(identity)
            for child in (child for child in children if child.name != _OWN_FOLDER):
                yield from _walk(child, above | {identity}, walked)
    elif not stat.S_ISREG(status.st_mode):
        yield Unread(path, "not a regular file", not above)
    elif path.suffix.lower() == ".pdf":
        yield EvidenceFile(path, status.st_size)
    else:
        yield by_suffix(path, status.st_size)


def by_suffix(path: Path, size: int) -> EvidenceFile | Unread:
    suffix = _unpacked_name(path).suffix.lower() or path.name.lower()
    if suffix in _NO_RESULTS and not is_tool_file(path):
        return Unread(path, _NO_RESULTS[suffix], False)
    if suffix in _NOT_READ:
        return Unread(path, _NOT_READ[suffix], True)
    if suffix == ".pdf":
        return Unread(path, ".pdf is not supported; export it as JSON, CSV or text", False)
    if path.name.startswith(".") and suffix == PARTIAL:
        return Unread(path, "left by a write that was interrupted", False)
    if path.name.startswith(("~$", "._", ".~lock.")):
        return Unread(path, "left by Office or macOS beside the real file", False)
    return EvidenceFile(path, size)


def path_facets(paths: Sequence[Path]) -> list[tuple[Facet, ...]]:
    """Return what each path says, less the folders that all of them share."""
    folders = [Path(os.path.abspath(path)).parent.parts for path in paths]  # noqa: PTH100 (links keep their names)
    shared = len([*takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))])
    return [
        tuple(
            facet
            for depth, name in enumerate(parts[shared:])
            for facet in name_facets(f"folder {depth}", name)
        )
        + name_facets("file", _unpacked_name(path).stem)
        for path, parts in zip(paths, folders, strict=True)
    ]
