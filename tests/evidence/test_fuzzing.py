import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from data_files import CLEAN, saved
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from tieout.evidence.collection import Wanted, collect
from tieout.evidence.files import EvidenceFile

SAMPLES = CLEAN | {
    "a.csv": b"Scores\n\nmethod;accuracy\nmixup;0,8731\n\nmethod;loss\ncutout;0,4\n",
    "a.yaml": b"base: &base {size: 1}\nmixup: [*base, 0.87]\n",
    **{
        path.name: path.read_bytes()
        for path in sorted((ROOT / "tests/fixtures/tools").iterdir())
        if path.is_file() and path.stat().st_size < 10_000
    },
}
PIECES = [
    b"",
    b"\n\n",
    b",",
    b'"',
    b"1e999",
    b"NaN",
    b"[",
    b"}",
    b"null",
    b"9" * 400,
    b"\xff",
    b"\0",
    b"step 1/",
]
CHANGES = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 8), st.sampled_from(PIECES)), min_size=1, max_size=4
)


def read(name, content):
    return collect([], Wanted([], [], []), held=[EvidenceFile(Path(name), len(content), content)])


def changed(content, changes):
    for share, length, piece in changes:
        at = int(share * len(content))
        content = content[:at] + piece + content[at + length :]
    return content


@given(st.sampled_from(sorted(SAMPLES)), CHANGES)
def test_a_changed_file_is_read_or_listed(name, changes):
    collection = read(name, changed(SAMPLES[name], changes))
    assert collection.sources or collection.skipped
    assert all(np.isfinite(observation.value) for observation in collection.observations)


@given(st.sampled_from(["scores.xlsx", "scores.npz"]), CHANGES)
def test_an_archive_with_changed_members_is_read_or_listed(name, changes):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(CLEAN[name])) as clean, zipfile.ZipFile(stream, "w") as archive:
        for member in clean.namelist():
            archive.writestr(
                member, changed(clean.read(member), changes * ("sheet" in member or "npy" in member))
            )
    collection = read(name, stream.getvalue())
    assert collection.sources or collection.skipped


@pytest.mark.parametrize("order", "<>")
def test_a_name_that_is_not_unicode(order):
    array = np.frombuffer(b"\xff" * 8, f"{order}U2")
    assert "damaged" in read("a.npy", saved(np.save, array)).unreadable[0].reason


def test_a_step_that_is_labelled_by_the_words_after_it():
    line = b"BM_Fill/65536   1.06 us        step 1/ 1.05 us        27469 bytes_per_second=58.03Gi/s"
    assert 1.05 in [observation.value for observation in read("a.log", line).observations]
