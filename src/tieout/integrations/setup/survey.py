"""Finds a folder's papers and their results, by names alone. Results that git ignores count too."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tieout.errors import TieoutError
from tieout.measurements.discovery.kinds import Kind, kind_of
from tieout.runs.record.layout import is_run
from tieout.text.decoding import decode
from tieout.text.own_output import is_own_output

MOST_FILES = 200_000
_MOST_NAMED = 5
"""More files of one kind in one folder, or folders of one name under one, become a pattern."""
_HEAD = 100_000
_BEST_FIRST = ".tex .md .qmd .rmd .rst .ipynb .docx .html .pdf".split()
"""A source is checked in place of what is built from it."""
_PAPER = re.compile(r"(?<![a-z])(?:paper|report|manuscript|thesis|write-?up)s?(?![a-z])", re.IGNORECASE)
_MAIN_FILE = re.compile(r"^[^%\n]*\\documentclass\s*(?:\[[^]]*\])?\s*\{(?!standalone|subfiles)", re.MULTILINE)
_SOURCES = frozenset("search searches sources retrieved".split())
_SAMPLES = frozenset("example examples template templates test tests build dist _build".split())


class Survey(NamedTuple):
    papers: list[str]
    others: list[str]
    """The README, or without one the other documents at the top."""
    evidence: list[str]


def survey(folder: Path) -> Survey:
    files: list[str] = []
    folders: list[str] = []
    for name, is_folder in _walk(folder):
        (folders if is_folder else files).append(name)
    papers = _papers(folder, [PurePosixPath(name) for name in files])
    at_the_top = [name for name in files if "/" not in name and _is_prose(folder / name)]
    readmes = [name for name in at_the_top if name.lower().startswith("readme.")]
    return Survey(papers, readmes or at_the_top, sorted([*folders, *_evidence(folder, files)]))


def _walk(folder: Path) -> Iterator[tuple[str, bool]]:
    """Yield each file, and each folder that is evidence as a whole, with True for the latter."""
    count = 0
    for place, folders, files in os.walk(folder):
        inner = Path(place).relative_to(folder)
        if (count := count + len(files)) > MOST_FILES:
            raise TieoutError(
                f"{folder}: holds more than {MOST_FILES:,} files; run this in a project's folder"
            )
        if inner.name.lower() == "evidence" or (inner.parts and is_run(Path(place))):
            yield inner.as_posix(), True
            folders.clear()
            continue
        folders[:] = [name for name in sorted(folders) if _is_worth_entering(folder, inner / name)]
        yield from (((inner / name).as_posix(), False) for name in sorted(files) if _can_be_listed(name))
        # A results folder is often a link to another disk.
        links = ((inner / name).as_posix() for name in folders if Path(place, name).is_symlink())
        yield from ((link, True) for link in links if _holds_evidence(link))


def _is_worth_entering(folder: Path, inner: Path) -> bool:
    return (
        _can_be_listed(inner.name)
        and inner.name.lower() not in _SAMPLES
        and kind_of(f"{inner.as_posix()}/page.md") is Kind.DOCUMENT
        and not os.path.lexists(folder / inner / "pyvenv.cfg")
    )


def _can_be_listed(name: str) -> bool:
    """A configuration would read these characters as a pattern."""
    return name.isprintable() and name[0] != "." and not set(name) & set("*?\\")


def _papers(folder: Path, files: Sequence[PurePosixPath]) -> list[str]:
    candidates = [file for file in files if file.suffix.lower() in _BEST_FIRST and _is_paper(folder, file)]
    best: dict[PurePosixPath, PurePosixPath] = {}
    for file in sorted(candidates, key=lambda file: _BEST_FIRST.index(file.suffix.lower())):
        best.setdefault(file.with_suffix(""), file)
    sources = [file for file in best.values() if file.suffix.lower() not in (".pdf", ".html")]
    return sorted(map(str, sources or best.values()))


def _is_prose(path: Path) -> bool:
    is_source = path.suffix.lower() in (".md", ".qmd", ".rmd", ".rst", ".docx", ".pptx")
    return is_source and kind_of(f"{path.stem}.md") is Kind.DOCUMENT and not is_own_output(_head(path))


def _is_paper(folder: Path, file: PurePosixPath) -> bool:
    if file.suffix.lower() == ".tex":
        return bool(_MAIN_FILE.search(_head(folder / file)))
    if len(file.parts) == 1:
        is_named = bool(_PAPER.search(file.stem))
    else:
        is_main = file.stem.lower() in ("main", "index") or _PAPER.search(file.stem)
        is_named = bool(len(file.parts) == 2 and _PAPER.search(file.parts[0]) and is_main)
    return is_named and not is_own_output(_head(folder / file))


def _evidence(folder: Path, files: Sequence[str]) -> set[str]:
    results = [name for name in files if kind_of(name) is Kind.RESULT or _is_saved_source(name)]
    others = [name for name in files if kind_of(name) is Kind.DATA and not name.endswith((".yml", ".yaml"))]
    alike = defaultdict(set)
    for file in map(PurePosixPath, results or others):
        if holder := next((above for above in file.parents[-2::-1] if _holds_evidence(str(above))), None):
            alike[f"{holder.parts[0]}/**/{holder.name}"].add(str(holder))
        elif not is_own_output(_head(folder / file)):
            alike[str(file.with_name(f"*{file.suffix}"))].add(str(file))
    return {
        name
        for pattern, names in alike.items()
        for name in ([pattern] if len(names) > _MOST_NAMED else names)
    }


def _is_saved_source(name: str) -> bool:
    return not _SOURCES.isdisjoint(name.lower().split("/")[:-1]) and kind_of(name) is not Kind.SCRIPT


def _holds_evidence(folder: str) -> bool:
    name = folder.rpartition("/")[2]
    return name.lower() in {"evidence", *_SOURCES} or (
        kind_of(f"{name}/a.json") is Kind.RESULT and not _PAPER.search(name)
    )


def _head(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as stream:
        return decode(stream.read(_HEAD), errors="replace")
