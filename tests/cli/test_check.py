import json
import os
import pty
import subprocess
import sys

import pytest
from support import SCORES

import tieout

TRUE, FALSE, UNBACKED = (
    "Mixup has a loss of 0.418.",
    "Cutout has a loss of 0.499.",
    "The latency is 37.25 ms.",
)


@pytest.fixture
def run(write):
    write("scores.json", SCORES["scores.json"])

    def run(text, *options):
        command = [sys.executable, "-m", "tieout", "check", write("paper.md", text), *options]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    return run


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [(TRUE, [], 0), (FALSE, [], 1), (UNBACKED, [], 1), (UNBACKED, ["--fail-on", "fail"], 0)],
)
def test_exit_status(run, text, options, status):
    done = run(text, *options)
    assert (done.returncode, done.stderr) == (status, "")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["gone.md"], "gone.md"),
        (["--evidence", "gone"], "gone"),
        (["--evidence", ""], "empty"),
        (["--format", "xml"], "xml"),
        (["--tolerance", "nan"], "tolerance"),
        (["--colour"], "--colour"),
    ],
)
def test_bad_input_gives_one_line(run, options, cause):
    done = run(TRUE, *options)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in line


def test_failures_come_first_and_passes_on_request(run):
    text = f"{TRUE}\n\n{FALSE}"
    assert "paper.md:1:21" not in run(text).stdout
    output = run(text, "--all").stdout
    assert output.index("paper.md:3:22  contradicted") < output.index("paper.md:1:21  verified")


def test_json_is_the_library_report(run):
    assert json.loads(run(FALSE, "--format", "json").stdout) == tieout.check("paper.md").to_dict()


def test_a_document_cannot_steer_the_terminal(run):
    output = run("The latency \x1b]0;title\x07 is 37.25 ms.").stdout
    assert "37.25" in output
    assert not {"\x1b", "\x07"} & set(output)


def test_progress_shows_on_a_terminal(write):
    write("train.log", "".join(f"step={n} loss=0.{n}\n" for n in range(150_000)))
    at_once = "from tieout.cli import main, progress; progress.QUIET_SECONDS = -1; main.main()"
    screen, terminal = pty.openpty()
    command = [sys.executable, "-c", at_once, "check", write("paper.md", TRUE), "--format", "json"]
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    )
    os.set_blocking(screen, False)
    shown = os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    assert b"Reading evidence" in shown
    assert json.loads(done.stdout)["sources"] == ["train.log"]
