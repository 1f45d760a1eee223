"""Hands a binary file to the reader of its format."""

from typing import BinaryIO

from tieout.evidence.binary.contents import LARGEST_UNPACKED, Contents
from tieout.evidence.files import EvidenceFile, Form
from tieout.model.observation import Record


def read_binary(file: EvidenceFile, record: Record) -> Contents:
    """Raise `TieoutError`, without the file's name, if none of it can be read."""
    with file.open_seekable(LARGEST_UNPACKED) as stream:
        return _read(file, stream, record)


def _read(file: EvidenceFile, stream: BinaryIO, record: Record) -> Contents:
    if file.form is Form.XLSX:
        from tieout.evidence.binary.workbook import read_workbook

        return read_workbook(stream, record)
    if file.form is Form.PARQUET:
        from tieout.evidence.binary.parquet import read_parquet

        return read_parquet(stream, record)
    if file.form is Form.SQLITE:
        from tieout.evidence.binary.database import read_database

        return read_database(file, stream, record)
    from tieout.evidence.binary.arrays import read_npy, read_npz

    return (read_npy if file.form is Form.NPY else read_npz)(stream, record)
