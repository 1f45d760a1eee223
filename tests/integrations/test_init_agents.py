import json
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from support import git, measured_project

import tieout
from tieout.cli.main import commands

RULE = b"Measure or write TBD; never estimate."
SETTINGS = ".claude/settings.json"


@pytest.fixture(autouse=True)
def outside_any_agent(write, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)


def call(*arguments, **options):
    return CliRunner().invoke(commands, arguments, catch_exceptions=False, **options)


def files():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("before", "options", "with_the_rule", "folders"),
    [
        ({}, [], {"AGENTS.md"}, {".claude", ".codex"}),
        ({}, ["--for", "claude"], {"CLAUDE.md"}, {".claude"}),
        ({}, ["--for", "codex"], {"AGENTS.md"}, {".codex"}),
        ({"CLAUDE.md": "Be brief."}, [], {"CLAUDE.md"}, {".claude"}),
        ({"CLAUDE.md": "Be brief.\n", "AGENTS.md": "Test.\n"}, [], {"AGENTS.md", "CLAUDE.md"}, {".claude"}),
        ({"CLAUDE.md": "See @AGENTS.md\n", "AGENTS.md": "Test.\n"}, [], {"AGENTS.md"}, {".claude"}),
        ({"AGENTS.md": b"\xef\xbb\xbfCaf\xe9\r\n", ".codex/config.toml": ""}, [], {"AGENTS.md"}, {".codex"}),
    ],
)
def test_it_keeps_what_was_written_and_a_second_call_changes_nothing(
    write, before, options, with_the_rule, folders
):
    for name, content in before.items():
        write(name, content)
    old = files()
    call("init", "agents", "--hook", *options)
    new = files()
    assert all(new[name].startswith(content) for name, content in old.items())
    assert {name for name, content in new.items() if RULE in content} == with_the_rule
    assert {name.partition("/")[0] for name in new if "auditor" in name} == folders
    assert "Added" not in call("init", "agents", "--hook", *options).output
    assert files() == new


def test_line_ends_links_and_later_edits_stay(write):
    write("AGENTS.md", "Test.\r\n")
    Path("CLAUDE.md").symlink_to("AGENTS.md")
    call("init", "agents")
    text = files()["AGENTS.md"]
    assert (text.count(RULE), text.count(b"\n"), Path("CLAUDE.md").is_symlink()) == (
        1,
        text.count(b"\r\n"),
        True,
    )
    write("AGENTS.md", text.replace(RULE, b"Measure."))
    write(".claude/agents/tieout-auditor.md", "Mine.")
    edited = files()
    call("init", "agents")
    assert files() == edited
    assert SETTINGS not in edited


def test_other_settings_and_hooks_stay(write):
    theirs = {"hooks": [{"type": "command", "command": "say fertig ✓"}]}
    write(SETTINGS, json.dumps({"model": "x", "hooks": {"Stop": [theirs], "PreToolUse": []}}, indent="\t"))
    call("init", "agents", "--hook")
    ours = {"hooks": [{"type": "command", "command": "tieout hook"}]}
    assert json.loads(files()[SETTINGS]) == {
        "model": "x",
        "hooks": {"Stop": [theirs, ours], "PreToolUse": []},
    }
    assert files()[SETTINGS].startswith(b'{\n\t"model"')


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (SETTINGS, "{ // mine\n}", "not valid JSON"),
        (SETTINGS, '{"a": 1, "a": 2}', "occurs twice"),
        (SETTINGS, '{"hooks": {"Stop": "x"}}', "no list of hooks"),
        (SETTINGS, "[]", "no list of hooks"),
        ("CLAUDE.md", "Be brief.".encode("utf-16"), "save it as UTF-8"),
        (".claude", "", "in place of its folder"),
    ],
)
def test_a_file_that_cannot_be_extended_stops_it_before_any_change(write, name, content, cause):
    write(name, content)
    before = files()
    with pytest.raises(tieout.TieoutError, match=cause):
        call("init", "agents", "--hook")
    assert files() == before


def test_no_link_is_followed_out_of_the_project(tmp_path_factory):
    outside = tmp_path_factory.mktemp("home") / "notes"
    Path("AGENTS.md").symlink_to(outside)
    with pytest.raises(tieout.TieoutError, match="leads outside"):
        call("init", "agents")
    assert not outside.exists()


def test_the_auditors_are_read_only_and_the_guard_runs(on_path):
    call("init", "agents")
    codex = tomllib.loads(files()[".codex/agents/tieout-auditor.toml"].decode())
    _, head, body = files()[".claude/agents/tieout-auditor.md"].decode().split("---\n", 2)
    claude = yaml.safe_load(head)
    assert (codex["sandbox_mode"], claude["tools"]) == ("read-only", "Read, Grep, Glob, Bash")
    assert codex["developer_instructions"] == body.lstrip()
    assert "| Claim | Source | Measured | Drift |" in body
    guard = claude["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    for command, status in ((body.split("`")[1], 0), (body.split("`")[3], 0), ("touch a", 2)):
        event = json.dumps({"tool_name": "Bash", "tool_input": {"command": command}})
        assert (
            subprocess.run(guard, shell=True, input=event, text=True, capture_output=True).returncode
            == status
        )


@pytest.mark.parametrize(
    "command",
    [
        "tieout audit --write",
        "tieout audit '--write'",
        "tieout check a.md --output=a.md",
        "tieout check --write-baseline",
        "tieout approve a.md",
        "tieout audit > README.md",
        "tieout audit; touch a",
        "tieout audit\ntouch a",
        "tieout audit $(touch a)",
        "tieout audit *",
        "tieout audit '",
        "tieout",
        None,
    ],
)
def test_the_auditor_may_run_nothing_that_writes(command):
    done = call("hook", "--read-only", input=json.dumps({"tool_input": {"command": command}}))
    assert (done.exit_code, "may run only" in done.stderr) == (2, True)


def stop(**event):
    done = call("hook", input=json.dumps({"hook_event_name": "Stop", "cwd": str(Path.cwd()), **event}))
    assert done.exit_code == 0
    return json.loads(done.stdout)


def test_the_hook_hands_the_findings_back_once(write):
    measured_project(write, accuracy="88.3")
    first, second = stop(stop_hook_active=False), stop(stop_hook_active=True)
    assert first["decision"] == "block"
    assert "README.md:6:11  contradicted  88.3" in first["reason"]
    assert "0.8731" in first["reason"]
    assert list(second) == ["systemMessage"]
    write("README.md", Path("README.md").read_text().replace("88.3", "87.3"))
    assert stop() == {}


def test_the_hook_checks_the_whole_project_from_a_subfolder(write):
    measured_project(write, accuracy="88.3")
    assert "contradicted  88.3" in stop(cwd=str(Path("bench").resolve()))["reason"]


def test_the_hook_does_not_press_for_a_commit(write):
    measured_project(write)
    git("rm", "-r", "--cached", "bench")
    git("commit", "--message", "Untrack")
    assert (tieout.audit().decision, stop()) == ("fail", {})


def test_the_hook_does_not_press_for_an_approval(write):
    write("tieout.toml", f'[approval]\nrequired = true\napprovers = ["{"0" * 64}"]')
    measured_project(write)
    assert (tieout.audit().decision, stop()) == ("fail", {})


def test_the_hook_follows_the_configuration_and_stays_short(write):
    write("tieout.toml", '[check]\ndocuments = ["paper.md"]')
    write("scores.json", {"loss": 0.5})
    write("paper.md", "\n\n".join(f"The latency is {n}.25 ms." for n in range(100, 200)))
    reason = stop()["reason"]
    assert "and 85 more" in reason
    assert "`tieout check`" in reason


def test_a_hook_that_cannot_check_tells_the_user_and_never_blocks(write):
    write("tieout.toml", "unknown = 1")
    assert "could not check" in stop()["systemMessage"]
    assert [call("hook", input=event).exit_code for event in ("", "[]", "{")] == [1, 1, 1]
