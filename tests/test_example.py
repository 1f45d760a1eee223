import json
import shutil
import subprocess
import sys

import click
import pytest
from support import ROOT, all_pass, results, rules

import tieout
from tieout.render.text import render


@pytest.fixture(autouse=True)
def in_the_clone(monkeypatch):
    monkeypatch.chdir(ROOT)


def check(name, evidence="examples/spirals/results"):
    return tieout.check(f"examples/spirals/{name}", evidence=evidence)


def test_the_paper_passes():
    assert check("paper.md").decision == "pass"


def test_the_flawed_paper_has_its_four_mistakes():
    report = check("flawed.md")
    assert [(c.line, c.text) for c in results(report) if c.verdict not in ("verified", "derived")] == [
        (8, "0.056"),
        (9, "99.4"),
    ]
    assert sorted(rules(report)) == ["setting-mismatch", "wrong-ranking"]


def test_the_readme_shows_real_output():
    shown = (ROOT / "README.md").read_text(encoding="utf-8").split("```text\n")[1].split("```")[0]
    assert shown in click.unstyle(render(check("flawed.md"), everything=False))


def test_a_fresh_run_of_the_experiment_backs_the_paper(tmp_path):
    subprocess.run([sys.executable, shutil.copy("examples/spirals/experiment.py", tmp_path)], check=True)
    assert all_pass(check("paper.md", tmp_path / "results"))


def shape(data, path=""):
    if isinstance(data, dict):
        return {entry for key, value in data.items() for entry in shape(value, f"{path}/{key}")}
    if isinstance(data, list):
        return {entry for value in data for entry in shape(value, f"{path}[]")}
    return {(path, type(data))}


def test_the_report_keeps_every_field_of_version_1(tmp_path):
    stored = json.loads((ROOT / "tests/fixtures/report-1.json").read_text(encoding="utf-8"))
    (tmp_path / "plot.png").touch()
    report = check("flawed.md", ["examples/spirals/results", tmp_path]).to_dict()
    assert report["schema"] == stored["schema"]
    assert shape(stored) <= shape(report)
    assert [claim["id"] for claim in report["claims"]] == [claim["id"] for claim in stored["claims"]]
