"""Joins runs of text, which an editor cuts anywhere, even within a number, into phrases."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from tieout.documents.scripts import around_script
from tieout.documents.transcript import Phrase
from tieout.model.document import Hyperlink

# The Symbol font's signs, which Office stores as U+F000 plus their code in that font.
_SYMBOLS = {0xF000 + code: chr(code) for code in range(0x20, 0x40)} | {
    0xF02D: "−", 0xF061: "α", 0xF062: "β", 0xF044: "Δ", 0xF06D: "µ", 0xF073: "σ", 0xF07E: "~", 0xF0A3: "≤",
    0xF0AE: "→", 0xF0B0: "°", 0xF0B1: "±", 0xF0B3: "≥", 0xF0B4: "×", 0xF0BB: "≈", 0xF0D7: "·", 0xF0E0: "→",
}  # fmt: skip
_SPELLING = _SYMBOLS | {0xAD: "", 0x200B: "", 0x2011: "-", 0x0D: ""}


class Run(NamedTuple):
    chars: str
    script: str = ""
    """^ or _."""
    is_code: bool = False
    is_math: bool = False
    url: str = ""
    note: str = ""
    """The key of the footnote that it is the mark of."""


def phrase_of(runs: Iterable[Run], strip: bool = True) -> Phrase:
    phrase, parts, length = Phrase(), [], 0
    for (script, is_code, is_math, url, note), alike in groupby(
        (run for run in runs if run.chars or run.note), key=lambda run: run[1:]
    ):
        chars = "".join(run.chars for run in alike).translate(_SPELLING)
        if strip and not length:
            chars = chars.lstrip()
        if script:
            core = chars.rstrip()
            before, after = around_script(script, core)
            chars = before + core + after + chars[len(core) :]
        start, length = length, length + len(chars)
        parts.append(chars)
        if note:
            phrase.notes.append((start, note))
        if is_code:
            phrase.code.append((start, length))
        if is_math:
            phrase.math.append((start, length))
        if url and phrase.links and (phrase.links[-1].end, phrase.links[-1].url) == (start, url):
            start = phrase.links.pop().start
        if url:
            phrase.links.append(Hyperlink(start, length, url))
    phrase.chars = "".join(parts)
    return phrase


def joined(paragraphs: Iterable[list[Run]]) -> Phrase:
    """Return the paragraphs of a cell as one phrase."""
    return phrase_of([run for runs in paragraphs for run in (Run("\n"), *runs)])
