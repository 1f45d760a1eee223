"""The same scores in each format of evidence that is not text, written by the libraries that people use."""

import bz2
import gzip
import io
import lzma
import sqlite3
import sys
from contextlib import closing

import numpy as np
import openpyxl
import pandas as pd

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ROWS = [["method", "accuracy"], ["mixup", 0.8731], ["cutout", 0.8456]]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])
LOG = b"method=mixup accuracy=0.8731\nmethod=cutout accuracy=0.8456\n"
CLAIMS = "Mixup has an accuracy of {}%.\n\nCutout has an accuracy of {}%."
TRUE, SWAPPED = CLAIMS.format(87.3, 84.6), CLAIMS.format(84.6, 87.3)
PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress, ".zst": zstd.compress}


def saved(save, *arguments, **options):
    stream = io.BytesIO()
    save(stream, *arguments, **options)
    return stream.getvalue()


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    return saved(book.save)


def database(script):
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(script)
        return connection.serialize()


SCORES_TABLE = """
    CREATE TABLE scores (method, accuracy);
    INSERT INTO scores VALUES ('mixup', 0.8731), ('cutout', 0.8456);
"""
CLEAN = {
    "scores.xlsx": workbook(Sheet1=ROWS),
    "scores.parquet": saved(FRAME.to_parquet),
    "scores.npy": saved(np.save, np.array([*map(tuple, ROWS[1:])], [("method", "U8"), ("accuracy", "f4")])),
    "scores.npz": saved(np.savez_compressed, method=["mixup", "cutout"], accuracy=[0.8731, 0.8456]),
    "scores.sqlite": database(SCORES_TABLE),
    **{f"scores.log{suffix}": pack(LOG) for suffix, pack in PACKERS.items()},
}
