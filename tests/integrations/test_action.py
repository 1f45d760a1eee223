import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from support import ROOT, SCORES, copy_of_the_package, measured_project, tool

from tieout.checking import check_in_full
from tieout.cli.main import commands
from tieout.integrations import github
from tieout.measurements.auditing import audit_in_full

ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
STEPS = {step.get("id"): step for step in ACTION["runs"]["steps"]}
DEFAULTS = {name: about["default"] for name, about in ACTION["inputs"].items()}
HOSTILE = "a'; touch ran; '\"$(touch ran)`touch ran` ${{ 1 }}"


class Runner:
    """Does for a step what GitHub's runner does."""

    def __init__(self, folder):
        self.folder = folder
        self.values = {"steps.python.outputs.python-path": sys.executable}

    def environment(self, step, inputs):
        self.values |= {f"inputs.{name}": value for name, value in (DEFAULTS | inputs).items()}
        for name in ("output", "summary"):
            (self.folder / name).write_text("")
        return {
            **{name: self.values[value.strip("${ }")] for name, value in STEPS[step]["env"].items()},
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(self.folder),
            "GITHUB_ACTION_PATH": str(self.folder / "the action"),
            "GITHUB_OUTPUT": str(self.folder / "output"),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
        }

    def run(self, step, **inputs):
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[step]["run"]]
        done = subprocess.run(
            command, env=os.environ | self.environment(step, inputs), capture_output=True, encoding="utf-8"
        )
        self.values |= {f"steps.{step}.outputs.{name}": value for name, value in self.outputs().items()}
        return done

    def outputs(self):
        text = (self.folder / "output").read_text()
        found = re.findall(r"^(\w+)(?:=(.*)|<<(\w+)\n(.*)\n\3)$", text, re.MULTILINE)
        return {name: short or long for name, short, _, long in found}


@pytest.fixture
def runner(tmp_path_factory):
    return Runner(tmp_path_factory.mktemp("runner"))


@pytest.fixture
def act(runner, monkeypatch, capsys):
    """Call the last script's module in this process, which is quicker."""

    def act(**inputs):
        runner.values["steps.install.outputs.python"] = sys.executable
        for name, value in runner.environment("tieout", inputs).items():
            monkeypatch.setenv(name, value)
        return github.main(), capsys.readouterr().out

    return act


def test_the_steps_install_and_check_and_run_nothing_of_the_inputs_or_the_repository(
    write, runner, offline_pip
):
    copy_of_the_package(runner.folder / "the action")
    for module in ("venv", "pip", "click", "tieout"):
        write(f"{module}.py", "open('ran', 'w')")
    write(f"{HOSTILE}/--online.md", "Mixup has a loss of 0.418.\n\nCutout has a loss of 0.541.\n")
    write(f"{HOSTILE}/{HOSTILE}.json", SCORES["scores.json"])
    installed = runner.run("install")
    assert installed.returncode == 0, installed.stderr

    done = runner.run("tieout", path=HOSTILE, documents="--online.md\n", evidence=f"{HOSTILE}.json")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith(f"::error file={HOSTILE}/--online.md,line=3,col=22,")
    assert "misattributed" in (runner.folder / "summary").read_text(encoding="utf-8")
    outputs = {name: runner.values[about["value"].strip("${ }")] for name, about in ACTION["outputs"].items()}
    assert (outputs["decision"], outputs["cas"]) == ("fail", "0.5")
    assert json.loads(Path(outputs["report"]).read_bytes())["decision"] == "fail"
    (result,) = json.loads(Path(outputs["sarif"]).read_bytes())["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 3

    assert runner.run("tieout", **dict.fromkeys(DEFAULTS, HOSTILE)).returncode == 2
    assert not list(Path().rglob("ran"))


@pytest.mark.parametrize("name", sorted(DEFAULTS.keys() - {"upload-sarif"}))
def test_a_faulty_input_gives_one_error_and_no_command_of_its_own(write, act, name):
    measured_project(write)
    status, printed = act(**{name: f"{HOSTILE}\r\n::add-mask::x\n%0A::stop-commands::x"})
    assert (status, len(printed.splitlines()), "%0A" in printed) == (2, 1, False)
    assert printed.startswith("::error title=tieout could not check::")


def test_with_no_inputs_it_audits_and_fail_on_sets_the_status(write, act, runner):
    measured_project(write, accuracy="88.3")
    status, printed = act()
    assert (status, runner.outputs()["command"]) == (1, "audit")
    assert printed.startswith("::error file=README.md,line=6,")
    assert (act(**{"fail-on": "never"})[0], runner.outputs()["decision"]) == (0, "fail")
    assert act(since="HEAD")[0] == 0


def test_it_checks_the_documents_that_a_subfolder_configures(write, act):
    write("study/tieout.toml", '[check]\ndocuments = ["paper.md"]\nevidence = ["results"]')
    write("study/paper.md", "The latency is 37.25 ms.")
    write("study/results/scores.json", SCORES["scores.json"])
    status, printed = act(path="study")
    assert (status, act(path="study", **{"fail-on": "fail"})[0]) == (1, 0)
    assert printed.startswith("::warning file=study/paper.md,line=1,")


@pytest.mark.parametrize(
    "inputs", [{}, {"documents": "README.md", "evidence": "bench/scores.json"}], ids=["audit", "check"]
)
def test_the_pages_command_gives_an_approval_that_the_next_run_accepts(write, act, runner, inputs):
    measured_project(write, accuracy="88.3")
    key = CliRunner().invoke(commands, ["approve", "--show-key"]).stdout.strip()
    inputs = inputs | {"require-approval": "true", "approvers": key}
    assert act(**inputs)[0] == 1
    page = Path(runner.outputs()["page"]).read_text(encoding="utf-8")
    arguments = shlex.split(re.search(r'tieout (approve [^"<]*)', page)[1])
    examined = (
        check_in_full("README.md", evidence="bench/scores.json") if "documents" in inputs else audit_in_full()
    )
    decisions = [{"id": item.id, "decision": "accept", "reason": "seen"} for item in examined.items]
    exported = {"schema": "tieout.decisions/1", "binding": examined.binding.digest, "reviewer": "Reader"}
    file = write(runner.folder / "decisions.json", exported | {"decisions": decisions})
    assert CliRunner().invoke(commands, [*arguments, "--decisions", str(file)]).exit_code == 0
    assert act(**inputs)[0] == 0
    assert act(**inputs | {"approvers": "0" * 64})[0] == 1
    assert act(**inputs | {"approvers": ""})[0] != 0


def test_no_script_holds_an_expression():
    assert [step for step in STEPS.values() if "${{" in step.get("run", "")] == []


def test_actionlint_accepts_the_workflows_and_the_actions_steps(write):
    # actionlint reads an action's steps only as part of a workflow.
    inputs = {name: {"type": "string", "default": default} for name, default in DEFAULTS.items()}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = write(
        "steps.yml", yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}})
    )
    command = [tool("actionlint"), steps.resolve(), *ROOT.glob(".github/workflows/*.yml")]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
