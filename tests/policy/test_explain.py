from pathlib import Path

import pytest
from msgspec.structs import replace
from support import SCORES, command_line, measured_project

from tieout import TieoutError
from tieout.checking import check_in_full
from tieout.manual import SEVERITY_OF
from tieout.model.judgement import Candidate
from tieout.render.explanation import explained, of_name
from tieout.rules.catalogue import explanations

PAPER = """Mixup reaches an accuracy of 87.31%, and the baseline an accuracy of 81.23%.

Cutout has a loss of 0.4177.

Training took 41.7 hours in all.

Cutout raises the loss from 0.5412 to 0.4689.

Accuracy rises from 81.23% for the baseline to 87.31% for mixup, a gain of 6.08 points.
"""


@pytest.fixture
def checked(write):
    write("scores.json", SCORES["scores.json"])
    return check_in_full(write("paper.md", PAPER))


def candidates(text):
    lines = text.partition("Candidates:\n")[2].partition("\n\n")[0].splitlines()
    return [(*first.split()[:4], why.strip()) for first, why in zip(lines[::2], lines[1::2], strict=True)]


@pytest.mark.parametrize("name", explanations())
def test_each_rule_and_verdict_has_its_reason_example_and_remedy(name):
    said, text = explanations()[name], " ".join(of_name(name, SEVERITY_OF.get(name)).split())
    assert all(" ".join(part.split()) in text for part in (said.reason, said.example, said.remedy))


def test_the_command_lists_explains_and_suggests_rules(write):
    assert command_line("explain").stdout.split()[::2] == list(explanations())
    assert command_line("explain", "Stale_Result").stdout.startswith("stale-result (a warning by default)")
    done = command_line("explain", "wrong-directoin")
    assert (done.returncode, "did you mean `wrong-direction`?" in done.stderr) == (2, True)


def test_a_number_is_named_by_its_id_or_its_place(checked):
    first = checked.report.claims[0]
    text = explained(checked, first.id)
    assert candidates(text)[0][:4] == ("won", "0.8731", "scores.json", "/mixup/accuracy")
    for target in (first.id[:5].upper(), "paper.md:1:30", "./paper.md:1:32", f"{Path.cwd()}/paper.md:1:30"):
        assert explained(checked, target) == text
    assert explained(checked, "paper.md:1").count("was read as") == 2
    assert f"Claim {first.id}" in command_line("explain", first.id, "paper.md").stdout
    assert f"Claim {first.id}" in command_line("explain", "paper.md:1").stdout


def test_a_swapped_value_loses_to_the_subjects_own(checked):
    found = {row[3]: row for row in candidates(explained(checked, "paper.md:3"))}
    assert found["/cutout/loss"][1] == "0.4689"
    assert "has another value" in found["/cutout/loss"][4]
    assert found["/mixup/loss"][0] == "lost"
    assert "has the value, but something else fits the subject better" in found["/mixup/loss"][4]


def test_every_candidate_that_was_weighed_is_listed_once_with_its_cause(checked):
    statement, judgements = checked.examination.statements[0], checked.examination.judgements
    other = next(o for o in checked.examination.collection.observations if o.locator == "/cutout/accuracy")
    weighed = (
        Candidate(judgements[statement].support, 87.31, True, "has mixup"),
        Candidate(other, 84.56, False, "lacks \x1b[2Jmixup"),
    )
    judgements[statement] = replace(judgements[statement], candidates=weighed)
    won, lost = candidates(explained(checked, "paper.md:1:30"))
    assert (won[0], won[4].endswith("has mixup")) == ("won", True)
    assert (lost[0], lost[3], lost[4].endswith(r"lacks \x1b[2Jmixup")) == ("lost", "/cutout/accuracy", True)


def test_a_derived_number_shows_its_operands(checked):
    operands = explained(checked, checked.report.claims[-1].id).partition("Computed from:")[2]
    assert "81.23% at paper.md:9 (verified)" in operands
    assert "87.31% at paper.md:9 (verified)" in operands


def test_a_finding_is_explained_with_its_rule(checked):
    (item,) = (item for item in checked.items if item.kind == "finding")
    assert explanations()["wrong-direction"].remedy in explained(checked, item.id)
    assert explained(checked, item.id) in explained(checked, "paper.md:7")


@pytest.mark.parametrize("target", ["ffffffff", "", "paper.md:2", "paper.md:1:2", "other.md:1"])
def test_a_target_that_names_nothing_is_an_error(checked, target):
    with pytest.raises(TieoutError, match=r"no claim has the id|no number was found"):
        explained(checked, target)


def test_a_number_of_an_audit_is_explained(write):
    measured_project(write, accuracy="89.9")
    assert "/mixup/accuracy" in command_line("explain", "README.md:6", "--audit").stdout
