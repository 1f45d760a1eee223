"""Offers a file to each tool's reader. A reader adds nothing to a file that is not its tool's."""

import csv
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from tieout.evidence.logs.line import without_colour
from tieout.evidence.tools import (
    asv,
    bench,
    benchmarkdotnet,
    benchstat,
    criterion,
    go_bench,
    google_benchmark,
    hyperfine,
    jmh,
    lm_eval,
    mlflow,
    pyperf,
    pytest_benchmark,
    trainer,
    wandb,
)
from tieout.evidence.tools.entries import Taken
from tieout.model.observation import Facet, Observation, Record
from tieout.patterns import lazy_regex

_DATA_READERS: tuple[Callable[[Any, Record, list[Observation]], None], ...] = (
    bench.read_data,
    hyperfine.read_data,
    pytest_benchmark.read_data,
    pyperf.read_data,
    google_benchmark.read_data,
    criterion.read_data,
    jmh.read_data,
    benchmarkdotnet.read_data,
    asv.read_data,
    lm_eval.read_data,
    wandb.read_data,
    trainer.read_data,
)
_CONSOLE_READERS: tuple[tuple[str, Callable[[Sequence[str], Record, list[Observation]], Taken]], ...] = (
    ("Time (", hyperfine.read_console),
    ("Name (time in", pytest_benchmark.read_console),
    ("Mean +- std dev", pyperf.read_console),
    ("Iterations", google_benchmark.read_console),
    ("/op", go_bench.read_console),
    ("│", benchstat.read_console),
    ("time:   [", criterion.read_console),
    ("ns/iter", criterion.read_libtest),
    ("Units", jmh.read_console),
    ("Method", benchmarkdotnet.read_table),
    ("] ··· ", asv.read_console),
    ("Stderr", lm_eval.read_console),
    ("wandb: Run summary", wandb.read_console),
    (" ", mlflow.read_metric),
)
"""Each comes with a text that its output always has, which spares other logs the search."""
_HEAD = lazy_regex(r"(?:[=-]{2,}+(?=.*[=-]{2}$)|#{2,}|\$) (\w.{0,200})|((?:cargo|go test) .{1,100})")
_MOST_SECTIONS = 100
_OTHER_SHAPE = (KeyError, IndexError, TypeError, AttributeError, ValueError, ArithmeticError, csv.Error)


def read_tool_data(data: Any, file: Record) -> list[Observation]:
    """Return nothing for data that no tool wrote, or that only resembles a tool's: it is plain JSON."""
    for read in _DATA_READERS:
        found: list[Observation] = []
        try:
            read(data, file, found)
        except _OTHER_SHAPE:
            continue
        if found:
            return found
    return []


def read_tool_output(text: str, file: Record) -> tuple[list[Observation], str]:
    """Return what tools printed into a text, and the text with those lines left blank."""
    if "\n" not in text:
        text = text.replace("\r", "\n")
    plain = without_colour(text).replace("\xa0", " ")
    readers = [(sign, read) for sign, read in _CONSOLE_READERS if sign in plain]
    lines = [line.rstrip().rpartition("\r")[2] for line in plain.split("\n")]
    found: list[Observation] = []
    taken: Taken = set()
    for start, end, section in _sections(lines, file):
        # Blank lines in front keep the numbers of the rest.
        own, whole = [""] * start + lines[start:end], "\n".join(lines[start:end])
        for read in (read for sign, read in readers if sign in whole):
            printed: list[Observation] = []
            try:
                taken |= read(own, section, printed)
            except _OTHER_SHAPE:
                continue
            found += printed
    if not taken:
        return found, text
    return found, "\n".join("" if at in taken else line for at, line in enumerate(text.split("\n")))


def _sections(lines: Sequence[str], file: Record) -> list[tuple[int, int, Record]]:
    """Cut a text at each banner and command, so that a run before a change is not pooled with one after."""
    heads = {at: head[1] or head[2] for at, line in enumerate(lines) if (head := _HEAD.fullmatch(line))}
    if not heads or len(heads) > _MOST_SECTIONS:
        return [(0, len(lines), file)]
    sections = []
    for start, end in pairwise([*sorted({0, *heads}), len(lines)]):
        named = (Facet("banner", heads[start].strip(" =-#")),) if start in heads else ()
        sections.append((start, end, Record(file.source, file.facets + named, file.origin)))
    return sections
