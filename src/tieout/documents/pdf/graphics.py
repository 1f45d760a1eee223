"""Takes the rules, shapes, images and links of a page from PDFium."""

from collections.abc import Iterator
from ctypes import c_float, c_int, create_string_buffer
from itertools import pairwise

from pypdfium2 import PdfMatrix, PdfPage, raw  # type: ignore[import-untyped]

from tieout.documents.pdf.page import Box, Drawing

_THIN = 2.5
_MOST_SEGMENTS = 200
"""A longer path is a plot, and no grid of a table."""
_MOST_PATHS = 5_000
_DEEPEST = 4


def drawing_of(page: PdfPage) -> Drawing:
    """Return it in PDF's own coordinates."""
    collector = _Collector(page.get_width() * page.get_height())
    for at in range(raw.FPDFPage_CountObjects(page.raw)):
        collector.add(raw.FPDFPage_GetObject(page.raw, at), PdfMatrix(), 0)
    return collector.drawing


def links_of(page: PdfPage) -> Iterator[tuple[Box, str]]:
    position, link, area = c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page.raw, position, link):
        action = raw.FPDFLink_GetAction(link)
        if (
            action
            and raw.FPDFAction_GetType(action) == raw.PDFACTION_URI
            and raw.FPDFLink_GetAnnotRect(link, area)
        ):
            address = create_string_buffer(raw.FPDFAction_GetURIPath(page.pdf.raw, action, None, 0))
            raw.FPDFAction_GetURIPath(page.pdf.raw, action, address, len(address))
            yield Box(area.left, area.bottom, area.right, area.top), address.value.decode(errors="replace")


def has_typed_annotations(page: PdfPage) -> bool:
    """Tell whether a text box or a filled field shows a digit. Neither is part of the page's own text."""
    keys = {raw.FPDF_ANNOT_FREETEXT: b"Contents", raw.FPDF_ANNOT_WIDGET: b"V"}
    for at in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation, text = raw.FPDFPage_GetAnnot(page.raw, at), ""
        if key := keys.get(raw.FPDFAnnot_GetSubtype(annotation)):
            size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
            raw.FPDFAnnot_GetStringValue(annotation, key, units := (raw.FPDF_WCHAR * (size // 2))(), size)
            text = bytes(units).decode("utf-16-le", "replace")
        raw.FPDFPage_CloseAnnot(annotation)
        if any(map(str.isdigit, text)):
            return True
    return False


class _Collector:
    def __init__(self, page_area: float) -> None:
        self.drawing = Drawing([], [], [], [], [])
        self._page_area = page_area
        self._paths = 0

    def add(self, drawn: "raw.FPDF_PAGEOBJECT", outer: PdfMatrix, depth: int) -> None:
        kind = raw.FPDFPageObj_GetType(drawn)
        self._paths += kind == raw.FPDF_PAGEOBJ_PATH
        if kind == raw.FPDF_PAGEOBJ_TEXT or (kind == raw.FPDF_PAGEOBJ_PATH and self._paths > _MOST_PATHS):
            return
        edges = c_float(), c_float(), c_float(), c_float()
        raw.FPDFPageObj_GetBounds(drawn, *edges)
        box = Box(*outer.on_rect(*(edge.value for edge in edges)))
        if kind == raw.FPDF_PAGEOBJ_FORM:
            self._form(drawn, box, outer, depth)
        elif min(box.width, box.height) <= _THIN:
            self.drawing.rules.append(box)
        elif kind == raw.FPDF_PAGEOBJ_IMAGE:
            self.drawing.images.append(box)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            self._path(drawn, box, outer)

    def _form(self, form: "raw.FPDF_PAGEOBJECT", box: Box, outer: PdfMatrix, depth: int) -> None:
        before, matrix = self._paths, _matrix_of(form, outer)
        for at in range(raw.FPDFFormObj_CountObjects(form) if depth < _DEEPEST else 0):
            self.add(raw.FPDFFormObj_GetObject(form, at), matrix, depth + 1)
        if self._paths - before >= 5 and box.area < 0.6 * self._page_area:
            self.drawing.inserts.append(box)

    def _path(self, path: "raw.FPDF_PAGEOBJECT", box: Box, outer: PdfMatrix) -> None:
        count = raw.FPDFPath_CountSegments(path)
        if count > _MOST_SEGMENTS:
            self.drawing.curves.append(box)
            return
        matrix, points, x, y = _matrix_of(path, outer), [], c_float(), c_float()
        for at in range(count):
            segment = raw.FPDFPath_GetPathSegment(path, at)
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            points.append((raw.FPDFPathSegment_GetType(segment), *matrix.on_point(x.value, y.value)))
        sides = []
        for (_, x1, y1), (kind, x2, y2) in pairwise(points):
            if kind != raw.FPDF_SEGMENT_MOVETO:
                sides.append(side := Box(min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)))
                if kind == raw.FPDF_SEGMENT_BEZIERTO or min(side.width, side.height) > 0.5:
                    self.drawing.curves.append(box)
                    return
        raw.FPDFPath_GetDrawMode(path, c_int(), is_stroked := c_int())
        self.drawing.shapes.append(box)
        self.drawing.rules.extend(sides if is_stroked.value else ())


def _matrix_of(drawn: "raw.FPDF_PAGEOBJECT", outer: PdfMatrix) -> PdfMatrix:
    raw.FPDFPageObj_GetMatrix(drawn, matrix := raw.FS_MATRIX())
    return PdfMatrix.from_raw(matrix).multiply(outer)
