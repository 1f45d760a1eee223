"""The GitHub Action: one check gives the annotations, the job summary, the reports and the outputs."""

import os
import secrets
import shlex
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tieout.checked import Checked
from tieout.checking import check_in_full
from tieout.errors import TieoutError
from tieout.integrations.setup.project import find_project
from tieout.measurements.auditing import audit_in_full
from tieout.render.formats import rendered
from tieout.render.text import printable
from tieout.runs.record.keys import is_fingerprint

_FAILING = {"review": ("review", "fail"), "fail": ("fail",), "never": ()}
_DEMANDED = {"": None, "true": True, "false": False}
_FILES = {"report": "json", "page": "html", "sarif": "sarif"}
_ONLY_FOR = {"documents": "check", "evidence": "check", "trust": "check", "since": "audit"}


def main() -> int:
    try:
        failing = _FAILING[_choice("fail-on", *_FAILING)]
        checked = _checked()
        _publish(checked)
    except (TieoutError, OSError) as error:
        _print(f"::error title=tieout could not check::{printable(str(error)).replace('%', '%25')}\n")
        return 2
    return int(checked.report.decision in failing)


def _checked() -> Checked:
    # The working folder stays the workspace, from which GitHub reads the paths of annotations.
    folder = _folder()
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a long name)
        raise TieoutError(f"{folder}: no such folder; does a step check the repository out first?")
    project = find_project(folder)
    command = _choice("command", "", "check", "audit") or (
        "check" if _input("documents") else project.command
    )
    for name, owner in _ONLY_FOR.items():
        if _input(name) and owner != command:
            raise TieoutError(f"the input {name} is for {owner}, but the command is {command}")
    shared: dict[str, Any] = {
        "online": _choice("online", "false", "true") == "true",
        "require_approval": _DEMANDED[_choice("require-approval", *_DEMANDED)],
        "approvers": _keys("approvers"),
    }
    if command == "audit":
        return audit_in_full(folder, since=_input("since") or None, **shared)
    documents = _paths("documents")
    return check_in_full(
        documents or None,
        evidence=_paths("evidence") or None,
        trust=_keys("trust"),
        config=project.policy.file or bool(documents),
        **shared,
    )


def _approve_command(checked: Checked) -> str:
    """What the review page tells a person to run, at the top of their own clone."""
    words: list[object] = ["--audit", _folder()] if checked.command == "audit" else [*_paths("documents")]
    if checked.command == "check" and (file := checked.examination.policy.file):
        words += ["--config", file]
    words += [word for path in _paths("evidence") for word in ("--evidence", path)]
    words += [word for key in _keys("trust") for word in ("--trust", key)]
    return shlex.join(["tieout", "approve", *map(str, words)])


def _publish(checked: Checked) -> None:
    # Outside the workspace, so that no later check takes them for evidence.
    folder = Path(tempfile.mkdtemp(prefix="tieout-", dir=os.environ.get("RUNNER_TEMP")))
    files = {output: folder / f"report.{form}" for output, form in _FILES.items()}
    for output, form in _FILES.items():
        files[output].write_bytes(rendered(checked, form, approve_command=_approve_command(checked)).encode())
    _print(rendered(checked, "github"))
    _append("GITHUB_STEP_SUMMARY", rendered(checked, "markdown"))
    report = checked.report
    cas = "" if report.scores.cas is None else report.scores.cas
    _set_outputs({"decision": report.decision, "cas": cas, "command": checked.command, **files})


def _set_outputs(outputs: Mapping[str, object]) -> None:
    end = secrets.token_hex(16)
    _append("GITHUB_OUTPUT", "".join(f"{name}<<{end}\n{value}\n{end}\n" for name, value in outputs.items()))


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with Path(path).open("ab") as stream:
            stream.write(text.encode())


def _print(text: str) -> None:
    sys.stdout.buffer.write(text.encode())


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def _lines(name: str) -> list[str]:
    return [line.strip() for line in _input(name).split("\n") if line.strip()]


def _folder() -> Path:
    return Path(_input("path") or ".")


def _paths(name: str) -> list[Path]:
    return [_folder() / line for line in _lines(name)]


def _keys(name: str) -> list[str | Path]:
    return [line if is_fingerprint(line) else _folder() / line for line in _lines(name)]


def _choice(name: str, *allowed: str) -> str:
    """The first is the default."""
    given = _input(name).lower() or allowed[0]
    if given not in allowed:
        raise TieoutError(
            f"the input {name} must be one of {', '.join(filter(None, allowed))}, not {given!r}"
        )
    return given


if __name__ == "__main__":
    sys.exit(main())
