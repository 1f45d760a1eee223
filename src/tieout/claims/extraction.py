"""Walks a document and turns each number that claims something into a statement."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from tieout.claims.citations import Citations, is_reference_heading, speaks_of_own_work
from tieout.claims.figures import Figure, figures_in
from tieout.claims.layout import LaidOutCell, lay_out
from tieout.claims.names import Names
from tieout.claims.outline import Context, Outline
from tieout.claims.sentences import sentences
from tieout.claims.settings import is_round, label_names_setting, setting_in_prose
from tieout.claims.subjects import REFERENCE_INHERITS, split_comparison, subjects_in
from tieout.model.document import Block, BlockKind, Document, Span, Table, Text
from tieout.model.quantity import Dimension, Quantity, Unit, Written
from tieout.model.statement import Grid, Part, Place, Sentence, Statement, Terms
from tieout.numbers.grammar import notation_of
from tieout.numbers.units import unit_in_label
from tieout.text.cues import METRICS, parameter_named
from tieout.text.terms import blend, terms, words

PREVIOUS_SENTENCE = 0.3
REMARKS = 0.35
MACRO_NAME = 0.6
LISTED_CONDITION = 1.0
"""For the 512 of an item "Size: 512", in the items that follow it."""

_TENTATIVE = re.compile(
    r"\b(?:will|would|could|may|might|should|expect\w*|hypothesi[sz]\w*|aims?|if|whether|future)\b", re.I
)
_COMMAND = re.compile(
    r"\s*(?:[$>] |\.{0,2}/|(?:python\d?|pip|uv|npm|cargo|go|make|bash|git|docker|curl|sleep) )|.* --?[a-z]+[ =]?\d"
)


@dataclass
class Claims:
    statements: list[Statement] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)
    """All prose, with or without numbers."""


def extract(document: Document) -> Claims:
    extractor = _Extractor(document)
    for block in document.blocks:
        extractor.read(block)
    return extractor.claims


def _texts(document: Document) -> Iterator[str]:
    for block in document.blocks:
        if isinstance(block, Block):
            yield block.text.chars
        else:
            yield from (cell.text.chars for row in block.rows for cell in row)


class _Extractor:
    def __init__(self, document: Document) -> None:
        self.claims = Claims()
        self._notation = notation_of(" | ".join(_texts(document)))
        self._names = Names(_texts(document))
        self._citations = Citations(document)
        self._outline = Outline(document, self._names)
        self._in_references = False
        self._conditions: dict[int, Terms] = {}

    def read(self, block: Block | Table) -> None:
        context = self._outline.enter(block)
        if conditions := self._conditions.get(context.passage):
            context = replace(context, terms=blend((context.terms, 1.0), (conditions, LISTED_CONDITION)))
        if isinstance(block, Table):
            grid = Grid(context.caption)
            for laid_out in lay_out(block, self._notation):
                self._cell(laid_out, grid, context)
        elif block.kind is BlockKind.HEADING:
            self._in_references = is_reference_heading(block.text.chars)
            self._prose(block.text, context, only_measured=True)
        elif block.kind is BlockKind.FORMULA:
            self._prose(block.text, context, only_measured=True)
        elif not self._in_references and not (
            block.kind is BlockKind.OUTPUT and _COMMAND.match(block.text.chars)
        ):
            self._prose(block.text, context)

    def _prose(self, text: Text, context: Context, only_measured: bool = False) -> None:
        figures = figures_in(text, self._notation)
        if only_measured:
            figures = [figure for figure in figures if _looks_measured(figure, text)]
        inherited = context.terms
        for start, end in sentences(text):
            chars = text.chars[start:end]
            credited = self._citations.credit(text, start, end)
            sentence = Sentence(
                chars, text.origin_of(start), context.passage, credited or bool(_TENTATIVE.search(chars))
            )
            self.claims.sentences.append(sentence)
            inside = [figure for figure in figures if start <= figure.start < end]
            if inside and not _COMMAND.match(chars):
                self._sentence(text, start, sentence, inside, replace(context, terms=inherited), credited)
            # A paragraph's opening label, as in "Latency: ...", holds for all of it.
            label = re.match(r"[^:.：]{3,50}[:：]|[^:.]{3,40}$", chars.rstrip(".")) if start == 0 else None
            if label:
                context = replace(
                    context, terms=blend((context.terms, 1.0), (self._names.terms(label[0]), 0.5))
                )
            inherited = blend(
                (context.terms, 1.0), (self._names.terms(_without(chars, inside, start)), PREVIOUS_SENTENCE)
            )

    def _sentence(
        self,
        text: Text,
        start: int,
        sentence: Sentence,
        figures: list[Figure],
        context: Context,
        credited: bool,
    ) -> None:
        chars = sentence.text
        settings: list[str | None] = []
        for at, figure in enumerate(figures):
            before, after = chars[: figure.start - start][-200:], chars[figure.end - start :][:80]
            setting = setting_in_prose(figure, before, after, context.in_setup)
            is_listed = at and re.fullmatch(
                r"\s?(?:[,/×x、 ]|,? and|,? or)\s?", text.chars[figures[at - 1].end : figure.start]
            )
            if (
                setting is None
                and is_listed
                and settings[-1] is not None
                and _is_like(figure, figures[at - 1])
            ):
                setting = ""
            if setting is None and _is_label_or_code(text, start, figures, at):
                setting = ""
            settings.append(setting)
        results = [
            (f.start - start, min(f.end - start, len(chars)))
            for f, s in zip(figures, settings, strict=True)
            if s is None
        ]
        if len(figures) == 1 and not results and len(text.chars) < 50:
            self._conditions[context.passage] = {
                term: weight for term, weight in terms(chars).items() if term[0] == "#"
            }
        subjects = iter(subjects_in(chars, results, self._names))
        for figure, setting in zip(figures, settings, strict=True):
            if setting is None:
                own, against, own_words, is_reference = next(subjects)
                inherited = (context.against, 0.8) if is_reference else (context.terms, 1.0)
                subject = blend((own, 1.0), (_capped(context.terms), 1.0), inherited)
                against = blend((against, 1.0), (context.against, 0.8))
            else:
                own_words = chars[max(0, figure.start - start - 40) : figure.end - start + 20]
                subject, against = terms(_without(own_words, [figure], max(start, figure.start - 40))), {}
            self._add(
                text, figure, start, subject, None, sentence=sentence, against=against, own_words=own_words,
                kind="result" if setting is None else "setting", parameter=setting or "", credited=credited,
                about_own_work=speaks_of_own_work(chars),
            )  # fmt: skip

    def _cell(self, laid_out: LaidOutCell, grid: Grid, context: Context) -> None:
        text, labels = laid_out.cell.text, (*laid_out.row_labels, *laid_out.column_labels)
        figures = figures_in(text, self._notation) if re.search(r"\d", text.chars) else []
        if not figures:
            return
        sides = [split_comparison(label, self._names) for label in labels]
        subject = blend(
            *((about, 1.0) for about, _ in sides),
            (self._names.terms(laid_out.label_headers), REMARKS),
            (self._names.terms(laid_out.remarks if laid_out.is_numeric else ""), REMARKS),
            (context.terms, 1.0),
        )
        against = blend(*((other, 1.0) for _, other in sides))
        if not laid_out.is_numeric and not laid_out.is_label:
            weaker = blend((subject, 0.7))
            self._prose(
                text, replace(context, terms=weaker, against=against, passage=self._outline.new_passage())
            )
            return
        heading = " / ".join(labels)
        shown = f"{heading}: " if heading and not laid_out.is_label else ""
        sentence = Sentence(shown + text.chars, text.origin_of(0), context.passage)
        row_label = laid_out.row_labels[-1] if laid_out.row_labels else ""
        unit = next(filter(None, map(unit_in_label, (*reversed(laid_out.column_labels), row_label))), None)
        credited = any(self._citations.credit(label, 0, len(label.chars)) for label in laid_out.label_texts)
        aside = _without(text.chars, figures, 0)
        slot = 0
        for figure in figures:
            quantity = figure.numbers[0].quantity
            is_setting = Part.SPREAD not in figure.parts and (
                (laid_out.is_label and (quantity.whole or is_round(quantity) or laid_out.is_numeric))
                or (
                    context.in_setup
                    and is_round(quantity)
                    and (quantity.whole or laid_out.is_alone)
                    and METRICS.isdisjoint(words(heading))
                )
                or label_names_setting(row_label, quantity)
                or setting_in_prose(figure, text.chars[: figure.start], "", False) is not None
            )
            place = Place(
                grid,
                laid_out.row,
                (laid_out.column, slot),
                laid_out.row_labels,
                laid_out.column_labels,
                text.bold,
            )
            self._add(
                text, figure, -len(shown), blend((subject, 1.0), (terms(aside), 0.7)), unit if not slot else None,
                sentence=sentence, against=against, own_words=f"{heading} ; {aside}", place=place,
                kind="setting" if is_setting else "result", credited=credited,
                parameter=parameter_named(row_label) if is_setting and not laid_out.is_label else "",
                about_own_work=speaks_of_own_work(heading),
            )  # fmt: skip
            slot += len(figure.numbers)

    def _add(
        self,
        text: Text,
        figure: Figure,
        start: int,
        subject: Terms,
        unit: Unit | None,
        place: Place | None = None,
        **fields: Any,
    ) -> None:
        partner = None
        for slot, (number, part) in enumerate(zip(figure.numbers, figure.parts, strict=True)):
            digit = next(at for at in range(number.start, number.end) if text.chars[at].isdecimal())
            piece = text.piece_at(digit)
            partner = Statement(
                span=_source_span(text, number, digit),
                quantity=_with_unit(number.quantity, unit)
                if part not in (Part.NUMERATOR, Part.DENOMINATOR)
                else number.quantity,
                extent=(number.start - start, number.end - start),
                subject=blend((subject, 1.0), (terms(piece.macro), MACRO_NAME)) if piece.macro else subject,
                bound=figure.bound,
                part=part,
                has_spread=Part.SPREAD in figure.parts,
                partner=partner,
                place=place and replace(place, column=(place.column[0], place.column[1] + slot)),
                used_at=piece.used_at,
                **fields,
            )
            self.claims.statements.append(partner)


def _capped(inherited: Terms) -> Terms:
    return {term: min(weight, REFERENCE_INHERITS) for term, weight in inherited.items()}


def _is_like(figure: Figure, other: Figure) -> bool:
    a, b = figure.numbers[0].quantity, other.numbers[0].quantity
    return (
        (is_round(a) or a.whole)
        and a.whole == b.whole
        and a.unit in (None, b.unit)
        and len(figure.numbers) == 1
    )


def _looks_measured(figure: Figure, text: Text) -> bool:
    """In headings and formulas most numbers are labels or constants."""
    quantity = figure.numbers[0].quantity
    if figure.start == 0 and quantity.unit is None:
        return False
    return (quantity.dimension in (Dimension.PERCENT, Dimension.TIMES) and not text.math) or (
        not is_round(quantity) and not quantity.whole
    )


def _without(chars: str, figures: list[Figure], start: int) -> str:
    for figure in reversed(figures):
        chars = f"{chars[: figure.start - start]} ; {chars[figure.end - start :]}"
    return chars


def _with_unit(quantity: Quantity, unit: Unit | None) -> Quantity:
    if unit is None or quantity.unit:
        return quantity
    if unit.dimension is not Dimension.COUNT:
        return replace(quantity, unit=unit)
    scale = unit.factors[0] if quantity.scale == 1 else 1.0
    return replace(
        quantity, value=quantity.value * scale, step=quantity.step * scale, scale=quantity.scale * scale
    )


def _source_span(text: Text, number: Written, digit: int) -> Span:
    """Return the source that spells a number: as much of it as stands together with its first digit."""
    span = text.origin_of(digit)
    macro, start, end = text.piece_at(digit).used_at, span.start, span.end
    for at in (*range(digit - 1, number.start - 1, -1), *range(digit + 1, number.end)):
        other = text.origin_of(at)
        low, high = min(start, other.start), max(end, other.end)
        is_near = other.source is span.source and high - low <= end - start + 24
        if is_near and text.piece_at(at).used_at == macro and "\n" not in span.source.text[low:high]:
            start, end = low, high
    return Span(span.source, start, end)


def _is_label_or_code(text: Text, start: int, figures: list[Figure], at: int) -> bool:
    """Recognise the first number of a pasted row such as "99% 12ms", and a constant inside inline code."""
    figure, quantity = figures[at], figures[at].numbers[0].quantity
    opens_row = at == 0 and len(figures) == 2 and not text.chars[start : figure.start].strip()
    if opens_row and not text.chars[figure.end : figures[1].start].strip():
        return True
    code = next((text.chars[low:high] for low, high in text.code if low <= figure.start < high), "")
    return is_round(quantity) and bool(re.search(r"[^\W\d]{3}", code)) and METRICS.isdisjoint(words(code))
