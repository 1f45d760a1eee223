"""Lines to paragraphs, titles, lists, tables and explicit markup, by their indentation."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from tieout.documents.code_blocks import is_output
from tieout.documents.plain import blocks_of
from tieout.documents.rst import tables
from tieout.documents.rst.directives import DIRECTIVE, read_directive
from tieout.documents.rst.lines import Line, after, dedented, end_of_indented, end_of_paragraph, joined
from tieout.documents.rst.outline import Declarations, Grid, GridCell, Paragraph, Part, name_of
from tieout.errors import TieoutError
from tieout.model.document import BlockKind
from tieout.text.grids import grid_at

DEEPEST = 50

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+")
_ENUMERATOR = re.compile(r"\(?(?:\d{1,3}|#|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)](?: +|$)")
_FIELD = re.compile(r":(?![: ])[^:`]+(?<! ):(?: +|$)")
_LINE_BLOCK = re.compile(r"\|(?: +|$)")
_EXPLICIT = re.compile(r"\.\.(?: +|$)|(?=__ )")
_FOOTNOTE = re.compile(r"\[(\*|#?[\w.+:-]*)\](?: +|$)")
_TARGET = re.compile(r"(?:__ |_(?:`([^`]+)`|((?:[^:\\]|\\.)+)) ?:(?=\s|$))(.*)", re.DOTALL)
_SUBSTITUTION = re.compile(r"\|([^|]+)\| +")


class Body:
    """Reads one run of lines at one margin into `parts`."""

    def __init__(
        self, declared: Declarations, level: int = 0, list_depth: int = 0, in_cell: bool = False
    ) -> None:
        if level > DEEPEST:
            raise TieoutError(f"is nested more than {DEEPEST} levels deep")
        self.declared = declared
        self.parts: list[Part] = []
        self._level = level
        self._list_depth = list_depth
        self._in_cell = in_cell

    def read(self, lines: Sequence[Line]) -> list[Part]:
        at = 0
        while at < len(lines):
            at = self._block(lines, at) if lines[at] else at + 1
        return self.parts

    def nested(self, lines: Sequence[Line], is_item: bool = False) -> list[Part]:
        return Body(self.declared, self._level + 1, self._list_depth + is_item, self._in_cell).read(lines)

    def _block(self, lines: Sequence[Line], at: int) -> int:
        """Read the block that starts at a line, and return where it ends."""
        text = lines[at].text
        if text[0] == " ":
            end = end_of_indented(lines, at)
            self.parts += self.nested(dedented(lines[at:end]))
        elif marker := _EXPLICIT.match(text):
            end = end_of_indented(lines, at + 1)
            if text == ".." and not any(lines[at + 1 : at + 2]):
                return at + 1  # an empty comment takes nothing with it
            self._explicit([lines[at][marker.end() :], *dedented(lines[at + 1 : end])])
        elif tables.GRID_TOP.fullmatch(text) or tables.SIMPLE_TOP.fullmatch(text):
            end = tables.end_of_drawn_table(lines, at)
            self._drawn_table(lines[at:end])
        elif text.startswith(">>>") and text[3:4] in ("", " "):
            end = end_of_paragraph(lines, at)
            self.literal(lines[at:end], "pycon")
        else:
            end = self._title(lines, at) or self._item(lines, at) or self._paragraph(lines, at)
        return end

    def _title(self, lines: Sequence[Line], at: int) -> int:
        first, second, third = [*lines[at : at + 3], Line(), Line()][:3]
        is_overlined = _ADORNMENT.fullmatch(first.text) is not None
        title, rule = (second, third) if is_overlined else (first, second)
        if is_overlined and len(first.text) > 3 and not second:
            return at + 1  # a transition
        is_long_enough = len(rule.text) >= min(4, len(title.text.strip()))
        if not (title and is_long_enough and _ADORNMENT.fullmatch(rule.text)):
            return 0
        style, styles = (rule.text[0], is_overlined), self.declared.title_styles
        if style not in styles:
            styles.append(style)
        self.declared.title_depth = styles.index(style) + 1
        self.parts.append(Paragraph(title.stripped(), BlockKind.HEADING, self.declared.title_depth))
        return at + 2 + is_overlined

    def _item(self, lines: Sequence[Line], at: int) -> int:
        text, following = lines[at].text, lines[at + 1].text if at + 1 < len(lines) else ""
        marker = tables.BULLET.match(text) or _LINE_BLOCK.match(text) or _FIELD.match(text)
        # "A. Einstein was" starts a paragraph if the next line goes on at the margin.
        if not marker and (following[:1] in ("", " ") or _ENUMERATOR.match(following)):
            marker = _ENUMERATOR.match(text)
        if not marker:
            return 0
        if text[0] == "|" and len(grid_at([line.text for line in lines[at : at + 3]], 0)) > 1:
            end = end_of_paragraph(lines, at)  # a Markdown table, which its author meant as one
            self._as_plain_text(lines[at:end])
            return end
        item, end = after(marker, lines, at)
        if text[0] == ":":
            item = [lines[at][1:], *dedented(item[1:])]  # a field's name says whose its numbers are
        parts = self.nested(item, is_item=True)
        if parts and isinstance(first := parts[0], Paragraph) and first.kind is BlockKind.PROSE:
            parts[0] = replace(first, kind=BlockKind.ITEM, depth=self._list_depth + 1)
        self.parts += parts
        return end

    def _paragraph(self, lines: Sequence[Line], at: int) -> int:
        end = at + 1
        while end < len(lines) and lines[end] and not lines[end].indent:
            end += 1
        line = joined(lines[at:end])
        if not line.text.endswith("::"):
            self.parts.append(Paragraph(line))
            return end
        if lead := line[: -1 if line.text[-3:-2].strip() else -2].stripped():
            self.parts.append(Paragraph(lead))
        stop = end_of_indented(lines, end)
        if not any(lines[end:stop]) and stop < len(lines) and lines[stop].text[0] in "$>#%":
            stop = end_of_paragraph(lines, stop)  # a literal block may be quoted in place of indented
        self.literal(lines[end:stop], self.declared.language)
        return stop

    def literal(self, lines: Sequence[Line], language: str) -> None:
        """Program output is read, and source code is listed as skipped."""
        text = "\n".join(line.text for line in lines)
        if is_output(language, text):
            self._as_plain_text(lines)
        elif re.search(r"\d", text):
            self.declared.code_lines.append(self.declared.line_number(next(filter(None, lines))))

    def _as_plain_text(self, lines: Sequence[Line]) -> None:
        filled = list(filter(None, lines))
        if self._in_cell:
            self.parts.append(Paragraph(joined(lines), is_literal=True))
        elif filled:
            source, start = self.declared.source, filled[0].offsets[0]
            margin = source.text.rfind("\n", 0, start) + 1
            start = start if source.text[margin:start].strip() else margin
            self.parts += blocks_of(source, start, filled[-1].offsets[-1] + 1, prose=False)

    def _drawn_table(self, lines: Sequence[Line]) -> None:
        if (rows := tables.drawn_rows(lines)) is not None:
            self.table(rows)
        else:
            self.declared.skip(
                lines[0], "the table's borders do not fit its text, so it was read as plain text"
            )
            self._as_plain_text(lines)

    def table(self, rows: tables.Rows) -> None:
        if len(rows) > 2 and len(rows[0]) == 1 < len(rows[1]):
            title = rows.pop(0)[0]  # a first row that spans the table is its caption
            self.parts += [replace(part, kind=BlockKind.CAPTION) for part in self._cell(title)]
        if rows:
            self.parts.append(Grid([[(cell, self._cell(cell)) for cell in row] for row in rows]))

    def _cell(self, cell: GridCell) -> list[Paragraph]:
        filled = list(filter(None, cell.lines))
        if len(filled) == 1 and not filled[0].text.startswith(".. "):
            return [Paragraph(filled[0].stripped())]  # "- 3.2" and "12." are numbers here, not lists
        found: list[Paragraph] = []
        for part in Body(self.declared, self._level + 1, in_cell=True).read(cell.lines):
            if isinstance(part, Grid):
                found += [paragraph for row in part.rows for _, inner in row for paragraph in inner]
            elif isinstance(part, Paragraph):
                found.append(part)
        return found

    def _explicit(self, lines: list[Line]) -> None:
        """Read what follows "..". Whatever is not a footnote, target or directive is a comment."""
        first = lines[0]
        if label := _FOOTNOTE.match(first.text):
            key = label[1].lstrip("#*").lower()
            if not key:
                self.declared.unnamed_footnotes += 1
                key = f"note-{self.declared.unnamed_footnotes}"
            parts = self.nested([first[label.end() :], *lines[1:]])
            self.parts += [
                Paragraph(part.line, key=key) if isinstance(part, Paragraph) else part for part in parts
            ]
        elif target := _TARGET.match(joined(lines[: end_of_paragraph(lines, 0)]).text):
            name, address = name_of((target[1] or target[2] or "_").replace("\\", "")), target[3].strip()
            if name == "_":
                self.declared.anonymous_targets.append(address)
            else:
                self.declared.targets[name] = address
            self.parts += self.nested(lines[end_of_paragraph(lines, 0) :])
        elif substitution := _SUBSTITUTION.match(first.text):
            self._substitution(name_of(substitution[1]), [first[substitution.end() :], *lines[1:]])
        elif DIRECTIVE.match(first.text):
            read_directive(lines, self)

    def _substitution(self, name: str, lines: list[Line]) -> None:
        self.declared.substitutions[name] = Line()
        definition = joined(lines)
        if not (directive := DIRECTIVE.match(definition.text)):
            return
        if directive[1] == "replace":
            self.declared.substitutions[name] = definition[directive.end() :]
        elif directive[1] == "unicode":
            self.declared.substitutions[name] = _characters(definition[directive.end() :])
        elif directive[1] == "image":
            read_directive(lines, self)


def _characters(codes: Line) -> Line:
    """Spell out "U+00B1 .. plus or minus" as ±."""
    listed = re.split(r"\.\. |\n:", codes.text)[0]
    found = re.finditer(r"(?:U\+|0x|\\[xu]|&#x|\b[xu])([0-9a-f]{1,5})\b", listed, re.IGNORECASE)
    places = [(chr(int(code[1], 16)), codes.offsets[code.start()]) for code in found]
    printable = [(char, offset) for char, offset in places if char.isprintable() or char.isspace()]
    return Line("".join(char for char, _ in printable), [offset for _, offset in printable])
