"""The baseline: the failing results and errors of one day, so that only later ones fail."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tieout.errors import TieoutError
from tieout.model.report import ACCUSING, Report
from tieout.policy.binding import relative
from tieout.policy.items import Item
from tieout.policy.stored import read_stored
from tieout.rules.catalogue import LOW_CAS
from tieout.writing import write_atomically

if TYPE_CHECKING:
    from tieout.checked import Checked

BASELINE_FORMAT = "tieout.baseline/1"
BASELINE_NAME = "tieout-baseline.json"
_STALE_SHOWN = 3


class Entry(Struct, frozen=True, order=True, kw_only=True):
    """It has no line, so that it survives edits around it, and the file merges well."""

    file: str
    """From the baseline's folder."""
    command: Literal["check", "audit"]
    words: str
    number: str
    """As it is written. Empty for a finding."""
    known_as: str
    """The verdict or the rule."""

    @property
    def identity(self) -> tuple[str, ...]:
        return self.file, self.words, self.number, "" if self.number else self.known_as


class Baseline(Struct, frozen=True, kw_only=True):
    schema: str = BASELINE_FORMAT
    entries: tuple[Entry, ...]


def read_baseline(path: Path) -> Baseline:
    return read_stored(path, Baseline, BASELINE_FORMAT, "a baseline")


def write_baseline(path: Path, checked: "Checked") -> int:
    """Return the number of entries that this check gave. Those of other documents and commands stay."""
    if checked.is_partial:
        raise TieoutError(
            "a baseline is written from a whole audit; with --since it would lose older entries"
        )
    earlier = read_baseline(path).entries if os.path.lexists(path) else ()
    superseded = set(_in_reach(earlier, path, checked))
    entries = [entry for _, entry in _entries(checked, path)]
    baseline = Baseline(entries=tuple(sorted([*entries, *(e for e in earlier if e not in superseded)])))
    write_atomically(path, msgspec.json.format(msgspec.json.encode(baseline), indent=2) + b"\n")
    return len(entries)


def with_baseline(checked: "Checked", path: Path) -> Report:
    """Mark what the baseline holds as known. Each entry answers for one item."""
    unused: defaultdict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry in read_baseline(path).entries:
        if entry.command == checked.command:
            unused[entry.identity].append(entry)
    known = set()
    for item, entry in _entries(checked, path):
        # A number that was only in doubt, and is now accused, is news.
        alike = [e for e in unused[entry.identity] if e.known_as in ACCUSING or item.name not in ACCUSING]
        if alike:
            unused[entry.identity].remove(min(alike, key=lambda e: e.known_as != item.name))
            known.add(item.subject)
    report = checked.report
    notes = [f"Known from {path.as_posix()}, and so not failing: {len(known)}."]
    left = [entry for entries in unused.values() for entry in entries]
    if not checked.is_partial and (stale := _in_reach(left, path, checked)):
        named = ", ".join(f"{e.number or e.known_as} in {e.file}" for e in stale[:_STALE_SHOWN])
        more = ", …" * (len(stale) > _STALE_SHOWN)
        notes.append(f"Stale in the baseline: {len(stale)} ({named}{more}). --write-baseline drops them.")
    return replace(
        report,
        claims=tuple(replace(c, known=True) if c in known else c for c in report.claims),
        findings=tuple(replace(f, known=True) if f in known else f for f in report.findings),
        notes=(*report.notes, *notes),
    )


def _entries(checked: "Checked", path: Path) -> Iterator[tuple[Item, Entry]]:
    """An incomplete check and a low CAS are never known: each would hide whatever came later."""
    base = path.parent.resolve()
    for item in checked.items:
        if item.kind != "gap" and item.name != LOW_CAS:
            file = relative(item.position.file, base)
            yield (
                item,
                Entry(
                    file=file,
                    command=checked.command,
                    words=item.anchor,
                    number=item.text,
                    known_as=item.name,
                ),
            )


def _in_reach(entries: Sequence[Entry], path: Path, checked: "Checked") -> list[Entry]:
    """Return the entries that this check can speak of: those of its own files, and of files that are gone."""
    base, found = path.parent.resolve(), checked.examination
    names = {
        *(source.name for document in found.documents for source in document.sources),
        *(item.position.file for item in checked.items),
        *(run.as_posix() for run in found.runs),
        *found.collection.sources,
    }
    seen = {relative(name, base) for name in names}
    return [
        entry
        for entry in entries
        if entry.command == checked.command and (entry.file in seen or not os.path.lexists(base / entry.file))
    ]
