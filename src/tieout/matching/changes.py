"""Changes that a sentence spells out: "from A to B" and "A → B", perhaps with their size."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from msgspec.structs import replace

from tieout.matching.formulas import Judgements, in_unit_of, observations_behind, spelled
from tieout.matching.search import Search
from tieout.model.judgement import Change, Doubt, Judgement
from tieout.model.quantity import Dimension
from tieout.model.statement import Bound, Part, Statement
from tieout.text.cues import are_other_metrics
from tieout.text.terms import terms

_FROM = re.compile(r"(?:\b(?:from|von)(?: about)? \W?|从 ?)$")
_TO = re.compile(r"[\w/ ]{0,20} (?:to|auf)(?: about)? \W?|\w{0,4}[到至] ?")
_ARROW = re.compile(r"\s?(?:→|->)\s?")
_FARTHEST = 45
"""Characters between a change and the number that gives its size."""


def note_changes(
    sentence: Sequence[Statement], searches: Mapping[Statement, Search], judgements: Judgements
) -> None:
    """Give each change to the number that states its size, or else to its end, and check that size."""
    for a, b, size in _stated(sentence, searches):
        before, after = (
            end.quantity.value * (in_unit_of(b.quantity, end.quantity) if b.quantity.unit else 1.0)
            for end in (a, b)
        )
        behind = observations_behind((a, b), judgements)
        known = observations_behind([end for end in (a, b) if judgements[end].passed], judgements)
        change = Change(before, after, known[-1].key if known else "", None if size else a.extent[0])
        carrier = size or b
        judgements[carrier] = replace(judgements[carrier], change=change)
        if size and (refutation := _refutation(size, a, b, change, judgements)):
            judgements[size] = Judgement(
                verdict="contradicted", reason=refutation, operands=behind, change=change
            )


def _stated(
    sentence: Sequence[Statement], searches: Mapping[Statement, Search]
) -> Iterator[tuple[Statement, Statement, Statement | None]]:
    values = [
        statement for statement in sentence if statement.kind == "result" and statement.part is Part.VALUE
    ]
    for at, (a, b) in enumerate(pairwise(values)):
        text = a.sentence.text
        between = re.sub(r"\(.*?\)", "", text[a.extent[1] : b.extent[0]])
        is_stated = _ARROW.fullmatch(between) or (
            _FROM.search(text[: a.extent[0]]) and _TO.fullmatch(between)
        )
        if is_stated and (
            a.quantity.dimension is b.quantity.dimension or None in (a.quantity.unit, b.quantity.unit)
        ):
            beside = [*values[max(0, at - 1) : at], *values[at + 2 : at + 3]]
            yield a, b, next((s for s in beside if searches[s].is_change and _gives_size(s, a, b)), None)


def _gives_size(statement: Statement, a: Statement, b: Statement) -> bool:
    text = statement.sentence.text
    gap = text[statement.extent[1] : a.extent[0]] or text[b.extent[1] : statement.extent[0]]
    is_an_end = re.search(r"(?:→|->|\bto|\bfrom) ?$", text[: statement.extent[0]]) or _ARROW.match(
        text, statement.extent[1]
    )
    is_elsewhere = are_other_metrics(terms(statement.own_words), terms(gap))
    return (
        len(gap) <= _FARTHEST
        and not is_an_end
        and not is_elsewhere
        and not re.search(r";|\b(?:and|while|but|whereas)\b", gap)
    )


def _refutation(size: Statement, a: Statement, b: Statement, change: Change, judgements: Judgements) -> str:
    """Return why a percentage cannot be the change between two values that hold, read in any usual way."""
    judgement, quantity = judgements[size], size.quantity
    is_open = judgement.verdict in ("unsupported", "derived") and judgement.doubt is not Doubt.OPERAND
    is_plain = (
        quantity.dimension is Dimension.PERCENT
        and size.bound is Bound.EXACT
        and change.before
        and change.after
    )
    if not (is_open and is_plain and judgements[a].passed and judgements[b].passed):
        return ""
    difference, blur = abs(change.after - change.before), a.quantity.step + b.quantity.step
    scales = (100 / abs(change.before), 100 / abs(change.after), 1, 100)
    if any(abs(difference * scale - abs(quantity.value)) <= blur * scale + quantity.step for scale in scales):
        return ""
    return (
        f"from {spelled(a)} to {spelled(b)} is a change of "
        f"{100 * (change.after - change.before) / abs(change.before):+.4g}%"
    )
