"""Turns what a cell showed into text that the readers of evidence understand."""

import csv
import io
import re
from collections.abc import Iterator

from tieout.documents.html.body import Body
from tieout.documents.html.tree import Tree
from tieout.documents.limits import refuse_excess
from tieout.documents.notebook.cells import Cell, Shown, joined
from tieout.model.document import Block, Document, Source, Table
from tieout.model.document import Cell as TableCell

_WRAPPED = re.compile(
    r"\b(?:np|numpy|torch)\.\w+\(([-+.\deE]+)\)|\b(?:tensor|array)\(([-+.\deE]+)[^()\n]{0,80}\)"
)
_BARE = re.compile(r"\s*[-+]?[\d.]{1,40}(?:[eE][-+]?\d{1,3})?%?\s*")
_CALLS = frozenset("print display round float item format f np".split())
_MOST_WORDS = 4


def texts_of(cell: Cell) -> Iterator[tuple[str, str]]:
    """Yield each text with the suffix of a file that would hold it. All that was printed is one text."""
    lines = ""
    for result in cell.outputs:
        shown = result.data
        if result.output_type == "stream":
            lines += joined(result.text)
        elif len(shown.json):
            yield bytes(shown.json).decode(), ".json"
        elif shown.html and not shown.is_figure:
            yield from _from_html(shown)
        elif not shown.is_figure:
            lines += (
                "\n" * (lines[-1:] not in ("", "\n"))
                + joined(shown.markdown or shown.latex or shown.plain)
                + "\n"
            )
    lines = _WRAPPED.sub(lambda found: found[1] or found[2], lines)
    if _BARE.fullmatch(lines):
        lines = f"{_name_in(joined(cell.source))}: {lines.strip()}"
    if lines.strip():
        yield lines, ".log"


def _name_in(code: str) -> str:
    """A number that is shown alone is named by the expression that gave it."""
    last = next((line for line in reversed(code.split("\n")) if line.partition("#")[0].strip()), "")
    words = [word for word in re.findall(r"\b[^\W\d]\w*", last[:200].partition("#")[0]) if word not in _CALLS]
    return " ".join(words[:_MOST_WORDS]) or "value"


def _from_html(shown: Shown) -> Iterator[tuple[str, str]]:
    """The plain form of a data frame wraps its columns and leaves some out, so the table is read."""
    source, body = Source("", joined(shown.html)), Body()
    (tree := Tree(source, is_page=True)).read(0, len(source.text))
    body.read(tree.root)
    refuse_excess(Document("", (source,), tuple(body.blocks)))
    heads = [sum(1 for _ in head.find("tr")) for head in tree.root.find("thead")]
    tables = [block for block in body.blocks if isinstance(block, Table)]
    for at, table in enumerate(tables):
        yield _as_csv(table, heads[at] if len(heads) == len(tables) else 1), ".csv"
    if lines := "\n".join(block.text.chars for block in body.blocks if isinstance(block, Block)):
        yield lines, ".log"


def _as_csv(table: Table, head: int) -> str:
    grid = table.filled()
    header = [
        " ".join(dict.fromkeys(filter(None, map(_text, column)))) for column in zip(*grid[:head], strict=True)
    ]
    rows = [header, *([_text(cell) for cell in row] for row in grid[head:])]
    rows = [row for row in rows if set(row) - {"..."}]
    # An index that only counts the rows is neither a name nor a value.
    if header[:1] == [""] and all(row[0].isdecimal() for row in rows[1:]) and len(header) > 2:
        rows = [row[1:] for row in rows]
    csv.writer(written := io.StringIO(), lineterminator="\n").writerows(rows)
    return written.getvalue()


def _text(cell: TableCell | None) -> str:
    return " ".join(cell.text.chars.split()) if cell else ""
