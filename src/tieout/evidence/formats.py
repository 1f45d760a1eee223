"""Recognises an evidence file's format by its content, and reads it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Sequence

from tieout.documents.model_index import CARD_HEAD
from tieout.evidence.literals import JSON, parse_yaml
from tieout.evidence.logs.reader import read_log, whole_lines
from tieout.evidence.rows import Row
from tieout.evidence.tables import SAMPLE_ROWS, ambiguous_cell, is_header, notation_in, read_tables
from tieout.evidence.tools.registry import read_tool_data, read_tool_output
from tieout.evidence.tree import TreeReader
from tieout.model.observation import Observation, Record
from tieout.numbers.grammar import Notation

_JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson"})
_DELIMITED_SUFFIXES = frozenset({".csv", ".tsv", ".tab"})
MOST_COLUMNS = 16_384
"""As many as Excel has."""
_SPACE = re.compile(r"[\s,]*")


def read_text(
    text: str, suffix: str, file: Record, as_log: Callable[[], list[Observation]] | None = None
) -> tuple[list[Observation], str]:
    """Return the observations, and what is wrong with the file if it is damaged.

    `as_log` reads a text that proves to have no structure, if it is too large to be read line by line.
    """
    try:
        if re.match(r"\s*[{\[]", text) or suffix in _JSON_SUFFIXES:
            return _read_json(text, file), ""
        if suffix in (".yaml", ".yml"):
            return _read_yaml(text, file), ""
        if suffix == ".md" and (card := CARD_HEAD.match(text)):
            return _read_card(text, card.end(), file), ""
        if printed := _read_tool_output(text, file):
            return printed, ""
        if delimiter := delimiter_of(text, declared=suffix in _DELIMITED_SUFFIXES):
            return _read_delimited(text, delimiter, file)
    except (ValueError, RecursionError, csv.Error) as error:
        is_promised = suffix in (".yaml", ".yml", *_JSON_SUFFIXES, *_DELIMITED_SUFFIXES)
        cause = "nested too deeply" if isinstance(error, RecursionError) else str(error)
        damage = f"not valid {suffix[1:].upper()} ({cause}); read as a log instead" if is_promised else ""
        if as_log:
            return as_log(), damage
        return _read_tool_output(text, file) or read_log(whole_lines(text), file), damage
    return read_log(whole_lines(text), file), ""


def _read_card(text: str, body: int, file: Record) -> list[Observation]:
    """The results in a model card's front matter are claims that someone typed."""
    lines, cut = whole_lines(text), text.count("\n", 0, body)
    typed = Record(file.source, file.facets, "generated")
    return read_log([line for line in lines if line[0] <= cut], typed) + read_log(
        [line for line in lines if line[0] > cut], file
    )


def _read_tool_output(text: str, file: Record) -> list[Observation]:
    found, rest = read_tool_output(text, file)
    return found and found + read_log(whole_lines(rest), file)


def _read_json(text: str, file: Record) -> list[Observation]:
    """Read one value, or many in a row as JSON Lines has them."""
    values = []
    at, line = 0, 1
    while (gap := _SPACE.match(text, at)) and gap.end() < len(text):
        line += gap[0].count("\n")
        value, at = JSON.raw_decode(text, gap.end())
        values.append((line, value))
        line += text.count("\n", gap.end(), at)
    found: list[Observation] = []
    if len(values) == 1:
        if known := read_tool_data(values[0][1], file):
            return known
        TreeReader(found).read(values[0][1], file)
    else:
        for position, (line, value) in enumerate(values):
            TreeReader(found, f"line {line} ").read(value, file, position=position)
    return found


def _read_yaml(text: str, file: Record) -> list[Observation]:
    found: list[Observation] = []
    documents = parse_yaml(text)
    for position, document in enumerate(documents):
        if len(documents) == 1:
            TreeReader(found).read(document, file)
        else:
            TreeReader(found, f"document {position + 1} ").read(document, file, position=position)
    return found


def delimiter_of(text: str, declared: bool) -> str:
    """Return the delimiter that cuts the first lines into rows of one width, if there is one."""
    lines = [line[:20_000] for line in text[:200_000].splitlines() if line.strip()][:SAMPLE_ROWS]
    best, best_share = ("," if declared else ""), 0.0
    for delimiter in "\t;,|" if declared else "\t;,":
        rows = list(csv.reader(lines, delimiter=delimiter))
        width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
        share = count / len(rows) if width > 1 else 0.0
        if not declared and (share < 1 or count < 2 or not is_header(rows[0], rows[1])):
            continue
        if share > best_share + 0.25 or (share > 0.5 >= best_share):
            best, best_share = delimiter, share
    return best


def _read_delimited(text: str, delimiter: str, file: Record) -> tuple[list[Observation], str]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=delimiter != "\t"
    )
    rows: list[Row] = [(reader.line_num, cells) for cells in reader if any(cell.strip() for cell in cells)]
    if any(len(cells) > MOST_COLUMNS for _, cells in rows):
        raise ValueError(f"more than {MOST_COLUMNS:,} columns")
    notation, doubt = notation_of_rows(rows, delimiter)
    return read_tables(rows, file, notation=notation), doubt


def notation_of_rows(rows: Sequence[Row], delimiter: str) -> tuple[Notation, str]:
    """Return how a delimited file writes decimals, and a message if that is a guess."""
    notation = notation_in(rows)
    if notation is not None or delimiter == "," or not (cell := ambiguous_cell(rows)):
        return notation or Notation.POINT, ""
    # Spreadsheets part cells with semicolons where the comma is the decimal mark.
    decimal, whole = cell.replace(",", "."), cell.replace(",", "")
    notation, taken = (Notation.COMMA, decimal) if delimiter == ";" else (Notation.POINT, whole)
    return (
        notation,
        f"{cell} may be {decimal} or {whole}, and was read as {taken}; save it with decimal points",
    )
