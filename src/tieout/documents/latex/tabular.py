"""Cuts the body of a tabular into rows and cells."""

import re

from tieout.documents.latex.inline import skip_row_spacing, text_of
from tieout.documents.latex.tokens import Cursor, Kind, Token
from tieout.documents.limits import WIDEST_SPAN
from tieout.model.document import Cell, Text

_ROW_ENDS = frozenset({"\\\\", "\\tabularnewline"})


def read_tabular(body: list[Token]) -> tuple[tuple[tuple[Cell, ...], ...], list[Text]]:
    """Return the rows, and any caption that stands among them, as in a longtable."""
    cursor = Cursor(body)
    rows: list[list[list[Token]]] = [[[]]]
    captions = []
    depth = 0
    while cursor:
        token = cursor.next()
        depth += token.is_symbol("{") or token.text == "\\begin"
        depth -= token.is_symbol("}") or token.text == "\\end"
        if token.text == "\\cmidrule":
            cursor.optional()
            while cursor and not cursor.next().is_symbol("}"):
                pass
        elif token.text == "\\caption":
            captions.append(text_of(cursor.argument()))
        elif depth == 0 and token.text in _ROW_ENDS:
            skip_row_spacing(cursor)
            rows.append([[]])
        elif depth == 0 and token.is_symbol("&"):
            rows[-1].append([])
        else:
            rows[-1][-1].append(token)
    cells = [[_cell(tokens) for tokens in row] for row in rows]
    return _without_covered([row for row in cells if any(cell.text.chars.strip() for cell in row)]), captions


def _cell(tokens: list[Token]) -> Cell:
    cursor, kept = Cursor(tokens), []
    columns = rows = 1
    while cursor:
        token = cursor.next()
        if token.kind is Kind.COMMAND and token.text in ("\\multicolumn", "\\multirow"):
            cursor.optional()
            count = re.match(r"-?\d{1,3}", cursor.word())
            cursor.optional()
            cursor.argument()
            cursor.optional()
            extent = min(int(count[0]), WIDEST_SPAN) if count else 1
            columns, rows = (
                (max(1, extent), rows) if token.text == "\\multicolumn" else (columns, extent or 1)
            )
        else:
            kept.append(token)
    return Cell(text_of(kept), columns, rows)


def _without_covered(rows: list[list[Cell]]) -> tuple[tuple[Cell, ...], ...]:
    """Drop the empty cells that LaTeX needs under a multirow; a negative one covers those above it."""
    grid: list[dict[int, Cell]] = []
    for row in rows:
        grid.append({})
        column = 0
        for cell in row:
            grid[-1][column] = cell
            column += cell.columns
    for at, by_column in enumerate(grid):
        for column, cell in list(by_column.items()):
            direction, reach = (1 if cell.rows > 0 else -1), 1
            while reach < abs(cell.rows) and 0 <= (other := at + direction * reach) < len(grid):
                covered = grid[other].get(column)
                if covered is None or covered.text.chars.strip() or covered.columns != cell.columns:
                    break
                del grid[other][column]
                reach += 1
            del by_column[column]
            grid[at if direction > 0 else at - reach + 1][column] = Cell(cell.text, cell.columns, reach)
    return tuple(tuple(row[column] for column in sorted(row)) for row in grid)
