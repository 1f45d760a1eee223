from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, SCORES

from tieout import TieoutError
from tieout.checking import check_in_full
from tieout.documents.loading import read_document
from tieout.evidence.files import EvidenceFile
from tieout.policy.binding import _of_blocks
from tieout.policy.decisions import read_decisions

PAPER = """Mixup reaches an accuracy of 87.3%.

Training took 41.7 hours in all.

Cutout raises the loss from 0.5412 to 0.4689.
"""


@pytest.fixture
def checked(write):
    def checked(folder=".", text=PAPER, scores=SCORES["scores.json"]):
        write(f"{folder}/results/scores.json", scores)
        return check_in_full(write(f"{folder}/paper.md", text), evidence=f"{folder}/results")

    return checked


def test_the_open_items_are_failing_results_and_errors(checked):
    found = checked()
    assert [(item.kind, item.name, item.text) for item in found.items] == [
        ("claim", "unsupported", "41.7 hours"),
        ("finding", "wrong-direction", ""),
    ]
    assert found.items[0].id == found.report.claims[1].id


def test_ids_survive_an_edit_elsewhere_and_another_folder(checked):
    before, after = checked(), checked("elsewhere", f"# Title\n\nMore words.\n\n{PAPER}")
    assert [item.id for item in before.items] == [item.id for item in after.items]


def test_a_check_without_evidence_is_an_item(write):
    found = check_in_full(write("paper.md", "No numbers."), evidence=[])
    assert [item.kind for item in found.items] == ["gap"]


def test_the_binding_is_the_same_in_another_checkout(checked):
    here = checked(scores='{"mixup":\n {"accuracy": 0.8731}}\n').binding
    there = checked("a/b", PAPER.replace("\n", "\r\n"), '{"mixup":\r\n {"accuracy": 0.8731}}\r\n').binding
    assert here == there
    assert (list(here.documents), list(here.evidence)) == (["paper.md"], ["results/scores.json"])


def test_the_binding_changes_with_a_digit_or_the_evidence(checked):
    digests = {
        checked().binding.digest,
        checked(text=PAPER.replace("41.7", "41.8")).binding.digest,
        checked(scores={"mixup": {"accuracy": 0.8731}}).binding.digest,
    }
    assert len(digests) == 3


@given(st.lists(st.text("a\r\n", min_size=1).map(str.encode)))
def test_the_hash_does_not_depend_on_where_blocks_end(blocks):
    assert _of_blocks(blocks) == _of_blocks([b"".join(blocks)])


def test_documents_and_evidence_may_be_in_memory(write):
    document = read_document(write("paper.md", "Mixup reaches an accuracy of 87.3%."))
    data = b'{"mixup": {"accuracy": 0.8731}}'
    found = check_in_full(document, evidence=EvidenceFile(Path("held.json"), len(data), data))
    assert found.report.decision == "pass"
    assert found.binding.evidence == {"held.json": _of_blocks([data])}


def test_the_first_version_of_decisions_opens():
    decisions = read_decisions(ROOT / "tests/fixtures/decisions-1.json")
    assert [entry.decision for entry in decisions.decisions] == ["accept", "reject"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"schema": "tieout.decisions/2"}, "upgrade tieout"),
        ({"schema": "tieout.report/1"}, "its format is tieout.report/1"),
        ({"schema": "tieout.decisions/1", "decisions": []}, "binding"),
        ("{", "is not a file of decisions"),
    ],
)
def test_other_files_are_refused_as_decisions(write, content, message):
    with pytest.raises(TieoutError, match=message):
        read_decisions(write("decisions.json", content))
