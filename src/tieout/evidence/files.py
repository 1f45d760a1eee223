"""Finds the evidence files, and sets aside those that cannot hold results."""

import os
import stat
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from tieout.confinement import OUTSIDE, is_within_reach
from tieout.errors import TieoutError
from tieout.evidence.facets import name_facets
from tieout.evidence.tools import is_tool_file
from tieout.model.observation import Facet
from tieout.model.report import Origin
from tieout.runs.record.layout import is_run
from tieout.text.scripts import SCRIPT_SUFFIXES

MOST_FILES = 50_000

DATA_SUFFIXES = frozenset(".json .jsonl .ndjson .csv .tsv .yaml .yml .log .txt .out .eval".split())
UNREAD_DATA_SUFFIXES = frozenset(
    ".npy .npz .pkl .pickle .parquet .arrow .feather .h5 .hdf5 "
    ".xlsx .xls .ods .db .sqlite .sqlite3 .mat .rds "
    ".gz .bz2 .xz .zst .zip .tar .tgz .7z .pdf .docx .pptx".split()
)
_NO_RESULTS = {
    suffix: reason
    for reason, suffixes in {
        "figure: numbers in images are not read": ".png .jpg .jpeg .gif .svg .webp .bmp .tif .tiff .eps .ico",
        "model weights hold no results": ".pt .pth .ckpt .safetensors .onnx .gguf .bin .tflite .keras",
        "not a result file": ".pyc .so .o .a .dll .exe .lock .sty .cls .bst "
        ".bib .aux .bbl .blg .css .ttf .woff "
        ".woff2 .mp3 .mp4 .wav .flac .ds_store .gitignore .gitkeep",
    }.items()
    for suffix in suffixes.split()
}
_NOTES = frozenset("notes todo plan scratchpad agents claude".split())
_OWN_FOLDER = ".tieout"
"""Snapshots lie there, and are read by their addresses."""
_TOOL_FOLDERS = frozenset(
    ".git .hg .svn __pycache__ node_modules .mypy_cache .pytest_cache .ruff_cache .tox".split()
)


class Unread(NamedTuple):
    path: Path
    reason: str
    may_hold_results: bool


class EvidenceFile(NamedTuple):
    path: Path
    size: int
    content: bytes | None = None
    """For a text that is no file of its own, such as what a traced process printed."""
    is_stream: bool = False
    """A process printed it, so its name says nothing of whose the numbers are."""

    @property
    def origin(self) -> Origin:
        """A number in a script or in an agent's notes was typed, not measured."""
        suffix = self.path.suffix.lower()
        is_note = suffix in (".md", ".txt") and self.path.stem.lower() in _NOTES
        return "generated" if is_note or suffix in SCRIPT_SUFFIXES else "supplied"


def find_files(roots: Sequence[Path], data_only: bool) -> tuple[list[EvidenceFile], list[Unread]]:
    """Walk the roots. A file that is reached twice counts once."""
    found: dict[Path, EvidenceFile | Unread] = {}
    for root in sorted(roots):
        if not os.path.lexists(root):
            raise TieoutError(f"{root}: no such file or folder")
        for entry in _walk(root, frozenset()):
            is_data = entry.path.suffix.lower() in DATA_SUFFIXES | UNREAD_DATA_SUFFIXES - {".pdf"}
            if not data_only or is_data or is_tool_file(entry.path):
                found.setdefault(Path(os.path.realpath(entry.path)), entry)
            if len(found) > MOST_FILES:
                raise TieoutError(f"{root}: holds more than {MOST_FILES:,} files; name the result folders")
    entries = sorted(found.values(), key=lambda entry: entry.path)
    return [e for e in entries if isinstance(e, EvidenceFile)], [e for e in entries if isinstance(e, Unread)]


def _walk(path: Path, above: frozenset[tuple[int, int]]) -> Iterator[EvidenceFile | Unread]:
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
        else:
            for child in (child for child in children if child.name != _OWN_FOLDER):
                yield from _walk(child, above | {identity})
    elif not stat.S_ISREG(status.st_mode):
        yield Unread(path, "not a regular file", not above)
    elif path.suffix.lower() == ".pdf":
        yield EvidenceFile(path, status.st_size)
    else:
        yield by_suffix(path, status.st_size)


def by_suffix(path: Path, size: int) -> EvidenceFile | Unread:
    suffix = path.suffix.lower() or path.name.lower()
    if suffix in _NO_RESULTS and not is_tool_file(path):
        return Unread(path, _NO_RESULTS[suffix], False)
    if suffix in UNREAD_DATA_SUFFIXES:
        return Unread(path, f"{suffix} is not supported; export it as JSON, CSV or text", suffix != ".pdf")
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
        + name_facets("file", path.stem)
        for path, parts in zip(paths, folders, strict=True)
    ]
