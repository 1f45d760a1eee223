"""Reads the Markdown cells of a notebook, and sets the outputs of its code beside them."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from tieout.documents.gaps import IMAGE, skipped_in
from tieout.documents.limits import refuse_more_text
from tieout.documents.markdown import read_markdown
from tieout.documents.notebook.cells import Cell, cells_of, joined
from tieout.documents.notebook.freshness import faults_in
from tieout.documents.notebook.outputs import texts_of
from tieout.errors import TieoutError
from tieout.model.document import Block, BlockKind, Document, Output, Source


def read_notebook(file: Source) -> Document:
    name, cells = file.name, cells_of(file.text)
    source, parts = _prose_of(name, cells)
    document = read_markdown(source, parts)
    faults = list(faults_in(cells))
    gaps = [
        (f"cell {fault.cell}", f"{fault.reason}; restart the kernel and run all cells") for fault in faults
    ]
    missing = [gap for gap, fault in zip(gaps, faults, strict=True) if fault.lacks_output]
    for number, cell in enumerate(cells, 1):
        if any(result.data.is_figure for result in cell.outputs):
            gaps.append((f"cell {number}", IMAGE))
        if cell.cell_type not in ("code", "markdown") and re.search(r"\d", joined(cell.source)):
            gaps.append((f"cell {number}", "numbers in a raw cell are not claims"))
    return replace(
        document,
        skipped=(*skipped_in(name, gaps), *document.skipped),
        complete=not faults,
        outputs=tuple(_outputs(document, cells)),
        missing_outputs=skipped_in(name, missing),
    )


def _prose_of(name: str, cells: list[Cell]) -> tuple[Source, list[tuple[int, int]]]:
    texts = {n: joined(c.source) + "\n\n" for n, c in enumerate(cells, 1) if c.cell_type == "markdown"}
    if not any(map(str.strip, texts.values())):
        raise TieoutError("has no Markdown cell, so it claims nothing")
    refuse_more_text(sum(map(len, texts.values())))
    landmarks, parts, at = [], [], 0
    for number, text in texts.items():
        parts.append((at, at + len(text)))
        for count, line in enumerate(text.split("\n")[:-1], 1):
            landmarks += [(at, f"cell {number}, line {count}")] if line else []
            at += len(line) + 1
    return Source(name, "".join(texts.values()), landmarks), parts


def _outputs(document: Document, cells: list[Cell]) -> Iterator[Output]:
    headings: dict[int, list[Block]] = {}
    for block in document.blocks:
        if isinstance(block, Block) and block.kind is BlockKind.HEADING and block.text.pieces:
            locator = block.text.origin_of(0).position.locator or ""
            headings.setdefault(int(re.findall(r"\d+", locator)[0]), []).append(block)
    section: list[Block] = []
    for number, cell in enumerate(cells, 1):
        for heading in headings.get(number, ()):
            section = [*(outer for outer in section if outer.depth < heading.depth), heading]
        titles, code = tuple(heading.text.chars.strip() for heading in section), joined(cell.source)
        for count, (text, suffix) in enumerate(texts_of(cell), 1):
            name = f"{document.name}#cell {number}" + f", output {count}" * (count > 1)
            yield Output(name, text, suffix, code, titles)
