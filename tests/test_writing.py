"""A limit on the size of files stands in for a full disk. Its signal, if not ignored, kills in mid-write."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import measured_project

import tieout
from tieout.checking import check_in_full
from tieout.sources.stored import read_store

PRELUDE = """
import resource, signal, sys
signal.signal(signal.SIGXFSZ, signal.{})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
"""
MAIN = "from tieout.cli.main import main; main()"
CHECK = "check README.md --evidence bench/scores.json"
WRITERS = {
    "report": (f"{CHECK} --output report.json", "report.json"),
    "baseline": (f"{CHECK} --baseline known.json --write-baseline", "known.json"),
    "approval": (
        "approve README.md --evidence bench/scores.json --decisions .decisions.json",
        "README.md.approval.json",
    ),
    "timing": ("bench --out timing.json --trials 3 -- true", "timing.json"),
}
failures = pytest.mark.parametrize("is_killed", [False, True], ids=["full disk", "kill"])


def run(arguments, code=MAIN):
    return subprocess.run(
        [sys.executable, "-B", "-c", code, *arguments.split()], capture_output=True, text=True
    )


def interrupted(is_killed, arguments, code=MAIN, room=40):
    done = run(arguments, PRELUDE.format("SIG_DFL" if is_killed else "SIG_IGN", room=room) + code)
    if is_killed:
        assert done.returncode == -signal.SIGXFSZ
    else:
        assert "cannot be written: File too large" in done.stderr
        assert "Traceback" not in done.stderr
        assert not list(Path().rglob("*.partial"))


@pytest.fixture(autouse=True)
def project(write):
    measured_project(write, accuracy="88.9")


@failures
@pytest.mark.parametrize("writer", WRITERS)
def test_the_earlier_file_stays_whole(write, writer, is_killed):
    checked = check_in_full("README.md", evidence="bench/scores.json")
    decisions = [{"id": item.id, "decision": "accept", "reason": "seen"} for item in checked.items]
    exported = {"schema": "tieout.decisions/1", "binding": checked.binding.digest, "reviewer": "Reader"}
    write(".decisions.json", exported | {"decisions": decisions})
    arguments, name = WRITERS[writer]
    run(arguments)
    earlier = Path(name).read_bytes()
    interrupted(is_killed, arguments)
    assert Path(name).read_bytes() == earlier


@failures
def test_a_document_that_is_being_fixed_stays_whole(is_killed):
    earlier = Path("README.md").read_bytes()
    interrupted(is_killed, "audit --fix --write")
    assert Path("README.md").read_bytes() == earlier
    left = [
        entry.reason for entry in tieout.check("README.md", evidence=".").skipped if "partial" in entry.source
    ]
    assert left == ["left by a write that was interrupted"] * is_killed


@failures
def test_no_half_of_a_configuration_is_left(is_killed):
    interrupted(is_killed, "init")
    assert not Path("tieout.toml").exists()


@failures
def test_the_settings_of_an_agent_stay_whole(write, is_killed):
    settings = write(".claude/settings.json", {"model": "any"})
    interrupted(is_killed, "init agents --for claude --hook")
    assert json.loads(settings.read_bytes()) == {"model": "any"}


def test_a_store_keeps_its_pages_and_takes_more():
    def page(name):
        return {
            "results": [
                {"url": f"https://example.org/{name}", "title": name, "content": f"The {name} are here."}
            ]
        }

    store = tieout.SourceStore("sources.jsonl")
    store.add(page("first"))
    earlier = store.path.read_bytes()
    code = f"import tieout; tieout.SourceStore('sources.jsonl').add({page('second')})"
    done = run("", PRELUDE.format("SIG_IGN", room=len(earlier) + 40) + code)
    assert "is the disk full?" in done.stderr
    store.add(page("third"))
    assert store.path.read_bytes().startswith(earlier)
    pages = [
        retrieval.excerpts[0].text
        for retrieval in read_store(store.path.read_text(), "")
        if retrieval.excerpts
    ]
    assert pages == ["The first are here.", "The third are here."]
