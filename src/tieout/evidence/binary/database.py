"""SQLite databases. Only stored rows are read: no view, trigger, virtual table or computed column runs."""

import io
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, NamedTuple

from tieout.errors import TieoutError
from tieout.evidence.binary.contents import (
    LARGEST_UNPACKED,
    MOST_CELLS,
    MOST_TEXT,
    Contents,
    Gap,
    cell_text,
    within,
)
from tieout.evidence.facets import is_name, name_facets
from tieout.evidence.files import EvidenceFile
from tieout.evidence.literals import Literal
from tieout.model.observation import Record

MOST_TABLES = 1_000
_DAMAGED = "the SQLite file is damaged or cut short"
_COMPUTED = 2
"""What `table_xinfo` says of a generated column that is not stored."""
_STEPS = 100_000
_MOST_ROUNDS = 2_000
"""Of `_STEPS` instructions each. Only pages that refer to each other in a ring take more."""


class _Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def read_database(file: EvidenceFile, stream: BinaryIO, record: Record) -> Contents:
    contents = Contents()
    page_size = int.from_bytes(stream.read(18)[16:])
    # SQLite fills the missing end of a page with zeros, and says nothing.
    if not page_size or stream.seek(0, io.SEEK_END) % (1 << 16 if page_size == 1 else page_size):
        raise TieoutError(_DAMAGED)
    stream.seek(0)
    try:
        with _connected(file, stream) as connection:
            tables = _read_tables(connection, contents)
            for name, table in tables.items():
                header, rows = _with_labels(connection, name, table, tables, contents)
                own = within(record, name_facets("table", name))
                contents.add_table(header, list(enumerate(rows, 1)), own, f"table {name}, ")
    except (sqlite3.Error, UnicodeError) as error:
        raise TieoutError(_DAMAGED) from error
    return contents


@contextmanager
def _connected(file: EvidenceFile, stream: BinaryIO) -> Iterator[sqlite3.Connection]:
    """Even a read-only connection writes beside a database that has a journal, so that one is copied."""
    journals = file.journals
    with TemporaryDirectory() as folder:
        address = f"{file.path.absolute().as_uri()}?mode=ro&immutable=1"
        if journals or file.content is not None or file.compression:
            if file.size + sum(path.stat().st_size for path in journals) > LARGEST_UNPACKED:
                raise TieoutError(
                    f"a database in use, of over {LARGEST_UNPACKED // 10**6} MB; close it first"
                )
            copy = Path(folder, "copy")
            with copy.open("wb") as target:
                shutil.copyfileobj(stream, target)
            for path in journals:
                shutil.copyfile(path, f"{copy}{path.name.removeprefix(file.path.name)}")
            address = copy.as_uri()
        with closing(sqlite3.connect(address, uri=True)) as connection:
            rounds = count()
            connection.set_progress_handler(lambda: next(rounds) > _MOST_ROUNDS, _STEPS)
            connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MOST_TEXT)
            connection.text_factory = lambda data: data.decode(errors="replace")
            for setting in ("trusted_schema = OFF", "cell_size_check = ON", "query_only = ON"):
                connection.execute(f"PRAGMA {setting}")
            connection.set_authorizer(_only_reading)
            yield connection


def _only_reading(action: int, *_: str | None) -> int:
    is_allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_PRAGMA)
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _read_tables(connection: sqlite3.Connection, contents: Contents) -> dict[str, _Table]:
    query = "SELECT name, type = 'table' AND rootpage > 0 FROM sqlite_master WHERE type IN ('table', 'view')"
    listed = connection.execute(query).fetchmany(MOST_TABLES + 1)
    if len(listed) > MOST_TABLES:
        raise TieoutError(f"has more than the limit of {MOST_TABLES:,} tables")
    if computed := [str(name) for name, is_stored in listed if not is_stored]:
        contents.gaps.append(Gap(f"views and virtual tables are never run: {', '.join(computed)}", False))
    tables = {}
    for name in (str(name) for name, is_stored in listed if is_stored):
        try:
            if not name.startswith("sqlite_"):
                tables[name] = _read_table(connection, name, contents)
        except TieoutError as error:
            contents.gaps.append(Gap(f"table {name}: {error}"))
    return tables


def _read_table(connection: sqlite3.Connection, name: str, contents: Contents) -> _Table:
    columns = connection.execute(f"PRAGMA table_xinfo({_quoted(name)})").fetchall()
    header = [column[1] for column in columns if column[-1] != _COMPUTED]
    if computed := [column[1] for column in columns if column[-1] == _COMPUTED]:
        contents.gaps.append(Gap(f"table {name}: computed columns are never run: {', '.join(computed)}"))
    source = f"FROM {_quoted(name)} NOT INDEXED"
    height = len(connection.execute(f"SELECT 1 {source} LIMIT {MOST_CELLS + 1}").fetchall())
    contents.reserve(cells=height * len(header))
    rows, opaque = [], set()
    for values in connection.execute(f"SELECT {', '.join(map(_quoted, header))} {source}"):
        contents.reserve(characters=sum(len(value) for value in values if isinstance(value, str)))
        opaque |= {column for column, value in zip(header, values, strict=True) if isinstance(value, bytes)}
        rows.append([cell_text(value) for value in values])
    if opaque:
        contents.gaps.append(
            Gap(f"table {name}: binary data is not read: column {', '.join(sorted(opaque))}")
        )
    return _Table(header, rows)


def _with_labels(
    connection: sqlite3.Connection, name: str, table: _Table, tables: dict[str, _Table], contents: Contents
) -> _Table:
    """Give each row the names in the rows that it refers to: a metric gets the name of its run."""
    header, rows = table
    for _, part, other, column, target, *_ in connection.execute(f"PRAGMA foreign_key_list({_quoted(name)})"):
        parent = tables.get(other)
        if part or parent is None or other == name or column not in header:
            continue
        keys = [c[1] for c in connection.execute(f"PRAGMA table_xinfo({_quoted(other)})") if c[5]]
        if (target := target or next(iter(keys), "")) not in parent.header:
            continue
        own, key = header.index(column), parent.header.index(target)
        naming = [at for at in range(len(parent.header)) if at != key and _holds_names(parent, at)]
        contents.reserve(cells=len(rows) * len(naming))
        labels = {cells[key]: [cells[at] for at in naming] for cells in parent.rows}
        header = header + [f"{other} {parent.header[at]}" for at in naming]
        rows = [cells + labels.get(cells[own], [""] * len(naming)) for cells in rows]
    return _Table(header, rows)


def _holds_names(table: _Table, column: int) -> bool:
    cells = [cells[column] for cells in table.rows if cells[column]]
    return bool(cells) and all(is_name(cell) and not isinstance(cell, Literal) for cell in cells)
