"""Labelled reports as the matcher of prose hears them, as they are and with faults planted in them."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from tieout.claims.extraction import extract
from tieout.documents.loading import document_from
from tieout.evidence.collection import Wanted, collect
from tieout.matching.passages.hearing import Hearing
from tieout.matching.passages.joining import as_results
from tieout.matching.passages.library import Library
from tieout.matching.passages.matcher import hear_all
from tieout.matching.passages.scope import scope_of
from tieout.model.retrieval import Excerpt
from tieout.model.statement import Bound
from tieout.sources.linking import linked

FAULTS = ("swapped", "swapped", "borrowed", "invented", "invented", "stray, lost", "stray, lost", "lost")
"""The value becomes another of the report's, a like figure of the sources, a new one, or a short one that the
sources have anywhere. A lost figure is struck from the sources, so that they have nothing for the subject."""
PLANTED_SHARE = 0.12
NUMBERS_PER_COPY = 3
MOST_COPIES = 14
SHORT = 3
"""Characters. A longer number that was made up is seldom met by chance."""
_DIGITS = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")

Number = dict[str, Any]


class Example(NamedTuple):
    hearing: Hearing
    label: str
    """`supported`, `derived`, `unsupported`, or the fault that was planted."""
    truth: tuple[float, float] | None = None
    """The interval of the value that the sources have for its subject."""


class Copy(NamedTuple):
    case: str
    hearings: list[Hearing]
    examples: list[Example]


def pages_of(case_file: Path) -> list[Excerpt]:
    roots = [case_file.parent / path for path in json.loads(case_file.read_bytes())["evidence"]]
    retrievals = linked(collect(roots, Wanted([], [], [])).retrievals)
    return [excerpt for retrieval in retrievals for excerpt in retrieval.excerpts]


def copies_of(case_file: Path, pages: list[Excerpt], most: int = MOST_COPIES) -> Iterator[Copy]:
    case = json.loads(case_file.read_bytes())
    lines = (case_file.parent / case["document"]).read_text(encoding="utf-8").split("\n")
    numbers = [n for n in case["numbers"] if n["label"] in ("supported", "derived", "unsupported")]
    hearings = _heard(lines, pages)
    heard = [(n, hearing) for n in numbers if (hearing := _hearing_of(n, hearings))]
    yield Copy(case["id"], hearings, [Example(hearing, n["label"]) for n, hearing in heard])

    honest = [
        (number, hearing)
        for number, hearing in heard
        if number["label"] == "supported"
        and hearing.pages.hits
        and hearing.inquiry.statement.bound is Bound.EXACT
    ]
    dice = random.Random(case["id"])
    for _ in range(min(most, len(honest) * NUMBERS_PER_COPY)):
        changed, left, planted = list(lines), pages, []
        for number, hearing in dice.sample(honest, max(1, round(PLANTED_SHARE * len(honest)))):
            fault = dice.choice(FAULTS)
            if new := _planted(fault, number["text"], hearing, [n["text"] for n, _ in honest], dice):
                _overwrite(changed, number, new)
                is_lost = fault.endswith("lost")
                left = _without(left, hearing) if is_lost else left
                planted.append(
                    (number, fault, None if is_lost else (hearing.inquiry.low, hearing.inquiry.high))
                )
        if planted:
            yield _copy(case["id"], changed, left, planted)
    for _ in range(min(most // 4, len(honest) // 10)):
        yield _exchanged(case["id"], lines, pages, honest, dice)


def _exchanged(
    case: str,
    lines: Sequence[str],
    pages: list[Excerpt],
    honest: list[tuple[Number, Hearing]],
    dice: random.Random,
) -> Copy:
    """Let neighbours of one sentence or row change places."""
    changed, planted, lines_used = list(lines), [], set()
    for (a, first), (b, second) in dice.sample([*pairwise(honest)], len(honest) // 3):
        ours, theirs = first.inquiry, second.inquiry
        is_alike = len(a["text"]) == len(b["text"]) and ours.wording.unit == theirs.wording.unit
        is_other = theirs.statement in ours.wording.mates and abs(ours.size - theirs.size) > 0.05 * ours.size
        if is_alike and is_other and ours.wording.amount.other_end is None and a["line"] not in lines_used:
            lines_used.add(a["line"])
            for number, new, inquiry in ((a, b["text"], ours), (b, a["text"], theirs)):
                _overwrite(changed, number, new)
                planted.append((number, "exchanged", (inquiry.low, inquiry.high)))
    return _copy(case, changed, pages, planted)


def _overwrite(lines: list[str], number: Number, new: str) -> None:
    line, start = lines[number["line"] - 1], number["col"] - 1
    lines[number["line"] - 1] = line[:start] + new + line[start + len(new) :]


def _copy(case: str, lines: Sequence[str], pages: list[Excerpt], planted: list[tuple]) -> Copy:
    hearings = _heard(lines, pages)
    found = ((_hearing_of(number, hearings), fault, truth) for number, fault, truth in planted)
    return Copy(case, hearings, [Example(*example) for example in found if example[0]])


def _heard(lines: Sequence[str], pages: list[Excerpt]) -> list[Hearing]:
    library = Library(pages)
    results = as_results(extract(document_from("report.md", "\n".join(lines).encode())).statements).values()
    return hear_all({result: scope_of(result, library) for result in results}, library, set(), 0.0)


def _hearing_of(number: Number, hearings: Sequence[Hearing]) -> Hearing | None:
    for hearing in hearings:
        span = hearing.inquiry.statement.span
        line, column = span.source.line_and_column(span.start)
        if line == number["line"] and column <= number["col"] < column + span.end - span.start:
            return hearing
    return None


def _planted(fault: str, text: str, hearing: Hearing, stated: Sequence[str], dice: random.Random) -> str:
    """Return a value that is written like `text` and is plausible in its place, or nothing."""
    if fault == "lost" or not _DIGITS.fullmatch(text):
        return text if fault == "lost" else ""
    value, places = float(text.replace(",", "")), len(text.partition(".")[2])
    if fault == "invented":
        donors = [
            f"{value * (1 + dice.choice((-1, 1)) * dice.uniform(0.03, 0.2)):.{places}f}" for _ in range(9)
        ]
    elif fault.startswith("swapped"):
        donors = [donor for donor in stated if _DIGITS.fullmatch(donor)]
    elif fault.startswith("stray"):
        sizes = hearing.inquiry.view.sizes[hearing.inquiry.view.costs == 0] / hearing.inquiry.quantity.scale
        donors = [donor for size in sizes if len(donor := f"{size:.{places}f}") <= SHORT]
    else:
        scale = hearing.inquiry.quantity.scale
        donors = [f"{abs(rival.value) / scale:.{places}f}" for rival in hearing.pages.rivals]
    fitting = [
        donor
        for donor in donors
        if (len(donor), donor.find(".")) == (len(text), text.find("."))
        and value / 3 <= (size := float(donor.replace(",", ""))) <= 3 * value
        and abs(size - value) >= max(0.02 * value, 2 * 10**-places)
    ]
    return dice.choice(fitting) if fitting else ""


def _without(pages: list[Excerpt], hearing: Hearing) -> list[Excerpt]:
    mentions = [hit.mention for hit in (*hearing.cited.hits, *hearing.pages.hits)]
    written = {mention.sentence[mention.amount.start : mention.amount.end] for mention in mentions}
    digits = sorted({found[0] if (found := _DIGITS.search(text)) else text for text in written})
    pattern = re.compile(rf"(?<![\d.,])(?:{'|'.join(map(re.escape, digits))})(?![.,]?\d)")
    return [replace(page, text=pattern.sub("some", page.text)) for page in pages]
