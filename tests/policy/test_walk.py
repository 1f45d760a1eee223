"""`tieout approve` on a real terminal."""

import sys
from pathlib import Path

import pytest
from support import SCORES, command_line, table

import tieout
from tieout.policy.approval_key import create_key, default_approval_key
from tieout.policy.approval_record import read_record

pexpect = pytest.importorskip("pexpect")

PAPER = "Training took 41.7 hours in all.\n\nCutout raises the loss from 0.5412 to 0.4689.\n"
RECORD = Path("paper.md.approval.json")
ASKED = r"\[q\]uit: "
ACCEPT = [(ASKED, "a"), ("Reason", "seen")]
SIGN = [(r"Sign this as Reader\?", "y")]


@pytest.fixture(autouse=True)
def paper(write, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    monkeypatch.setenv("NO_COLOR", "1")
    write("scores.json", SCORES["scores.json"])
    write("paper.md", PAPER)


@pytest.fixture
def key():
    create_key(default_approval_key(), "")


def converse(*exchanges, options=("--name", "Reader")):
    """Answer each prompt, with a text or by a function of the terminal. Return the status and the screen."""
    arguments = ["-m", "tieout", "approve", "paper.md", *options]
    with pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=120) as terminal:
        screen = ""
        for prompt, answer in exchanges:
            terminal.expect(prompt)
            screen += terminal.before + terminal.after
            answer(terminal) if callable(answer) else terminal.sendline(answer)
        screen += terminal.read()
        return terminal.wait(), screen


def decided():
    return [
        (item.text or item.found, item.decision, item.reason) for item in read_record(RECORD).predicate.items
    ]


def status():
    return tieout.check(
        "paper.md", require_approval=True, approvers=read_record(RECORD).signer
    ).approval.status


def test_a_first_approval_makes_a_key_that_only_its_passphrase_opens():
    new = [("Passphrase for your new", "sésame ouvre"), ("Repeat", "sésame ouvre")]
    code, screen = converse(*new, *ACCEPT, *ACCEPT, ("Your name", "Reader"), *SIGN, options=())
    assert (code, status(), "sésame" in screen) == (0, "approved", False)
    assert decided() == [("41.7 hours", "accept", "seen"), ("wrong-direction", "accept", "seen")]
    assert "only a terminal can ask" in command_line("approve", "--show-key", start_new_session=True).stderr
    code, screen = converse(*[("Passphrase of", "barley")] * 3)
    assert (code, "wrong passphrase" in screen) == (2, True)
    assert converse(("Passphrase of", "sésame ouvre"), *SIGN, options=())[0] == 0


def test_a_person_can_ask_why_go_back_and_reject(key):
    unsure = [(ASKED, ""), (ASKED, "x"), (ASKED, "w")]
    again = [(ASKED, "b"), (ASKED, "Reject"), ("Reason", "  "), ("Reason", "it falls")]
    code, screen = converse(*unsure, *ACCEPT, *again, *ACCEPT, *SIGN)
    assert (code, status(), "Remedy: Say which way" in screen) == (1, "rejected", True)
    assert decided() == [("41.7 hours", "accept", "seen"), ("wrong-direction", "reject", "it falls")]


def test_a_walk_is_resumed_and_after_an_edit_begins_anew_with_the_old_reasons(key, write):
    assert (converse(*ACCEPT, (ASKED, "q"), *SIGN)[0], status()) == (1, "undecided")
    assert (converse(*ACCEPT, *SIGN)[0], status()) == (0, "approved")
    write("paper.md", f"# A title\n\n{PAPER}")
    code, screen = converse(*[(ASKED, "a"), (r"Reason \[seen\]", "")] * 2, *SIGN)
    assert (code, status(), screen.count("Earlier you accepted it: seen")) == (0, "approved", 2)


def test_a_table_without_evidence_is_one_question_or_one_for_each_cell(key, write):
    rows = [(name, f"{at}31.75") for at, name in enumerate(["Ash", "Elm", "Fir", "Oak", "Yew"], 1)]
    write("paper.md", table(("Tree", "Girth (cm)"), *rows))
    code, screen = converse(*ACCEPT, *SIGN)
    assert (code, len(decided()), all(girth in screen.partition("[a]")[0] for _, girth in rows)) == (
        0,
        5,
        True,
    )
    each = [(ASKED, "e"), (ASKED, "r"), ("Reason", "a guess"), (ASKED, "s"), (ASKED, "q")]
    converse(*each, *SIGN, options=["--again"])
    assert [decision for _, decision, _ in decided()] == ["reject", *["undecided"] * 4]


def test_an_edit_during_the_walk_is_not_signed_for(key, write):
    def edit(terminal):
        write("scores.json", Path("scores.json").read_text().replace("0.8731", "0.8732"))
        terminal.sendline("a")

    converse((ASKED, edit), ("Reason", "seen"), *ACCEPT, *SIGN)
    assert status() == "evidence-changed"


@pytest.mark.parametrize(("answer", "code"), [("n", 1), (lambda terminal: terminal.sendintr(), 130)])
def test_nothing_is_signed_without_a_yes(key, answer, code):
    assert (converse(*ACCEPT, *ACCEPT, ("Sign this", answer))[0], RECORD.exists()) == (code, False)
