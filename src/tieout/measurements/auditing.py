"""`audit`: a check of a repository's documents, whose evidence must come from committed scripts."""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from tieout.checked import Checked
from tieout.measurements.project import Project, open_project
from tieout.measurements.review import Review
from tieout.model.report import Report
from tieout.paths import StrPath, paths_of
from tieout.settling import Demands, settle


def audit(
    repository: StrPath = ".",
    *,
    rerun: bool = False,
    fix: bool = False,
    write: bool = False,
    since: str | None = None,
    staged: bool = False,
    online: bool = False,
    allow_hosts: Iterable[str] = (),
    on_run: Callable[[str], None] | None = None,
    config: StrPath | bool = True,
    baseline: StrPath | bool = True,
    require_approval: bool | None = None,
    approvers: StrPath | Iterable[StrPath] = (),
    approval: StrPath | None = None,
) -> Report:
    """Check that each result in a repository's documents comes from a committed script or a cited URL.

    `rerun` runs those scripts on a clean copy, and calls `on_run` with each command as it starts. Without it
    none of the repository's code runs.
    `fix` puts a diff in the report. `write` applies that diff, and the report then tells what is left.
    `since` names a commit: only claims that changed after it, or whose results or code did, are checked.
    `staged` counts what is staged as committed, and leaves out untracked documents: for a commit hook.
    `online` fetches cited pages, from private addresses only if they are in `allow_hosts`.
    `config`, `baseline`, `require_approval`, `approvers` and `approval` are as in `check`.

    Raises `TieoutError` for a missing folder, one without documents, or a faulty configuration.
    """
    return audit_in_full(
        repository,
        rerun=rerun,
        fix=fix,
        write=write,
        since=since,
        staged=staged,
        online=online,
        allow_hosts=allow_hosts,
        on_run=on_run,
        config=config,
        baseline=baseline,
        require_approval=require_approval,
        approvers=approvers,
        approval=approval,
    ).report


def audit_in_full(
    repository: StrPath = ".",
    *,
    rerun: bool = False,
    fix: bool = False,
    write: bool = False,
    since: str | None = None,
    staged: bool = False,
    online: bool = False,
    allow_hosts: Iterable[str] = (),
    on_run: Callable[[str], None] | None = None,
    config: StrPath | bool = True,
    baseline: StrPath | bool = True,
    require_approval: bool | None = None,
    approvers: StrPath | Iterable[StrPath] = (),
    approval: StrPath | None = None,
) -> Checked:
    (folder,), hosts = paths_of(repository), tuple(allow_hosts)
    project = open_project(folder, staged, config)
    with tempfile.TemporaryDirectory(prefix="tieout-", ignore_cleanup_errors=True) as scratch:
        runner = None

        def reviewed(project: Project) -> Review:
            nonlocal runner
            review = Review(project, since, online, hosts)
            if rerun:
                runner = runner or review.runner(Path(scratch), on_run)
                review.remeasure(runner)
            return review

        review = reviewed(project)
        revisions = review.revisions() if fix or write else []
        if write and revisions:
            for revision in revisions:
                revision.write()
            earlier, review = review, reviewed(open_project(folder, staged, config))
            review.notes = list(dict.fromkeys([*review.notes, *earlier.notes]))
            review.notes.append(f"Wrote {', '.join(revision.path.as_posix() for revision in revisions)}.")
        checked = review.checked()
        diff = "".join(line for revision in revisions for line in revision.diff())
        checked = checked.with_report(replace(checked.report, diff=diff))
    return settle(checked, Demands(baseline, require_approval, approvers, approval))
