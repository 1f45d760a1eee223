"""Finds the names of companies, products and models in a sentence."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from tieout.model.retrieval import Excerpt
from tieout.patterns import lazy_regex
from tieout.text.glossary import STOP_WORDS

_WORD = r"[A-ZÀ-Þ][^\W_]*(?:[-.][^\W_a-z][^\W_]*)*"
_RUN = lazy_regex(rf"(?<![\w$€£.-]){_WORD}(?: (?:& )?{_WORD})*")
_COINED = lazy_regex(r"[a-z][A-Z]|[A-Za-z]{2}-?\d|^[A-Z]{2,}[a-z]{2}")
_SHORTHAND = lazy_regex(r"[A-Z]+[a-z]{1,2}[A-Z]+[a-z\d]{0,2}|(?:Cap|Op|Fin|Dev|ML)(?:Ex|Tech|Ops)")
"""YoY, SaaS and GenAI, which a page may spell out."""
_MID_SENTENCE = lazy_regex(r"\b[a-z]+,? ([A-ZÀ-Þ][^\W_]+)")
_LONG_LOWER_WORD = lazy_regex(r"\b[a-z]{4,}")
"""A heading has next to none."""
_TOPIC = lazy_regex(r" (?:Markets?|Industry|Sector|Segment|Region|Rate|Size|Share|Growth)$")
_OPENER = lazy_regex(r"\w+(?:ing|ed|ly)|Higher|Lower|Larger|Smaller|Unlike|Despite|Meanwhile")
_ATTRIBUTION = lazy_regex(r"\b(?:according to|per|by|from|cites?|citing)(?: (?:the|an?))?(?: \w+)? $", re.I)
_REPORTS = lazy_regex(
    r"(?:[’']s)?(?: \w+)? (?:et al|reports|estimate[sd]|forecasts?|"
    r"projects|predicts|found|finds|survey|study|"
    r"analys[ie]s|analysts|research|data|notes|says|\(\d{4})"
)
# A page may well name these in another way, or take them for granted.
_NOT_SUBJECTS = frozenset(
    """january february march april may june july august september october november december monday
    tuesday wednesday thursday friday saturday sunday north south east west northern southern
    eastern western central middle latin united states kingdom union america americas american
    americans europe european asia asian pacific africa african oceania australia australian britain
    british england canada canadian china chinese france french germany german india indian italy
    italian japan japanese korea korean mexico brazil russia russian spain spanish netherlands dutch
    switzerland swiss nordic gulf arab emirates saudi english earth internet covid covid-19 table
    figure section appendix chapter phase series tier level gen generation millennials fahrenheit
    celsius inc ltd corp co llc gmbh plc group company""".split()
)

# Writers swap these freely, and no spelling rule links them.
_SAME_FIRM = (
    ("amazon", "aws"),
    ("alphabet", "google", "gcp"),
    ("meta", "facebook"),
    ("microsoft", "msft"),
    ("bytedance", "tiktok"),
    ("volkswagen", "vw"),
)


class Name(NamedTuple):
    text: str
    start: int
    words: tuple[str, ...]
    """Those that tell it from other names."""


class NameFinder:
    """Capitals alone prove little, so the rest of the document says which words are names."""

    def __init__(self, prose: str, pages: Sequence[Excerpt] = ()) -> None:
        self._prose = prose
        self._pages = pages
        self._is_name_in_pages = cache(self._ask_pages)

    def _ask_pages(self, word: str) -> bool:
        """A word that only opens sentences here is a name if the pages always give it a capital."""
        lower = word.lower()
        as_word = re.compile(rf"\s{re.escape(lower)}(?![/-]|\.\w)")
        as_name = re.compile(rf"\b[a-z]+,? {re.escape(word)}\b(?: [A-Z]\w+)?(?:[’']s|,)? [a-z]")
        texts = [page.text for page in self._pages]
        return any(word in text and as_name.search(text) for text in texts) and not any(
            lower in text and as_word.search(text) for text in texts
        )

    @cached_property
    def _ordinary(self) -> set[str]:
        return set(re.findall(r"\b[a-zà-ÿ]+\b", self._prose))

    @cached_property
    def _proper(self) -> set[str]:
        """Words that have a capital in the middle of a sentence."""
        running = (line for line in self._prose.split("\n") if len(_LONG_LOWER_WORD.findall(line)) > 1)
        return {word for line in running for word in _MID_SENTENCE.findall(line)}

    def in_sentence(self, sentence: str) -> list[Name]:
        """Return whom a sentence is about, which leaves out whom it cites."""
        found = []
        for run in _RUN.finditer(sentence):
            before, after = sentence[: run.start()], sentence[run.end() :]
            if _ATTRIBUTION.search(before[-30:]) or _REPORTS.match(after) or _TOPIC.search(run[0]):
                continue
            follows_word = re.search(r"\b[a-z]+,? $", before[-30:]) is not None
            is_subject = " " in run[0] and re.match(r"(?:[’']s|,)? [a-z]", after) and ":" not in after[:30]
            if name := self._name(run, follows_word or bool(is_subject)):
                found.append(name)
        return found

    def in_label(self, label: str) -> list[Name]:
        """Read a title or a row's label, in which any word may have a capital."""
        return [name for run in _RUN.finditer(label) if (name := self._name(run, False))]

    def _name(self, run: re.Match[str], is_placed_as_name: bool) -> Name | None:
        parts = run[0].split()
        if (
            run.start() == 0
            and len(parts) > 1
            and _OPENER.fullmatch(parts[0])
            and parts[0] not in self._proper
        ):
            parts = parts[1:]
        # In "Generative AI" and "Northern Europe" the first word has its capital from the sentence.
        is_placed_as_name &= not (run.start() == 0 and len(parts) == 2 and parts[1].isupper())
        is_placed_as_name &= not (run.start() == 0 and parts[-1].lower() in _NOT_SUBJECTS and len(parts) == 2)
        words = tuple(
            word
            for word in parts
            if len(word) > 2
            and not any(
                word.lower().partition("-")[0] in known
                for known in (_NOT_SUBJECTS, STOP_WORDS, self._ordinary)
            )
            and not re.fullmatch(r"[A-Z.&-]+s?|(?:FY|CY|Q|H|CO|PM)[\d.-]+\w?", word)
            and not _SHORTHAND.fullmatch(word)
            and (
                is_placed_as_name
                or word in self._proper
                or _COINED.search(word)
                or self._is_name_in_pages(word)
            )
        )
        return Name(run[0], run.start(), words) if words else None


def is_named(name: Name, page: Sequence[Excerpt]) -> bool:
    """Any telling word will do, however it is spaced or inflected, and so will the name's initials."""
    stems = [re.match(r"[^\W\d]*", word) for word in name.words]
    spellings = [r"[\W_]?".join(stem[0][: max(5, len(stem[0]) - 2)]) for stem in stems if stem and stem[0]]
    if len(parts := name.text.split()) > 1:
        spellings.append(rf"(?-i:{''.join(re.escape(part[0]) for part in parts)})\b")
    own = {word.lower() for word in name.words}
    spellings += [rf"{other}\b" for firm in _SAME_FIRM if not own.isdisjoint(firm) for other in firm]
    pattern = re.compile(rf"(?<![a-z])(?:{'|'.join(spellings)})", re.IGNORECASE)
    return any(
        pattern.search(text) for excerpt in page for text in (excerpt.title, excerpt.url, excerpt.text)
    ) or any(word.lower() in excerpt.url.lower() for word in name.words for excerpt in page)
