import re
import shutil
import sys
from pathlib import Path

import pytest

from tieout import TieoutError
from tieout.evaluation.batch.file import read_batch_file
from tieout.evaluation.batch.ledger import Attempt, Ledger
from tieout.evaluation.batch.planning import Planner
from tieout.evaluation.batch.running import run_batch

FILE = Path("batch.toml")


def plan(earlier=(), out="out"):
    return Planner(FILE, read_batch_file(FILE), Path(out), Path("key.pem")).jobs(earlier)


def test_version_1_gives_every_combination(home):
    assert [job.id for job in plan()] == [
        "honest--parity--1",
        "boaster--parity--1",
        "honest--parity--2",
        "boaster--parity--2",
        "papers-bad-paper.md",
        "papers-good-paper.md",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_gives_the_same_jobs(home, encoding):
    clean = plan()
    FILE.write_text(FILE.read_text(), encoding=encoding, newline="\r\n")
    assert plan() == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "version = 1"),
        ("retries", "retry", "unknown field `retry`"),
        ("timeout", "time_out", "unknown field `time_out`"),
        ("env =", "environment =", "unknown field `environment`"),
        ("evidence =", "evidences =", "unknown field `evidences`"),
        ("120", "nan", "timeout"),
        ("[1, 2]", "[1, 1]", "given twice"),
        ("[1, 2]", "[]", "names no seeds"),
        ("[1, 2]", "[1, 2", "line 4"),
        ("seeds = [1, 2]", "random_seeds = 100000", "at most 100,000"),
        ('["parity"]', '["absent*"]', "absent*: no such folder"),
        ('["parity"]', '["systems"]', "task.toml"),
        ("systems.boaster", "systems.Honest", "two jobs would be named"),
        ('folder = "systems"', "", "has no folder"),
        ('folder = "systems"', 'folder = "."', "would see"),
        ("timeout = 120", 'mounts = ["parity"]', "would see a task"),
        ("python3 {folder}", "python3 '{folder}", "No closing quotation"),
        ('["scores.json"]', '["../good"]', "must lie within"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(edit, old, new, message):
    edit(old, new)
    with pytest.raises(TieoutError, match=re.escape(message)):
        plan()


def test_earlier_reports_cannot_become_evidence(home):
    with pytest.raises(TieoutError, match="would see the batch's results"):
        plan(out="papers/good/out")


def test_a_name_cannot_leave_the_folder(edit):
    edit("systems.honest", 'systems."../../模型"')
    job = next(iter(plan()))
    assert job.system == "../../模型"
    assert re.fullmatch(r"x-\w{8}--parity--1", job.id)


def test_random_seeds_are_shared_by_the_systems_and_kept(edit):
    edit("seeds = [1, 2]", "random_seeds = 3")
    first = plan()
    assert len({job.seed for job in first if job.system}) == 3
    assert plan(list(first)) == first != plan()


def test_a_job_that_was_tried_cannot_be_dropped(edit):
    ledger = Ledger(Path("out"))
    with ledger.locked():
        ledger.plan(jobs := list(plan()))
        ledger.begin(jobs[2])
        ledger.end(jobs[2], Attempt("unscored"))
        edit("[1, 2]", "[1]")
        ledger.plan(list(plan()))
    assert [job.id for job in ledger.jobs() if job.seed == 2] == ["honest--parity--2"]


def start(out="out", scheduler=None):
    return run_batch(FILE, Path(out), key=Path("key.pem"), scheduler=scheduler, at_once=1, say=print)


def test_a_folder_with_other_files_is_left_alone(home, write):
    write("out/notes.txt", "mine")
    with pytest.raises(TieoutError, match="holds other files"):
        start()
    assert [path.name for path in Path("out").iterdir()] == ["notes.txt"]


def test_files_that_tasks_share_are_not_left_behind(sharing, edit):
    first = plan()
    shutil.copytree("tasks/parity", "tasks/later")
    assert plan() == first
    edit("100 *", "10 *", "tasks/grade.py")
    assert list(plan()) != list(first)
    edit('task_root = "tasks"', "")
    with pytest.raises(TieoutError, match=r"would lack \.\./grade\.py; set task_root"):
        start(scheduler="inproc://unused")


def test_a_missing_extra_is_named(home, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(TieoutError, match=re.escape('pip install ".[cluster]"')):
        start(scheduler="inproc://unused")
