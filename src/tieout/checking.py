"""`check`: documents against the evidence that the caller names."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from tieout.checked import Checked
from tieout.errors import TieoutError
from tieout.evidence.files import EvidenceFile
from tieout.examination import examine
from tieout.model.document import Document
from tieout.model.report import Report
from tieout.paths import StrPath, each, paths_of

Held = TypeVar("Held")


def check(
    documents: StrPath | Iterable[StrPath],
    *,
    evidence: StrPath | Iterable[StrPath] | None = None,
    run: StrPath | Iterable[StrPath] = (),
    trust: StrPath | Iterable[StrPath] = (),
    notes: StrPath | Iterable[StrPath] = (),
    plan: StrPath | None = None,
    online: bool = False,
    allow_hosts: str | Iterable[str] = (),
    tolerance: float = 0.0,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Check every number of the documents against the evidence.

    A folder in place of the documents is checked as an AISB submission, against its own logs.
    `evidence` names files or folders, and `run` sealed runs. Without either, the data files under each
    document's folder are used. `trust` holds the public keys, as files or fingerprints, that may have
    signed the runs.
    `notes` names an agent's own files: they back nothing, and show how a bad number reached the text.
    `plan` is a file of planned sections, each of which is then reported on.
    `online` fetches the cited pages; `allow_hosts` lets it reach hosts whose address is not public.
    `tolerance` is a relative slack beyond rounding: 0.001 allows 0.1%.
    `progress` is called with the bytes of evidence read so far, and the total.

    Raises `TieoutError` for a missing path or an unreadable document. An unreadable evidence file is
    listed in the report's `skipped` instead.
    """
    return check_in_full(
        documents,
        evidence=evidence,
        run=run,
        trust=trust,
        notes=notes,
        plan=plan,
        online=online,
        allow_hosts=allow_hosts,
        tolerance=tolerance,
        progress=progress,
    ).report


def check_in_full(
    documents: StrPath | Document | Iterable[StrPath | Document],
    *,
    evidence: StrPath | EvidenceFile | Iterable[StrPath | EvidenceFile] | None = None,
    run: StrPath | Iterable[StrPath] = (),
    trust: StrPath | Iterable[StrPath] = (),
    notes: StrPath | Iterable[StrPath] = (),
    plan: StrPath | None = None,
    online: bool = False,
    allow_hosts: str | Iterable[str] = (),
    tolerance: float = 0.0,
    progress: Callable[[int, int], None] | None = None,
) -> Checked:
    """As `check`. Documents and evidence may also be in memory."""
    given, runs = _listed(documents, Document), paths_of(run)
    if not given:
        raise TieoutError("no document was given")
    paths = [path for path in given if isinstance(path, Path)]
    if folder := next(filter(Path.is_dir, paths), None):
        from tieout.evaluation.submission.checking import check_submission

        extras = len(given) > 1 or evidence is not None or runs or trust or notes or plan
        return check_submission(folder, bool(extras or online or allow_hosts), tolerance, progress)
    is_implied = evidence is None and not runs and bool(paths)
    if evidence is None:
        evidence = [path.parent for path in paths] if is_implied else []
    named = _listed(evidence, EvidenceFile)
    roots = [root for root in named if isinstance(root, Path)]
    found = examine(
        given,
        roots,
        held=[file for file in named if isinstance(file, EvidenceFile)],
        runs=runs,
        trust=each(trust),
        notes=paths_of(notes),
        plan=None if plan is None else paths_of(plan)[0],
        online=online,
        allow_hosts=[allow_hosts] if isinstance(allow_hosts, str) else list(allow_hosts),
        data_only=is_implied,
        tolerance=tolerance,
        progress=progress,
    )
    if is_implied:
        folders = ", ".join(map(Path.as_posix, roots))
        found.notes.insert(0, f"No evidence was named, so the data files under {folders} were used.")
    return Checked(found.report(), found)


def _listed(given: StrPath | Held | Iterable[StrPath | Held], held: type[Held]) -> list[Path | Held]:
    entries: Any = [given] if isinstance(given, str | PathLike | held) else given
    found = (entry if isinstance(entry, held) else paths_of(entry)[0] for entry in entries)
    return list({entry if isinstance(entry, Path) else id(entry): entry for entry in found}.values())
