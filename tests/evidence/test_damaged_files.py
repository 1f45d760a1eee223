import base64
import gzip
import io
import os
import pickle
import random
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from data_files import CLEAN, FRAME, LOG, TRUE, saved
from msoffcrypto.format.ooxml import OOXMLFile
from pyarrow import parquet
from pyarrow.parquet import encryption
from support import all_pass, verdicts


def reason_for(check, name, content):
    report = check(TRUE, {name: content})
    assert verdicts(report) == ["unchecked"] * 2
    (entry,) = report.skipped
    assert entry.source == f"results/{name}"
    return entry.reason


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("share", [0.3, 0.95])
def test_a_truncated_file_is_called_so(check, name, share):
    assert "cut short" in reason_for(check, name, CLEAN[name][: int(share * len(CLEAN[name]))])


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"Salted__" + random.Random(0).randbytes(4096), "it may be encrypted"),
        (b"<html>404 Not Found</html>", "is text and not"),
        (b"version https://git-lfs.github.com/spec/v1\nsize 873\n", "git lfs pull"),
    ],
    ids=["empty", "enciphered", "text", "pointer"],
)
def test_a_file_that_is_not_what_its_name_says_is_called_so(check, name, content, cause):
    assert cause in reason_for(check, name, content)


@pytest.mark.parametrize("name", CLEAN)
def test_a_format_under_the_name_of_another_is_read_as_what_it_is(check, name):
    report = check(TRUE, {"scores.txt": CLEAN[name]})
    assert all_pass(report)
    assert "whatever its name says" in report.skipped[0].reason


def test_a_workbook_with_a_password_is_called_encrypted(check):
    locked = io.BytesIO()
    OOXMLFile(io.BytesIO(CLEAN["scores.xlsx"])).encrypt("secret", locked)
    assert "is encrypted" in reason_for(check, "scores.xlsx", locked.getvalue())


class Keys(encryption.KmsClient):
    def wrap_key(self, key_bytes, master_key_identifier):
        return base64.b64encode(key_bytes)


@pytest.mark.parametrize("plain_footer", [False, True])
def test_encrypted_parquet_is_called_so(check, plain_footer):
    options = encryption.EncryptionConfiguration(
        "footer", column_keys={"column": ["accuracy"]}, plaintext_footer=plain_footer
    )
    factory = encryption.CryptoFactory(lambda _: Keys())
    properties = factory.file_encryption_properties(encryption.KmsConnectionConfig(), options)
    locked = io.BytesIO()
    parquet.write_table(pa.Table.from_pandas(FRAME), locked, encryption_properties=properties)
    assert "is encrypted" in reason_for(check, "scores.parquet", locked.getvalue())


class LeavesAMark:
    def __reduce__(self):
        return os.mkdir, ("unpickled",)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.npy", saved(np.save, np.array([LeavesAMark()]))),
        ("a.npz", saved(np.savez, scores=np.array([LeavesAMark()]))),
        ("b.npy", pickle.dumps(LeavesAMark())),
        ("a.pkl", pickle.dumps(LeavesAMark())),
        ("a.gz", gzip.compress(pickle.dumps(LeavesAMark()))),
    ],
    ids=range(5),
)
def test_a_pickle_is_never_loaded(check, name, content):
    assert "never loaded" in reason_for(check, name, content)
    assert not Path("unpickled").exists()


def test_an_archive_of_files_is_not_taken_for_a_log(check):
    assert "unpack it" in reason_for(check, "logs.tar.gz", gzip.compress(LOG))


def test_the_lock_file_of_an_open_workbook_is_no_gap(check):
    report = check("The loss is 0.418.", {"scores.xlsx": CLEAN["scores.xlsx"], "~$scores.xlsx": b"\x04user"})
    assert verdicts(report) == ["unsupported"]
