"""Turns names and sentences into terms, so that `val_acc`, "Validation accuracy" and 验证准确率 meet.

A term is a stem ("loss"), a number ("#18"), or neighbours fused into one ("resnet18", "run5").
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import Stemmer

from tieout.patterns import lazy_regex
from tieout.text.glossary import GENERIC_WORDS, PHRASES, STOP_WORDS, SYNONYMS

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_CHUNK = lazy_regex(
    rf"[{CJK}]+|\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+(?:\.\d+)?e-\d+|w/o\b|[^\W_{CJK}]+(?:(?<=\d)\.\d+[^\W_{CJK}]*)*\+*"
)
_RUN = lazy_regex(r"\d+(?:\.\d+)?(?:e-\d+)?|[^\W\d]+")
_CAMEL_PART = lazy_regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_JOINERS = frozenset(
    ["", " ", "_", "-", "@", "=", " = ", ".", "‐", "‑", "_{", "^", "^{", " #", "\u00a0", "/"]
)
_CJK_PARTICLES = lazy_regex(
    "[\u3040-\u309f的了为是在和与从到及而但也都约达至于对其这该]+|(?:[은는이가을를의에로과와]|에서|으로)$"
)
_SIZES = {"k": (1e3, 1024), "m": (1e6, 1024**2), "b": (1e9,)}

GENERIC_WEIGHT = 0.3
NUMBER_WEIGHT = 0.6
LONG_NUMBER_WEIGHT = 0.9
LETTER_WEIGHT = 0.5
PAIR_WEIGHT = 0.8
"""Text without spaces is cut into overlapping pairs of characters, several to a word."""
PART_WEIGHT = 0.35
"""For a part of a compound name; the whole name counts in full."""
PHRASE_WEIGHT = 0.35
"""For two words side by side, over and above each of them."""

_stem: Callable[[str], str] = Stemmer.Stemmer("english").stemWord
_FORMS = {form: _stem(word) for word, forms in SYNONYMS.items() for form in forms.split()}
_PREFIXES = tuple(form[:-1] for form in _FORMS if form.endswith("*"))
_CJK_FORMS = lazy_regex("|".join(sorted((f for f in _FORMS if f[0] >= "\u3040"), key=len, reverse=True)))


@lru_cache(maxsize=1 << 16)
def term_for(word: str) -> str:
    """Return the term of one word."""
    word = word.lower()
    if word in _FORMS:
        return _FORMS[word]
    if word.startswith(_PREFIXES):
        return next(_FORMS[f"{prefix}*"] for prefix in _PREFIXES if word.startswith(prefix))
    stem = _stem(word)
    return _FORMS[word[:-1]] if word.endswith("s") and len(word) > 3 and word[:-1] in _FORMS else stem


def term_set(words: str | Iterable[str]) -> frozenset[str]:
    """Return the terms of a word list, for use as cues."""
    return frozenset(map(term_for, words.split() if isinstance(words, str) else words))


def number_term(value: float) -> str:
    return f"#{value:.10g}"


GENERIC = term_set(GENERIC_WORDS)
_PHRASES = {"".join(map(term_for, phrase.split())): term_for(word) for phrase, word in PHRASES.items()}


class _Chunk(NamedTuple):
    sequence: tuple[str, ...]
    """Its words and numbers in order; empty for a stop word."""
    weights: Mapping[str, float]


def _weight(term: str) -> float:
    if term.startswith("#"):
        return NUMBER_WEIGHT if len(term) < 5 else LONG_NUMBER_WEIGHT
    return GENERIC_WEIGHT if term in GENERIC else LETTER_WEIGHT if len(term) == 1 else 1.0


def _without_accents(word: str) -> str:
    if word.isascii() or "\u0400" <= word[0] <= "\u04ff":
        return word
    if len(word) == 1 and word not in "δΔ" and "GREEK" in (name := unicodedata.name(word, "")):
        return name.split()[-1].replace("LAMDA", "LAMBDA")
    return "".join(char for char in unicodedata.normalize("NFKD", word) if not unicodedata.combining(char))


@lru_cache(maxsize=1 << 16)
def _read_chunk(chunk: str) -> _Chunk:
    if "\u3040" <= chunk[0] <= "\ud7af":
        known = tuple(_FORMS[form] for form in _CJK_FORMS.findall(chunk))
        runs = _CJK_PARTICLES.split(_CJK_FORMS.sub("の", chunk))
        pairs = {
            run[at : at + 2]: 1.0 if len(run) <= 3 else PAIR_WEIGHT
            for run in runs
            for at in range(len(run) - 1)
        }
        return _Chunk(known, pairs | {term: _weight(term) for term in known})
    plain = _without_accents(chunk).replace(",", "").replace("/", "")
    if plain.lower() in STOP_WORDS and plain != "A" and not (plain.isupper() and len(plain) > 1):
        return _Chunk((), {})
    if plain.lower() in _FORMS:
        term = _FORMS[plain.lower()]
        return _Chunk((term,), {term: _weight(term)})
    runs = _RUN.findall(plain)
    sequence = tuple(number_term(float(run)) if run[0].isdecimal() else term_for(run) for run in runs)
    weights = {term: _weight(term) for term in sequence}
    if len(runs) > 1:
        weights = {
            term: weight * (1 if len(term) > 3 and term[0] != "#" else 0.5)
            for term, weight in weights.items()
        }
        weights["".join(sequence).replace("#", "")] = 1.0
        if len(runs) == 2 and runs[0][0].isdecimal():
            for size in _SIZES.get(runs[1].lower(), ()):
                weights[number_term(float(runs[0]) * size)] = NUMBER_WEIGHT
    for run in runs:
        parts = _CAMEL_PART.findall(run)
        for part in parts if len(parts) > 1 else ():
            weights.setdefault(term_for(part), PART_WEIGHT * 2 if len(part) > 2 else PART_WEIGHT)
    if plain.endswith("++") and sequence:
        weights[f"{sequence[-1]}++"] = 1.0
    return _Chunk(sequence, weights)


@lru_cache(maxsize=1 << 16)
def terms(text: str) -> Mapping[str, float]:
    """Return the terms of a text, each weighted by how much sharing it says."""
    found: dict[str, float] = {}
    last, last_end = "", 0
    for match in _CHUNK.finditer(text):
        chunk = _read_chunk(match[0])
        for term, weight in chunk.weights.items():
            found[term] = max(weight, found.get(term, 0.0))
        if last and chunk.sequence and text[last_end : match.start()] in _JOINERS:
            first = chunk.sequence[0]
            fused = (last + first).replace("#", "")
            if fused in _PHRASES:
                found[_PHRASES[fused]] = 1.0
            elif last[0] != "#":
                found.setdefault(fused, 1.0 if first[0] == "#" or len(first) == 1 else PHRASE_WEIGHT)
        last, last_end = chunk.sequence[-1] if chunk.sequence else "", match.end()
    return found


@lru_cache(maxsize=1 << 16)
def words(text: str) -> tuple[str, ...]:
    """Return the text's words in order, as terms, without numbers and stop words."""
    found: list[str] = []
    for chunk in _CHUNK.findall(text):
        for term in _read_chunk(chunk).sequence:
            if found and found[-1] + term in _PHRASES:
                found[-1] = _PHRASES[found[-1] + term]
            elif term[0] != "#":
                found.append(term)
    return tuple(found)


def blend(*weighted: tuple[Mapping[str, float], float]) -> dict[str, float]:
    """Merge sets of terms, each scaled by its weight. A term keeps its greatest weight."""
    merged: dict[str, float] = {}
    for found, scale in weighted:
        for term, weight in found.items():
            if weight * scale > merged.get(term, 0.0):
                merged[term] = weight * scale
    return merged


def plain_spaces(text: str) -> str:
    return text if text.isascii() else re.sub(r"[^\S\n]", " ", text)
