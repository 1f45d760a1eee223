"""Walks a tree of HTML, and gives the blocks and tables that a browser would show."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tieout.documents.builder import TextBuilder, located
from tieout.documents.code_blocks import is_output
from tieout.documents.gaps import CODE, DRAWING, IMAGE, place_of
from tieout.documents.html import inline
from tieout.documents.html.tree import BLOCKS, HEADINGS, Element
from tieout.documents.limits import extent
from tieout.documents.plain import blocks_of, heading_depth
from tieout.model.document import Block, BlockKind, Cell, Source, Span, Table, Text
from tieout.model.report import Skipped

_UNSEEN = frozenset("script style template title select rt".split())
# A typeset formula stands beside its MathML, which is read instead.
_REPEATING = frozenset("katex-html mjx-math MathJax_Preview footnote-back headerlink anchor-link".split())
_UNREAD = {"svg": DRAWING, "canvas": DRAWING, "nav": "navigation is not read"} | dict.fromkeys(
    ("iframe", "frame", "object", "embed"), "an embedded page or object is not read"
)
_CODE = frozenset("code tt kbd samp".split())
_LANGUAGE = re.compile(r"(?:\b(?:language|lang|highlight)-|\bsourceCode )(?!default)([\w+-]+)")
_NOTE_MARKS = frozenset({"footnote-ref", "footnote-reference"})


class _Role(NamedTuple):
    kind: BlockKind = BlockKind.PROSE
    depth: int = 0
    key: str = ""
    number: str = ""


class Body:
    def __init__(self) -> None:
        self.blocks: list[Block | Table] = []
        self.skipped: list[Skipped] = []
        self._text = TextBuilder()
        self._role = _Role()
        self._is_flat = False
        """Within a cell or a script, where no block can begin."""
        self._is_code = False
        self._language = ""
        self._list_depth = 0
        self._is_sole_item = False
        self._notes: set[str] = set()

    def read(self, root: Element) -> None:
        self._children(root)
        self._flush()

    def _flush(self) -> None:
        text, self._text = self._text.build(), TextBuilder()
        if text.chars.strip():
            role = self._role
            # Markdown makes a list of one item from a heading such as "3. Results".
            marker = f"{role.number}. " if role.number and self._is_sole_item else ""
            if (marker or role == _Role()) and (depth := heading_depth(marker + text.chars)):
                role = _Role(BlockKind.HEADING, depth)
            self.blocks.append(Block(role.kind, text, role.depth, role.key, role.number))
            if role.kind is BlockKind.ITEM:
                self._role = _Role()

    def _skip(self, element: Element, reason: str) -> None:
        self.skipped.append(
            Skipped(source=element.span.source.name, reason=f"{place_of(element.span)}: {reason}")
        )

    def _children(self, parent: Element) -> None:
        for child in parent.children:
            if isinstance(child, Element):
                self._element(child)
                continue
            for part, delimiter in [(child, "")] if self._is_code else inline.with_formulas(child):
                if delimiter:
                    self._formula(inline.tex_text([part]), is_displayed=delimiter != "\\(")
                else:
                    inline.add_chars(self._text, part)

    def _element(self, element: Element) -> None:
        tag, classes = element.tag, element.classes
        if tag == "script" and element.get("type").startswith("math/tex"):
            self._formula(inline.tex_text(element.children), "display" in element.get("type"))
        elif tag in _UNSEEN or not _REPEATING.isdisjoint(classes):
            return
        elif tag in _UNREAD:
            if tag not in ("nav", "svg") or re.search(r"\d", element.written):
                self._skip(element, _UNREAD[tag])
        elif tag == "img":
            self._image(element)
        elif tag == "math":
            self._formula(inline.formula_text(element), element.get("display") == "block")
        elif "math" in classes and element.written.startswith("$"):
            self._formula(inline.tex_text(element.children), "display" in classes)
        elif element.get("role") == "doc-noteref" or not _NOTE_MARKS.isdisjoint(classes):
            key = next(element.find("a"), element).get("href").lstrip("#")
            self._notes.add(key)
            self._text.citations.append((self._text.length, key, element.span))
        elif tag in ("sup", "sub"):
            inline.add_script(self._text, "^" if tag == "sup" else "_", self._flat(element), element.span)
        elif tag == "br":
            self._break(element)
        elif tag not in BLOCKS:
            self._phrase(element)
        elif self._is_flat:
            self._text.add(" ", element.span)
            self._children(element)
            self._text.add(" ", element.span)
        else:
            self._block(element)

    def _image(self, image: Element) -> None:
        address = image.get("src")
        if address and not address.startswith("data:"):
            self.skipped.append(Skipped(source=address[:200], reason=IMAGE))
        else:
            self._skip(image, IMAGE)

    def _break(self, element: Element) -> None:
        if self._is_flat or self._role.kind in (BlockKind.HEADING, BlockKind.CAPTION):
            self._text.add(" ", element.span)
        else:
            self._flush()

    def _formula(self, text: Text, is_displayed: bool) -> None:
        if is_displayed and not self._is_flat:
            self._flush()
            self.blocks.append(Block(BlockKind.FORMULA, text))
        else:
            self._text.extend(text)

    def _phrase(self, element: Element) -> None:
        text, start, was_code = self._text, self._text.length, self._is_code
        self._is_code |= element.tag in _CODE
        if element.tag == "a" and element.get("href"):
            text.open_link(element.get("href"))
        self._children(element)
        self._is_code = was_code
        if element.tag == "a":
            text.close_link()
        elif element.tag in _CODE:
            text.code.append((start, text.length))
        elif "math" in element.classes:
            text.math.append((start, text.length))

    def _flat(self, element: Element) -> Text:
        outer = self._text, self._is_flat
        self._text, self._is_flat = TextBuilder(), True
        self._children(element)
        text = self._text.build()
        self._text, self._is_flat = outer
        return text

    def _block(self, element: Element, number: str = "") -> None:
        self._flush()
        outer, language = self._role, self._language
        stated = _LANGUAGE.search(element.get("class"))
        self._language = stated[1].lower() if stated else language
        if role := self._role_of(element, number):
            self._role = role
        if element.tag == "pre":
            self._listing(element)
        elif element.tag == "table" and _holds_data(element):
            self._table(element)
        elif element.tag in ("ul", "ol"):
            self._list(element)
        else:
            self._children(element)
        self._flush()
        self._role, self._language = outer if role else self._role, language

    def _role_of(self, element: Element, number: str) -> _Role | None:
        if element.get("id") and element.get("id") in self._notes:
            return _Role(key=element.get("id"))
        if element.tag in HEADINGS:
            return _Role(BlockKind.HEADING, int(element.tag[1]))
        if element.tag.endswith("caption"):
            return _Role(BlockKind.CAPTION)
        return _Role(BlockKind.ITEM, max(1, self._list_depth), number=number) if element.tag == "li" else None

    def _list(self, listing: Element) -> None:
        first = listing.get("start")[:9]
        count = int(first) if first.isdecimal() else 1
        is_sole = len(listing.elements) == 1 and not self._list_depth
        self._list_depth += 1
        for child in listing.children:
            if isinstance(child, Span):
                inline.add_chars(self._text, child)
            elif child.tag == "li" and listing.tag == "ol":
                self._is_sole_item = is_sole
                self._block(child, str(count))
                count += 1
            else:
                self._element(child)
        self._list_depth -= 1

    def _listing(self, element: Element) -> None:
        text = inline.preformatted([*element.descendants()])
        stated = _LANGUAGE.search(next(element.find("code"), element).get("class"))
        if is_output(stated[1].lower() if stated else self._language, text.chars):
            lines = blocks_of(Source("", text.chars), 0, len(text.chars), prose=False)
            self.blocks += (_located(block, text) for block in lines)
        elif re.search(r"\d", text.chars):
            self._skip(element, CODE)

    def _table(self, table: Element) -> None:
        rows, captions = [], []
        for row in _rows_in(table):
            cells = [one for one in row if isinstance(one, Element) and _is_cell(one)]
            # A browser shows above the table what stands between its cells.
            start = len(self.blocks)
            self.read(Element("", {}, table.span, [one for one in row if not _is_cell(one)]))
            captions += [
                b for b in self.blocks[start:] if isinstance(b, Block) and b.kind is BlockKind.CAPTION
            ]
            if cells:
                rows.append(
                    tuple(
                        Cell(self._flat(c), extent(c.get("colspan")), extent(c.get("rowspan"))) for c in cells
                    )
                )
        self.blocks.append(Table(tuple(rows), " ".join(caption.text.chars for caption in captions)))


def _rows_in(group: Element) -> Iterator[list[Element | Span]]:
    """Yield what each row holds. What stands outside the rows makes rows of its own."""
    loose: list[Element | Span] = []
    for child in group.children:
        if isinstance(child, Element) and not _is_cell(child) and next(child.find("td", "th"), None):
            yield loose
            yield from _rows_in(child)
            loose = []
        else:
            loose.append(child)
    yield loose


def _is_cell(child: Element | Span) -> bool:
    return isinstance(child, Element) and child.tag in ("td", "th")


def _holds_data(table: Element) -> bool:
    """Other tables only arrange what they hold."""
    cells = sum(1 for _ in table.find("td", "th"))
    return cells > 1 and table.get("role") != "presentation" and not next(table.find("table"), None)


def _located(block: Block | Table, origin: Text) -> Block | Table:
    if isinstance(block, Block):
        return Block(block.kind, located(block.text, origin))
    return Table(tuple(tuple(Cell(located(cell.text, origin)) for cell in row) for row in block.rows))
