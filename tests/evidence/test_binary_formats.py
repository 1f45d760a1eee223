import gzip
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from data_files import CLEAN, FRAME, LOG, ROWS, SCORES_TABLE, SWAPPED, TRUE, database, saved, workbook
from support import all_pass, git, tool, verdicts

import tieout

TYPED = [["method", "accuracy"], ["mixup", "0,8731"], ["cutout", "0,8456"]]
GROUPED = pd.DataFrame(
    [[0.21, 0.8731], [0.33, 0.8456]],
    pd.Index(["mixup", "cutout"], name="method"),
    pd.MultiIndex.from_product([["test"], ["loss", "accuracy"]]),
)
SAME_SCORES = CLEAN | {
    "Final Scores.XLSX": saved(FRAME.to_excel),
    "titled.xlsx": workbook(["A1:B1"], Sheet1=[["Scores"], [], ROWS[0], ROWS[1], [], ROWS[2]]),
    "inset.xlsx": workbook(Sheet1=[[], [], *([None, None, *row] for row in ROWS)]),
    "typed.xlsx": workbook(Tabelle1=TYPED),
    "sheets.xlsx": workbook(mixup=[["accuracy"], [0.8731]], cutout=[["accuracy"], [0.8456]]),
    "grouped.xlsx": saved(GROUPED.to_excel),
    "indexed.parquet": saved(FRAME.set_index("method").astype("float32").to_parquet, compression="zstd"),
    "nested.parquet": saved(
        pd.DataFrame([{"method": name, "test": {"accuracy": score}} for name, score in ROWS[1:]]).to_parquet
    ),
    "named.npz": saved(np.savez, mixup_accuracy=np.float32(0.8731), cutout_accuracy=0.8456),
    "linked.db": database("""
        CREATE TABLE runs (id INTEGER PRIMARY KEY, name);
        CREATE TABLE metrics (run REFERENCES runs, accuracy);
        INSERT INTO runs VALUES (1, 'mixup'), (2, 'cutout');
        INSERT INTO metrics VALUES (2, 0.8456), (1, 0.8731);
    """),
    "wide.CSV.GZ": gzip.compress("method;accuracy\r\nmixup;0,8731\r\ncutout;0,8456\r\n".encode("utf-16")),
    "appended.log.1.gz": b"".join(map(gzip.compress, LOG.splitlines(keepends=True))),
    **{f"{name}.gz": gzip.compress(CLEAN[name]) for name in ("scores.npy", "scores.sqlite")},
}


@pytest.mark.parametrize("name", SAME_SCORES)
def test_each_format_says_whose_value_it_is(check, name):
    report = check(TRUE, {name: SAME_SCORES[name]})
    assert (verdicts(report), report.skipped) == (["verified"] * 2, ())
    assert verdicts(check(SWAPPED)) == ["misattributed"] * 2


@pytest.mark.parametrize("name", CLEAN)
def test_each_format_is_read_from_memory(name):
    assert all_pass(tieout.check(tieout.InMemory("a.md", TRUE), evidence=tieout.InMemory(name, CLEAN[name])))


def test_data_in_memory_may_have_any_name():
    assert all_pass(tieout.check(tieout.InMemory("a.md", TRUE), evidence=tieout.InMemory("a.xlsx", FRAME)))


@pytest.mark.parametrize("name", CLEAN)
def test_an_audit_finds_each_format_and_its_script(write, name):
    write(f"results/{name}", CLEAN[name])
    write("evaluate.py", f"open('results/{name}', 'wb').write(evaluate())\n")
    write("README.md", TRUE)
    git("init", "--quiet")
    git("add", "--all")
    git("commit", "--quiet", "--message", "Measure")
    report = tieout.audit(".")
    assert (verdicts(report), report.findings) == (["verified"] * 2, ())


@pytest.mark.parametrize(
    ("name", "locator"),
    [
        ("inset.xlsx", "sheet Sheet1, cell D4"),
        ("scores.parquet", "row 1, column accuracy"),
        ("named.npz", "/mixup_accuracy"),
        ("linked.db", "table metrics, row 2, column accuracy"),
        ("scores.log.gz", "line 1"),
    ],
)
def test_a_locator_leads_to_the_value(check, name, locator):
    (support,) = check(TRUE, {name: SAME_SCORES[name]}).claims[0].evidence
    assert support.locator == locator
    assert support.quote.endswith("0.8731")


def test_a_formula_counts_once_a_spreadsheet_has_computed_it(check, write):
    unsaved = workbook(Sheet1=[*ROWS[:2], ["cutout", "=B2-0.0275"]])
    report = check(TRUE, {"scores.xlsx": unsaved})
    assert verdicts(report) == ["verified", "unchecked"]
    assert "1 of its formulas have no saved value" in report.skipped[0].reason
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    convert = [tool("soffice"), profile, "--headless", "--convert-to", "xlsx", "--outdir", "results"]
    subprocess.run([*convert, write("scores.xlsx", unsaved)], check=True, capture_output=True)
    assert verdicts(check(TRUE)) == ["verified"] * 2


def test_a_stored_number_is_not_read_with_the_decimal_commas_around_it(check):
    rows = [["method", "accuracy", "latency (ms)"], ["mixup", "0,8731", 1.234], ["cutout", "0,8456", 5.678]]
    assert all_pass(check("Mixup has a latency of 1.234 ms.", {"a.xlsx": workbook(Sheet1=rows)}))
    assert not all_pass(check("Mixup has a latency of 1234 ms."))


def test_a_duration_has_its_unit(check):
    frame = pd.DataFrame({"method": ["mixup", "cutout"], "time": [timedelta(0, 1.25), timedelta(0, 2.75)]})
    assert all_pass(check("Mixup has a time of 1.25 s.", {"a.parquet": saved(frame.to_parquet)}))


@pytest.mark.parametrize("size", [500, 200_000])
def test_an_array_is_a_series(check, size):
    losses = np.random.default_rng(0).uniform(1, 2, size)
    files = {"loss.npy": saved(np.save, losses)}
    for words, value in (("final", losses[-1]), ("mean", losses.mean()), ("lowest", losses.min())):
        assert all_pass(check(f"The {words} loss is {value:.6f}.", files))
    assert not all_pass(check(f"The final loss is {losses[77]:.6f}."))


def test_a_database_in_use_is_read_and_left_as_it_was(check, write):
    path = write("results/scores.db", b"")
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA journal_mode = WAL; {SCORES_TABLE}")
        before = {file: file.read_bytes() for file in path.parent.iterdir()}
        report = check(TRUE)
        assert (report.decision, set(report.sources)) == ("pass", {str(path), f"{path}-wal"})
        assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_a_view_is_never_run(check):
    endless = (
        "CREATE VIEW v AS WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT x FROM n"
    )
    report = check(TRUE, {"a.db": database(SCORES_TABLE + endless)})
    assert all_pass(report)
    assert report.skipped[0].reason == "views and virtual tables are never run: v"


def test_a_large_compressed_log_is_streamed(check):
    losses = np.random.default_rng(0).uniform(1, 2, 100_000)
    log = "".join(f"step={step} loss={loss:.6f}\n" for step, loss in enumerate(losses))
    assert all_pass(
        check(f"The final loss is {losses[-1]:.6f}.", {"a.log.gz": gzip.compress(log.encode(), 1)})
    )


@pytest.mark.parametrize(
    ("name", "module"),
    [("scores.xlsx", "python_calamine"), ("scores.parquet", "pyarrow"), ("scores.log.zst", "backports")],
)
def test_a_missing_extra_is_named_with_its_command(check, monkeypatch, name, module):
    if module == "backports" and sys.version_info >= (3, 14):
        pytest.skip("Zstandard is part of Python")
    monkeypatch.setitem(sys.modules, module, None)
    report = check(TRUE, {name: CLEAN[name]})
    assert verdicts(report) == ["unchecked"] * 2
    assert 'pip install ".[tables]"' in report.skipped[0].reason


def test_a_comma_that_may_mean_either_is_named(check):
    report = check(
        "Mixup has a latency of 1.234 s.", {"a.csv": "method;latency\nmixup;1,234\ncutout;2,456\n"}
    )
    assert verdicts(report) == ["verified"]
    assert report.skipped[0].reason.startswith("1,234 may be 1.234 or 1234, and was read as 1.234")


def test_the_title_of_each_table_says_whose_it_is(check):
    stacked = "mixup\nsplit,accuracy\ntest,0.8731\n\ncutout\nsplit,accuracy\ntest,0.8456\n"
    assert all_pass(check(TRUE, {"a.csv": stacked}))
    assert verdicts(check(SWAPPED)) == ["misattributed"] * 2
