"""wrong-ranking: "best" or "outperforms" is said against the document's own numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tieout.model.statement import Grid, Part, Sentence, Statement
from tieout.rules.facts import Breach, Facts
from tieout.text.cues import SPEEDS, polarity
from tieout.text.terms import GENERIC, terms, words

_SUPERLATIVE = re.compile(
    r"\b(?:achiev\w+|attain\w*|obtain\w*|ha[sd]|have|shows?|showed|"
    r"gives?|yield\w*|reach\w*|is|was|perform\w*) "
    r"(?:the )?(best|highest|lowest|worst|fastest|slowest)\b",
    re.IGNORECASE,
)
_COMPARATIVE = re.compile(
    r"\b(outperform(?:s|ed)?|beats?|surpass(?:es|ed)?|(?:is|was|performs?|performed) better than)\b", re.I
)
_QUALIFIED = re.compile(
    r"\b(?:not|no|never|nor|except|among|second|third|after|"
    r"excluding|apart|aside|when|only|some|most|several|"
    r"balance|trade-?offs?|relative|per|remaining|cases?)\b|n't",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"[;:]|, (?!and\b)|\b(?:but|while|whereas|although|though|followed|despite|which|because)\b"
)
_ALL_OTHERS = re.compile(
    r"\s*(?:all|every)(?: of)?(?: the)?(?: other| three| four| five)? (?:baseline|method|model|approach)"
)


class _Scores(NamedTuple):
    """One metric of one table, with a value for each system."""

    metric: str
    better: int
    values: Mapping[str, Statement]


def check(facts: Facts) -> Iterator[Breach]:
    tables = list(_scores(facts))
    in_sentence: defaultdict[Sentence, list[Statement]] = defaultdict(list)
    for statement in facts.statements:
        if statement.kind == "result" and statement.part is Part.VALUE:
            in_sentence[statement.sentence].append(statement)
    for sentence in facts.sentences:
        text = _in_active_voice(sentence.text)
        claim = _SUPERLATIVE.search(text) or _COMPARATIVE.search(text)
        if claim is None or sentence.tentative or text[claim.end() :].startswith(" by "):
            continue
        before = _CLAUSE_END.split(text[: claim.start()])[-1]
        after = _CLAUSE_END.split(text[claim.end() :])[0]
        if _QUALIFIED.search(text[: claim.end()] + after):
            continue
        fault = _against_tables(claim, before, after, tables)
        if not fault and claim.re is _COMPARATIVE and text == sentence.text:
            fault = _against_sentence(claim, claim.end() + len(after), in_sentence[sentence], facts)
        if fault:
            yield Breach(
                sentence.span, f'"{" ".join((before + claim[0] + after).split())[:120]}", but {fault}'
            )


def _in_active_voice(text: str) -> str:
    text = re.sub(
        r"^[Tt]he ((?:best|highest|lowest|worst) [^,;.]{1,40}?) "
        r"(?:is|was) (?:achieved|obtained) by ([^,;.]{1,40})\.?$",
        r"\2 has the \1",
        text,
    )
    return re.sub(
        r"^([^,;.]{1,40}?) (?:is|was) (?:outperformed|beaten) by ([^,;.]{1,40}?)( (?:in|on) [^,;.]+)?\.?$",
        r"\2 outperforms \1\3",
        text,
    )


def _scores(facts: Facts) -> Iterator[_Scores]:
    lines: defaultdict[tuple[Grid, bool, str], dict[str, Statement]] = defaultdict(dict)
    ambiguous = set()  # tables in which one label names several rows
    for statement in facts.statements:
        place = statement.place
        if place and statement.kind == "result" and place.column[1] == 0 and len(place.row_labels) == 1:
            row, column = place.row_labels[0], " ".join(place.column_labels)
            if row in lines[place.grid, True, column]:
                ambiguous.add(place.grid)
            lines[place.grid, True, column][row] = statement
            lines[place.grid, False, row][column] = statement
    for (grid, _, metric), values in lines.items():
        if (
            grid not in ambiguous
            and len(values) > 1
            and len({statement.quantity.unit for statement in values.values()}) == 1
        ):
            arrow = ("↑" in metric) - ("↓" in metric)
            yield _Scores(metric, arrow or polarity(terms(metric)), values)


def _named(text: str, labels: list[str]) -> list[str]:
    """Return the labels that a text spells out in full, less those that are part of a longer one."""
    found = terms(text)
    keys = {
        label: {
            term for term, weight in terms(re.sub(r"\(.*?\)|\[.*?\]", "", label)).items() if weight >= 0.5
        }
        for label in labels
    }
    named = [label for label in labels if keys[label] - GENERIC and keys[label] <= found.keys()]
    return [label for label in named if not any(keys[label] < keys[other] for other in named)]


def _against_tables(claim: re.Match[str], before: str, after: str, tables: list[_Scores]) -> str:
    """Return the fault if every table that bears on the claim speaks against it."""
    bearing = [
        (scores, named[0]) for scores in tables if len(named := _named(before, list(scores.values))) == 1
    ]
    metrics = _named(after, list(dict.fromkeys(scores.metric for scores, _ in bearing)))
    faults = []
    for scores, subject in bearing:
        if scores.metric not in metrics if metrics else not _is_about_everything(claim, after):
            continue
        word = claim[1].lower()
        if word in ("fastest", "slowest") and SPEEDS.isdisjoint(terms(scores.metric)):
            continue
        direction = {"highest": 1, "lowest": -1, "worst": -scores.better, "slowest": -scores.better}.get(
            word, scores.better
        )
        others = [label for label in scores.values if label != subject]
        if claim.re is _COMPARATIVE and not _ALL_OTHERS.match(after):
            others = _named(after, others)
        if not others or (not direction and not metrics and not any(map(str.isalpha, scores.metric))):
            continue
        own = scores.values[subject]
        leader = max(others, key=lambda label: direction * scores.values[label].quantity.value)
        if direction * (scores.values[leader].quantity.value - own.quantity.value) <= 0:
            return ""
        faults.append(
            f"{scores.metric} is {_spelled(scores.values[leader])} for "
            f"{leader} and {_spelled(own)} for {subject}"
        )
    return faults[0] if faults else ""


def _is_about_everything(claim: re.Match[str], after: str) -> bool:
    """A claim that names no metric of a table may be about one that no table shows."""
    if claim.re is _COMPARATIVE:
        return not re.search(r"\b(?:in|on|for|at|with|by)\b", after)
    return claim[1].lower() not in ("highest", "lowest") and set(words(after)) <= GENERIC | {"total"}


def _against_sentence(claim: re.Match[str], end: int, statements: list[Statement], facts: Facts) -> str:
    """Judge "A (0.81) outperforms B (0.85)"."""
    if len(statements) != 2 or not statements[0].extent[1] <= claim.start() < statements[1].extent[0] < end:
        return ""
    first, second = statements
    supports = [facts.judgements[statement].support for statement in statements]
    if (
        not (supports[0] and supports[1])
        or supports[0].key != supports[1].key
        or first.quantity.unit != second.quantity.unit
    ):
        return ""
    if polarity(terms(supports[0].key)) * (first.quantity.value - second.quantity.value) >= 0:
        return ""
    return f"{supports[0].key} of {_spelled(first)} is worse than {_spelled(second)}"


def _spelled(statement: Statement) -> str:
    return statement.sentence.text[slice(*statement.extent)]
