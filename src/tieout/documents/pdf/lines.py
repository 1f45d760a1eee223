"""Joins words into lines, and parts each line where a gap is too wide for a space."""

import re
from bisect import bisect_left
from itertools import pairwise

from tieout.documents.pdf.page import Box, Line, Word

CAPTION = re.compile(
    r"(?:(?:Supplementary|Extended Data) )?"
    r"(?:(?P<table>(?i:tab(?:le|la|ela|elle|leau|\.)|cuadro|таблица|表|표))|(?i:fig(?:ure|ura|\.)?|abb(?:ildung|\.)|рис(?:унок|\.)|图|図|그림))"
    r" ?(?P<number>[A-Z]?\.?\d+(?:[.-]\d+)?[a-z]?|[IVX]+)(?: ?[:.：|–—](?!\d)| [A-Z]|$)"
)
BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·*–-]")
ITEM_NUMBER = re.compile(r"\d{1,3}[.)]|\((?:\d{1,2}|[a-z]|[ivx]{2,4})\)|(?:[a-z]|[ivx]{2,4})[.)]|\[\d{1,3}\]")
SCRIPT = 0.87
"""The greatest size of a superscript or subscript, against that of its line."""
_TALLEST_ROW = 25


def runs_of(words: list[Word]) -> list[Line]:
    """Return the stretches that were drawn in one go along a baseline. None leaves its column."""
    runs: list[list[Word]] = []
    main = None
    for word in words:
        if main and _is_level(main, word) and word.left > runs[-1][-1].left - 4 * word.size:
            runs[-1].append(word)
            if word.size > main.size or (main.face.is_math and word.size >= SCRIPT * main.size):
                main = word
        else:
            runs.append([main := word])
    return [line_of(run) for run in runs]


def _is_level(one: Word, other: Word) -> bool:
    small, large = (one.size, other.size) if one.size < other.size else (other.size, one.size)
    is_displaced = small < SCRIPT * large or one.face.is_math or other.face.is_math
    return abs(one.base - other.base) < (0.55 if is_displaced else 0.3) * min(large, 2 * small)


def line_of(words: list[Word]) -> Line:
    main = max(words, key=lambda word: word.size if word.text[0].isalnum() else SCRIPT * word.size)
    return Line(words, main.base, main.size, min(w.left for w in words), max(w.right for w in words))


def lines_of(runs: list[Line], rules: list[Box]) -> list[Line]:
    """Return the lines of one column, from the top."""
    groups: list[list[Line]] = []
    for run in sorted(runs, key=lambda run: run.base):
        if groups and _shares_line(groups[-1], run):
            groups[-1].append(run)
        else:
            groups.append([run])
    lines = []
    upright = [rule for rule in rules if rule.height > rule.width]
    for group in groups:
        words = [word for run in group for word in run.words]
        line = line_of(sorted(words, key=lambda word: word.left)) if len(group) > 1 else group[0]
        middle = line.base - 0.3 * line.size
        line.parts = parts_of(line, sorted(rule.left for rule in upright if rule.top < middle < rule.bottom))
        lines.append(line)
    _tie(groups, lines)
    return lines


def _shares_line(group: list[Line], run: Line) -> bool:
    main = max(group, key=lambda one: one.size)
    small, large = sorted((main.size, run.size))
    is_script = small < SCRIPT * large and run.box.meets(main.box, 0.3 * large)
    return abs(run.base - main.base) < (0.55 if is_script else 0.3) * min(large, 2 * small)


def parts_of(line: Line, walls: list[float]) -> list[list[Word]]:
    words, size = line.words, line.size
    gaps, reach = [], words[0].right
    for word in words[1:]:
        gaps.append((word.left - reach) / size)
        reach = max(reach, word.right)
    spaces = sorted(gap for gap in gaps if gap > 0.14)
    # Justification stretches all the spaces of a line alike, and those after a stop by more.
    is_wordy = sum(word.text.islower() for word in words) > len(words) / 2
    usual = spaces[len(spaces) // 3] if len(spaces) >= 3 and is_wordy else 0.25
    usual = usual if usual < 1.1 else 0.25
    draws_spaces = any(word.after_space for word in words[1:])
    parts = [[words[0]]]
    for (before, word), gap in zip(pairwise(words), gaps, strict=True):
        if word.after_space:
            least = max(0.9, 2 * usual)
        elif before.text[-1].isdigit() and word.text[0].isdigit() and word.size == before.size:
            least = 0.45
        else:
            least = 0.5 if draws_spaces else max(0.7, (3.2 if before.text[-1] in ".:?!" else 1.7) * usual)
        is_walled = walls and bisect_left(walls, before.right - 1) < bisect_left(walls, word.left)
        is_marker = before is words[0] and gap < 3 and BULLET.fullmatch(before.text)
        if (gap > least and not is_marker) or (is_walled and gap > 0.1):
            parts.append([])
        parts[-1].append(word)
    return parts


def _tie(groups: list[list[Line]], lines: list[Line]) -> None:
    """Where drawing goes on higher up and further right, it has passed from a wrapped cell to the next."""
    drawn = sorted(
        ((run, at) for at, group in enumerate(groups) for run in group), key=lambda one: one[0].words[0].order
    )
    for (run, lower), (following, upper) in pairwise(drawn):
        if 0 < lower - upper < _TALLEST_ROW and following.left > run.right + 0.15 * run.size:
            for line in lines[upper:lower]:
                line.is_tied = True


def is_prose(line: Line) -> bool:
    """Tell a line of running text from a row, a label or a formula."""
    words = line.words
    if any(word.left - before.right > 1.5 * line.size for before, word in pairwise(words[1:])):
        return False
    letters = sum(len(word.text) for word in words if word.text[0].isalpha())
    return letters >= 15 and line.right - line.left > 12 * line.size


def marker_of(line: Line) -> str:
    """Return the bullet or number that opens an item of a list."""
    first, _, rest = line.text.partition(" ")
    return first if rest and (BULLET.fullmatch(first) or ITEM_NUMBER.fullmatch(first)) else ""
