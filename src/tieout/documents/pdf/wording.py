"""Spells lines out as running text: scripts, formulas, links, and words broken at the end of a line."""

import re
from collections.abc import Iterable
from itertools import groupby

from tieout.documents.pdf.lines import SCRIPT, line_of
from tieout.documents.pdf.page import Line, Word, is_spaced
from tieout.documents.scripts import around_script
from tieout.documents.transcript import Phrase
from tieout.model.document import Hyperlink

_UNSPACED_SCRIPT = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_PLAIN_WORD = re.compile(r"[^\W\d]{2}|^[aAI]$")
_OPERATOR = re.compile(r"(?:log|exp|max|min|sin|cos|tanh?|arg|lim|sup|inf|mod)\W*")


def vocabulary_of(words: Iterable[Word]) -> set[str]:
    return set(re.findall(r"\w+(?:-\w+)*", " ".join(word.text for word in words).lower()))


class Spelling:
    """Knows which words the document writes with a hyphen and which without."""

    def __init__(self, vocabulary: set[str]) -> None:
        self._known = vocabulary

    def keeps_hyphen(self, before: str, after: str, is_typeset: bool) -> bool:
        """TeX breaks words freely. Browsers and word processors seldom do but at a hyphen."""
        head, tail = re.search(r"[^\W\d]+$", before), re.match(r"[^\W\d]+", after)
        if not head or not tail or (tail[0][0].isupper() and not head[0].isupper()):
            return True
        first, second = head[0].lower(), tail[0].lower()
        if first + second in self._known:
            return False
        is_compound = re.search(r"[-\d]$", before[: head.start()]) or f"{first}-{second}" in self._known
        return bool(is_compound) or tail[0].istitle() or not is_typeset


class Wording(Phrase):
    def __init__(self, spelling: Spelling) -> None:
        super().__init__()
        self.places: list[tuple[int, str]] = []
        self._spelling = spelling

    def add(self, words: list[Word], place: str, footnotes: dict[str, str]) -> None:
        """Add a line. `footnotes` has the key of each mark that its page explains."""
        if not words:
            return
        line = line_of(words)
        self._wrap(words[0], is_typeset=not any(word.after_space for word in words[1:]))
        self.places.append((len(self.chars), place))
        spans: list[tuple[int, int, Word, bool]] = []
        before = None
        for level, group in groupby(words, key=lambda word: _level(word, line)):
            members = list(group)
            for run in [members] if level else [[word] for word in members]:
                text = "".join(word.text for word in run)
                is_apart = before is not None and is_spaced(before, run[0])
                if level == "^" and before and text in footnotes and self._takes_a_note(before):
                    self.notes.append((len(self.chars), footnotes[text]))
                    text = ""
                elif level and (marks := around_script(level, text))[0]:
                    text = text.join(marks)
                    is_apart &= before is not None and run[0].left - before.right > 0.2 * line.size
                elif level and text == "◦":
                    text = "°"
                self.chars += " " * is_apart + text
                spans.append((len(self.chars) - len(text), len(self.chars), run[0], bool(level)))
                before = max(run, key=lambda word: word.right)
        self._mark(spans)

    def _takes_a_note(self, before: Word) -> bool:
        is_variable = before.face.is_math and before.text[-1].isalpha()
        return not is_variable and not re.search(r"(?:(?<![\d.])10|\b[A-Za-z]|\b[ckm]m)$", self.chars)

    def _wrap(self, first: Word, is_typeset: bool) -> None:
        chars = self.chars
        if not chars or first.ends_broken_word:
            return
        last = chars[-200:].rpartition(" ")[2]
        is_address = re.search(r"https?:|www\.", last) and (
            (re.search(r"(?:[-/_=?&#]|https?:)$", last) and not first.text.istitle())
            or (last.endswith(".") and re.match(r"[a-z\d]", first.text))
            or (self.links and self.links[-1].end == len(chars) and self.links[-1].url == first.url)
        )  # fmt: skip
        if is_address or (_UNSPACED_SCRIPT.match(last[-1:]) and _UNSPACED_SCRIPT.match(first.text)):
            return
        if not re.search(r"\S[-–—/]$", last):
            self.chars += " "
        elif last.endswith("-") and not self._spelling.keeps_hyphen(last[:-1], first.text, is_typeset):
            self.chars = chars[:-1]

    def _mark(self, spans: list[tuple[int, int, Word, bool]]) -> None:
        for start, end, word, _ in spans:
            if word.face.is_fixed:
                _extend(self.code, start, end)
            if word.url and self.links and self.links[-1].url == word.url and start - self.links[-1].end <= 1:
                self.links[-1] = Hyperlink(self.links[-1].start, end, word.url)
            elif word.url:
                self.links.append(Hyperlink(start, end, word.url))
        # The digits and brackets of a formula are set in the font of the text.
        for is_plain, group in groupby(spans, key=lambda span: not span[3] and _is_plain(span[2])):
            stretch = list(group)
            if not is_plain and any(
                w.face.is_math and re.search(r"[^\W\d]", w.text) for _, _, w, _ in stretch
            ):
                _extend(self.math, stretch[0][0], stretch[-1][1])


def _extend(stretches: list[tuple[int, int]], start: int, end: int) -> None:
    stretches.append((stretches.pop()[0] if stretches and start - stretches[-1][1] <= 1 else start, end))


def _is_plain(word: Word) -> bool:
    return (
        not word.face.is_math and bool(_PLAIN_WORD.search(word.text)) and not _OPERATOR.fullmatch(word.text)
    )


def _level(word: Word, line: Line) -> str:
    if word.size >= SCRIPT * line.size:
        return ""
    drop = (word.base - line.base) / line.size
    return "^" if drop < -0.15 else "_" if drop > 0.08 else ""
