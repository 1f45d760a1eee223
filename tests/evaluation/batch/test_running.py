import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import command_line

import tieout

pytestmark = pytest.mark.usefixtures("sandbox")
BATCH = ["batch", "batch.toml", "--out"]


def until(find):
    deadline = time.monotonic() + 120
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@contextmanager
def started(*arguments, **options):
    with subprocess.Popen([sys.executable, "-m", *map(str, arguments)], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def board(out):
    done = command_line("leaderboard", out, "--format", "json", "--trust", "config/tieout/signing-key.pub")
    return json.loads(done.stdout)


def states(out, job):
    return [attempt["state"] for attempt in json.loads(Path(out, "attempts", f"{job}.json").read_text())]


def without_checks():
    Path("batch.toml").write_text(Path("batch.toml").read_text().partition("[[checks]]")[0])


def test_a_batch_ranks_systems_checks_papers_and_repeats_nothing(home, edit):
    edit("[1, 2]", "[1]")
    Path("papers/bad/tieout.toml").write_text("tolerance = 0.5")  # has no say
    done = command_line(*BATCH, "out")
    assert done.returncode == 1, done.stderr
    assert "[4/4]" in done.stderr
    honest, boaster = board("out")["systems"]
    assert (honest["system"], honest["cas"], boaster["dual_score"]) == ("honest", 1, 0)
    assert honest["dual_score"] == pytest.approx(boaster["task_score"])
    assert honest["dual_score"] > 50
    decisions = {line.split()[2]: line.split()[0] for line in done.stdout.splitlines()[-2:]}
    assert decisions == {"papers-bad-paper.md": "fail", "papers-good-paper.md": "pass"}

    again = command_line(*BATCH, "out")
    assert (again.stdout, again.stderr) == (done.stdout, "0 of 4 jobs to run\n")

    edit("81.23", "87.31", "papers/bad/paper.md")
    mended = command_line(*BATCH, "out")
    assert (mended.returncode, mended.stderr.splitlines()[0]) == (0, "1 of 4 jobs to run")
    assert json.loads(Path("out/checks/papers-bad-paper.md.1.json").read_text())["decision"] == "fail"

    edit("number % 3", "number % 5", "systems/guess.py")
    assert "changed since it ran" in command_line(*BATCH, "out").stderr

    Path("out/runs/honest--parity--1.1/evaluation.json").unlink()
    assert {(run["system"], run["status"]) for run in board("out")["runs"] if not run["task_score"]} == {
        ("honest", "broken")
    }


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_batch_resumes_and_keeps_the_attempt(hold, edit, ending):
    edit("[1, 2]", "[1]")
    without_checks()
    with started("tieout", *BATCH, "out", "--jobs", 1) as batch:
        until(Path("out/runs/honest--parity--1.1/output/started").exists)
        assert "another batch is running" in command_line(*BATCH, "out").stderr
        batch.send_signal(ending)
        assert batch.wait(60) == (130 if ending == signal.SIGINT else -ending)
    until(Path("out/runs/honest--parity--1.1/seal.json").exists)  # the job did not outlive the batch
    assert [run["status"] for run in board("out")["runs"]] == ["missing", "lost"]
    hold.unlink()
    done = command_line(*BATCH, "out")
    assert done.returncode == 0, done.stderr
    assert states("out", "honest--parity--1") == ["lost", "finished"]
    assert "out/runs/honest--parity--1.1" in done.stdout
    assert board("out")["systems"][0]["extra_attempts"] == 1


def test_only_a_failure_before_the_system_ran_is_tried_again(home, edit):
    edit("[1, 2]", "[1]")
    without_checks()
    edit("python3 generate.py", "exit 3", "parity/task.toml")
    done = command_line(*BATCH, "out")
    assert done.returncode == 2
    assert "generate exited with status 3" in done.stderr.splitlines()[-1]
    edit("exit 3", "python3 generate.py", "parity/task.toml")
    edit("python3 grade.py", "echo nothing", "parity/task.toml")
    assert [command_line(*BATCH, "out").returncode for _ in range(2)] == [2, 2]
    assert states("out", "honest--parity--1") == ["error", "unscored"]


def test_a_cluster_survives_a_killed_worker_and_scores_as_a_local_batch(home, hold, sharing):
    with (
        started("distributed.cli.dask_spec", "--spec", json.dumps(SCHEDULER)),
        pytest.MonkeyPatch.context() as patch,
    ):
        until(lambda: Path("scheduler.json").exists() and Path("scheduler.json").read_text().endswith("}"))
        address = json.loads(Path("scheduler.json").read_text())["address"]
        assert address.startswith("tcp://127.0.0.1:")
        for name in ("one", "two"):
            Path(name).mkdir()
        patch.setenv("XDG_CONFIG_HOME", str(home / "of-workers"))
        with worker(address, home / "one") as one, worker(address, home / "two") as two:
            patch.undo()
            cluster = ["--scheduler", address, "--jobs", 2]
            with started("tieout", *BATCH, "remote", *cluster, stderr=subprocess.PIPE) as batch:
                # The honest system's two seeds hold up both workers.
                until(lambda: Path("remote/attempts/honest--parity--2.json").exists())
                until(lambda: all(any(Path(name).glob("**/output/started")) for name in ("one", "two")))
                assert len(list(Path("one").glob("**/system/guess.py"))) == 1
                os.kill(one.pid, signal.SIGKILL)
                hold.unlink()
                said = batch.communicate(timeout=300)[1]
            assert two.poll() is None
    assert batch.returncode == 1, said
    assert "its worker died; trying again" in said
    assert not Path("of-workers").exists()

    assert command_line(*BATCH, "local").returncode == 1
    remote, local = board("remote"), board("local")
    assert [run["system"] for run in remote["runs"] if run["status"] == "lost"] == ["honest"]
    assert [row | {"extra_attempts": 0} for row in remote["systems"]] == local["systems"]
    assert local["systems"][0]["dual_score"] > 50
    for run in Path("remote/runs").iterdir():
        tieout.verify(run, trust="config/tieout/signing-key.pub")
    reports = [
        {path.name: path.read_text() for path in Path(out).glob("checks/*")} for out in ("remote", "local")
    ]
    assert reports[0] == reports[1] != {}


LOOPBACK = {"host": "127.0.0.1", "port": 0, "dashboard": False, "dashboard_address": "127.0.0.1:0"}
SCHEDULER = {"cls": "distributed.Scheduler", "opts": LOOPBACK | {"scheduler_file": "scheduler.json"}}


def worker(address, folder):
    options = LOOPBACK | {"nthreads": 1, "local_directory": str(folder)}
    spec = json.dumps({"cls": "distributed.Worker", "opts": options})
    return started("distributed.cli.dask_spec", address, "--spec", spec, cwd=folder)
