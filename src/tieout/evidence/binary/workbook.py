"""Excel workbooks. A formula gives the value that was saved with it, and is never computed."""

import io
import re
from typing import TYPE_CHECKING, BinaryIO

from lxml import etree

from tieout.archives import Archive
from tieout.errors import TieoutError, needing
from tieout.evidence.binary.contents import LARGEST_UNPACKED, MOST_CELLS, Contents, Gap, cell_text, within
from tieout.evidence.facets import name_facets
from tieout.evidence.rows import Places, Row
from tieout.evidence.tables import read_tables
from tieout.model.observation import Facet, FacetKind, Record

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

LARGEST_SPAN = 5 * MOST_CELLS
"""Of the rectangle around a sheet's values, all of which is held in memory."""
_DEFAULT_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja|Foglio|Planilha|Blad|Лист|工作表|シート) ?\d*")
_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,7})")


def read_workbook(stream: BinaryIO, file: Record) -> Contents:
    with needing("tables", "reading XLSX"):
        from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    contents = Contents()
    archive = Archive(stream, "XLSX", LARGEST_UNPACKED)
    archive.verify()
    if "xl/workbook.xml" not in archive.names:
        raise TieoutError("is a zip archive, but no XLSX workbook")
    try:
        _survey(archive, contents)
        stream.seek(0)
        with CalamineWorkbook.from_filelike(stream) as workbook:
            for at, sheet in enumerate(workbook.sheets_metadata):
                if sheet.typ == SheetTypeEnum.WorkSheet:
                    _read_sheet(workbook.get_sheet_by_index(at), file, contents)
    except BaseException as error:
        # A panic in the library is a BaseException whose class cannot be imported.
        is_panic = type(error).__name__ == "PanicException"
        if is_panic or isinstance(error, CalamineError | etree.XMLSyntaxError | ValueError | OverflowError):
            raise TieoutError("the XLSX file is damaged") from error
        raise
    return contents


def _survey(archive: Archive, contents: Contents) -> None:
    """Refuse what would not fit in memory, before the library builds each sheet as a full rectangle."""
    parts = [name for name in archive.names if re.fullmatch(r"(?i)xl/(?!pivotCache|drawings).*\.xml", name)]
    lengths: list[int] = []
    unsaved = 0
    for name in sorted(parts, key=lambda name: "sharedstrings" not in name.lower()):
        extent = _Extent()
        tags = ("{*}si", "{*}row", "{*}c")
        for _, node in etree.iterparse(io.BytesIO(archive.read(name)), tag=tags, resolve_entities=False):
            tag = node.tag.rpartition("}")[2]
            if tag == "si":
                contents.reserve(cells=0 if len(lengths) < MOST_CELLS else len(lengths))
                lengths.append(sum(map(len, node.itertext())))
            elif tag == "row":
                extent.end_row(node.get("r", ""))
            else:
                value = node.findtext("{*}v") or "".join(
                    node.xpath("*[local-name()='is']//text()") if node.get("t") == "inlineStr" else ()
                )
                unsaved += not value and node.get("t") != "str" and node.find("{*}f") is not None
                extent.add(node.get("r", ""), bool(value))
                is_shared = node.get("t") == "s" and value.isdecimal() and int(value) < len(lengths)
                contents.reserve(bool(value), lengths[int(value)] if is_shared else len(value))
            node.clear()
            while node.getprevious() is not None:
                del node.getparent()[0]
    if unsaved:
        contents.gaps.append(
            Gap(f"{unsaved:,} of its formulas have no saved value; save it from a spreadsheet program")
        )


class _Extent:
    """How far the values of a sheet reach. A cell or a row without an address follows the last one."""

    def __init__(self) -> None:
        self._row, self._column = 1, 0
        self._height = self._width = 0

    def add(self, address: str, has_value: bool) -> None:
        row, self._column = self._row, self._column + 1
        if parts := _ADDRESS.fullmatch(address.upper()):
            row = int(parts[2])
            self._column = sum((ord(letter) - 64) * 26**at for at, letter in enumerate(parts[1][::-1]))
        if has_value:
            self._height, self._width = max(self._height, row), max(self._width, self._column)
            self._check()

    def end_row(self, number: str) -> None:
        self._row = int(number) if number.isdecimal() else self._row
        self._row, self._column = self._row + 1, 0

    def _check(self) -> None:
        if self._height * self._width > LARGEST_SPAN:
            raise TieoutError(
                f"a sheet spans {self._height:,} rows and {self._width:,} columns, past the limit of "
                f"{LARGEST_SPAN:,} cells; look for a stray value far from the table"
            )


def _read_sheet(sheet: "CalamineSheet", file: Record, contents: Contents) -> None:
    if sheet.start is None:
        return
    top, left = sheet.start
    grid = [[cell_text(value) for value in row] for row in sheet.to_python()]
    for (first_row, first_column), (last_row, last_column) in sheet.merged_cell_ranges or ():
        rows, columns = (
            range(first_row - top, last_row - top + 1),
            range(first_column - left, last_column - left + 1),
        )
        _spread(grid, rows, columns, contents)
    filled: list[Row] = [(at, cells) for at, cells in enumerate(grid, top + 1) if any(map(str.strip, cells))]
    if any(contents.refuses_as_own(cells) for _, cells in filled[:5]):
        return
    named = (
        (Facet("sheet", sheet.name, FacetKind.INDEX),)
        if _DEFAULT_NAME.fullmatch(sheet.name)
        else name_facets("sheet", sheet.name)
    )
    places = Places(f"sheet {sheet.name}, row", f"sheet {sheet.name}, cell", left)
    contents.observations += read_tables(filled, within(file, named), places)


def _spread(grid: list[list[str]], rows: range, columns: range, contents: Contents) -> None:
    """Copy a merged label to each row and column that it covers. A title across the sheet stays one cell."""
    if not (0 <= rows.start < len(grid) and 0 <= columns.start < len(grid[0])):
        return
    first = grid[rows.start]
    label = first[columns.start]
    is_heading = first.count("") < len(first) - 1 and not label[:1].isdigit()
    width = min(len(columns), len(first) - columns.start) if is_heading else 1
    covered = grid[rows.start : rows.stop]
    contents.reserve(len(covered) * width, len(covered) * width * len(label))
    for cells in covered:
        cells[columns.start : columns.start + width] = [label] * width
