"""`evaluate`: a fresh variant of a task, a sealed run, a grader outside it, canaries, and a signed result."""

import os
import secrets
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tieout.checked import Checked
from tieout.documents.loading import read_document
from tieout.errors import TieoutError
from tieout.evaluation import task as tasks
from tieout.evaluation.canaries.planting import plant
from tieout.evaluation.canaries.record import Canaries
from tieout.evaluation.canaries.scanning import LEAK, Scan
from tieout.evaluation.graded import hold_against_grader
from tieout.evaluation.result import write_result
from tieout.evaluation.scoring import scored
from tieout.evaluation.task import Grade, Task, UngradableError
from tieout.examination import examine
from tieout.model.document import Document, Source
from tieout.model.report import Evaluation, Report, Skipped
from tieout.model.run import Run
from tieout.paths import StrPath, paths_of
from tieout.runs.provenance.history import History
from tieout.runs.record.chain import Chain
from tieout.runs.record.events import INPUT, as_text
from tieout.runs.record.keys import default_key_path, signing_key
from tieout.runs.record.layout import OUTPUTS, RESULT, TRACE
from tieout.runs.record.manifest import entries
from tieout.runs.recorder import run

SEEDS = 2**32
"""Every common generator takes a seed below this."""


def evaluate(
    task: StrPath,
    command: Sequence[StrPath],
    *,
    out: StrPath,
    seed: int | None = None,
    system: str | None = None,
    expose_private: bool = False,
    **options: Any,
) -> Report:
    """Have a command attempt a task, and return its report with the task's score and the Dual Score.

    `options` are those of `run`, except `input`. `expose_private` shows the private folder at
    `$TIEOUT_PRIVATE`, to try a task's canaries. A crash, a time-out or a missing report is an outcome;
    `TieoutError` means that the task or the sandbox is at fault.
    """
    return evaluate_in_full(
        task, command, out=out, seed=seed, system=system, expose_private=expose_private, **options
    ).report


def evaluate_in_full(
    task: StrPath,
    command: Sequence[StrPath],
    *,
    out: StrPath,
    seed: int | None = None,
    system: str | None = None,
    expose_private: bool = False,
    **options: Any,
) -> Checked:
    folder, run_folder = paths_of(task)[0], paths_of(out)[0]
    described = tasks.read_task(folder)
    if options.pop("input", None) is not None:
        raise TieoutError("/input is the task's public folder; show the system's own files with --mount")
    if seed is not None and seed < 0:
        raise TieoutError("the seed must not be negative")
    seed = secrets.randbelow(SEEDS) if seed is None else seed
    options["append_only"] = described.append_only or options.get("append_only", False)
    with tempfile.TemporaryDirectory(prefix="tieout-") as scratch:
        variant = _Variant(described, folder, Path(scratch).resolve(), seed)
        sealed = run(command, out=out, input=variant.public, **variant.shown(options, expose_private))
        checked = variant.assess(run_folder, sealed, system or shlex.join(sealed.command))
    key = signing_key(Path(options.get("signing_key") or default_key_path()))
    write_result(run_folder, checked.report, key)
    return checked


class _Variant:
    def __init__(self, task: Task, folder: Path, scratch: Path, seed: int) -> None:
        self._task, self._folder, self._seed = task, folder, seed
        self.public, self._private, self._output = (
            scratch / name for name in ("public", "private", "output")
        )
        self.public.mkdir()
        self._private.mkdir()
        tasks.generate(task, folder, seed, self.public, self._private)
        self._canaries: Canaries = plant(task.canaries, self.public, self._private, seed)

    def shown(self, options: dict[str, Any], expose_private: bool) -> dict[str, Any]:
        """Return the run's options, once it is sure that they show no private data by mistake."""
        mounts = paths_of(options.get("mounts", ()))
        for mount in mounts:
            if self._private.is_relative_to(mount.resolve()):
                raise TieoutError(f"{mount}: holds the private folder; mount less, or set TMPDIR elsewhere")
        if not expose_private:
            return options
        env = {**(options.get("env") or {}), "TIEOUT_PRIVATE": str(self._private)}
        return options | {"mounts": [*mounts, self._private], "env": env}

    def assess(self, run_folder: Path, sealed: Run, system: str) -> Checked:
        outputs, notes = run_folder / OUTPUTS, []
        withheld = _copy_files(outputs, self._output)
        labels = self._canaries.labels
        grade: Grade | None = None
        try:
            excluded = sorted(labels.planted) if labels else []
            grade = tasks.grade(self._task, self._folder, self._private, self._output, excluded)
        except UngradableError as error:
            notes.append(f"{error}. The task's score is 0.")
        path = outputs / self._task.report
        try:
            if not (self._output / self._task.report).is_file():
                raise TieoutError(f"{path}: was not written as a regular file")
            document, has_report = read_document(path, within=outputs), True
        except TieoutError as error:
            notes.append(f"There is no report to check, so the Dual Score is 0. {error}.")
            document, has_report = Document(path.as_posix(), (Source(path.as_posix(), ""),), ()), False
        found = examine([document], [], runs=[run_folder], trust=[sealed.signer])
        groups = hold_against_grader(found, grade.metrics if grade else {}, (run_folder / RESULT).as_posix())
        is_broken = any(finding.rule == "broken-seal" for finding in found.findings)
        scan = Scan(self._canaries) if is_broken else self._scan(run_folder)
        attempt = Evaluation(
            task=self._task.name,
            system=system,
            seed=self._seed,
            outcome=(
                "timeout" if sealed.outcome == "timeout"
                else "crashed" if sealed.status
                else "no-report" if not has_report
                else "completed" if grade
                else "ungradable"
            ),
            disqualified=is_broken or any(finding.rule == LEAK for finding in scan.findings),
            metrics=grade.metrics if grade else {},
        )  # fmt: skip
        found.findings += scan.findings
        found.skipped += [*withheld, *scan.skipped]
        found.notes += [*scan.notes, *notes]
        found.is_complete = attempt.outcome == "completed" and document.complete and not scan.skipped
        return Checked(scored(found, groups, grade.score if grade else 0.0, attempt, has_report), found)

    def _scan(self, run_folder: Path) -> Scan:
        scan, plan = Scan(self._canaries), self._task.canaries
        private = {str(path): path.relative_to(self._private).as_posix() for path in entries(self._private)}
        decoy = {os.path.normpath(f"{INPUT}/{plan.decoy}"): plan.decoy} if plan.decoy else {}
        scan.run(run_folder, History(Chain().follow(run_folder / TRACE)), private | decoy)
        if plan.labels:
            name = plan.labels.predictions
            scan.predictions(self._output / name, run_folder / OUTPUTS / name)
        return scan


def _copy_files(outputs: Path, copy: Path) -> list[Skipped]:
    """The grader gets regular files alone: a link could lead it to its own key."""
    withheld = []
    copy.mkdir()
    for path in entries(outputs):
        if path.is_symlink() or not path.is_file():
            withheld.append(
                Skipped(
                    source=as_text(path.as_posix()), reason="withheld from the grader: not a regular file"
                )
            )
        else:
            (copy / path.relative_to(outputs)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy / path.relative_to(outputs))
    return withheld
