"""Lists the texts of a run that may hold results: its outputs, and what else was written."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tieout.evidence.facets import name_facets
from tieout.evidence.files import EvidenceFile, Form, Unread, by_suffix
from tieout.evidence.recognition import recognised
from tieout.model.observation import Facet
from tieout.runs.provenance import authorship
from tieout.runs.provenance.authorship import Authorship
from tieout.runs.provenance.history import History, Passage
from tieout.runs.record.events import Map, Output, Write, as_text
from tieout.runs.record.layout import OUTPUTS, TRACE
from tieout.runs.record.manifest import entries
from tieout.text.scripts import SCRIPT_SUFFIXES


class Exhibit(NamedTuple):
    file: EvidenceFile
    authorship: Authorship
    output: str = ""
    """Its path inside the sandbox, if it is a file that still stands."""
    facets: tuple[Facet, ...] = ()


def exhibits_of(run: Path, history: History) -> Iterator[Exhibit | Unread]:
    standing = {event.path: event.file for _, event in history.others if isinstance(event, Output)}
    mapped = {event.file for _, event in history.others if isinstance(event, Map)}
    for path in entries(run / OUTPUTS):
        inside = as_text(f"/{path.relative_to(run).as_posix()}")
        number = standing.get(inside, 0)
        if path.is_symlink():
            yield Unread(path, "a link, which is never followed out of a run", False)
        elif isinstance(file := by_suffix(path, path.stat().st_size), Unread):
            yield file
        elif file.suffix not in SCRIPT_SUFFIXES:
            files, amiss = recognised([file])
            yield from amiss
            for file in files:
                yield from _of_output(file, inside, history.passages.get(number, []), number in mapped)
    for passage in _vanished(history, set(standing.values())):
        name = run / f"{TRACE}#{passage.writes[0].n}"
        if not passage.is_whole:
            yield Unread(name, f"more was written to {passage.path} than a trace holds", True)
        stem = posixpath.splitext(posixpath.basename(passage.path))[0]
        yield Exhibit(
            EvidenceFile(name, len(passage.content), passage.content, is_stream=True),
            authorship.of_passage(passage),
            facets=name_facets("file", stem) if passage.path.startswith("/") else (),
        )


def _of_output(
    file: EvidenceFile, inside: str, passages: Sequence[Passage], was_mapped: bool
) -> Iterator[Exhibit | Unread]:
    written = authorship.of_file(file.path, passages, was_mapped)
    if written is None:
        yield Unread(file.path, "holds bytes that no traced write put there, as through a memory map", True)
    elif file.form is Form.SQLITE and file.journals:
        yield Unread(file.path, "a database that was left open; close it before the run ends", True)
    elif written.parts:
        is_packed = file.compression or file.form is not Form.TEXT
        yield Exhibit(file, authorship.of_packed(passages) if is_packed else written, inside)


def _vanished(history: History, standing: set[int]) -> Iterator[Passage]:
    for command in (history.outside, *history.commands):
        # Of a file that a command rewrote again and again, its last word counts.
        final = {passage.path for file, passage in command.passages.items() if file in standing}
        last = {passage.path: passage for passage in command.passages.values() if passage.path not in final}
        for path, passage in last.items():
            suffix = posixpath.splitext(path)[1].lower()
            is_data = isinstance(by_suffix(Path(path), 0), EvidenceFile) and suffix not in SCRIPT_SUFFIXES
            if is_data and not passage.is_binary:
                yield passage
        for reply in command.replies:
            said = Write(n=reply.n, path="a model's reply", file=0, size=len(reply.text), text=reply.text)
            if reply.text:
                yield Passage(command, [said])
