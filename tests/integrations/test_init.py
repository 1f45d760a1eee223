import shutil
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import ROOT, SCORES, git, measured_project

import tieout
from tieout.cli.main import commands

MAIN = "\\documentclass{article}\n\\begin{document}\nMixup has a loss of 0.418.\n\\end{document}\n"
DATA = SCORES["scores.json"]


def call(*arguments):
    return CliRunner().invoke(commands, arguments, catch_exceptions=False)


def written():
    return tomllib.loads(Path("tieout.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("files", "documents", "evidence"),
    [
        (
            {
                "paper/main.tex": MAIN,
                "paper/main.pdf": "",
                "paper/intro.tex": "Text.",
                "results/a/b.json": DATA,
            },
            ["paper/main.tex"],
            ["results"],
        ),
        (
            {"a.tex": MAIN, "plot.tex": "\\documentclass[tikz]{standalone}", "old.tex": f"% {MAIN}"},
            ["a.tex"],
            [],
        ),
        (
            {"report.md": "Text.", "report.docx": "", "README.md": "Text.", "searches/one.json": {}},
            ["report.md"],
            ["searches"],
        ),
        (
            {
                'Paper "é".md': "Text.",
                "package.json": {},
                "code/metrics.csv": "",
                "node_modules/a/log.txt": "",
            },
            ['Paper "é".md'],
            ["code/metrics.csv"],
        ),
        (
            {
                "README.md": "Text.",
                **{f"seed{n}.log": "" for n in range(9)},
                "report.md": "<!-- tieout.report -->",
            },
            ["README.md"],
            ["*.log"],
        ),
        (
            {"speed.rst": "Text.", "AGENTS.md": "Text.", "evidence/tests/a.txt": ""},
            ["speed.rst"],
            ["evidence"],
        ),
        (
            {"README.md": "Text.", "b.md": "Text.", **{f"tools/t{n}/results/a.json": {} for n in range(6)}},
            ["README.md"],
            ["tools/**/results"],
        ),
        ({"paper.md": "Text.", "table.csv": "", "examples/paper.tex": MAIN}, ["paper.md"], ["table.csv"]),
    ],
)
def test_it_finds_the_papers_and_their_evidence(write, files, documents, evidence):
    for name, content in files.items():
        write(name, content)
    assert call("init").output.endswith("Next: tieout check\n")
    assert written() == {"version": 1, "check": {"documents": documents, "evidence": evidence}}


def test_a_bare_check_then_works_with_results_that_are_ignored_linked_or_sealed(write, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("disk")
    write(elsewhere / "scores.json", DATA)
    write("paper/main.tex", MAIN)
    write(".gitignore", "results")
    Path("results").symlink_to(elsewhere)
    shutil.copytree(ROOT / "tests/fixtures/run-1", "first")
    git("init")
    call("init")
    assert written()["check"]["evidence"] == ["first", "results"]
    assert call("check").exit_code == 0


def test_a_repository_without_a_paper_is_audited(write):
    measured_project(write)
    said = call("init").output
    assert "Documents: README.md\nEvidence: bench/scores.json\n" in said
    assert said.endswith("Next: tieout audit\n")
    assert call("audit").exit_code == 0


@pytest.mark.parametrize("command", ["audit", "check"])
def test_with_a_baseline_only_new_findings_fail(write, command):
    measured_project(write, accuracy="88.3")
    document = Path("README.md") if command == "audit" else Path("README.md").rename("paper.md")
    assert "with 1 known finding." in call("init", "--baseline").output
    assert call(command).exit_code == 0
    write(document, document.read_text().replace("84.6", "85.6"))
    assert call(command).exit_code == 1
    kept = Path("tieout-baseline.json").read_bytes()
    assert "--write-baseline renews it" in call("init", "--baseline").output
    assert Path("tieout-baseline.json").read_bytes() == kept


@pytest.mark.parametrize(
    ("name", "text"), [("tieout.toml", "# mine\n"), ("pyproject.toml", "[tool.tieout]\n")]
)
def test_a_configuration_is_never_overwritten_or_hidden(write, name, text):
    measured_project(write)
    write(name, text)
    said = call("init", "--baseline").output
    assert f"Kept {name}" in said
    assert 'add baseline = "tieout-baseline.json"' in said
    assert {path.name: path.read_text() for path in Path().glob("*.toml")} == {name: text}


@pytest.mark.parametrize(
    ("files", "cause"), [({}, "found no document"), ({"paper.md": b"\xff\x00\x01"}, "paper.md")]
)
def test_a_failure_leaves_nothing_behind(write, files, cause):
    for name, content in files.items():
        write(name, content)
    with pytest.raises(tieout.TieoutError, match=cause):
        call("init", "--baseline")
    assert [path.name for path in Path().iterdir()] == list(files)
