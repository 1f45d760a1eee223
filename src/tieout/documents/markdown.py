"""Markdown, with tables, math, footnotes and embedded HTML."""

import html
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyromark

from tieout.documents.builder import TextBuilder, copied
from tieout.documents.code_blocks import is_output
from tieout.documents.gaps import IMAGE, place_of
from tieout.documents.html.body import Body
from tieout.documents.html.tree import Tree
from tieout.documents.latex.inline import math_text
from tieout.documents.limits import refuse_more_markup
from tieout.documents.model_index import model_index
from tieout.documents.plain import BULLET, blocks_of, heading_depth
from tieout.model.document import Block, BlockKind, Cell, Document, Entry, Source, Span, Table
from tieout.model.report import Skipped
from tieout.text.grids import barred_cells, grid_at

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
)
_SHELLS = frozenset("bash sh shell zsh fish powershell cmd".split())
_ALIGNED_RESULT = re.compile(r"(?:(?! -|#|=).)*?\S {2,}\d+\.\d+ ")
_IMAGE_TAG = re.compile(r"<img\b[^>]*?\bsrc=[\"']?([^\"'\s>]+)", re.IGNORECASE)
_LINK_TAG = re.compile(r"<a\s[^>]*?\bhref=[\"']?([^\"'\s>]+)", re.IGNORECASE)
_NUMBERED_DEFINITION = re.compile(r"^ {0,3}\[(\d{1,4})\]:[ \t]*(<?https?://.*)", re.MULTILINE)
_NUMBERED_LINK = re.compile(r"(?:\[\d{1,4}\])+")
_BRACKETED_MATH = re.compile(
    r"\\\((?=((?:(?!\\\()[^\n]){1,400}?)\\\))|\\\[(?=((?:(?!\n\s*\n|(?<!\\)\\\[).){1,2000}?)\\\])", re.DOTALL
)
_PRICE = re.compile(r"\$(?=\d[\d,.]*+[^$\n]{0,200}+\$\d)")


def read_markdown(source: Source, parts: Iterable[tuple[int, int]] = ()) -> Document:
    """Each of the `parts` is parsed on its own, as the cells of a notebook are."""
    refuse_more_markup(source.text)
    reader = _Reader(source)
    for start, end in parts or [(0, len(source.text))]:
        reader.read(start, end)
    return reader.finish()


def _for_parser(text: str) -> str:
    """Respell, at equal length, what the parser would take wrongly: \\( \\) math, and prices as math."""
    chars = list(_PRICE.sub("?", text))
    for match in _BRACKETED_MATH.finditer(text):
        inner = 1 if match[1] else 2
        if inner == 1 or (re.search(r"[\\=^_]", match[2]) and not match[2].startswith("^")):
            chars[match.start() : match.end()] = "$$" if inner == 2 else "${"
            chars[match.end(inner) : match.end(inner) + 2] = "$$" if inner == 2 else "}$"
    return "".join(chars)


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._blocks: list[Block | Table] = []
        self._skipped: list[Skipped] = []
        self._code_places: list[str] = []
        self._footnote = ""
        self._html = Tree(source)
        self._text = TextBuilder()
        self._heading = 0
        self._list_depth = 0
        self._rows: list[list[Cell]] | None = None
        self._ignore_until = 0

    def read(self, start: int, end: int) -> None:
        text = _for_parser(self._source.text[start:end])
        encoded = np.frombuffer(text.encode(), np.uint8)
        char_at_byte = start + np.concatenate(([0], np.cumsum((encoded & 0xC0) != 0x80)))
        for event, place in pyromark.events_with_range(text, options=_OPTIONS):
            span = Span(self._source, int(char_at_byte[place["start"]]), int(char_at_byte[place["end"]]))
            name, value = _unpack(event)
            if name == "Start":
                self._start(*_unpack(value), span)
            elif name == "End":
                self._end(_unpack(value)[0])
            elif span.start >= self._ignore_until:
                self._inline(name, value, span)
        self._flush()
        self._end_html()

    def _end_html(self) -> None:
        (body := Body()).read(self._html.root)
        self._blocks += body.blocks
        self._skipped += body.skipped
        self._html = Tree(self._source)

    def finish(self) -> Document:
        if self._code_places:
            places = ", ".join(self._code_places).replace(
                ", line ", ", " if not self._source.landmarks else " line "
            )
            self._skip(f"numbers in source code and front matter are not claims (blocks at {places})")
        blocks, skipped = tuple(self._blocks), tuple(self._skipped)
        return Document(self._source.name, (self._source,), blocks, skipped, self._numbered_definitions())

    def _numbered_definitions(self) -> tuple[Entry, ...]:
        """Return lines such as "[1]: https://...", which the parser takes for link definitions and hides."""
        source = self._source
        return tuple(
            Entry(line[1], copied(source, *line.span(2)), Span(source, *line.span()), is_printed=False)
            for line in _NUMBERED_DEFINITION.finditer(source.text)
        )

    def _skip(self, reason: str) -> None:
        self._skipped.append(Skipped(source=self._source.name, reason=reason))

    def _skip_image(self, address: str) -> None:
        self._skipped.append(Skipped(source=address[:200], reason=IMAGE))

    def _flush(self) -> None:
        text, self._text = self._text.build(), TextBuilder()
        if not text.chars.strip():
            return
        begin = text.pieces[0].span.start
        line_start = self._source.text.rfind("\n", 0, begin) + 1
        marker = self._source.text[line_start:begin].strip("*")
        if self._footnote:
            self._blocks.append(Block(BlockKind.PROSE, text, key=self._footnote))
            return
        depth = self._heading
        if not depth and (not self._list_depth or self._stands_alone(line_start)):
            depth = heading_depth(marker + text.chars)
        if depth:
            self._blocks.append(Block(BlockKind.HEADING, text, depth))
        else:
            kind = BlockKind.ITEM if self._list_depth and marker else BlockKind.PROSE
            self._blocks.append(Block(kind, text, self._list_depth if marker else 0))

    def _stands_alone(self, line_start: int) -> bool:
        """Tell "3. Results" as a heading from the third item of a list."""
        before = self._source.text[max(0, line_start - 4) : line_start].replace("\r", "")
        after = self._source.text[line_start : line_start + 200].split("\n")[1:2]
        return before[-2:] in ("\n\n", "") and not (after and re.match(r"\d+\. |\s+\S", after[0]))

    def _start(self, tag: str, details: Any, span: Span) -> None:
        if span.start < self._ignore_until:
            return
        if tag in ("Paragraph", "Heading", "List", "Item", "Table", "CodeBlock", "HtmlBlock"):
            self._flush()
        if tag == "Heading":
            self._heading = int(details["level"][1])
        elif tag == "List":
            self._list_depth += 1
        elif tag == "Table":
            self._rows = []
        elif tag in ("TableHead", "TableRow") and self._rows is not None:
            self._note_surplus_cells(span)
            self._rows.append([])
        elif tag == "FootnoteDefinition":
            self._footnote = details
        elif tag == "Link" and _NUMBERED_LINK.fullmatch(self._source.text, span.start, span.end):
            # [1][2] is two markers, where Markdown sees the text 1 linked to the definition 2.
            self._text.copy(self._source, span.start, span.end)
            self._ignore_until = span.end
        elif tag == "Link":
            self._text.open_link(details["dest_url"])
        elif tag == "Image":
            self._skip_image(details["dest_url"])
            self._ignore_until = span.end
        elif tag in ("CodeBlock", "MetadataBlock"):
            self._code_block(tag, details, span)
        elif tag == "HtmlBlock" or (tag == "Paragraph" and self._html.is_open("table")):
            self._html.read(span.start, span.end)
            # A table may run on from one block to the next.
            if not self._html.is_open("table"):
                self._end_html()
            self._ignore_until = span.end
        elif tag == "Paragraph" and self._is_drawn_table(span):
            self._blocks += blocks_of(self._source, span.start, span.end, prose=True)
            self._ignore_until = span.end

    def _is_drawn_table(self, span: Span) -> bool:
        """Recognise a table that Markdown rejects, such as one whose rule has a column too few."""
        lines = self._source.text[span.start : span.end].split("\n")
        return any("|" in lines[at] and len(grid_at(lines, at)) > 2 for at in range(min(2, len(lines))))

    def _note_surplus_cells(self, span: Span) -> None:
        cells = barred_cells(self._source.text[span.start : span.end])
        if self._rows and any(re.search(r"\d", cell.text) for cell in cells[len(self._rows[0]) :]):
            self._skip(
                f"{place_of(span)} has more cells than its table has columns; the surplus was not read"
            )

    def _code_block(self, tag: str, details: Any, span: Span) -> None:
        self._ignore_until = span.end
        start, end, language = span.start, span.end, ""
        if isinstance(details, dict):
            language = details["Fenced"].strip().lower()
            start = self._source.text.find("\n", start, end) + 1 or end
            end = start + len(self._source.text[start:end].rstrip().rstrip("`~"))
        body = self._source.text[start:end]
        if tag == "CodeBlock" and is_output(language, body):
            if details == "Indented":
                start = self._source.text.rfind("\n", 0, start) + 1
            self._blocks += blocks_of(self._source, start, end, prose=False)
        elif tag == "MetadataBlock" and (tables := model_index(self._source, start, end)):
            self._blocks += tables
        elif re.search(r"\d", body):
            if language in _SHELLS:
                self._blocks += filter(_is_pasted_table, blocks_of(self._source, start, end, prose=False))
            self._code_places.append(place_of(span))

    def _end(self, tag: str) -> None:
        if tag == "TableCell" and self._rows:
            self._rows[-1].append(Cell(self._text.build()))
            self._text = TextBuilder()
        elif tag == "Link":
            self._text.close_link()
        elif tag == "FootnoteDefinition":
            self._footnote = ""
        elif tag == "Table" and self._rows is not None:
            self._blocks.append(Table(tuple(map(tuple, self._rows))))
            self._rows = None
        elif tag in ("Paragraph", "Heading", "Item", "List"):
            self._flush()
            self._heading = 0
            self._list_depth -= tag == "List"

    def _inline(self, name: str, value: Any, span: Span) -> None:
        raw = self._source.text[span.start : span.end]
        if name == "Text":
            self._text.add(raw if len(raw) == len(value) else value, span)
        elif name == "Code":
            ticks, at = len(raw) - len(raw.lstrip("`")), self._text.length
            self._text.extend(copied(self._source, span.start + ticks, span.end - ticks))
            self._text.code.append((at, self._text.length))
        elif name in ("InlineMath", "DisplayMath"):
            fence = 1 if name == "InlineMath" and raw[0] != "\\" else 2
            text = math_text(self._source, span.start + fence, span.end - fence)
            if name == "DisplayMath" and self._rows is None:
                self._flush()
                self._blocks.append(Block(BlockKind.FORMULA, text))
            else:
                self._text.extend(text)
        elif name == "FootnoteReference":
            self._text.add(raw, span)
        elif name == "InlineHtml":
            self._inline_html(raw, span)
        elif name == "HardBreak" or (name == "SoftBreak" and self._breaks_block(span)):
            self._flush()
        elif name == "SoftBreak":
            self._text.add("\n", span)

    def _breaks_block(self, span: Span) -> bool:
        line_start = self._source.text.rfind("\n", 0, span.start) + 1
        is_heading = heading_depth(self._source.text[line_start : span.start]) and self._stands_alone(
            line_start
        )
        return bool(not self._heading and (is_heading or BULLET.match(self._source.text, span.end)))

    def _inline_html(self, tag: str, span: Span) -> None:
        if image := _IMAGE_TAG.match(tag):
            self._skip_image(image[1])
        elif link := _LINK_TAG.match(tag):
            self._text.open_link(html.unescape(link[1]))
        elif tag.lower() == "</a>":
            self._text.close_link()
        elif tag.lower().startswith("<br"):
            self._text.add("\n", span)
        elif tag.lower() == "<sup>":
            self._text.add("^", span)


def _is_pasted_table(block: Block | Table) -> bool:
    """Tell the results that follow a command from commands with their comments or options lined up."""
    if isinstance(block, Block):
        return _ALIGNED_RESULT.match(block.text.chars) is not None
    cells = [cell.text.chars for row in block.rows for cell in row]
    is_script = any(re.match(r"#|--?[a-z]|\\$", cell) for cell in cells)
    return not is_script and sum(bool(re.match(r"\d[\d.,]*(?: |$)", cell)) for cell in cells) > 1


def _unpack(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
