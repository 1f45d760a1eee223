"""`check`: documents against the evidence that the caller names."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar, cast

from msgspec.structs import replace

from tieout.checked import Checked
from tieout.documents.loading import NOTEBOOK, document_from, read_document
from tieout.errors import TieoutError
from tieout.evidence.files import EvidenceFile
from tieout.examination import examine
from tieout.in_memory import InMemory, document_bytes, evidence_bytes
from tieout.model.document import Document
from tieout.model.report import Report, Skipped
from tieout.paths import StrPath, each, one_or_several, path_of, paths_of
from tieout.policy.binding import folder_of
from tieout.policy.choice import choose_policy, spelled
from tieout.policy.enforcement import enforce
from tieout.policy.selection import default_documents, default_evidence, excluded_evidence
from tieout.settling import Demands, settle

_EXCLUDED = "excluded by the configuration"

Given = StrPath | InMemory
Held = TypeVar("Held", Document, EvidenceFile)


def check(
    documents: Given | Iterable[Given] | None = None,
    *,
    evidence: Given | Iterable[Given] | None = None,
    run: StrPath | Iterable[StrPath] = (),
    trust: StrPath | Iterable[StrPath] = (),
    notes: StrPath | Iterable[StrPath] = (),
    plan: StrPath | None = None,
    online: bool = False,
    allow_hosts: str | Iterable[str] = (),
    tolerance: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    config: StrPath | bool = True,
    baseline: StrPath | bool = True,
    require_approval: bool | None = None,
    approvers: StrPath | Iterable[StrPath] = (),
    approval: StrPath | None = None,
) -> Report:
    """Check every number of the documents against the evidence.

    A `str` is a path. Text and data go in an `InMemory`, as documents or as evidence.
    A folder in place of the documents is checked as an AISB submission, against its own logs.
    `evidence` names files or folders, and `run` sealed runs. Without either, the data files under each
    document's folder are used. A notebook's own outputs always count, and then no folder is implied.
    `trust` holds the public keys, as files or fingerprints, that may have
    signed the runs.
    `notes` names an agent's own files: they back nothing, and show how a bad number reached the text.
    `plan` is a file of planned sections, each of which is then reported on.
    `online` fetches the cited pages; `allow_hosts` lets it reach hosts whose address is not public.
    `tolerance` is a relative slack beyond rounding: 0.001 allows 0.1%.
    `config` names a configuration. True takes the nearest one at or above the documents, and False none.
    Without documents, those that it lists are checked. An argument outranks what it says.
    `baseline` names a file of known findings. True takes the configuration's, and False none.
    `require_approval` passes only with a record, at `approval` or beside the documents, that one of the
    `approvers` signed for these documents and this evidence. They are public keys, like `trust`.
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
        config=config,
        baseline=baseline,
        require_approval=require_approval,
        approvers=approvers,
        approval=approval,
    ).report


def check_in_full(
    documents: Given | Document | Iterable[Given | Document] | None = None,
    *,
    evidence: Given | EvidenceFile | Iterable[Given | EvidenceFile] | None = None,
    run: StrPath | Iterable[StrPath] = (),
    trust: StrPath | Iterable[StrPath] = (),
    notes: StrPath | Iterable[StrPath] = (),
    plan: StrPath | None = None,
    online: bool = False,
    allow_hosts: str | Iterable[str] = (),
    tolerance: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    config: StrPath | bool = True,
    baseline: StrPath | bool = True,
    require_approval: bool | None = None,
    approvers: StrPath | Iterable[StrPath] = (),
    approval: StrPath | None = None,
) -> Checked:
    """As `check`. Documents and evidence may also have been read already."""
    demands = Demands(baseline, require_approval, approvers, approval)
    given, runs = [] if documents is None else _listed(documents, Document, _document_of), paths_of(run)
    if documents is not None and not given:
        raise TieoutError("no document was given")
    paths = [path for path in given if isinstance(path, Path)]
    if folder := next(filter(Path.is_dir, paths), None):
        extras = len(given) > 1 or evidence is not None or runs or trust or notes or plan
        has_extras = bool(extras or online or allow_hosts)
        return _check_submission(folder, has_extras, config, demands, tolerance or 0.0, progress)
    policy = choose_policy(config, _home_of(paths) if given else Path())
    in_memory = [
        source for document in given if isinstance(document, Document) for source in document.sources
    ]
    if not given:
        listed = _without_included(default_documents(policy))
        given, paths = [*listed], [Path(document.name) for document in listed]
    remarks = []
    # A notebook brings its evidence with it.
    homes = [path.parent for path in paths if path.suffix.lower() != NOTEBOOK]
    is_implied = evidence is None and not runs and bool(homes) and not policy.configuration.check.evidence
    if evidence is None:
        evidence = homes if is_implied else [] if runs else default_evidence(policy)
    named = _listed(evidence, EvidenceFile, _file_of)
    roots = [root for root in named if isinstance(root, Path)]
    if is_implied:
        folders = ", ".join(map(Path.as_posix, roots))
        remarks.append(f"No evidence was named, so the data files under {folders} were used.")
    excluded = excluded_evidence(policy, roots)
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
        without=excluded,
        policy=policy,
        tolerance=tolerance,
        progress=progress,
    )
    found.held |= {source.name: source.text.encode(errors="replace") for source in in_memory}
    found.notes[:0] = remarks
    found.skipped += [Skipped(source=path.as_posix(), reason=_EXCLUDED) for path in excluded]
    enforce(found)
    return settle(Checked(found.report(), found), demands)


def _check_submission(
    folder: Path,
    has_extras: bool,
    config: StrPath | bool,
    demands: Demands,
    tolerance: float,
    progress: Callable[[int, int], None] | None,
) -> Checked:
    from tieout.evaluation.submission.checking import check_submission

    checked = check_submission(folder, has_extras, tolerance, progress)
    names_files = not isinstance(config, bool) or not isinstance(demands.baseline, bool)
    if names_files or demands.require_approval or each(demands.approvers) or demands.approval is not None:
        raise TieoutError(
            f"{folder}: a submission is judged by the benchmark's rules alone; "
            "for a configuration, a baseline or an approval, name its paper"
        )
    remarks = choose_policy(True, folder, top=folder.resolve()).remarks
    return checked.with_report(replace(checked.report, notes=(*checked.report.notes, *remarks)))


def _home_of(paths: Sequence[Path]) -> Path | None:
    """Return the folder from which a configuration is looked for."""
    return spelled(folder_of(map(str, paths)), paths[0].parent) if paths else None


def _without_included(paths: Sequence[Path]) -> list[Document]:
    """A pattern may match a paper and the sections that it includes, which are not papers themselves."""
    documents = [read_document(path) for path in paths]
    included = {Path(source.name).resolve() for document in documents for source in document.sources[1:]}
    return [d for d in documents if Path(d.name).resolve() not in included] or documents


def _listed(given: object, held: type[Held], read: Callable[[InMemory], Held]) -> list[Path | Held]:
    """What is given twice counts once."""
    found: dict[object, Path | Held] = {}
    named: dict[str, InMemory] = {}
    for entry in [given] if isinstance(given, held) else one_or_several(given):
        if isinstance(entry, InMemory):
            name = Path(entry.name).as_posix()
            if named.setdefault(name, entry) is not entry:
                raise TieoutError(
                    f"two things in memory are called {name}; a report could not tell them apart"
                )
            found[name] = read(entry)
        elif isinstance(entry, held):
            found[id(entry)] = entry
        else:
            path = path_of(cast(StrPath, entry))  # it refuses what is no path
            found[path] = path
    return list(found.values())


def _document_of(given: InMemory) -> Document:
    return document_from(given.name, document_bytes(given))


def _file_of(given: InMemory) -> EvidenceFile:
    content = evidence_bytes(given)
    return EvidenceFile(Path(given.name), len(content), content)
