import json
import shutil
from pathlib import Path

import pytest
from support import ROOT, SCORES, command_line, measured_project, results, verdicts

import tieout
from tieout import TieoutError
from tieout.checking import check_in_full
from tieout.measurements.auditing import audit_in_full
from tieout.policy.baseline import read_baseline, write_baseline

PAPER = """Mixup reaches an accuracy of 89.9%.

Training took 41.7 hours in all.

Cutout raises the loss from 0.5412 to 0.4689.
"""
BASELINE = Path("tieout-baseline.json")


@pytest.fixture
def adopted(write):
    write("scores.json", SCORES["scores.json"])
    assert write_baseline(BASELINE, check_in_full(write("paper.md", PAPER))) == 3
    write("tieout.toml", "baseline = 'tieout-baseline.json'")
    return lambda text, **options: tieout.check(write("paper.md", text), **options)


def new(report):
    failing = [c for c in results(report) if c.verdict not in ("verified", "derived")]
    return [c.text for c in failing if not c.known] + [f.rule for f in report.findings if not f.known]


def test_known_findings_keep_their_verdicts_and_do_not_fail(adopted):
    report, plain = adopted(f"# A new title\n\n{PAPER}"), adopted(PAPER, baseline=False)
    assert (report.decision, plain.decision, new(report)) == ("pass", "fail", [])
    assert (verdicts(report), report.scores) == (verdicts(plain), plain.scores)


def test_a_changed_number_is_new_and_its_entry_is_stale(adopted):
    report = adopted(PAPER.replace("89.9", "89.8"))
    assert (report.decision, new(report)) == ("fail", ["89.8%"])
    assert any("Stale in the baseline: 1 (89.9% in paper.md)" in note for note in report.notes)


def test_mending_one_number_leaves_its_neighbour_known(adopted, write):
    text = "Mixup reaches an accuracy of {}, after 41.7 hours."
    write_baseline(BASELINE, check_in_full(write("paper.md", text.format("89.9%"))))
    assert adopted(text.format("87.31%")).decision == "pass"


def test_an_entry_answers_for_one_item(adopted):
    report = adopted(f"{PAPER}\nTraining took 41.7 hours in all.\n")
    assert (report.decision, new(report)) == ("review", ["41.7 hours"])


def test_a_known_doubt_that_becomes_an_accusation_is_new(adopted, write):
    write("time.json", {"training": {"hours": 30.2}, "evaluation": {"hours": 41.7}})
    assert adopted(PAPER).decision == "fail"


def test_a_low_cas_and_an_incomplete_check_are_never_known(adopted, write):
    write("tieout.toml", "min_cas = 0.9")
    write_baseline(BASELINE, check_in_full("paper.md"))
    assert new(adopted(PAPER, baseline=BASELINE)) == ["low-cas"]
    write_baseline(BASELINE, check_in_full("paper.md", evidence=[], config=False))
    assert adopted(PAPER, baseline=BASELINE, evidence=[], config=False).decision == "review"


def test_it_holds_from_another_folder(adopted, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path.parent)
    assert tieout.check(tmp_path / "paper.md").decision == "pass"


def test_other_documents_are_neither_stale_nor_dropped_until_they_are_gone(adopted, write):
    other = check_in_full(write("other.md", "Loading took 3.21 minutes."))
    assert not any("Stale" in note for note in other.report.notes)
    write_baseline(BASELINE, other)
    assert len(read_baseline(BASELINE).entries) == 4
    Path("paper.md").unlink()
    write_baseline(BASELINE, other)
    assert [entry.file for entry in read_baseline(BASELINE).entries] == ["other.md"]


def test_another_file_is_not_overwritten(adopted):
    with pytest.raises(TieoutError, match=r"scores\.json: is not a baseline"):
        write_baseline(Path("scores.json"), check_in_full("paper.md"))


def test_version_1_opens(adopted):
    shutil.copy(ROOT / "tests/fixtures/baseline-1.json", BASELINE)
    assert adopted(PAPER).decision == "pass"


def test_the_command_records_and_then_passes(adopted):
    BASELINE.unlink()
    assert "no such baseline; --write-baseline" in command_line("check", "paper.md").stderr
    done = command_line("check", "paper.md", "--write-baseline")
    assert (done.returncode, done.stderr) == (0, "Wrote tieout-baseline.json, with 3 known.\n")
    assert "contradicted  89.9% (known)" in command_line("check", "paper.md", "--all").stdout
    assert json.loads(BASELINE.read_text())["schema"] == "tieout.baseline/1"


def test_an_audit_of_recent_changes_cannot_rewrite_it(write):
    measured_project(write, accuracy="89.9")
    assert write_baseline(BASELINE, audit_in_full())
    with pytest.raises(TieoutError, match="from a whole audit"):
        write_baseline(BASELINE, audit_in_full(since="HEAD"))
    assert tieout.audit(baseline=BASELINE).decision == "pass"
