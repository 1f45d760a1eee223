import shutil
import subprocess
import sys
from pathlib import Path

import yaml
from support import ROOT, copy_of_the_package, git, measured_project


def test_the_real_pre_commit_stops_commits_that_break_a_number(
    write, offline_pip, monkeypatch, tmp_path_factory
):
    hooks = copy_of_the_package(tmp_path_factory.mktemp("hooks"))
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    for arguments in (["init"], ["add", "--all"], ["commit", "--message", "Release"]):
        git(*arguments, cwd=hooks)
    source = {
        "repo": str(hooks),
        "rev": git("rev-parse", "HEAD", cwd=hooks).stdout.strip(),
        "hooks": [
            {"id": "tieout-audit"},
            {"id": "tieout-check", "args": ["README.md", "--evidence", "bench/scores.json"]},
        ],
    }
    write(".pre-commit-config.yaml", yaml.safe_dump({"repos": [source]}))
    measured_project(write)
    for name in ("PRE_COMMIT_HOME", "VIRTUALENV_OVERRIDE_APP_DATA"):
        monkeypatch.setenv(name, str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("VIRTUALENV_NO_PERIODIC_UPDATE", "1")
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], check=True, capture_output=True)

    def commit(*names):
        for name in names:
            write(name, Path(name).read_text().replace("0.8731", "0.8842").replace("87.3", "88.4"))
        return git("commit", "--all", "--message", "Measure again", check=False)

    only_evidence = commit("bench/run.py", "bench/scores.json")
    assert only_evidence.returncode == 1
    assert only_evidence.stderr.count("README.md:6:11  contradicted  87.3") == 2, only_evidence.stderr
    with_the_text = commit("README.md")
    assert (with_the_text.returncode, with_the_text.stderr.count("Passed")) == (0, 2), with_the_text.stderr
