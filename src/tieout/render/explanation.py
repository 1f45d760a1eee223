"""What `explain` prints: a rule or a verdict, or how one number came by its verdict."""

import os
import re
import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from tieout.errors import TieoutError
from tieout.model.judgement import Candidate, Doubt, Judgement
from tieout.model.observation import Observation
from tieout.model.report import Claim, Severity
from tieout.model.statement import LABEL, Bound, Statement
from tieout.numbers.rounding import shown
from tieout.render.entries import entry_of
from tieout.render.text import entry_text, printable
from tieout.rules.catalogue import explanations
from tieout.text.terms import terms

if TYPE_CHECKING:
    from tieout.checked import Checked
    from tieout.policy.items import Item

ID = re.compile(r"[0-9a-f]{4,8}", re.IGNORECASE)
PLACE = re.compile(r"(?P<file>.+?):(?P<line>\d{1,9})(?::(?P<col>\d{1,9}))?:?")
_WIDTH = 100
_MOST_OPERANDS = 12
_DOUBTS: dict[Doubt | None, str] = {
    Doubt.COINCIDENCE: "a made-up number could have matched as well",
    Doubt.RIVAL: "something else fits the subject better",
    Doubt.CITATION: "is not in the source that is cited",
    Doubt.OPERAND: "rests on a number that does not hold",
}


def of_name(name: str, severity: Severity | None = None) -> str:
    """`name` is a rule's, with its default severity, or a verdict's."""
    said = explanations()[name]
    kind = "a verdict"
    if severity:
        kind = f"{'an error' if severity == 'error' else 'a warning'}{' by default' * (not said.fixed)}"
    return f"{click.style(name, bold=True)} ({kind})\n\n{_of_rule(name)}"


def _of_rule(name: str) -> str:
    said = explanations()[name]
    parts = [_folded(said.reason), _folded(said.details)]
    parts += [f"Example:\n{textwrap.indent(said.example, '    ')}", _folded(f"Remedy: {said.remedy}")]
    return "\n\n".join(filter(None, parts))


def explained(checked: "Checked", target: str) -> str:
    """`target` is the id of a claim or an open item, the start of one, or FILE:LINE with or without :COL."""
    claims = list(zip(checked.report.claims, checked.examination.statements, strict=True))
    others = [item for item in checked.items if item.kind != "claim"]
    if place := PLACE.fullmatch(target):
        line, col = int(place["line"]), place["col"] and int(place["col"])
        claims = [
            (c, s)
            for c, s in claims
            if _is_at(c.file, c.line, place["file"], line)
            and (not col or 0 <= col - (c.col or 0) < len(c.text))
        ]
        others = [i for i in others if not col and _is_at(*i.position[:2], place["file"], line)]
        if not claims and not others:
            raise TieoutError(f"no number was found at {target}; `tieout check --all` lists those that were")
    else:
        start = target.lower() if ID.fullmatch(target) else target or "?"
        claims = [(claim, statement) for claim, statement in claims if claim.id.startswith(start)]
        others = [item for item in others if item.id.startswith(start)]
        if not claims and not others:
            raise TieoutError(
                f"no claim has the id {target}; an id changes with its number and the words around it"
            )
    parts = [_of_claim(checked, claim, statement) for claim, statement in claims]
    return "\n\n\n".join([*parts, *(of_item(checked, item) for item in others)])


def of_item(checked: "Checked", item: "Item") -> str:
    if isinstance(item.subject, Claim):
        at = checked.report.claims.index(item.subject)
        return _of_claim(checked, item.subject, checked.examination.statements[at])
    if item.subject:
        return f"{entry_text(entry_of(item.subject))}\n\n{_of_rule(item.name)}"
    skipped = (f"skipped {entry.source}: {entry.reason}" for entry in checked.report.skipped)
    return "\n    ".join(map(printable, [f"{item.title}: {item.message}", *checked.report.notes, *skipped]))


def _is_at(file: str, line: int | None, wanted_file: str, wanted_line: int) -> bool:
    return line == wanted_line and os.path.realpath(file) == os.path.realpath(wanted_file)


def _of_claim(checked: "Checked", claim: Claim, statement: Statement) -> str:
    judgements = checked.examination.judgements
    judgement = judgements[statement]
    sections = {
        f"Claim {claim.id} was read as": _reading(statement),
        "Computed from": _operands(judgement, checked),
        "Candidates": _candidates(judgement, statement.kind == "result"),
    }
    parts = [entry_text(entry_of(claim))]
    for title, section in sections.items():
        if lines := [*map(printable, section)]:
            parts.append("\n    ".join([f"{title}:", *lines]))
    if claim.kind == "setting":
        parts.append("A setting is an input of the author's own. It never fails, and stays out of CAS.")
    else:
        said = explanations()[claim.verdict]
        parts.append(_folded(said.reason) + f"\n{_folded(f'Remedy: {said.remedy}')}" * (not judgement.passed))
    return "\n\n".join(parts)


def _reading(statement: Statement) -> Iterator[str]:
    quantity = statement.quantity
    bound = "" if statement.bound is Bound.EXACT else f"{statement.bound.name.lower()} "
    unit = f" {quantity.unit.symbol}" if quantity.unit else ""
    yield f"a {statement.kind}: {bound}{shown(quantity.value)}{unit}"
    # Terms are stems. Where the sentence has the word, that is shown.
    written = re.findall(r"\w+", f"{statement.sentence.text} {statement.own_words}")
    spelling = {term: word for word in written for term in terms(word)}
    ranked = sorted(statement.subject, key=lambda term: (-statement.subject[term], term))
    naming = [
        spelling.get(t, t) for t in ranked if statement.subject[t] >= LABEL and (t in spelling or t.isalnum())
    ]
    yield f"subject: {', '.join(dict.fromkeys(naming)) or 'no word names one'}"
    if statement.tolerance:
        yield f"tolerance: {statement.tolerance * 100:g}%, from the configuration"


def _operands(judgement: Judgement, checked: "Checked") -> Iterator[str]:
    for operand in judgement.derived_from[:_MOST_OPERANDS]:
        span, found = operand.span, checked.examination.judgements.get(operand)
        standing = found.verdict if found and operand.kind == "result" else "a setting"
        yield f"{span.source.text[span.start : span.end]} at {span.position} ({standing})"
    yield from (f"{shown(o.value)}  {_where(o)}" for o in judgement.operands[:_MOST_OPERANDS])
    if (more := max(len(judgement.operands), len(judgement.derived_from)) - _MOST_OPERANDS) > 0:
        yield f"and {more} more"


def _candidates(judgement: Judgement, is_result: bool) -> Iterator[str]:
    """What the verdict rests on comes first, whether or not it was ranked with the rest."""
    weighed = {_where(candidate.observation): candidate for candidate in judgement.candidates}
    rows: dict[str, tuple[Observation, str, str]] = {}
    for observation, outcome, why in _deciding(judgement):
        rows.setdefault(_where(observation), (observation, outcome, why))
    for where, candidate in weighed.items():
        rows.setdefault(where, (candidate.observation, "lost", _why_lost(candidate, judgement)))
    for where, (observation, outcome, why) in rows.items():
        yield f"{outcome:<5} {shown(observation.value)}  {where}"
        yield f"      {'; '.join(filter(None, [why, weighed[where].why if where in weighed else '']))}"
    if is_result and not (rows or judgement.passed or judgement.operands or judgement.derived_from):
        yield "none was found"


def _deciding(judgement: Judgement) -> Iterator[tuple[Observation, str, str]]:
    support, rival = judgement.support, judgement.rival
    is_accused = judgement.verdict in ("contradicted", "misattributed")
    if support and judgement.passed:
        scaled = f", times {shown(judgement.factor)}" * (judgement.factor != 1)
        yield support, "won", f"has the value{scaled}"
    if rival and is_accused:
        yield rival, "won", "is the subject's, and has another value"
    if support and not judgement.passed:
        yield support, "lost", f"has the value, but {_against_support(judgement)}"
    if rival and not is_accused:
        yield rival, "lost", "has another value, and does not fit clearly enough to speak against the number"
    yield from ((step, "lost", "has the value, but a model wrote it") for step in judgement.route)


def _against_support(judgement: Judgement) -> str:
    if judgement.verdict == "generated":
        return "it was typed or written by a model"
    return _DOUBTS.get(judgement.doubt, "does not count, for the reason above")


def _why_lost(candidate: Candidate, judgement: Judgement) -> str:
    if not candidate.has_value:
        return "has another value"
    return "has the value too, but was not the best fit" if judgement.passed else "has the value"


def _where(observation: Observation) -> str:
    from tieout.matching.explain import named

    return f"{named(observation).rstrip(',')} ({next(observation.points()).record.origin})"


def _folded(text: str) -> str:
    return textwrap.fill(text, _WIDTH, break_on_hyphens=False, break_long_words=False)
