"""Markers that name an entry by its key: [1, 3-5], [^note], 【3†source】, superscripts and bare digits."""

import re
from collections.abc import Iterable, Iterator

from tieout.claims.citations.bibliography import Bibliography
from tieout.claims.citations.lists import PLAIN_DIGITS
from tieout.claims.citations.mark import Mark, Role, span_of
from tieout.claims.non_claims import LABELS
from tieout.model.document import Text
from tieout.patterns import lazy_regex
from tieout.text.glossary import STOP_WORDS

_LONGEST_RANGE = 50
_LIST = r"[1-9]\d{0,2}(?:\s?[,;，、–-]\s?[1-9]\d{0,2}){0,30}"
_BRACKETED = lazy_regex(r"\^?(?:\[\[([^\[\]\n]{1,120})\]\]|[\[【［]([^\[\]【】［］\n]{1,120})[\]】］])")
_NUMBERS = lazy_regex(
    r"(?P<prefix>(?:cite|citation|web|ref)[:.]? ?|"
    rf"\^)?(?P<list>{_LIST})(?P<place>(?::\d+)?†.*|, (?:pp?\.|§|sec|ch|tab|fig).*)?",
    re.IGNORECASE,
)
SOURCE_ID = lazy_regex(r"S[0-9a-f]{6,}")
_RAISED = lazy_regex(
    r"\^\{?([1-9]\d{0,2}(?:(?:, ?|[–-])[1-9]\d{0,2}){0,30})[}^]?(?![\w%]|\.\d)"
    r"|([¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹]{0,2}(?:[,˒⁻][⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}){0,30})"
)
_TAKES_A_RAISED_MARKER = lazy_regex(
    r"(?:(?<!met)(?<!mil)[^\W\d]{2}(?<!米)[^\W\d]{2}|\b(?:19|20)\d\d|[%”\"])$"
)
_LENGTH = lazy_regex(r"(?:met(?:er|re)s?|miles?|inch(?:es)?|feet|米|公里|sigma|alpha)$")
_AFTER_STOP = lazy_regex(
    r"(?:(?<=[^\W\d][.!?:])|(?<=[%)\]\"”’][.!?:])|(?<=[.!?][\"”’)])|(?<=。))([1-9]\d{0,2})(?=\s|$|(?<=\d)[^\W\da-zA-Z](?<![年月日个個%万亿]))"
    r"|(?:(?<=\b(?:19|20)\d\d\.)|(?<=\d\.\d\.)|(?<=\d\.\d\d\.)|"
    r"(?<=,\d{3}\.))([1-9]\d{0,2})(?=\s+[A-Z][a-z ]|\s*$)"
)
_ABBREVIATED = lazy_regex(r"\b(?:figs?|no|vol|pp?|v|ver|eq|sec|ch|art|tab|approx|ca|rs)\.$", re.IGNORECASE)
_IN_CLAUSE = lazy_regex(r"(?:(?<![\w-])(?P<word>[^\W\d]{4,})|[%)”\"]) (?P<key>[1-9]\d{0,2})(?=[,;:)—](?!\d))")
_TAKES_A_NUMBER = lazy_regex(
    rf"(?i:{LABELS})(?<!s)|\w+ed|[A-Z]\w*(?<!s)|about|around|nearly|roughly|approximately|only|just|least|most|reach\w*|total\w*|"
    r"reaches|totals|than|from|over|under|between|were|step|size|age|score|number"
)
_INTRODUCED = lazy_regex(r"(?:\b(?:in|by|of|to|from|see|and|with|as|refs?\.?|references?|per) |文献)$", re.I)
_INTERVAL = lazy_regex(
    r"(?:[=∈×:]|\b(?:range|interval|shape|sizes?|layers?|values?|seeds?|list|array|CI|IQR|between|within|dim\w*|"
    r"indices|index|scale|steps?|epochs?|units)(?: of| is| are)?) ?$",
    re.IGNORECASE,
)


class KeyedMarkers:
    def __init__(self, bibliography: Bibliography, remarks: set[str], texts: Iterable[Text]) -> None:
        self._bibliography = bibliography
        self._remarks = {key.lower() for key in remarks}
        self._has_bare_digits = bibliography.is_numbered and self._cites_by_bare_digits(texts)

    def _cites_by_bare_digits(self, texts: Iterable[Text]) -> bool:
        """An export that loses its superscripts has them all over, and next to no other markers."""
        bare = bracketed = 0
        for text in texts:
            bare += sum(bool(self._bibliography.by_key(key[0], 0)) for key in _digits_after_stops(text.chars))
            bracketed += sum(
                bool(_NUMBERS.fullmatch(marker[1] or marker[2])) for marker in _BRACKETED.finditer(text.chars)
            )
        return bare > 2 * bracketed

    def find(self, text: Text, block: int) -> Iterator[Mark]:
        for at, key, span in text.citations:
            if key.lower() not in self._remarks:
                role = Role.NARRATIVE if not text.chars[:at].strip() else Role.CLOSING
                yield Mark(at, at, role, ((key, self._bibliography.by_key(key, block)),), span)
        yield from self._bracketed(text, block)
        if self._bibliography.is_numbered:
            yield from self._raised(text, block)
        if self._has_bare_digits:
            yield from self._bare(text, block)

    def whole_cell(self, text: Text, block: int) -> Iterator[Mark]:
        """Read the "3" or "3, 5" of a column of sources."""
        if self._bibliography.is_numbered and re.fullmatch(_LIST, text.chars.strip()):
            mark = self._mark(text, 0, len(text.chars), _expanded(text.chars), block)
            # Under "Reference" it may as well be a reference value.
            if all(reference for _, reference in mark.targets):
                yield mark

    def _mark(self, text: Text, start: int, end: int, keys: list[str], block: int) -> Mark:
        targets = tuple(
            (f"[{key}]", self._bibliography.by_key(key, block))
            for key in keys
            if key.lower() not in self._remarks
        )
        return Mark(start, end, Role.CLOSING, targets, span_of(text, start, end), is_cut=True)

    def _bracketed(self, text: Text, block: int) -> Iterator[Mark]:
        chars, last_end = text.chars, -1
        for match in _BRACKETED.finditer(chars):
            start, end = match.span()
            before = chars[max(0, start - 30) : start]
            keys = self._keys(match[1] or match[2])
            if not keys or _is_in(text.code, start) or (_is_in(text.math, start) and match[0][0] != "^"):
                continue
            mark = self._mark(text, start, end, keys, block)
            is_resolved = all(reference for _, reference in mark.targets)
            is_plain = re.fullmatch(rf"\[{_LIST}\]", match[0]) is not None
            if (
                is_plain
                and start != last_end
                and not self._is_marker(keys, is_resolved, before, chars[end : end + 2])
            ):
                continue
            opens = not before.strip() or re.search(r"[.!?]\s+$", before)
            is_subject = opens and re.match(r" [a-z]", chars[end : end + 2])
            if mark.targets and (is_subject or _INTRODUCED.search(before)):
                mark = mark._replace(role=Role.NARRATIVE, is_cut=False)
            last_end = end
            yield mark

    def _is_marker(self, keys: list[str], is_resolved: bool, before: str, after: str) -> bool:
        """Tell [2, 5] from an interval or a shape, and word[3] from an index."""
        if re.search(r"\w_\w+$", before) or after.startswith("="):
            return False
        if len(keys) > 1 and _INTERVAL.search(before):
            return is_resolved and before.rstrip().endswith(("s", ":"))
        if is_resolved:
            return True
        count = len(self._bibliography.listed)
        is_index = re.search(r"(?:(?<![^\W\d])[a-zA-Z]{1,3}|\])$", before) or (
            not count and re.search(r"[a-zA-Z]$", before) and not re.match(r"[.,;]\s|[.\[]?$|\[", after)
        )
        numbers = list(map(int, keys))
        is_in_reach = max(numbers) <= max(2 * count, count + 20)
        is_ordered = numbers == sorted(set(numbers))
        if len(keys) > 1 and not any(self._bibliography.by_key(key, 0) for key in keys):
            return is_in_reach and is_ordered and count > 0 and not _INTRODUCED.search(before)
        return (
            not is_index
            and (is_in_reach or (count > 0 and len(keys) == 1))
            and not _INTERVAL.search(before[-2:])
        )

    def _keys(self, inside: str) -> list[str]:
        if numbers := _NUMBERS.fullmatch(inside.translate(PLAIN_DIGITS)):
            return _expanded(numbers["list"])
        if re.fullmatch(r"\^[\w-]+", inside):
            # [^a-z] is a class of characters.
            key = inside[1:]
            is_defined = key.lower() in self._remarks or self._bibliography.by_key(key, 0)
            return [key] if is_defined or re.fullmatch(r"[\d_]+|[a-z]{3,}\d*", key) else []
        keys = [key.strip().removeprefix("@") for key in re.split(r"[,;]", inside)]
        is_known = any(
            SOURCE_ID.fullmatch(key) or (not key.isdecimal() and self._bibliography.by_key(key, 0))
            for key in keys
        )
        is_alike = all(
            re.fullmatch(r"[A-Z]\d{1,3}", key) and self._bibliography.by_key(f"{key[0]}1", 0) for key in keys
        )
        return keys if (is_known or is_alike) and all(re.fullmatch(r"\S+", key) for key in keys) else []

    def _raised(self, text: Text, block: int) -> Iterator[Mark]:
        last_end = -1
        for match in _RAISED.finditer(text.chars):
            start = match.start()
            before = text.chars[max(0, start - 12) : start]
            in_formula = _is_in(text.math, start) and all(low != start for low, _ in text.math)
            if in_formula or _is_in(text.code, start) or before.endswith("["):
                continue
            digits = (match[1] or match[2]).translate(PLAIN_DIGITS).replace("⁻", "-")
            mark = self._mark(text, start, match.end(), _expanded(digits), block)
            follows_word = _TAKES_A_RAISED_MARKER.search(before) and not _LENGTH.search(before)
            is_resolved = all(reference for _, reference in mark.targets)
            if (
                re.search(r"[.,;:。，][\"”)]?$", before)
                or start == last_end
                or (follows_word and is_resolved)
            ):
                last_end = match.end()
                yield mark

    def _bare(self, text: Text, block: int) -> Iterator[Mark]:
        for match in _digits_after_stops(text.chars):
            mark = self._mark(text, *match.span(), [match[0]], block)
            is_sure = match[1] and re.match(r"\s*$|\s+[A-Z]", text.chars[match.end() : match.end() + 3])
            if not _is_in((*text.code, *text.math), match.start()) and (is_sure or mark.targets[0][1]):
                yield mark
        for match in _IN_CLAUSE.finditer(text.chars):
            word = match["word"] or ""
            if (
                word not in STOP_WORDS
                and not _TAKES_A_NUMBER.fullmatch(word)
                and not _is_in(text.code, match.start())
            ):
                mark = self._mark(text, *match.span("key"), [match["key"]], block)
                yield from [mark] if mark.targets and mark.targets[0][1] else []


def _digits_after_stops(chars: str) -> Iterator[re.Match[str]]:
    for match in _AFTER_STOP.finditer(chars):
        if not _ABBREVIATED.search(chars[max(0, match.start() - 8) : match.start()]):
            yield match


def _is_in(stretches: Iterable[tuple[int, int]], at: int) -> bool:
    return any(start <= at < end for start, end in stretches)


def _expanded(numbers: str) -> list[str]:
    keys: list[str] = []
    for first, last in re.findall(r"(\d+)(?:\s?[–-]\s?(\d+))?", numbers):
        is_range = last and 0 < int(last) - int(first) <= _LONGEST_RANGE
        keys += map(str, range(int(first), int(last) + 1)) if is_range else filter(None, (first, last))
    return keys
