"""benchstat's tables: medians with a prefix such as `642.1n`, under a heading that gives the unit."""

import re
from collections.abc import Sequence

from tieout.evidence.timings import unit_named
from tieout.evidence.tools.entries import NUMBER, Entry, Taken, name_parts, number
from tieout.evidence.tools.go_bench import key_for
from tieout.model.observation import Facet, Observation, Record, Trials
from tieout.numbers.units import PERCENT, SCALE_LETTERS, UNITS
from tieout.patterns import lazy_regex

_CELL = lazy_regex(
    rf"(?<!\S)(?P<value>{NUMBER})(?P<prefix>[nµμumkMGT]|[KMGT]i)?"
    r"(?: ± +(?:(?P<interval>\d+)%|∞|\?))?[ ¹²³⁴⁵]*"
    rf"(?:(?:~|\?|(?P<change>{NUMBER})%)(?: \(p=(?P<p>[\d.]+) n=(?P<n>\d+)[^)]*\))?)?(?!\S)"
)


def read_console(lines: Sequence[str], file: Record, found: list[Observation]) -> Taken:
    taken: Taken = set()
    for start in range(1, len(lines)):
        files, headings = ([cell.strip() for cell in lines[at].split("│")] for at in (start - 1, start))
        if len(headings) < 3 or headings[0] or len(files) != len(headings):
            continue
        measure = headings[1].partition(" ")[0]
        if not re.fullmatch(r"\S+/(?:op|s)", measure):
            continue
        edges = [at for at, char in enumerate(lines[start]) if char == "│"]
        for at in range(start + 1, len(lines)):
            name = lines[at].partition(" ")[0]
            cells = list(_CELL.finditer(lines[at], len(name)))
            if not cells or name[:1] in "¹²³⁴⁵":
                break
            count = next((int(cell["n"]) for cell in cells if cell["n"]), None)
            for place, cell in enumerate(cells):
                # A benchmark that one file lacks leaves a gap, so only the position tells the column.
                is_full = len(cells) == len(edges) - 1
                column = place + 1 if is_full else max(1, sum(edge <= cell.start() for edge in edges))
                facets = (
                    *name_parts(re.sub(r"-\d+$", "", name)),
                    Facet("input", files[column].split("/")[-1]),
                )
                _read_cell(Entry(found, file, facets, f"line {at + 1}"), cell, measure, count)
            taken |= {start - 1, start, at}
    return taken


def _read_cell(entry: Entry, cell: re.Match[str], measure: str, count: int | None) -> None:
    key, prefix, quote = key_for(measure), cell["prefix"] or "", cell.string
    unit = UNITS.get(prefix + ("s" if measure == "sec/op" else measure.removesuffix("/op")))
    value = number(cell["value"]) * (1 if unit else SCALE_LETTERS.get(prefix, 1e-3 if prefix == "m" else 1))
    trials = Trials(count) if measure == "sec/op" or measure.endswith("/s") else None
    entry.add(key, value, unit or unit_named(measure), trials, quote=quote)
    entry.add(f"{key} ci", cell["interval"], PERCENT, quote=quote)
    entry.add(f"{key} change", cell["change"], PERCENT, quote=quote)
    entry.add("p", cell["p"], quote=quote)
    entry.add("n", cell["n"], quote=quote)
