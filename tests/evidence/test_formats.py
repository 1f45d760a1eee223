import os

import pytest
from support import SCORES, table, verdicts

SAME_SCORES = {
    "nan.json": '{"mixup": {"accuracy": 0.8731, "auc": NaN}, "cutout": {"accuracy": 0.8456}}',
    "rows.jsonl": '{"method": "mixup", "accuracy": 0.8731}\n\n{"method": "cutout", "accuracy": 0.8456}\n',
    "plain.csv": "method,accuracy\nmixup,0.8731\ncutout,0.8456\n",
    "european.csv": "method;accuracy\r\nmixup;0,8731\r\ncutout;0,8456\r\n",
    "titled.csv": "Scores\n\nmethod,accuracy\nmixup,87.31%\ncutout,84.56%\n",
    "totals.csv": "method,accuracy\nmixup,0.8731\ncutout,0.8456\nTotal,1.7187\n",
    "groups.csv": ",test,\nmethod,loss,accuracy\nmixup,0.21,0.8731\ncutout,0.33,0.8456\n",
    "wide.csv": "method,accuracy\nmixup,0.8731\ncutout,0.8456\n".encode("utf-16"),
    "tabs.tsv": "method\taccuracy\nmixup\t0.8731\ncutout\t0.8456\n",
    "nested.yaml": "mixup:\n  accuracy: 0.8731\ncutout:\n  accuracy: 8.456e-1\n",
    "pairs.log": "method=mixup accuracy=0.8731\nmethod=cutout accuracy=0.8456\n",
    "dicts.log": "mixup {'accuracy': np.float64(0.8731)}\ncutout {'accuracy': np.float64(0.8456)}\n",
    "sections.log": "=== mixup ===\naccuracy: 0.8731\n=== cutout ===\naccuracy: 0.8456\n",
    "table.log": "method   accuracy\nmixup    0.8731\ncutout   0.8456\n",
    "colour.log": "mixup accuracy: \x1b[32m0.8731\x1b[0m\ncutout accuracy: \x1b[1;31m0.8456\x1b[0m\n",
    "bars.log": "mixup: 100%|███| 9/9 [00:02<00:00, accuracy=0.8731]\r"
    "cutout: 100%|███| 9/9 [00:02<00:00, accuracy=0.8456]\n",
}


@pytest.mark.parametrize("name", SAME_SCORES)
def test_each_format_says_whose_value_it_is(check, name):
    text = "Mixup has an accuracy of {}%.\n\nCutout has an accuracy of {}%."
    files = {name: SAME_SCORES[name]}
    assert verdicts(check(text.format(87.3, 84.6), files)) == ["verified"] * 2
    assert verdicts(check(text.format(84.6, 87.3), files)) == ["misattributed"] * 2


def test_folders_name_the_subject(check):
    files = {"mixup/out.json": {"accuracy": 0.8731}, "cutout/out.json": {"accuracy": 0.8456}}
    report = check(table(["Method", "Accuracy"], ["Mixup", "0.846"], ["Cutout", "0.873"]), files)
    assert verdicts(report) == ["misattributed"] * 2


def test_a_pass_has_a_quote_and_a_locator(check):
    (claim,) = check("Mixup has a loss of 0.418.", SCORES).claims
    (support,) = claim.evidence
    assert (support.source, support.locator, support.role) == (
        "results/scores.json",
        "/mixup/loss",
        "support",
    )
    assert "0.4177" in support.quote


@pytest.mark.parametrize(
    ("name", "content"),
    [("cut.json", '{"latency": [1.5, '), ("all.parquet", b"PAR1\0"), ("raw.log", b"\0\1\2")],
)
def test_an_unreadable_file_neither_stops_the_check_nor_makes_a_number_look_invented(check, name, content):
    report = check("Mixup has a loss of 0.418. The latency is 37.25 ms.", SCORES | {name: content})
    assert verdicts(report) == ["verified", "unchecked"]
    assert [entry.source for entry in report.skipped] == [f"results/{name}"]
    assert report.decision == "review"


@pytest.mark.parametrize("text", ["Mixup has a loss of 0.418.", "Nothing was measured."])
def test_no_evidence_never_passes(check, text):
    assert check(text).decision == "review"


def test_a_copy_of_the_document_backs_nothing(check):
    text = (
        "After a long search over many designs, we found that the latency of the server is 37.25 ms in all.\n"
    )
    assert verdicts(check(text, SCORES | {"draft.md": text})) == ["unsupported"]


def test_pipes_and_loops_are_listed_and_not_followed(check, write):
    folder = write("results/empty.log", "").parent
    os.mkfifo(folder / "pipe")
    (folder / "loop").symlink_to(".")
    report = check("Mixup has a loss of 0.418.", SCORES)
    assert report.decision == "pass"
    assert {entry.source for entry in report.skipped} == {"results/pipe", "results/loop"}


def test_yaml_tags_are_never_run(check, tmp_path):
    report = check(
        "The loss is 0.418.", {"a.yaml": "loss: 0.418\nx: !!python/object/apply:os.mkdir [made]\n"}
    )
    assert verdicts(report) == ["verified"]
    assert not (tmp_path / "made").exists()
