"""Removes running heads, page numbers and the numbers of lines, none of which an author claims."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from tieout.documents.pdf.lines import CAPTION, is_prose, runs_of
from tieout.documents.pdf.page import Gap, Line, Page, Word

_MARGIN = 0.16
"""Of the page's height."""
_PAGE_NUMBER = re.compile(
    r"(?i)[-–— ]*(?:(?:page|p\.|seite|página) )?(\d{1,4})(?: ?(?:/|of|de|von) ?\d{1,4})?[-–— ]*"
)
_BROWSER_STAMP = re.compile(r"\d{1,4}[/.-]\d\d?[/.-]\d{1,4},? \d\d?:\d\d\b.*|(?:file|https?):\S+ \d+/\d+")
_STAMP_SIZE = 9
_FIGURE = re.compile(r"(?<![\w./-])\d+(?:(?:\.\d+)? ?[%×]|\.\d+(?![\w/]|\.\d))")
_LEAST_NUMBERED = 6


def clear_margins(pages: list[Page]) -> list[Gap]:
    """Return a gap for each running head that has what may be a result."""
    gaps: dict[str, Gap] = {}
    for page in pages:
        _remove(page, _line_numbers(page.words))
    for _ in range(2):  # a head may have two lines
        edges = [(page, band) for page in pages for band in _outermost(page)]
        alike: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
        for page, band in edges:
            for key in () if _heads_a_table(page, band) else _keys(page, band):
                alike[key].add(page.number)
        least = max(2, len({page.number for page in pages}) // 4)
        heads = {key for key, numbers in alike.items() if len(numbers) >= least}
        # A head that is known from other pages need not stand apart.
        edges += [(page, band) for page in pages for band in _level_with_edge(page)]
        for page, band in edges:
            if heads.intersection(_keys(page, band)) or _is_stamp(page, band):
                _remove(page, [word for run in band for word in run.words])
                if figure := _FIGURE.search(" ".join(run.text for run in band)):
                    reason = f"a running head or foot is not read; it has {figure[0]}"
                    gaps.setdefault(reason, Gap(page.number, reason))
    return list(gaps.values())


def _remove(page: Page, words: list[Word]) -> None:
    gone = set(map(id, words))
    page.words = [word for word in page.words if id(word) not in gone]


def _outermost(page: Page) -> list[list[Line]]:
    """Return the first and the last line, if they stand in a margin and apart from the text."""
    runs, bands = runs_of(page.words), []
    for edge in (page.box.top, page.box.bottom) if runs else ():
        ordered = sorted(runs, key=lambda run: abs(run.base - edge))
        first = ordered[0]
        band = [run for run in ordered if abs(run.base - first.base) < 1.3 * first.size]
        rest = ordered[len(band) :]
        is_apart = not rest or abs(rest[0].base - band[-1].base) > 1.6 * first.size
        reach = 2 * _MARGIN if first.text.isdecimal() else _MARGIN
        if is_apart and abs(first.base - edge) < reach * page.box.height:
            bands.append(band)
    return bands


def _level_with_edge(page: Page) -> Iterator[list[Line]]:
    for edge in (min, max) if page.words else ():
        base = edge(word.base for word in page.words)
        if min(base - page.box.top, page.box.bottom - base) < _MARGIN * page.box.height:
            yield runs_of([word for word in page.words if abs(word.base - base) < 1])


def _keys(page: Page, band: list[Line]) -> list[tuple[int, str]]:
    """What a running head shares with those of other pages: its words, or a number that counts the pages."""
    text, height = " ".join(run.text for run in band), round((band[0].base - page.box.top) / 4)
    if CAPTION.match(text):
        return []
    keys = [(height, text)]
    for number in re.finditer(r"(?<![\d.,])\d{1,5}(?![\d%]|[.,]\d)", text):
        counter = f"<{int(number[0]) - page.number}>"
        keys.append((height, text[: number.start()] + counter + text[number.end() :]))
        if (number.start() == 0 or number.end() == len(text)) and _stands_apart(number[0], band):
            keys += [] if re.search(r"\d\.\d\d|%", text) else [(height, counter)]
    return keys


def _stands_apart(number: str, band: list[Line]) -> bool:
    words = [word for run in band for word in run.words]
    return any(
        number in (before.text, word.text) and abs(word.left - before.right) > 3 * word.size
        for before, word in pairwise(words)
    )


def _heads_a_table(page: Page, band: list[Line]) -> bool:
    """The header of a long table is repeated too, but rows follow it closely."""
    last = max(run.base for run in band)
    below = [word for word in page.words if 0.5 * word.size < word.base - last < 2.6 * word.size]
    return any(not is_prose(run) and len(run.words) > 1 for run in runs_of(below)) and not all(
        map(is_prose, band)
    )


def _is_stamp(page: Page, band: list[Line]) -> bool:
    """Recognise what needs no second page to show that a program put it there."""
    if _BROWSER_STAMP.fullmatch(" ".join(run.text for run in band)) and band[0].size <= _STAMP_SIZE:
        return True
    number = _PAGE_NUMBER.fullmatch(band[0].text) if len(band) == 1 else None
    return number is not None and int(number[1]) == page.number


def _line_numbers(words: list[Word]) -> list[Word]:
    """Find the numbers that count up evenly beside the text, where nothing else stands."""
    stacks: defaultdict[tuple[bool, int], list[Word]] = defaultdict(list)
    for word in words:
        if word.text.isdecimal() and len(word.text) <= 5:
            stacks[False, round(word.left)].append(word)
            stacks[True, round(word.right)].append(word)
    found = []
    for stack in (stack for stack in stacks.values() if len(stack) >= _LEAST_NUMBERED):
        stack.sort(key=lambda word: word.base)
        steps = Counter(int(lower.text) - int(upper.text) for upper, lower in pairwise(stack))
        left, right = min(word.left for word in stack), max(word.right for word in stack)
        top, bottom = stack[0].box.top - 3 * stack[0].size, stack[-1].base
        others = [word for word in words if top < word.base <= bottom + 1 and not word.text.isdecimal()]
        is_clear = not any(word.left < right and left < word.right for word in others)
        is_beside_text = sum(map(is_prose, runs_of(others))) >= len(stack) / 4
        if max(steps[1], steps[5]) >= 0.8 * (len(stack) - 1) and is_clear and is_beside_text:
            found += stack
    return found
