"""Plain text, and the program output that other formats quote."""

import re
from collections.abc import Iterator

from tieout.documents.builder import TextBuilder, copied
from tieout.model.document import Block, BlockKind, Cell, Document, Source, Table
from tieout.text.grids import grid_at, is_rule

BULLET = re.compile(r"[ \t]*(?:[-*+•◦▪–・]|\(?\d{1,2}[.)])[ \t]+")
_NUMBERED_HEADING = re.compile(r"(\d{1,2}(?:\.\d{1,2}){0,3})\.?[ \t]+[^\W\d_a-z][^.:;=%|\d]{2,70}")
_BARE_HEADING = re.compile(
    r"abstract|introduction|methods?|results?|discussion|conclusions?|references|bibliography", re.IGNORECASE
)


def heading_depth(line: str) -> int:
    """Return the level of a line that looks like a heading without being marked as one, or 0."""
    line = line.rstrip()
    if _BARE_HEADING.fullmatch(line):
        return 2
    match = _NUMBERED_HEADING.fullmatch(line)
    return 2 + match[1].count(".") if match and len(line.split()) <= 8 else 0


def read_plain(source: Source) -> Document:
    return Document(source.name, (source,), tuple(blocks_of(source, 0, len(source.text), prose=True)))


def blocks_of(source: Source, start: int, end: int, prose: bool) -> Iterator[Block | Table]:
    """Read a stretch of source. Prose has paragraphs, lists and headings; output has only lines."""
    lines = source.text[start:end].split("\n")
    offsets = [start]
    for line in lines:
        offsets.append(offsets[-1] + len(line) + 1)
    lines = [line.rstrip() for line in lines]
    paragraph, kind, depth = TextBuilder(), BlockKind.PROSE, 0
    at = 0
    while at < len(lines):
        line, offset = lines[at], offsets[at]
        grid = grid_at(lines, at)
        heading = _heading_at(lines, at) if prose and not grid else 0
        bullet = BULLET.match(line) if prose else None
        if paragraph.length and (grid or heading or bullet or not line or is_rule(line)):
            yield Block(kind, paragraph.build(), depth)
            paragraph, kind, depth = TextBuilder(), BlockKind.PROSE, 0
        if grid:
            yield Table(
                tuple(
                    tuple(
                        Cell(copied(source, begin := offsets[row.line] + cell.start, begin + len(cell.text)))
                        for cell in row.cells
                    )
                    for row in grid
                )
            )
            at = grid[-1].line
        elif heading:
            yield Block(BlockKind.HEADING, copied(source, offset, offset + len(line)), heading)
        elif line and not is_rule(line):
            indent = len(line) - len(line.lstrip())
            if not prose:
                yield Block(BlockKind.OUTPUT, copied(source, offset + indent, offset + len(line)))
            else:
                if bullet:
                    kind, depth, indent = BlockKind.ITEM, 1 + indent // 2, bullet.end()
                elif paragraph.length:
                    paragraph.copy(source, offset - 1, offset)
                paragraph.copy(source, offset + indent, offset + len(line))
        at += 1
    if paragraph.length:
        yield Block(kind, paragraph.build(), depth)


def _heading_at(lines: list[str], at: int) -> int:
    after = lines[at + 1] if at + 1 < len(lines) else ""
    if lines[at] and not is_rule(lines[at]) and re.fullmatch(r"={3,}|-{3,}|~{3,}", after):
        return 1 if after[0] == "=" else 2
    if marks := re.match(r"#{1,6}(?= )", lines[at]):
        return len(marks[0])
    return heading_depth(lines[at]) if at == 0 or not lines[at - 1] else 0
