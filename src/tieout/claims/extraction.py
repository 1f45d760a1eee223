"""Walks a document and turns each number that claims something into a statement."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from tieout.claims import cells
from tieout.claims.aliases import NO_ALIASES, Aliases
from tieout.claims.chosen import is_round
from tieout.claims.citations import Citations
from tieout.claims.citations.quotations import quotations_in
from tieout.claims.figures import Figure, figures_in
from tieout.claims.layout import lay_out
from tieout.claims.names import Names
from tieout.claims.outline import Context, Outline
from tieout.claims.prose import read_prose
from tieout.model.citation import Marker, Quotation, Reference
from tieout.model.document import Block, BlockKind, Document, Span, Table, Text
from tieout.model.quantity import Dimension
from tieout.model.statement import Grid, Sentence, Statement, Terms
from tieout.numbers.grammar import notation_of
from tieout.text.terms import blend, terms

_SHORT_ITEM = 50


class Section(NamedTuple):
    """What stands between one heading and the next."""

    title: str
    """Empty before the first heading."""
    depth: int
    span: Span
    statements: list[Statement]
    sentences: list[Sentence]
    """Its prose, the heading aside."""
    cited: list[Reference]
    """What its own markers cite."""


class Claims(NamedTuple):
    statements: list[Statement]
    sentences: list[Sentence]
    """All prose, with or without numbers."""
    references: list[Reference]
    markers: list[Marker]
    quotations: list[Quotation]
    sections: list[Section]


def extract(document: Document, aliases: Aliases = NO_ALIASES) -> Claims:
    citations = Citations(document)
    extractor = _Extractor(citations.body, citations, aliases)
    for block in citations.body.blocks:
        extractor.read(block)
    return extractor.claims


def _texts(document: Document) -> Iterator[str]:
    for block in document.blocks:
        if isinstance(block, Block):
            yield block.text.chars
        else:
            yield from (cell.text.chars for row in block.rows for cell in row)


class _Extractor:
    def __init__(self, document: Document, citations: Citations, aliases: Aliases) -> None:
        opening = Section("", 0, Span(document.sources[0], 0, 0), [], [], [])
        self.claims = Claims([], [], citations.references, citations.markers, [], [opening])
        self._notation = notation_of(" | ".join(_texts(document)))
        self._names = Names(_texts(document), aliases)
        self._citations = citations
        self._outline = Outline(document, self._names)
        self._conditions: dict[int, Terms] = {}

    def read(self, block: Block | Table) -> None:
        statements, sentences, *_, sections = self.claims
        first_statement, first_sentence = len(statements), len(sentences)
        self._read(block)
        if isinstance(block, Block) and block.kind is BlockKind.HEADING and block.text.chars:
            sections.append(
                Section(block.text.chars.strip(), block.depth, block.text.origin_of(0), [], [], [])
            )
        else:
            sections[-1].sentences.extend(sentences[first_sentence:])
        sections[-1].statements.extend(statements[first_statement:])
        sections[-1].cited.extend(self._citations.cited_in(block))

    def _read(self, block: Block | Table) -> None:
        context = self._outline.enter(block)
        if isinstance(block, Table):
            self._table(block, context)
            return
        figures = self._figures(block.text)
        if block.kind in (BlockKind.HEADING, BlockKind.FORMULA):
            self._prose(
                block.text, [figure for figure in figures if _looks_measured(figure, block.text)], context
            )
        else:
            conditions = self._conditions.get(context.passage, {})
            found = self._prose(
                block.text, figures, replace(context, terms=blend((context.terms, 1.0), (conditions, 1.0)))
            )
            # The 512 of an item "Size: 512" names the items that follow it.
            if [statement.kind for statement in found] == ["setting"] and len(block.text.chars) < _SHORT_ITEM:
                self._conditions[context.passage] = {
                    t: w for t, w in terms(block.text.chars).items() if t[0] == "#"
                }

    def _figures(self, text: Text) -> list[Figure]:
        figures = figures_in(text, self._notation) if re.search(r"\d", text.chars) else []
        return [figure for figure in figures if not self._citations.is_in_marker(text, figure.start)]

    def _prose(self, text: Text, figures: list[Figure], context: Context) -> list[Statement]:
        found = []
        for sentence, statements in read_prose(text, figures, context, self._names, self._citations):
            self.claims.sentences.append(sentence)
            found += statements
        self.claims.statements.extend(found)
        if self.claims.references:
            self.claims.quotations.extend(quotations_in(text, self._citations))
        return found

    def _table(self, table: Table, context: Context) -> None:
        grid = Grid()
        for cell in lay_out(table, self._notation):
            if not (figures := self._figures(cell.cell.text)):
                continue
            own = cells.context_of(cell, context, self._names)
            if cell.is_numeric or cell.is_label:
                self.claims.statements.extend(cells.read_cell(cell, figures, grid, own, self._citations))
            else:
                own = replace(own, terms=blend((own.terms, cells.ASIDE)), passage=self._outline.new_passage())
                self._prose(cell.cell.text, figures, own)


def _looks_measured(figure: Figure, text: Text) -> bool:
    """In headings and formulas most numbers are labels or constants."""
    quantity = figure.numbers[0].quantity
    if figure.start == 0 and quantity.unit is None:
        return False
    is_relative = quantity.dimension in (Dimension.PERCENT, Dimension.TIMES) and not text.math
    return is_relative or not (is_round(quantity) or quantity.whole)
