"""Finds which lines of a column form tables."""

import re
from collections.abc import Iterator

from tieout.documents.pdf.lines import BULLET, CAPTION, is_prose, marker_of
from tieout.documents.pdf.page import Box, Line, Word

EQUATION_NUMBER = re.compile(r"\((?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,2})?[a-z]?\)")
_FARTHEST_ROW = 3.4
"""In sizes of the font, from one baseline to the next."""


def tables_in(lines: list[Line], rules: list[Box]) -> Iterator[tuple[int, int]]:
    """Yield the first line of each table, and the line after its last."""
    level = [rule for rule in rules if rule.width > 12]
    at = floor = 0
    while at < len(lines):
        if not _is_row(lines[at]):
            at += 1
            continue
        end = _end_of(lines, at, level)
        start = at
        while start > floor and _stands_over(lines[start - 1], lines[start:end], level):
            start -= 1
        if _is_table(lines[start:end], level, is_at_edge=start == 0 or end == len(lines)):
            yield start, end
            at = floor = end
        else:
            at += 1


def is_formula(line: Line) -> bool:
    words = [word for word in line.words if not EQUATION_NUMBER.fullmatch(word.text)]
    plain = sum(
        len(w.text)
        for w in words
        if not w.face.is_math and w.size >= line.size and w.text.isalpha() and len(w.text) > 1
    )
    variables = sum(word.face.is_math and bool(re.search(r"[^\d.,±×%−*†↑↓]", word.text)) for word in words)
    is_numbered = len(words) < len(line.words) and EQUATION_NUMBER.fullmatch(line.parts[-1][0].text)
    return variables > 0 and bool(is_numbered or plain < 5 * variables)


def _is_row(line: Line) -> bool:
    if line.is_tied:
        return not is_formula(line)
    if len(line.parts) < 2 or CAPTION.match(line.text):
        return False
    if len(line.parts) == 2 and (marker_of(line) or EQUATION_NUMBER.fullmatch(line.parts[1][0].text)):
        return len(line.parts[0]) > 1 and not is_formula(line) and not is_prose(line)
    return True


def _end_of(lines: list[Line], start: int, rules: list[Box]) -> int:
    end = at = start + 1
    while at < len(lines) and at - end < 3:
        line, above, rows = lines[at], lines[at - 1], lines[max(start, end - 30) : end]
        if not above.is_tied and (
            line.base - above.base > _FARTHEST_ROW * line.size or CAPTION.match(line.text)
        ):
            break
        if at > start + 1 and _is_break(above, line, rows, rules):
            break
        if (
            above.is_tied
            or (_is_row(line) and _fits(line, rows))
            or (at == end and _is_wrapped(line, rows, rules))
        ):
            end = at + 1
        elif not _may_group(line, rows, rules):
            break
        at += 1
    return end


def _between(upper: Line, lower: Line, rules: list[Box]) -> list[Box]:
    left, right = min(upper.left, lower.left), max(upper.right, lower.right)
    top, bottom = upper.base + 0.15 * upper.size, lower.base - 0.5 * lower.size
    return [rule for rule in rules if top < rule.top < bottom and rule.left < right and left < rule.right]


def _is_break(above: Line, line: Line, rows: list[Line], rules: list[Box]) -> bool:
    """One table's last rule and the next one's first have room between them."""
    heights = [rule.top for rule in _between(above, line, rules)]
    return bool(heights) and max(heights) - min(heights) > 0.6 * line.size and not above.is_tied


def _overlap(part: list[Word], other: list[Word]) -> bool:
    return part[0].left < other[-1].right and other[0].left < part[-1].right


def _fits(line: Line, rows: list[Line]) -> bool:
    """Tell whether one of its gaps continues a gap of the rows above."""
    if len(line.parts) < 2 or all(len(row.parts) < 2 for row in rows):
        return True
    gaps = [
        (a[-1].right, b[0].left) for row in rows[-6:] for a, b in zip(row.parts, row.parts[1:], strict=False)
    ]
    return not gaps or any(
        min(right, b[0].left) > max(left, a[-1].right)
        for a, b in zip(line.parts, line.parts[1:], strict=False)
        for left, right in gaps
    )


def _is_wrapped(line: Line, rows: list[Line], rules: list[Box]) -> bool:
    """Recognise the rest of a row's last cell, or a row with only one cell filled."""
    above = rows[-1]
    if line.base - above.base > 1.7 * line.size or abs(line.size - above.size) > 0.2 * line.size:
        return False
    first_ends = min(row.parts[0][-1].right for row in rows)
    return line.left > first_ends and not _between(above, line, rules) and all(
        sum(_overlap(line.words, part) for part in row.parts) <= 1 for row in rows[-3:]
    )  # fmt: skip


def _may_group(line: Line, rows: list[Line], rules: list[Box]) -> bool:
    """Recognise a line that names the rows below it."""
    left, right = min(row.left for row in rows), max(row.right for row in rows)
    size = max(row.size for row in rows)
    return (
        left - 2 * size < line.left
        and line.right < right + size
        and line.size < 1.08 * size
        and line.base - rows[-1].base
        < 2.2 * size * (1 + (len(rows) > 0 and line.number > rows[-1].number + 1))
        and not line.text.endswith(".")
        and not BULLET.fullmatch(marker_of(line))
    )


def _stands_over(line: Line, rows: list[Line], rules: list[Box]) -> bool:
    """Recognise a header that spans columns, or the first line of one that is wrapped."""
    if line.is_tied:
        return True
    if (
        rows[0].base - line.base > 2 * line.size
        or CAPTION.match(line.text)
        or line.size > 1.08 * rows[0].size
    ):
        return False
    left, right = min(row.left for row in rows), max(row.right for row in rows)
    is_shut_out = any(
        rule.left < left + 1 and rule.right > right - 1 for rule in _between(line, rows[0], rules)
    )
    is_shut_in = any(
        0 < line.base - rule.top < 2 * line.size and rule.left < line.left and line.right < rule.right
        for rule in rules
    )
    is_indented = line.left > min(row.parts[0][-1].right for row in rows) and line.right < right + line.size
    return is_indented and not is_shut_out and (is_shut_in or not is_prose(line))


def _is_table(lines: list[Line], rules: list[Box], is_at_edge: bool) -> bool:
    parted = [line for line in lines if len(line.parts) > 1]
    has_figures = any(
        re.fullmatch(r"[-−+]?[\d.,]+%?", part[0].text) for line in parted for part in line.parts[1:]
    )
    has_measures = has_figures and any(re.search(r"\d[\d.]", line.text) for line in parted)
    if all(map(is_formula, parted or lines)) and not (has_measures and len(parted) > 2):
        return False  # a matrix, or the cases of a definition
    if len(lines) == 1:
        return is_at_edge and len(lines[0].parts) > 2  # the rest may be on another page
    if any(line.is_tied for line in lines):
        return True
    # Loose lines of a paragraph may have a wide space at the same place.
    is_loose = all(
        is_prose(line) and line.parts[1][0].left - line.parts[0][-1].right < 1.5 * line.size
        for line in parted
    )
    return len(parted) >= 2 and not (is_loose and not has_figures)
