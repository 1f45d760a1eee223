"""`tieout init`: a first configuration, and a baseline."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from tieout.errors import TieoutError
from tieout.integrations.setup.project import Project, find_project, repository_of
from tieout.integrations.setup.survey import survey
from tieout.measurements.project import open_project
from tieout.policy.baseline import BASELINE_NAME, write_baseline
from tieout.policy.configuration import VERSION
from tieout.policy.configuration_file import OWN
from tieout.render.entries import counted
from tieout.writing import write_atomically

_WIDTH = 100
_SHOWN = 3


def start(folder: Path, baseline: bool) -> list[str]:
    """Return what to tell the user. No file that exists is changed."""
    project = find_project(folder)
    if project.policy.remarks:
        raise TieoutError(project.policy.remarks[0])
    if project.policy.file:
        said = [f"Kept {project.policy.file.as_posix()}, which configures this folder already."]
        said += _record(project) if baseline else []
    else:
        text, said = _configuration(folder, baseline)
        file = folder / OWN
        if os.path.lexists(file):
            raise TieoutError(f"{file.as_posix()}: exists already")
        write_atomically(file, text.encode())
        try:
            project = find_project(folder)
            said += [f"Wrote {file.as_posix()}.", *(_record(project) if baseline else [])]
        except BaseException:
            file.unlink()  # it would name a baseline that is not there
            raise
    return [*said, f"Next: tieout {project.command}"]


def _record(project: Project) -> list[str]:
    named = project.policy.configuration.baseline
    path = project.policy.root / (named or BASELINE_NAME)
    if os.path.lexists(path):
        said = [f"Kept {path.as_posix()}; tieout {project.command} --write-baseline renews it."]
    else:
        count = write_baseline(path, project.checked(baseline=False))
        said = [f"Wrote {path.as_posix()} with {counted(count, 'known finding')}. Only new ones fail."]
    advice = f'To use it, add baseline = "{BASELINE_NAME}" to the top of the configuration.'
    return said if named else [*said, advice]


def _configuration(folder: Path, baseline: bool) -> tuple[str, list[str]]:
    lines = ["# Settings of tieout. Paths start at this folder.", f"version = {VERSION}"]
    lines += [f'baseline = "{BASELINE_NAME}"  # findings that are known, and do not fail'] * baseline
    found = survey(folder)
    if found.papers or not repository_of(folder):
        documents, evidence = found.papers or found.others, found.evidence
        if not documents:
            raise TieoutError("found no document in this folder; name yours: tieout check DOC")
        lines += ["", "[check]", _assignment("documents", documents), _assignment("evidence", evidence)]
    else:
        selection = open_project(folder).selection
        documents, evidence = selection.documents, selection.results
        lines += [
            "",
            "# The audit finds the documents, the results and their scripts by itself.",
            "[audit]",
            "include = []  # more documents",
            "exclude = []  # neither documents nor results",
        ]
    said = [f"Documents: {_some(documents)}", f"Evidence: {_some(evidence) or 'none was found'}"]
    return "\n".join(lines) + "\n", said


def _assignment(key: str, paths: Sequence[str]) -> str:
    quoted = [json.dumps(path, ensure_ascii=False) for path in paths]
    line = f"{key} = [{', '.join(quoted)}]"
    return line if len(line) <= _WIDTH else "\n".join([f"{key} = [", *(f"    {q}," for q in quoted), "]"])


def _some(paths: Sequence[str]) -> str:
    return ", ".join(paths[:_SHOWN]) + f" and {len(paths) - _SHOWN} more" * (len(paths) > _SHOWN)
