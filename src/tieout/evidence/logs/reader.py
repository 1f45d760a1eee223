"""Reads a log: key–value lines, printed dicts and printed tables, each within its section."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from tieout.evidence.literals import DEEPEST, parse_printed
from tieout.evidence.logs.line import message_of, read_line
from tieout.evidence.logs.sections import Sections, indent_of, opener_of
from tieout.evidence.rows import read_rows
from tieout.evidence.tree import TreeError, TreeReader
from tieout.model.observation import Facet, Observation, Record, Totals
from tieout.text.grids import grid_at, is_rule

LogLine = tuple[int, str, Sequence[tuple[float, Totals]]]
"""Its number, its text, and for a line that stands for a thinned series, the totals of each value."""

_LONGEST_PRINTED_DICT = 400
"""In lines."""
_DIGIT = re.compile(r"\d")
_DICT_START = re.compile(r"""\{\s*(?:['"\d]|$)""")


def whole_lines(text: str) -> list[LogLine]:
    """Number the lines. Each state of a progress bar is a line of its own, with the same number."""
    return [
        (number, state, ())
        for number, line in enumerate(text.split("\n"), 1)
        for state in line.rstrip("\r").split("\r")
    ]


def read_log(lines: Sequence[LogLine], file: Record) -> list[Observation]:
    texts = [message_of(text) for _, text, _ in lines]
    sections = Sections()
    found: list[Observation] = []
    at = 0
    while at < len(lines):
        text, start = texts[at], len(found)
        if not text.strip() or is_rule(text):
            at += 1
            continue
        within = Record(file.source, file.facets + sections.facets, file.origin)
        if last := _read_printed_dict(texts, at, lines[at][0], within, found):
            taken = last - at
        elif grid := grid_at(texts, at):
            rows = [(lines[row.line][0], [cell.text for cell in row.cells]) for row in grid[1:]]
            found += read_rows([cell.text for cell in grid[0].cells], rows, within)
            taken = grid[-1].line + 1 - at
        else:
            _read_plain_line(texts, at, lines[at][0], file, sections, found)
            taken = 1
        if lines[at][2]:
            found[start:] = with_totals(found[start:], lines[at][2])
        at += taken
    return found


def _read_plain_line(
    texts: list[str], at: int, number: int, file: Record, sections: Sections, found: list[Observation]
) -> None:
    text = texts[at]
    line = read_line(text)
    below = texts[at + 1] if at + 1 < len(texts) else ""
    above = texts[at - 1] if at else ""
    underlined = is_rule(below) and (not above.strip() or is_rule(above))
    sections.leave_lists(indent_of(text))
    heads_list = bool(below.strip()) and indent_of(below) > indent_of(text)
    if opener := opener_of(text, line, below.strip()[0] if underlined else "", heads_list):
        sections.open(opener)
    if line.values:
        record = Record(file.source, file.facets + sections.facets_of(line), file.origin)
        locator = f"line {number}"
        found += [
            Observation(value.quantity.value, value.key, record, locator, value.quote, value.unit)
            for value in line.values
        ]


def _read_printed_dict(
    texts: list[str], at: int, number: int, within: Record, found: list[Observation]
) -> int:
    """Read a dict that starts on this line, and return the line after it, or 0 if there is none."""
    start = _DICT_START.search(texts[at]) if "{" in texts[at] else None
    if start is None:
        return 0
    depth, end = 0, at
    while end < min(len(texts), at + _LONGEST_PRINTED_DICT):
        depth += texts[end].count("{") - texts[end].count("}")
        end += 1
        if depth <= 0:
            break
        if depth > DEEPEST:
            return 0
    body, _, tail = "\n".join(texts[at:end])[start.start() :].rpartition("}")
    data = parse_printed(body + "}") if depth <= 0 and not _DIGIT.search(tail) else None
    if not isinstance(data, dict):
        return 0
    head = texts[at][: start.start()].strip(" :=-")
    line = read_line(head)
    facets = within.facets + (line.facets or ((Facet("line", head[-100:]),) if head else ()))
    record = Record(within.source, facets, within.origin)
    read = [
        Observation(v.quantity.value, v.key, record, f"line {number}", v.quote, v.unit) for v in line.values
    ]
    try:
        TreeReader(read, f"line {number} ").read(data, record, position=number + 1000)
    except TreeError:
        return 0
    found += read
    return end


def with_totals(observations: list[Observation], totals: Sequence[tuple[float, Totals]]) -> list[Observation]:
    """Give each value of a line the totals that the scanner has for the same number."""
    remaining = list(totals)
    result = []
    for observation in observations:
        same = (
            at
            for at, (value, _) in enumerate(remaining)
            if abs(value - observation.value) <= abs(value) * 1e-9
        )
        at = None if observation.flag else next(same, None)
        result.append(
            replace(observation, totals=Totals(0, 0.0, 0.0) if at is None else remaining.pop(at)[1])
        )
    return result
