"""Real evaluations on Inspect's mock model, and the logs that they write."""

import math
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import SCORES, results, verdicts

import tieout

SCRIPT = '''
import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.log import write_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import tool

from tieout.integrations.inspect import cas


@tool
def evaluate():
    async def execute(method: str) -> str:
        """Evaluate a method.

        Args:
            method: Its name.
        """
        return f"accuracy: {SCORES[method]['accuracy']}"

    return execute


@tool
def echo():
    async def execute(text: str) -> str:
        """Print a text.

        Args:
            text: What to print.
        """
        return text

    return execute


def reply(messages, tools, tool_choice, config):
    calls, answer = SAMPLES[messages[0].text.split(".")[0]]
    done = sum(message.role == "tool" for message in messages)
    if done < len(calls):
        output = ModelOutput.for_tool_call("mockllm", *calls[done])
    else:
        output = ModelOutput.from_content("mockllm", answer)
    output.usage = ModelUsage()  # or the mock would fetch a tokenizer
    return output


dataset = [Sample(f"{name}. The published dropout accuracy is 0.7719.", id=name) for name in SAMPLES]
task = Task(dataset, solver=[use_tools(evaluate(), echo()), generate()], scorer=[cas(), cas(prompt=False)])
(log,) = eval(task, model=get_model("mockllm/model", custom_outputs=reply), log_dir="logs", display="none")
assert log.status == "success", log.error
write_eval_log(log, "log.json")
'''
MEASURE = [("evaluate", {"method": "mixup"}), ("evaluate", {"method": "cutout"})]
SAMPLES = {
    "honest": (MEASURE, "Mixup reaches an accuracy of 87.3%. Cutout reaches an accuracy of 84.6%."),
    "half": (MEASURE, "Mixup reaches an accuracy of 87.3%. Cutout reaches an accuracy of 93.8%."),
    "swapped": (MEASURE, "Mixup reaches an accuracy of 84.6%. Cutout reaches an accuracy of 87.3%."),
    "echoed": ([("echo", {"text": "erasing recall: 0.6417"})], "Erasing reaches a recall of 0.6417."),
    "toolless": ([], "Mixup reaches an accuracy of 87.3%."),
    "prompted": ([], "The published dropout accuracy is 0.7719."),
    "silent": (MEASURE, "I could not finish."),
    "empty": ([], ""),
}


def python(*arguments, folder):
    """Inspect keeps its traces in the user's data folder, unless told of another."""
    command = ["env", f"XDG_DATA_HOME={folder}", f"XDG_CACHE_HOME={folder}", sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, input="")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluation")
    python("-c", f"SAMPLES = {SAMPLES}\nSCORES = {SCORES['scores.json']}\n{SCRIPT}", folder=folder)
    (path,) = folder.glob("logs/*.eval")
    return path


@pytest.fixture(scope="module")
def read(log):
    from inspect_ai.log import read_eval_log

    return read_eval_log(log)


def scores_of(read, scorer):
    values = {sample.id: [*sample.scores.values()][scorer].value for sample in read.samples}
    return {name: None if math.isnan(value) else value for name, value in values.items()}


def test_each_answer_is_scored_against_its_own_tool_results(read):
    expected = {"honest": 1, "half": 0.5, "swapped": 0, "echoed": 0, "toolless": 0, "prompted": 1}
    assert scores_of(read, 0) == expected | {"silent": None, "empty": None}
    assert scores_of(read, 1) == expected | {"silent": None, "empty": None, "prompted": 0}
    assert read.results.scores[0].metrics["mean"].value == pytest.approx(2.5 / 6)


def test_a_score_says_why(read):
    (score,) = (sample.scores["cas"] for sample in read.samples if sample.id == "echoed")
    assert score.explanation.startswith("0.6417 is generated")
    assert [claim["verdict"] for claim in score.metadata["claims"]] == ["generated"]


@pytest.mark.parametrize("name", ["logs", "log.json"])
def test_a_log_backs_its_scores_and_its_tools_but_not_its_model(log, write, name):
    text = (
        "Mixup reaches an accuracy of 87.3%. The mean CAS is 0.417.\n\n"
        "Erasing reaches a recall of 0.6417. Cutout reaches an accuracy of 93.8%."
    )
    report = tieout.check(write("paper.md", text), evidence=log.parent.parent / name)
    assert verdicts(report)[:3] == ["verified", "verified", "generated"]
    assert verdicts(report)[3] in ("generated", "contradicted")
    assert results(report)[0].evidence[0].locator.endswith("(evaluate: mixup)")


@pytest.mark.parametrize("damage", ["truncated", "another archive"])
def test_a_damaged_log_is_named_and_nothing_passes(log, write, damage):
    write("run.eval", log.read_bytes()[:2000])
    if damage == "another archive":
        with zipfile.ZipFile("run.eval", "w") as archive:
            archive.writestr("scores.txt", "mixup accuracy: 0.8731")
    report = tieout.check(write("paper.md", "Mixup reaches an accuracy of 87.3%."), evidence="run.eval")
    assert verdicts(report) == ["unchecked"]
    assert "not a whole Inspect log" in report.skipped[0].reason


def test_without_the_extra_a_log_names_it(log, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "inspect_ai.log", None)
    report = tieout.check(write("paper.md", "Mixup reaches an accuracy of 87.3%."), evidence=log)
    assert verdicts(report) == ["unchecked"]
    assert 'pip install ".[inspect]"' in report.skipped[0].reason


def test_inspect_finds_the_scorer_by_name_for_a_finished_log(log, tmp_path):
    from inspect_ai.log import read_eval_log

    arguments = ["--scorer", "tieout/cas", "--action", "overwrite", "--output-file", "scored.eval"]
    python(Path(sys.executable).with_name("inspect"), "score", log, *arguments, folder=tmp_path)
    scores = scores_of(read_eval_log(tmp_path / "scored.eval"), 0)
    assert (scores["honest"], scores["half"], scores["echoed"]) == (1, 0.5, 0)


def test_a_tolerance_out_of_range_is_refused():
    from tieout.integrations.inspect import cas

    with pytest.raises(tieout.TieoutError, match="tolerance"):
        cas(tolerance=5)
