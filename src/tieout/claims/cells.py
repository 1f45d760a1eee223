"""Statements from the cells of a table."""

import re
from itertools import pairwise

from msgspec.structs import replace

from tieout.claims.chosen import OUTCOME, is_round, label_names_setting
from tieout.claims.citations import Citations, speaks_of_own_work
from tieout.claims.figures import Figure, without_figures
from tieout.claims.layout import LaidOutCell
from tieout.claims.names import Names
from tieout.claims.outline import Context
from tieout.claims.settings import setting_in_prose
from tieout.claims.statements import Reading, statements_of
from tieout.claims.subjects import split_comparison
from tieout.model.statement import Grid, Part, Place, Sentence, Statement
from tieout.numbers.units import unit_in_label
from tieout.text.cues import METRICS, parameter_named
from tieout.text.terms import blend, term_set, terms, words

REMARKS = 0.35
"""For the row's other text, and for the headers above its labels."""
ASIDE = 0.7
"""For words in the cell itself, and for the headers of a cell that holds a sentence."""
_OPTIONS = term_set("option flag argument variable setting parameter field property key")
_ABOUT_OPTIONS = term_set("default description meaning example")


def context_of(cell: LaidOutCell, table: Context, names: Names) -> Context:
    sides = [split_comparison(label, names) for label in (*cell.row_labels, *cell.column_labels)]
    subject = blend(
        *((about, 1.0) for about, _ in sides),
        (names.terms(cell.label_headers), REMARKS),
        (names.terms(cell.remarks if cell.is_numeric else ""), REMARKS),
        (table.terms, 1.0),
    )
    is_option = not _OPTIONS.isdisjoint(words(cell.label_headers)) and not _ABOUT_OPTIONS.isdisjoint(
        words(" ".join(cell.column_labels))
    )
    against = blend(*((other, 1.0) for _, other in sides))
    return replace(table, terms=subject, against=against, in_setup=table.in_setup or is_option)


def read_cell(
    cell: LaidOutCell, figures: list[Figure], grid: Grid, context: Context, citations: Citations
) -> list[Statement]:
    text, heading = cell.cell.text, " / ".join((*cell.row_labels, *cell.column_labels))
    prefix = f"{heading}: " if heading and not cell.is_label else ""
    aside = without_figures(text.chars, figures)
    cover = citations.of_number(text, figures[0].start)
    common = Reading(
        sentence=Sentence(
            prefix + text.chars, text.origin_of(0), context.passage, False, cover.references, cover.is_direct
        ),
        offset=-len(prefix),
        subject=blend((context.terms, 1.0), (terms(aside), ASIDE)),
        against=context.against,
        own_words=f"{heading} ; {aside}",
        setting=None,
        cover=cover,
        about_own_work=speaks_of_own_work(heading),
    )
    unit = next(
        filter(None, map(unit_in_label, (*reversed(cell.column_labels), *cell.row_labels[-1:]))), None
    )
    found: list[Statement] = []
    for figure, others in zip(figures, _others_words(cell, figures), strict=True):
        subject = {term: weight for term, weight in common.subject.items() if term not in others}
        place = Place(grid, cell.row, (cell.column, len(found)), cell.row_labels, cell.column_labels)
        setting = _setting(cell, figure, heading, context.in_setup)
        reading = common._replace(subject=subject, place=place, setting=setting, unit=None if found else unit)
        found += statements_of(figure, text, reading._replace(cover=citations.of_number(text, figure.start)))
    return found


def _others_words(cell: LaidOutCell, figures: list[Figure]) -> list[set[str]]:
    """Share out a header such as "p50 / p99" over a cell such as "1.2 / 3.4"."""
    chars = cell.cell.text.chars
    if len(figures) > 1 and all(chars[a.end : b.start].strip() == "/" for a, b in pairwise(figures)):
        for label in (*cell.column_labels, *cell.row_labels):
            parts = re.split(" / " if " / " in label else "/", label)
            if len(parts) == len(figures):
                # Only the words that touch a slash differ: "Latency p50 / p99 (ms)".
                names = [
                    parts[0].split()[-1:],
                    *(part.split() for part in parts[1:-1]),
                    parts[-1].split()[:1],
                ]
                named = [set(terms(" ".join(name))) for name in names]
                return [set[str]().union(*named) - own for own in named]
    return [set() for _ in figures]


def _setting(cell: LaidOutCell, figure: Figure, heading: str, in_setup: bool) -> str | None:
    quantity, label = figure.numbers[0].quantity, cell.row_labels[-1] if cell.row_labels else ""
    if Part.SPREAD in figure.parts:
        return None
    if cell.is_label:
        return (
            ""
            if quantity.whole
            or is_round(quantity)
            or cell.cell.text.chars[: figure.start].count('"') % 2  # within a quoted input
            or (cell.is_numeric and cell.row_labels and cell.column_labels)
            else None
        )
    if words(" ".join(cell.column_labels))[-1:] == ("version",) and quantity.unit is None and cell.is_alone:
        return ""
    is_configured = (
        in_setup
        and is_round(quantity)
        and (quantity.whole or cell.is_alone)
        and (METRICS | OUTCOME).isdisjoint(terms(heading))
    )
    is_measured = not METRICS.isdisjoint(terms(" ".join(cell.column_labels)))
    # "dropout" may also name a method, in a table of results whose caption gives the metric.
    is_measured |= not (in_setup or cell.is_alone or quantity.whole) and quantity.digits >= 3
    if is_configured or (label_names_setting(label, quantity) and not is_measured):
        return parameter_named(label)
    return setting_in_prose(figure, cell.cell.text.chars[: figure.start], "", False)
