"""Finds the values of outputs that replaced earlier ones without being computed anew."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from tieout.evidence.formats import read_text
from tieout.model.observation import Observation, Record
from tieout.model.run import Rewrite
from tieout.runs.provenance.attribution import Attribution, Traced
from tieout.runs.record.events import Keep
from tieout.runs.record.layout import KEPT
from tieout.text.decoding import decode

_VERSIONS = 5
_LARGEST = 4_000_000


def rewrites_of(
    run: Path, output: str, path: Path, traced: Sequence[Traced], attribution: Attribution
) -> Iterator[Rewrite]:
    """`output` is the file's path inside the sandbox, and `traced` what it holds in the end."""
    history = attribution.intakes.history
    keeps, file = history.keeps.get(output, []), history.outputs.get(output, 0)
    versions = {keep.file for keep in keeps} | {file}
    suspects = [entry for entry in traced if keeps and _is_uncomputed(entry, versions, attribution)]
    if not suspects or path.stat().st_size > _LARGEST:
        return
    earlier: defaultdict[tuple[object, ...], list[Observation]] = defaultdict(list)
    for keep, content in _earlier_versions(run / KEPT, path.read_bytes(), keeps, file):
        record = Record((run / KEPT / keep.sha256).as_posix(), ())
        for old in read_text(decode(content, errors="replace"), path.suffix.lower(), record)[0]:
            earlier[_slot(old)].append(old)
    for entry in suspects:
        new = entry.observation
        if olds := [old for old in earlier[_slot(new)] if old.value != new.value]:
            yield Rewrite(olds[0], attribution.observation_of(entry), entry.writer.name)


def _slot(observation: Observation) -> tuple[object, ...]:
    """JSON may be laid out anew, so a pointer's line does not count."""
    return observation.key, re.sub(r"^line 1 (?=/)", "", observation.locator)


def _is_uncomputed(entry: Traced, versions: set[int], attribution: Attribution) -> bool:
    provenance = entry.provenance
    if entry.observation.flag:
        return False
    if provenance.origin != "measured" or attribution.producer(provenance).shortcut:
        return True
    # Adding to the old value is arithmetic, but measures nothing.
    intake = attribution.intakes.of(provenance.command)
    files = {passage.writes[0].file for passage in intake.passages}
    is_editor = attribution.work.only_copies(provenance.command) or "awk" in provenance.command.tool
    return is_editor and bool(files) and files <= versions and not intake.inputs


def _earlier_versions(
    kept: Path, content: bytes, keeps: list[Keep], file: int
) -> Iterator[tuple[Keep, bytes]]:
    """Yield the latest first. A kept range is put back into the version that followed it."""
    for keep in keeps[::-1][:_VERSIONS]:
        if (kept / keep.sha256).stat().st_size > _LARGEST:
            return
        old = (kept / keep.sha256).read_bytes()
        if keep.offset is None:
            content, file = old, keep.file
        elif keep.file == file:
            content = content[: keep.offset] + old + content[keep.offset + len(old) :]
        yield keep, content
