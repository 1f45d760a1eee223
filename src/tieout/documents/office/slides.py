"""PowerPoint: each slide's text, tables and charts, and then its notes."""

from collections import Counter
from collections.abc import Iterator

from tieout.documents.gaps import IMAGE, skipped_in
from tieout.documents.limits import extent
from tieout.documents.office.drawings import label_of, read_graphic, runs_of
from tieout.documents.office.package import (
    Element,
    Package,
    Part,
    children,
    content,
    find,
    name_of,
    value,
    whole,
)
from tieout.documents.office.runs import joined, phrase_of
from tieout.documents.transcript import PlacedCell, Transcript
from tieout.errors import TieoutError
from tieout.model.document import BlockKind, Document

MOST_SLIDES = 5_000

_TITLES = {"ctrTitle": 1, "title": 2}
_FURNITURE = frozenset({"sldNum", "dt", "sldImg"})
_YES = ("1", "true")


def read_slides(name: str, data: bytes) -> Document:
    deck, reader = Package(data, "PPTX").main(), _Reader()
    entries = children(find(deck.root, "sldIdLst"), "sldId")
    if len(entries) > MOST_SLIDES:
        raise TieoutError(f"has more than the limit of {MOST_SLIDES:,} slides")
    for number, entry in enumerate(entries, 1):
        reader.read(deck.follow(entry), number)
    source, blocks = reader.transcript.finish(name)
    if not source.text.strip():
        raise TieoutError("has no text; numbers in pictures are not read")
    return Document(name, (source,), blocks, skipped_in(name, reader.gaps))


def _shapes(group: Element | None) -> Iterator[Element]:
    for shape in () if group is None else content(group):
        if name_of(shape) == "grpSp":
            yield from _shapes(shape)
        else:
            yield shape


def _role(shape: Element) -> str:
    """Return the type of a placeholder, and nothing for a shape that was drawn freely."""
    placeholder = find(shape, "nvSpPr", "nvPr", "ph")
    return "" if placeholder is None else value(placeholder, "type") or "body"


class _Reader:
    def __init__(self) -> None:
        self.transcript = Transcript()
        self.gaps: list[tuple[str, str]] = []
        self._counts = Counter[str]()

    def read(self, slide: Part, number: int) -> None:
        place = f"slide {number}" + " (hidden)" * (value(slide.root, "show") in ("0", "false"))
        shapes = list(_shapes(find(slide.root, "cSld", "spTree")))
        title = next((shape for shape in shapes if _role(shape) in _TITLES), None)
        # A slide without a title still ends the one before it.
        words = joined([*runs_of(p, slide)] for p in children(find(title, "txBody"), "p"))
        depth = 2 if title is None else _TITLES[_role(title)]
        self.transcript.block(BlockKind.HEADING, words, [(0, f"{place}, title")], depth)
        if find(slide.root, "cSld", "bg", "bgPr", "blipFill") is not None:
            self.gaps.append((place, IMAGE))
        for shape in shapes:
            if shape is not title:
                self._shape(shape, slide, place, is_listed=_role(shape) in ("body", "obj"))
        for notes in slide.related("notesSlide"):
            for shape in _shapes(find(notes.root, "cSld", "spTree")):
                self._shape(shape, notes, f"{place}, notes", is_listed=False)
        if next(slide.related("comments"), None):
            self.gaps.append((place, "comments are not read"))

    def _shape(self, shape: Element, part: Part, place: str, is_listed: bool) -> None:
        if _role(shape) in _FURNITURE:
            return
        if name_of(shape) in ("pic", "contentPart") or find(shape, "spPr", "blipFill") is not None:
            self.gaps.append((place, IMAGE))
        for paragraph in children(find(shape, "txBody"), "p"):
            self._paragraph(paragraph, part, place, is_listed)
        frame = find(shape, "graphic", "graphicData")
        for graphic in () if frame is None else content(frame):
            label = "table" if name_of(graphic) == "tbl" else label_of(graphic)
            where = self._numbered(f"{place}, {label}") if label else place
            if label == "table":
                self._table(graphic, part, where)
            else:
                self.gaps += [
                    (where, reason) for reason in read_graphic(graphic, part, where, self.transcript)
                ]

    def _numbered(self, place: str) -> str:
        self._counts[place] += 1
        return place if self._counts[place] == 1 else f"{place} {self._counts[place]}"

    def _paragraph(self, paragraph: Element, part: Part, place: str, is_listed: bool) -> None:
        phrase = phrase_of(runs_of(paragraph, part))
        if not phrase.chars:
            return
        properties = find(paragraph, "pPr")
        numbering = find(properties, "buAutoNum")
        is_item = find(properties, "buNone") is None and (
            is_listed or children(properties, "buChar", "buAutoNum")
        )
        depth = 1 + whole(properties, "lvl") if is_item else 0
        marker = ""
        if value(numbering, "type").startswith("arabic"):
            self._counts[key := f"{place}, level {depth}"] += 1
            marker = f"{whole(numbering, 'startAt', 1) + self._counts[key] - 1}."
        kind = BlockKind.ITEM if is_item else BlockKind.PROSE
        self.transcript.block(kind, phrase, [(0, place)], depth, marker=marker)

    def _table(self, table: Element, part: Part, place: str) -> None:
        self.transcript.table(
            [
                [
                    PlacedCell(
                        joined([*runs_of(p, part)] for p in children(find(cell, "txBody"), "p")),
                        f"{place}, row {down}, column {across}",
                        extent(value(cell, "gridSpan")),
                        extent(value(cell, "rowSpan")),
                    )
                    for across, cell in enumerate(children(row, "tc"), 1)
                    if value(cell, "hMerge") not in _YES and value(cell, "vMerge") not in _YES
                ]
                for down, row in enumerate(children(table, "tr"), 1)
            ]
        )
