import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent

SCORES = {
    "scores.json": {
        "baseline": {"accuracy": 0.8123, "loss": 0.5412},
        "mixup": {"accuracy": 0.8731, "loss": 0.4177},
        "cutout": {"accuracy": 0.8456, "loss": 0.4689},
    }
}


def results(report):
    return [claim for claim in report.claims if claim.kind == "result"]


def verdicts(report):
    return [claim.verdict for claim in results(report)]


def texts(report):
    return [claim.text for claim in results(report)]


def all_pass(report):
    return bool(verdicts(report)) and set(verdicts(report)) <= {"verified", "derived"}


def rules(report):
    return [finding.rule for finding in report.findings]


def table(*rows):
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([header, "|---" * len(rows[0]) + "|", *body]) + "\n"


def events(run, kind=None):
    lines = (run / "trace.jsonl").read_text(encoding="utf-8").split("\n")[:-1]
    return [event for event in map(json.loads, lines) if kind in (None, event["event"])]


def kept(run):
    return [(run / "kept" / event["sha256"]).read_bytes() for event in events(run, "keep")]


def command_line(*arguments, **options):
    command = [sys.executable, "-m", "tieout", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **{"input": ""} | options)


def tool(name):
    """Return the path of a program. Without it a test is skipped, but in CI it fails."""
    path = shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def all_commands():
    """Return every command of the command line, by the words that call it."""
    from tieout.cli.reference import each_command

    return dict(each_command())


def flags_of(command):
    """Return the options that its help shows."""
    options = (param for param in command.params if param.param_type_name == "option" and not param.hidden)
    return [flag for option in options for flag in (*option.opts, *option.secondary_opts)]


def git(*arguments, **options):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgSign=false"]
    return subprocess.run(
        ["git", *identity, *map(str, arguments)], capture_output=True, text=True, **{"check": True} | options
    )


def measured_project(write, accuracy="87.3"):
    """Commit, in the working folder, a README with a script and its result."""
    write(
        "bench/run.py", f"import json\njson.dump({SCORES['scores.json']}, open('bench/scores.json', 'w'))\n"
    )
    write("bench/scores.json", SCORES["scores.json"])
    rows = ("baseline", "81.2"), ("mixup", accuracy), ("cutout", "84.6")
    write("README.md", "# Augment\n\n" + table(("Method", "Accuracy (%)"), *rows))
    git("init", "--quiet")
    git("add", "--all")
    git("commit", "--quiet", "--message", "Measure")


def copy_of_the_package(folder):
    """Copy what a build needs, as it is now."""
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    return folder
