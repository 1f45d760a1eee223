"""Each check here runs in a process that is ended if it takes too much memory or processor time."""

import io
import json
import os
import resource
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from data_files import CLEAN, PACKERS, ROWS, database, saved, workbook
from pyarrow import parquet
from support import SCORES, command_line

MEMORY, SECONDS = 2_000_000_000, 30
MEGABYTE = 10**6


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


@pytest.fixture
def capped(write):
    """Check a true claim beside more files, and return why each was skipped."""
    write("paper.md", "Mixup has a loss of 0.418.")
    write("results/scores.json", SCORES["scores.json"])

    def capped(files=(), refusal=""):
        for name, content in dict(files).items():
            write(f"results/{name}", content)
        done = command_line(
            *("check", "paper.md", "--evidence", "results", "--format", "json"),
            preexec_fn=_cap,
            timeout=10 * SECONDS,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"},
        )
        if refusal:
            return refusal in done.stderr
        assert (done.returncode, done.stderr) == (0, "")
        skipped = json.loads(done.stdout)["skipped"]
        return {entry["source"].removeprefix("results/"): entry["reason"] for entry in skipped}

    return capped


def test_nesting(capped):
    files = {
        "lists.json": "[" * 2 * MEGABYTE,
        "objects.json": '{"a":' * 100_000 + "1" + "}" * 100_000,
        "closed.json": "[" * 200 + "1" + "]" * 200,
        "flow.yaml": "[" * 100_000,
        "block.yaml": "- " * 100_000 + "1",
    }
    reasons = capped(files | {"printed.log": "{'a':" * 10_000 + "1" + "}" * 10_000})
    assert reasons.keys() == files.keys()
    assert all("nested" in reason for reason in reasons.values())


def test_aliases(capped):
    levels = (f"a{at + 1}: &a{at + 1} [{f'*a{at}, ' * 9}]\n" for at in range(30))
    files = {
        "nested.yaml": "a0: &a0 [1.5]\n" + "".join(levels),
        "text.yaml": f"a: &a {'size 1.5 ' * 5_000}\nb: [{'*a,' * 20_000}]",
    }
    reasons = capped(files | {"ring.yaml": "a: &a [1.5, *a]", "usual.yaml": "a: &a {size: 1}\nb: {<<: *a}"})
    assert reasons.keys() == files.keys()
    assert all("its aliases repeat more than" in reason for reason in reasons.values())


def test_long_keys_and_wide_rows(capped):
    names = ",".join(f"c{at}" for at in range(10_000))
    reasons = capped(
        {
            "key.json": {"k" * 400_000: [1] * 200_000},
            "ragged.csv": "a,b\n" + "1,2\n" * 2_000 + "," * 3 * MEGABYTE + "1\n",
            "labels.csv": f"{names}\n{'x,1,' * 5_000}\n",
        }
    )
    assert "more than 5,000,000 values" in reasons["key.json"]
    assert "more than 16,384 columns" in reasons["ragged.csv"]


def test_links_pipes_and_devices(capped):
    folder = Path("results")
    os.mkfifo(folder / "pipe.json")
    for name, target in {"up": ".", "a.log": "b.log", "b.log": "a.log", "zero.csv": "/dev/zero"}.items():
        (folder / name).symlink_to(target)
    for at in range(30):  # a billion ways to the last folder
        (folder / f"{at:02}").mkdir()
        for name in ("left", "right") if at < 29 else ():
            (folder / f"{at:02}" / name).symlink_to(f"../{at + 1:02}")
    (deep := folder.joinpath(*"d" * 150)).mkdir(parents=True)
    reasons = capped()
    assert reasons.pop("pipe.json") == reasons.pop("zero.csv") == "not a regular file"
    assert reasons.pop("up") == "a link to a folder above it"
    assert "more than 100 folders deep" in reasons.pop("/".join(deep.parts[1:102]))
    assert set(reasons.values()) == {"Too many levels of symbolic links"}


def test_a_line_of_a_gigabyte(capped, write):
    with write("results/line.log", "").open("wb") as log:
        log.write(b"size 1.5 " * 1_000)
        log.truncate(10**9)  # sparse
    assert capped() == {"line.log": "of lines longer than 4,000 characters, only the start was read"}


def test_runs_of_what_patterns_repeat(capped):
    units = [*' a({[=-|<*#\\"\t', "1.", "a=", "a:", "1e", "\x1b[", "\x1b]", "{'a':", "np.a(", "http://", "= "]
    assert capped({f"{at}.log": f"{unit * 40_000}x 1.5" for at, unit in enumerate(units)}) == {}


def test_too_many_files(capped):
    for at in range(50_000):
        os.link("results/scores.json", f"results/{at}.json")
    assert capped(refusal="holds more than 50,000 files")


def test_the_largest_files_are_left_once_there_are_too_many_values(check, monkeypatch):
    monkeypatch.setattr("tieout.evidence.collection.MOST_VALUES", 100)
    report = check("Mixup has a loss of 0.418.", {"a.json": [1] * 900, "b.json": [1] * 200} | SCORES)
    assert (report.decision, [entry.source for entry in report.skipped]) == ("pass", ["results/a.json"])


def test_compression_bombs(capped):
    # Each format lets packed pieces follow each other, so ten gigabytes take no time to make.
    files = {f"bomb.log{suffix}": pack(b"0" * 10 * MEGABYTE) * 1_000 for suffix, pack in PACKERS.items()}
    reasons = capped(files)
    assert reasons.keys() == files.keys()
    assert all("compression bomb" in reason for reason in reasons.values())


def with_a_large_member(archive, name):
    stream = io.BytesIO(archive)
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        zipped.writestr(name, bytes(201 * MEGABYTE))
    return stream.getvalue()


def parquet_of(column):
    return saved(lambda stream: parquet.write_table(pa.table({"a": column}), stream))


def test_small_binary_files_that_stand_for_much(capped):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    zeros = np.zeros(2 * MEGABYTE, np.int32)
    files = {
        "packed.xlsx": with_a_large_member(CLEAN["scores.xlsx"], "xl/worksheets/sheet2.xml"),
        "corner.xlsx": workbook(Sheet1=[*ROWS, *[[]] * 50_000, {16_000: 1}]),
        "packed.npz": with_a_large_member(saved(np.savez), "a.npy"),
        "shape.npy": saved(np.lib.format.write_array_header_1_0, header),
        "rows.parquet": parquet_of(zeros),
        "list.parquet": parquet_of(pa.ListArray.from_arrays([0, len(zeros)], zeros)),
        "text.parquet": parquet_of(pa.DictionaryArray.from_arrays(zeros[:100_000], ["x" * MEGABYTE])),
        "columns.db": database(
            f"CREATE TABLE t (a); INSERT INTO t VALUES {'(1),' * 20_000} (1);"
            + "".join(f"ALTER TABLE t ADD c{at} DEFAULT 1;" for at in range(60))
        ),
    }
    reasons = capped(files)
    assert reasons.keys() == files.keys()
    assert all("the limit of" in reason for reason in reasons.values())
