import os
import pty
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from support import ROOT, all_commands, command_line, flags_of, tool

from tieout.cli.main import commands
from tieout.version import VERSION

TIEOUT = [sys.executable, "-m", "tieout"]
FLAWED = ["check", ROOT / "examples/spirals/flawed.md"]
COMMANDS = all_commands()


@pytest.mark.parametrize("words", COMMANDS)
def test_every_help_has_an_example_that_uses_real_options(words):
    shown = CliRunner().invoke(commands, [*words.split()[1:], "--help"], terminal_width=60)
    assert shown.exit_code == 0
    example = re.search(r"Example: (.*)", shown.output)[1]
    assert example in COMMANDS[words].epilog.splitlines()[1]
    assert COMMANDS[words].epilog.splitlines()[1].endswith(example), "a folded example cannot be copied"
    called = max((name for name in COMMANDS if name in example), key=len)
    assert called.startswith(words)
    options = [word for word in shlex.split(example.partition(" -- ")[0]) if word.startswith("--")]
    assert set(options) <= set(flags_of(COMMANDS[called]))


def test_the_list_of_commands_cuts_no_sentence():
    shown = CliRunner().invoke(commands, ["-h"], terminal_width=60).output
    assert "..." not in shown.partition("Commands:")[2]


def test_the_help_loads_nothing_heavy():
    loaded = subprocess.run(
        [sys.executable, "-X", "importtime", *TIEOUT[1:], "-h"], capture_output=True, text=True
    )
    packages = {line.split()[-1].partition(".")[0] for line in loaded.stderr.splitlines()}
    assert "click" in packages
    assert packages.isdisjoint(
        {"numpy", "scipy", "rich", "httpx2", "lxml", "mcp", "inspect_ai", "distributed"}
    )


def test_the_version():
    assert command_line("--version").stdout == f"tieout, version {VERSION}\n"


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("chekc", "did you mean 'check'?"),
        ("AUDIT", "did you mean 'audit'?"),
        ("paper.md", "did you mean 'tieout check paper.md'?"),
        ("x" * 300, "'tieout --help' lists them"),
    ],
    ids=["slip", "capitals", "file", "unlike any"],
)
def test_a_mistyped_command_gets_advice(write, typed, advice):
    write("paper.md", "Text.")
    done = command_line(typed)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.endswith(f"{advice}\n")


@pytest.mark.parametrize(
    ("environment", "is_coloured"),
    [({"NO_COLOR": ""}, True), ({"NO_COLOR": "1"}, False), ({"NO_COLOR": "", "TERM": "dumb"}, False)],
)
def test_colour_on_a_terminal(environment, is_coloured):
    ours, theirs = pty.openpty()
    settings = os.environ | {"TERM": "xterm"} | environment
    with (
        subprocess.Popen([*TIEOUT, *FLAWED], stdout=theirs, env=settings),
        os.fdopen(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        shown = screen.read(500).decode()
    assert "flawed.md:" in click.unstyle(shown)
    assert ("\x1b[" in shown) == is_coloured


@pytest.mark.parametrize("arguments", [["--help"], FLAWED, [*FLAWED, "--format", "json"]])
def test_a_closed_pipe_ends_it_quietly(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*TIEOUT, *arguments], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_full_disk_is_named():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*TIEOUT, *FLAWED], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"tieout: No space left on device\n")


def test_a_crash_is_not_taken_for_a_failed_document():
    script = "from tieout.cli import check, main; check.check.callback = lambda **_: 1 / 0; main.main()"
    done = subprocess.run([sys.executable, "-c", script, *FLAWED], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "ZeroDivisionError" in done.stderr


def test_ctrl_c_ends_it_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen([*TIEOUT, "context", "-"], preexec_fn=as_in_a_terminal, **pipes) as process:
        process.stdin.write(b" " * 1_000_000)  # more than a pipe holds, so the command is reading by now
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=60)
    assert (process.returncode, output, errors.strip()) == (130, b"", b"")


def in_shell(name, script):
    done = subprocess.run([tool(name), "-c", script], capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout.split()


def test_bash_completes_commands_and_choices(on_path):
    script = """
        eval "$(tieout completion bash)"
        completer=$(complete -p tieout | awk '{print $(NF-1)}')
        ask() { COMPREPLY=(); COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); $completer tieout; echo ${COMPREPLY[@]}; }
        ask tieout lead
        ask tieout audit --fail-on r
    """  # noqa: E501
    assert in_shell("bash", script) == ["leaderboard", "review"]


def test_fish_completes_options_and_paths(on_path, write, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    write("paper.md", "")
    script = (
        "tieout completion fish | source; complete -C 'tieout check pap'; complete -C 'tieout check --evi'"
    )
    assert in_shell("fish", script)[:2] == ["paper.md", "--evidence"]


def test_zsh_completes_commands(on_path):
    # Outside its line editor, zsh has no list to add the words to.
    script = """
        autoload -U compinit; compinit -D -u
        eval "$(tieout completion zsh)"
        _describe() { print -l -- ${(P)3} }
        words=(tieout lead); CURRENT=2; $_comps[tieout]
    """
    assert in_shell("zsh", script)[0].startswith("leaderboard:")
