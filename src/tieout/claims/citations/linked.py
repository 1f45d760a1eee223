"""Tells a link that cites a source from one that merely leads somewhere."""

import re
from collections.abc import Iterator

from tieout.claims.citations.addresses import is_project_address, links_in
from tieout.claims.citations.bibliography import Bibliography
from tieout.claims.citations.mark import Mark, Role, span_of
from tieout.claims.citations.named import SOURCE_LABEL
from tieout.model.document import Hyperlink, Text
from tieout.patterns import lazy_regex

_ATTRIBUTED = lazy_regex(
    r"(?:\b(?:according to|as per|citing|(?:reported|published|estimated|"
    r"found|stated|quoted|cited) (?:by|in)|"
    r"(?:data|figures?|numbers?|results?|taken|copied) from|selon|según|segundo|laut)|(?:^|[,(] ?|\. )per|"
    r"по данным|根据|据)(?: (?:the|an?|this))?(?: [\w’'-]+){0,3} ?$",
    re.IGNORECASE,
)
_REPORTS = lazy_regex(
    r"(?:[’']s)?(?: \(\d{4}\))? (?:reports?|reported|found|finds|estimates?|"
    r"estimated|says|said|states|claims|puts)\b"
    r"|によると|によれば|에 따르면"
)
_OPENING = lazy_regex(
    rf"[(（\[【]\s*(?:(?:{SOURCE_LABEL}|see(?: also)?|via|from|cf\.|e\.g\.,?)[:：]?\s*)?$", re.I
)
_CLOSING = lazy_regex(r"(?:,? ?(?:\d{4}|n\.d\.))?\s*[)）\]】]")
_LABELLED = lazy_regex(rf"(?:{SOURCE_LABEL})\s?[:：]\s*$", re.IGNORECASE)
_BETWEEN = lazy_regex(r"(?:,? ?\d{4})?[\s,;，；、]*(?:and )?")
_NUMBER = lazy_regex(r"\W{0,2}(\d{1,3})\W?|\W?(?:source|ref|citation)(?: ?\d{1,3})?\W?", re.IGNORECASE)
_MEASUREMENT = lazy_regex(
    r"(?:[~≈<>+−$€£-]+\d[\d.,]*|\d+[.,]\d{1,3}(?!\d)|\d+(?= ?(?:[%×x]|[mnµ]?s|[kKMG]B?)(?!\w)))"
    r" ?[%×\w/]{0,8}(?: [a-z]+){0,2}"
)
"""A label that is a claim, as in "([3.2× faster](...))", and not a title with a number in it."""
_NAVIGATION = lazy_regex(
    r"#\d+|[0-9a-f]{7,40}|(?:(?:the|full|raw|more) )?(?:docs?|documentation|code|repo\w*|here|details|logs?|"
    r"scripts?|demo|download|website|homepage|github|config\w*|results?|data|weights|model|notebook|run|ci)",
    re.IGNORECASE,
)


def linked_markers(text: Text, bibliography: Bibliography, is_source_cell: bool) -> Iterator[Mark]:
    chars = text.chars
    for run in _runs(text):
        start, end = run[0].start, run[-1].end
        before, after = chars[max(0, start - 60) : start], chars[end : end + 30]
        labels = [" ".join(chars[link.start : link.end].split()) for link in run]
        opening, closing = _OPENING.search(before), _CLOSING.match(after)
        labelled = _LABELLED.search(before)
        is_bracketed = all(re.fullmatch(r"[(\[【].*[)\]】]", label) for label in labels)
        follows_stop = re.search(r"[.!?。][\"”]? ?$", before) and re.match(r"\.?\s*$|\s+[A-Z]", after)
        is_set_apart = (opening and closing) or labelled or is_source_cell or is_bracketed
        is_marker = is_set_apart or (
            (follows_stop or all(map(_NUMBER.fullmatch, labels))) and not _is_count(labels[0], before, after)
        )
        if not is_marker or any(map(_MEASUREMENT.fullmatch, labels)):
            yield from (_in_sentence(text, link, bibliography) for link in run)
            continue
        if opening and closing:
            start, end = start - len(opening[0]), end + closing.end()
        elif labelled:
            start -= len(labelled[0])
        span = span_of(text, start, end)
        targets = tuple(
            (label, bibliography.by_url(link.url, _name(label), span_of(text, link.start, link.end), True))
            for link, label in zip(run, labels, strict=True)
        )
        credits = any(
            not is_project_address(link.url) and not _NAVIGATION.fullmatch(label)
            for link, label in zip(run, labels, strict=True)
        )
        # "hyperfine (https://...) measured 3 ms" gives a tool's address; a citation ends its clause.
        ends_clause = re.match(r"\s*(?:$|[.,;:!?。，；(\[]|[A-Z]|and\b|but\b|while\b)", chars[end : end + 8])
        follows_name = (
            opening
            and 0 < len(chars[max(0, start - 60) : start].split()) <= 3
            and not re.search(r"\d", before)
        )
        names_address = not is_source_cell and (follows_name or ("://" in labels[0] and not ends_clause))
        yield Mark(start, end, Role.CLOSING, targets, span, credits and not names_address, is_cut=True)


def _runs(text: Text) -> list[list[Hyperlink]]:
    """Group the links that stand side by side."""
    runs: list[list[Hyperlink]] = []
    for link in links_in(text):
        if link.start == link.end:
            continue  # a badge
        if runs and _BETWEEN.fullmatch(text.chars, runs[-1][-1].end, link.start):
            runs[-1].append(link)
        else:
            runs.append([link])
    return runs


def _is_count(label: str, before: str, after: str) -> bool:
    """Tell the linked 42 of "has 42 plants", or of a cell, from a marker."""
    return label.isdecimal() and bool(
        not before.strip()
        or re.search(r"\b(?:is|was|of|to|by|at|ha[sd]) $", before)
        or (before.endswith(" ") and re.match(r" (?!and |but |or |wh|with |in |as |to )[a-z]", after))
    )


def _name(label: str) -> str:
    return "" if "://" in label or _NUMBER.fullmatch(label) else label.strip("()[]")


def _in_sentence(text: Text, link: Hyperlink, bibliography: Bibliography) -> Mark:
    chars, span = text.chars, span_of(text, link.start, link.end)
    label = " ".join(chars[link.start : link.end].split())
    is_attributed = bool(
        _ATTRIBUTED.search(chars[max(0, link.start - 60) : link.start])
        or (_REPORTS.match(chars, link.end) and label[:1].isupper() and not is_project_address(link.url))
    )
    words = re.findall(r"[^\W\d]{4,}", label)
    is_name = is_attributed or (len(words) >= 2 and all(word[0].isupper() for word in words))
    reference = bibliography.by_url(link.url, _name(label), span, False)
    role = Role.NARRATIVE if is_attributed else Role.MENTION
    return Mark(link.start, link.end, role, ((label, reference),), span, is_attributed, is_name)
