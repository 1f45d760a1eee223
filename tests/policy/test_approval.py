"""Approving exported decisions, and what `--require-approval` makes of the record."""

import base64
import json
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import ROOT, SCORES, command_line, git, measured_project, rules, verdicts

import tieout
from tieout import TieoutError
from tieout.checking import check_in_full
from tieout.cli.main import commands
from tieout.measurements.auditing import audit_in_full
from tieout.policy.approval_key import default_approval_key
from tieout.policy.approval_record import read_record
from tieout.runs.record.keys import default_key_path, signing_key
from tieout.sources.online.snapshots import path_of

PAPER = """# Augmentation, 2024

Mixup reaches an accuracy of 87.3%.

Training took 41.7 hours in all.

Cutout raises the loss from 0.5412 to 0.4689.
"""
RECORD = Path("paper.md.approval.json")


def approve(*arguments):
    return CliRunner().invoke(commands, ["approve", *arguments], catch_exceptions=False)


def export(checked, change=lambda decisions: decisions):
    decisions = [{"id": item.id, "decision": "accept", "reason": "seen"} for item in checked.items]
    exported = {"schema": "tieout.decisions/1", "binding": checked.binding.digest, "reviewer": "Reader"}
    Path("decisions.json").write_text(json.dumps(exported | {"decisions": change(decisions)}))
    return "--decisions", "decisions.json"


def gate(document="paper.md", **options):
    options.setdefault("approvers", default_approval_key().with_suffix(".pub"))
    return tieout.check(document, require_approval=True, **options)


@pytest.fixture
def checked(write, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    write("scores.json", SCORES["scores.json"])
    return check_in_full(write("paper.md", PAPER))


@pytest.fixture
def approved(checked):
    assert approve("paper.md", *export(checked)).exit_code == 0
    assert gate().decision == "pass"
    return checked


def test_an_approval_passes_and_changes_no_verdict(approved):
    report, plain = gate(), approved.report
    assert (plain.decision, report.approval.status, report.approval.approver) == (
        "fail",
        "approved",
        "Reader",
    )
    assert (report.claims, report.findings, report.scores) == (plain.claims, plain.findings, plain.scores)
    assert "unsupported" in verdicts(report)
    assert [decision.reason for decision in report.approval.decisions] == ["seen", "seen"]
    assert tieout.check("paper.md").decision == "fail"


@pytest.mark.parametrize(("file", "status"), [("paper.md", "document"), ("scores.json", "evidence")])
def test_changing_any_one_digit_fails(approved, file, status):
    text = Path(file).read_text()
    for digit in re.finditer(r"\d", text):
        Path(file).write_text(f"{text[: digit.start()]}{(int(digit[0]) + 1) % 10}{text[digit.end() :]}")
        report = gate()
        assert (report.decision, report.approval.status) == ("fail", f"{status}-changed")
        assert f"{file} changed" in report.approval.message
    Path(file).write_text(text)
    assert gate().decision == "pass"


def test_the_commands_end_with_the_status_of_the_approval(checked, write):
    key = command_line("approve", "--show-key").stdout.strip()
    required = "check", "paper.md", "--require-approval", "--approver", key
    assert "Approval (missing)" in command_line(*required).stdout
    assert f"--approver {key}" in command_line("approve", "paper.md", *export(checked)).stdout
    assert command_line(*required).returncode == 0
    write("paper.md", PAPER.replace("41.7", "41.8"))
    assert command_line(*required, "--fail-on", "fail").returncode == 1


def test_a_digit_in_an_included_file_or_a_large_log_counts(checked, write):
    write("tex/part.tex", "Mixup reaches an accuracy of 87.3\\%.")
    log = "".join(f"step {step} loss 0.{step:06}\n" for step in range(60_000))
    write("tex/train.log", log)
    paper = write("tex/main.tex", "\\begin{document}\\input{part}\\end{document}")
    approve(str(paper), *export(check_in_full(paper)))
    assert gate(paper).decision == "pass"
    write("tex/train.log", log.replace("0.031234", "0.031235"))
    assert gate(paper).approval.status == "evidence-changed"
    write("tex/part.tex", "Mixup reaches an accuracy of 87.4\\%.")
    assert gate(paper).approval.status == "document-changed"


@pytest.mark.parametrize("name", ["more.csv", "weights.pkl"])
def test_evidence_that_is_added_fails_even_if_it_cannot_be_read(approved, write, name):
    write(name, "hours\n41.7\n")
    assert f"{name} was added" in gate(evidence=".").approval.message


def test_evidence_that_is_excluded_afterwards_fails(approved, write):
    write("tieout.toml", "[check]\nexclude = ['scores.json']")
    assert "scores.json is gone, or was left out" in gate().approval.message


def test_it_holds_in_another_checkout_with_other_line_ends(approved, write, monkeypatch):
    for name in ("paper.md", "scores.json", RECORD):
        write(f"a clone/{name}", Path(name).read_bytes().replace(b"\n", b"\r\n"))
    assert gate("a clone/paper.md").decision == "pass"
    assert gate(Path("a clone/paper.md").resolve()).decision == "pass"


@pytest.mark.parametrize("form", ["json", "md", "csv", "sarif", "txt"])
def test_a_report_beside_the_document_does_not_undo_it(approved, form):
    CliRunner().invoke(commands, ["check", "paper.md", "--output", f"report.{form}"])
    assert Path(f"report.{form}").exists()
    assert gate().decision == "pass"


def test_only_a_trusted_key_counts_and_the_callers_list_replaces_the_configurations(approved, write):
    write("tieout.toml", f"[approval]\nrequired = true\napprovers = ['{read_record(RECORD).signer}']")
    assert tieout.check("paper.md").decision == "pass"
    report = gate(approvers="0" * 64)
    assert (report.decision, report.approval.status, report.approval.approver) == ("fail", "untrusted", None)
    assert "not-approved" in rules(report)
    with pytest.raises(TieoutError, match="no key is trusted"):
        gate(approvers=(), config=False)


def test_the_key_that_seals_runs_cannot_approve(checked):
    signing_key(default_key_path())
    with pytest.raises(TieoutError, match="seals runs"):
        approve("paper.md", *export(checked), "--signing-key", str(default_key_path()))


def test_an_edited_record_fails_and_is_not_overwritten(checked):
    approve("paper.md", *export(checked, lambda all_: [d | {"decision": "reject"} for d in all_]))
    envelope = json.loads(RECORD.read_text())
    payload = base64.b64decode(envelope["payload"]).replace(b'"reject"', b'"accept"')
    RECORD.write_text(json.dumps(envelope | {"payload": base64.b64encode(payload).decode()}))
    assert (gate().decision, gate().approval.status) == ("fail", "tampered")
    for place in (RECORD, Path("paper.md")):
        before = place.read_bytes()
        with pytest.raises(TieoutError, match="remove it, or name another place"):
            approve("paper.md", *export(checked), "--approval", str(place))
        assert place.read_bytes() == before


@pytest.mark.parametrize(
    ("change", "status"),
    [(lambda d: [d[0], d[1] | {"decision": "reject"}], "rejected"), (lambda d: d[:1], "undecided")],
)
def test_what_was_not_accepted_fails_even_when_its_rule_is_switched_off(checked, write, change, status):
    assert approve("paper.md", *export(checked, change)).exit_code == 1
    write("tieout.toml", "[rules]\nwrong-direction = 'off'")
    assert (gate().decision, gate().approval.status) == ("fail", status)


def test_an_item_that_the_configuration_hid_from_the_approver_is_undecided(checked, write):
    write("tieout.toml", "[rules]\nwrong-direction = 'off'")
    assert "wrong-direction is off" in approve("paper.md", *export(check_in_full("paper.md"))).output
    assert (gate().decision, gate(config=False).approval.status) == ("pass", "undecided")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: [d[0] | {"reason": " "}], "accepts 41.7 hours at paper.md:5 without a reason"),
        (lambda d: [d[0] | {"id": "00000000"}], "00000000 is no open item"),
        (lambda d: [*d, d[0] | {"decision": "reject"}], "decides twice"),
        (lambda d: [d[0] | {"decision": "verified"}], "is not a file of decisions"),
    ],
)
def test_faulty_decisions_are_refused(checked, change, message):
    with pytest.raises(TieoutError, match=message):
        approve("paper.md", *export(checked, change))
    assert not RECORD.exists()


def test_decisions_about_an_earlier_version_are_refused(checked, write):
    exported = export(checked)
    write("paper.md", PAPER.replace("2024", "2025"))
    with pytest.raises(TieoutError, match="have changed since"):
        approve("paper.md", *exported)


def test_without_a_terminal_or_decisions_nothing_is_signed(checked):
    done = command_line("approve", "paper.md", input="a\nfine\na\nfine\ny\n")
    assert (done.returncode, "at a terminal" in done.stderr, RECORD.exists()) == (2, True, False)


def test_a_misnamed_key_is_not_made(checked):
    with pytest.raises(TieoutError, match="no such key"):
        approve("paper.md", *export(checked), "--signing-key", "mine.pem")
    approve("--show-key", "--signing-key", "mine.pem")
    with pytest.raises(TieoutError, match="is a public key"):
        approve("paper.md", *export(checked), "--signing-key", "mine.pub")
    assert Path("mine.pem").stat().st_mode & 0o077 == 0


def test_an_audit_is_approved_and_its_record_can_be_committed(write, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".git" / "keys"))
    measured_project(write, accuracy="89.9")
    assert approve("--audit", *export(audit_in_full())).exit_code == 0
    git("add", "--all")
    git("commit", "--message", "Approve")
    demand = {"require_approval": True, "approvers": read_record(Path("audit.approval.json")).signer}
    assert tieout.audit(**demand).decision == "pass"
    write("bench/scores.json", Path("bench/scores.json").read_text().replace("0.4689", "0.4688"))
    assert tieout.audit(**demand).approval.status == "evidence-changed"


def test_a_stored_record_still_holds(write):
    shutil.copytree(ROOT / "tests/fixtures/approval-1", "kept")
    report = gate("kept/paper.md", approvers=ROOT / "tests/fixtures/approval-1.pub")
    assert (report.decision, [d.reason for d in report.approval.decisions]) == ("pass", ["seen", "seen"])


def test_a_paper_in_a_sealed_run_is_approved_without_breaking_the_seal(write):
    shutil.copytree(ROOT / "tests/fixtures/run-1", "run1")
    paper = "run1/output/paper.md"
    arguments = paper, "--run", "run1", *export(check_in_full(paper, run="run1"))
    with pytest.raises(TieoutError, match="lies in a sealed run"):
        approve(*arguments, "--approval", "run1/output/signed.json")
    assert "Wrote run1.paper.md.approval.json" in approve(*arguments).output
    report = gate(paper, run="run1")
    assert (report.decision, "broken-seal" in rules(report)) == ("pass", False)
    result = Path("run1/output/result.txt")
    result.write_text(re.sub(r"\d", lambda d: str((int(d[0]) + 1) % 10), result.read_text(), count=1))
    assert gate(paper, run="run1").approval.status == "evidence-changed"


def test_a_cited_page_may_be_fetched_again_but_may_not_change(checked, write):
    stored = (ROOT / "tests/fixtures/snapshot-1.json").read_text()
    snapshot = write(path_of("https://news.test/sales", Path()), stored)
    write("paper.md", "Acme sold [4,812 anvils](https://news.test/sales).")
    approve("paper.md", *export(check_in_full("paper.md")))
    write(snapshot, stored.replace("2026-01-15", "2026-02-20"))
    assert gate().decision == "pass"
    write(snapshot, stored.replace("4,812", "4,813"))
    assert gate().approval.status == "evidence-changed"


def test_a_folder_is_not_approved_as_a_document(checked):
    assert "name its documents, or add --audit" in approve(".", *export(checked)).output
