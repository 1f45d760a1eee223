import dataclasses
import json
from collections import namedtuple
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SCORES, command_line, table, verdicts

import tieout
from tieout import InMemory
from tieout.in_memory import evidence_bytes

DATA = SCORES["scores.json"]
ROWS = [{"method": method, **scores} for method, scores in DATA.items()]
TEXT = "Mixup has a loss of 0.418. Cutout has a loss of 0.541."
PAPER = InMemory("paper.md", TEXT)
EXPECTED = ["verified", "misattributed"]
Row = dataclasses.make_dataclass("Row", ROWS[0])
Tuple = namedtuple("Tuple", ROWS[0])


@pytest.fixture(autouse=True)
def in_an_empty_folder(write):
    pass


def test_it_gives_the_report_that_files_would(write):
    held = tieout.check(PAPER, evidence=InMemory("scores.json", DATA))
    assert held == tieout.check(write("paper.md", TEXT), evidence=write("scores.json", DATA))
    assert verdicts(held) == EXPECTED


CONTENTS = {
    "json text": json.dumps(DATA),
    "csv bytes": pd.DataFrame(ROWS).to_csv(index=False).encode("utf-16"),
    "records": ROWS,
    "dataclasses": [Row(**row) for row in ROWS],
    "named tuples": [Tuple(**row) for row in ROWS],
    "decimals": {method: {"loss": Decimal(str(scores["loss"]))} for method, scores in DATA.items()},
    "tuples as keys": {(method, "loss"): scores["loss"] for method, scores in DATA.items()},
    "numpy numbers": {method: {"loss": np.float32(scores["loss"])} for method, scores in DATA.items()},
    "arrays": {method: {"loss": np.array([0.9, 0.7, scores["loss"]])} for method, scores in DATA.items()},
    "record array": pd.DataFrame(ROWS).to_records(index=False),
    "frame": pd.DataFrame(ROWS),
    "frame with an index": pd.DataFrame(DATA).T,
    "frame on its side": pd.DataFrame(DATA),
    "frame with gaps": pd.DataFrame([*ROWS, {"method": "none"}]).convert_dtypes(),
    "grouped frame": pd.DataFrame(ROWS).groupby("method").agg(["mean"]),
    "frame in a dict": {"test": pd.DataFrame(ROWS)},
    "column": pd.DataFrame(DATA).T["loss"],
    "arrow table": pa.Table.from_pylist(ROWS),
}


@pytest.mark.parametrize("kind", CONTENTS)
def test_objects_keep_their_labels(kind):
    assert verdicts(tieout.check(PAPER, evidence=InMemory("scores", CONTENTS[kind]))) == EXPECTED


def test_names_say_whose_the_numbers_are():
    evidence = (InMemory(f"{method}.json", scores) for method, scores in DATA.items())
    assert verdicts(tieout.check(PAPER, evidence=evidence)) == EXPECTED


def test_the_suffix_chooses_the_format():
    latex = InMemory("paper.tex", "% Once 0.999\nMixup has an accuracy of 87.3\\%.")
    report = tieout.check(latex, evidence=InMemory("scores", DATA))
    assert [(c.file, c.line, c.verdict) for c in report.claims] == [("paper.tex", 2, "verified")]


def test_paths_and_objects_mix(write):
    documents = [write("a.md", "Mixup has a loss of 0.418."), InMemory("b.md", "The latency is 37.25 ms.")]
    evidence = [str(write("scores.json", DATA)), InMemory("timing", {"latency_ms": 37.25})]
    assert verdicts(tieout.check(documents, evidence=evidence)) == ["verified"] * 2


def test_a_text_in_memory_takes_no_evidence_from_the_working_folder(write):
    write("scores.json", DATA)
    assert tieout.check(PAPER).sources == ()


@pytest.mark.parametrize("name", ["scores.json", "results/scores.csv", "train.log", "page.md"])
def test_a_file_of_the_same_name_on_disk_is_not_read(write, name):
    evidence = InMemory(name, "mixup loss: 0.4177")
    alone = tieout.check(PAPER, evidence=evidence)
    write(name, "cutout loss: 0.541")
    write("paper.md", "Other words.")
    assert tieout.check(PAPER, evidence=evidence) == alone


def test_a_document_is_no_evidence_for_itself():
    text = table(("Method", "Loss"), ("mixup", "0.4177"), ("cutout", "0.4689"))
    for name in ("paper.md", "copy.md"):
        assert tieout.check(InMemory("paper.md", text), evidence=InMemory(name, text)).decision != "pass"


def looping():
    data = []
    data.append(data)
    return data


@pytest.mark.parametrize(
    ("documents", "evidence", "cause"),
    [
        (InMemory("paper.md", DATA), [], "a document is text or bytes, not dict"),
        (InMemory("paper.md", " "), [], "is empty"),
        ([PAPER, InMemory("paper.md", "Other.")], [], "two .* called paper.md"),
        (PAPER, [InMemory("a", DATA), InMemory("./a", ROWS)], "two .* called a"),
        (PAPER, InMemory("a", {"runs": [object()]}), "a/runs/0: object cannot be read"),
        (PAPER, InMemory("a", {1: 2.5, "1": 3.5}), "two entries called '1'"),
        (PAPER, InMemory("a", looping()), "holds itself"),
        (PAPER, InMemory("a", None), "not NoneType"),
        (PAPER, DATA, "not dict; .*InMemory"),
        (PAPER, ROWS, "not dict; .*InMemory"),
        (PAPER, pd.DataFrame(ROWS), "not DataFrame; .*InMemory"),
        (f"# Results\n\n{TEXT}", [], "is not a file name; .*InMemory"),
    ],
)
def test_a_mistake_is_named(documents, evidence, cause):
    with pytest.raises(tieout.TieoutError, match=cause):
        tieout.check(documents, evidence=evidence)


@pytest.mark.parametrize("name", ["", ".", "a\nb", DATA])
def test_a_name_is_needed(name):
    with pytest.raises(tieout.TieoutError, match="a file name and then the content"):
        InMemory(name, TEXT)


LABELS = st.text().map(str.strip)
LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


@given(
    st.lists(
        st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(LABELS, inner), max_leaves=8)
    )
)
def test_plain_data_loses_nothing(data):
    assert json.loads(evidence_bytes(InMemory("data", data))) == data


def test_standard_input_as_the_document_or_the_evidence(write):
    evidence, paper = write("scores.json", DATA), write("paper.md", TEXT)
    for arguments, piped, file in [
        (["-", "--evidence", evidence, "--stdin-name", "draft.txt"], TEXT, "draft.txt"),
        ([paper, "--evidence", "-"], json.dumps(DATA), "paper.md"),
    ]:
        claims = json.loads(command_line("check", *arguments, "--format", "json", input=piped).stdout)[
            "claims"
        ]
        assert [(claim["file"], claim["verdict"]) for claim in claims] == [(file, v) for v in EXPECTED]
    assert "only once" in command_line("check", "-", "--evidence", "-", input=TEXT).stderr
