"""The one grammar for written numbers, used on documents and on evidence alike."""

import math
import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cache, lru_cache

from tieout.model.quantity import Dimension, Quantity, Unit, Written
from tieout.numbers.units import MONEY, MONEY_SCALES, PER_SECOND, SCALE_LETTERS, SCALE_WORDS, UNITS
from tieout.patterns import lazy_regex


class Notation(Enum):
    POINT = auto()
    """1,234.5"""
    COMMA = auto()
    """1.234,5"""
    SPACED = auto()
    """1 234.5"""
    MIXED = auto()
    """Either mark may be the decimal one; a comma before exactly three digits groups thousands."""


# One character for one, so that positions stay as they are.
_PLAIN = str.maketrans("０１２３４５６７８９．％＋－−‐‑＄", "0123456789.%+----$")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺–", "0123456789-+-")

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏͰ-ϿЀ-ӿ"
_NOT_A_NUMBER = r"""
    https?://[^\s)\]>"']+
  | (?<![\d.])\d{4}[-/]\d\d[-/]\d\d(?:[T\ _]\d\d[:-]\d\d(?:[:-]\d\d)?(?:[.,]\d+)?)?
  | (?<![\d.])\d{1,2}[/.]\d{1,2}[/.](?:19|20)\d\d(?!\d)
  | (?<![\d.:])\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?![\d.]\d|\d)
  | 0x[0-9a-fA-F]+
  | (?<![0-9A-Za-z.])(?=\d*[a-df]|\d+e\d+[a-f]|\d+e\d{4})\d[0-9a-f]{6,}(?:-[0-9a-f]{4,12}){0,4}(?![0-9A-Za-z])
"""
_DOTTED = r"\d+(?:\.\d+){2,}"
_THIN = "'’\u00a0\u2009\u202f"
_MANTISSA = {
    Notation.POINT: rf"""(?P<int>(?<![{{\[])(?<!\d,)[1-9]\d{{0,2}}(?:[,{_THIN}]\d{{3}})+(?!\d)|\d+|(?=\.\d))
        (?:(?:\.|(?<=(?<![\d\[(,.])0),(?=\d\d+(?!\d|[,.]\d)))(?P<fraction>\d+))?""",
    Notation.SPACED: rf"""(?P<int>[1-9]\d{{0,2}}(?:[,\ {_THIN}]\d{{3}})+(?!\d)|\d+)
        (?:\.(?P<fraction>\d+))?""",
    Notation.MIXED: rf"""(?P<int>[1-9]\d{{0,2}}(?:[,{_THIN}]\d{{3}})+(?!\d)|\d+)
        (?:(?:\.|,(?!\d+[,.]\d))(?P<fraction>\d+))?""",
    Notation.COMMA: rf"""(?P<int>[1-9]\d{{0,2}}(?:[.\ {_THIN}]\d{{3}})+(?!\d)|\d+)
        (?:(?:\.|,(?!\d+[,.]\d))(?P<fraction>\d+))?""",
}
_POWER = r"(?:(?:\^|\*\*)(?:[{(]\s?[-+–]?\s?\d{1,3}\s?[})]|[-+–]?\d{1,3})|[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3})"


def _any_of(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


@cache
def _pattern(notation: Notation) -> re.Pattern[str]:
    version = _DOTTED if notation is not Notation.COMMA else rf"(?!\d{{1,3}}(?:\.\d{{3}})+(?![.\d])){_DOTTED}"
    return re.compile(
        rf"""(?=[\d.h])(?: {_NOT_A_NUMBER} | {version}
          | 10(?P<power>{_POWER})
          | (?P<digits>(?!(?<=[\w.)\]])\.){_MANTISSA[notation]})
            (?:[eE](?P<exponent>[-+]?\d{{1,3}})(?!\d)|\s{{0,2}}[×x·*⋅]\s{{0,2}}10(?P<times_ten>{_POWER}))?)""",
        re.VERBOSE | re.ASCII,
    )


_END = rf"(?:(?<![{_LETTER}])|(?![{_LETTER}_\d]))"
_SCALE = lazy_regex(
    rf"(?:[^\S\n]|-|\+ ?|[多余餘여]\s?)?(?P<word>{_any_of(SCALE_WORDS)})(?![瓦克米卡]){_END}"
    rf"|(?P<letter>[kKMBGT]|\s[kKM]){_END}"
)
_MONEY_SCALE = lazy_regex(rf"[^\S\n]?({_any_of(MONEY_SCALES)}){_END}(?!-[^\W\d])")
_LOWER_PLACES = lazy_regex(
    r" ?(\d,\d{3}|\d{1,4})(?![\d.,]\d|\d)"
    r"([千百]万|[천백]만|千[亿億]|천억|[千천万萬만亿億억]|(?=[円元원人명]))"
)
_CURRENCY_BEFORE = lazy_regex(r"(?:[$€£¥₹₩￥]|(?<![A-Za-z])(?:USD|EUR|GBP|RMB|CNY|JPY|INR|CHF|Rs\.?)) ?$")
_UNIT = lazy_regex(
    rf"(?P<gap>[^\S\n]?)(?:(?P<unit>{_any_of(UNITS)}){_END}|"
    rf"(?P<rate>[A-Za-z]{{1,12}}(?:/| per )s(?:ec(?:ond)?)?\b))"
)
_TAIL = lazy_regex(r"\D{0,32}\d?")
_GLUED_BEFORE = lazy_regex(rf"(?:[{_LETTER}_@#^]|[{_LETTER}+^]-|[{_LETTER}]\.)\Z")
_GLUED_AFTER = lazy_regex(rf"[{_LETTER}_]")
_MAY_FOLLOW = lazy_regex(r"x\d|(?:EM|F1|BLEU|AUC|mAP)\b")
_PRODUCT_BEFORE = lazy_regex(r"(?<![A-Za-z])\d+x\Z")
_CURRENCIES = frozenset("$€£¥₹₩￥")
_MOST_DIGITS = 40


def find_numbers(text: str, notation: Notation = Notation.POINT) -> Iterator[Written]:
    """Yield each number of the text. Dates, versions, addresses and digits in names are none."""
    if not text.isascii():
        text = text.translate(_PLAIN)
    previous_end = -1
    for match in _pattern(notation).finditer(text):
        if not (match["digits"] or match["power"]) or len(match[0]) > _MOST_DIGITS:
            continue
        start = match.start()
        if start < previous_end or _continues_a_name(text, start, previous_end):
            continue
        if written := _read(text, match, previous_end):
            previous_end = written.end
            yield written


def _continues_a_name(text: str, start: int, previous_end: int) -> bool:
    if start == 0 or text[start - 1] in " =:(":
        return False
    if text[start - 1] == "-" and start - 1 == previous_end:
        return False  # the second half of 5ms-9ms
    before = text[max(0, start - 8) : start]
    if _GLUED_BEFORE.search(before):
        return not (_PRODUCT_BEFORE.search(before) or _CURRENCY_BEFORE.search(before))
    # The 70 of Model-3-70B: the digits before the hyphen were themselves part of a name.
    return before[-1] in "-." and before[-2:-1].isdigit()


def _read(text: str, match: re.Match[str], previous_end: int) -> Written | None:
    start, end = match.span()
    integer = match["int"] if match["digits"] else "1"
    integer = integer if integer.isdigit() else re.sub(r"\D", "", integer)
    fraction = match["fraction"] or ""
    power = match["exponent"] or match["times_ten"] or match["power"] or ""
    exponent = int(re.sub(r"[^-\d]", "", power.translate(_SUPERSCRIPTS))) if power else 0
    scale, unit, end = _suffix(text, end)
    is_money = _is_after_currency(text, start)
    if is_money and scale == 1 and (short := _MONEY_SCALE.match(text, match.end())):
        scale, unit, end = MONEY_SCALES[short[1]], None, short.end()
    if end == match.end() and _GLUED_AFTER.match(text, end) and not _MAY_FOLLOW.match(text, end):
        return None
    value = float(f"{integer or 0}.{fraction or 0}e{exponent}") * scale
    step = float(f"1e{exponent - len(fraction)}") * scale
    if not math.isfinite(value) or not 1e-300 < step < 1e300:
        return None
    # 1億2000万 is one number.
    while scale >= 1e3 and text[end - 1] >= "\u2e80" and (lower := _LOWER_PLACES.match(text, end)):
        place = SCALE_WORDS.get(lower[2], 1.0)
        if (rest := int(lower[1].replace(",", "")) * place) >= step:
            break
        value, step, end = value + rest, place, lower.end()
    if is_money:
        start, unit = start - (text[start - 1] in _CURRENCIES), unit or MONEY
    signed = _has_sign(text, start, previous_end)
    if signed:
        start -= 1
        value = value if text[start] == "+" else -value
    return Written(start, end, Quantity(value, step, unit, scale, signed, not fraction and not power))


def _is_after_currency(text: str, start: int) -> bool:
    last = text[max(0, start - 2) : start].rstrip(" ")[-1:]
    if last not in _CURRENCIES and last not in "DRPBYFs.":
        return False
    found = _CURRENCY_BEFORE.search(text, max(0, start - 5), start)
    # In "5 $ 6" and "5 USD 6" the currency is that of the number before.
    is_spaced = text[start - 1 : start] == " "
    return found is not None and not (is_spaced and text[: found.start()][-2:].rstrip()[-1:].isdigit())


def _has_sign(text: str, start: int, previous_end: int) -> bool:
    if start == 0 or text[start - 1] not in "+-–" or start - 1 == previous_end:
        return False
    before = text[start - 2] if start > 1 else " "
    if before in "-–—":
        return before != "-" and start - 2 == previous_end  # the second end of -0.3–-0.1
    is_plus_minus = text[max(0, start - 3) : start] == "+/-" or before == "+"
    return not is_plus_minus and before not in ")]}%" and (not before.isalnum() or before >= "\u2e80")


def _suffix(text: str, end: int) -> tuple[float, Unit | None, int]:
    tail = _TAIL.match(text, end)
    scale, unit, length = _suffix_of(tail[0] if tail else "")
    return scale, unit, end + length


@lru_cache(maxsize=1 << 12)
def _suffix_of(text: str) -> tuple[float, Unit | None, int]:
    """Read the scale and unit that a text begins with. Logs repeat the same few."""
    scale, end = 1.0, 0
    if match := _SCALE.match(text, end):
        scale = SCALE_WORDS[match["word"]] if match["word"] else SCALE_LETTERS[match["letter"].strip()]
        end = match.end()
    if not (match := _UNIT.match(text, end)):
        return scale, None, end
    if match["rate"]:
        return scale, PER_SECOND, end
    unit, rest = UNITS[match["unit"]], text[match.end() : match.end() + 3]
    is_a_product = unit.dimension is Dimension.TIMES and re.match(
        r"\d" if not match["gap"] else r"\s?\d", rest
    )
    is_the_next_label = match["gap"] and match["unit"].isalpha() and re.match(r"=|: ?[-\d]", rest)
    if (
        is_a_product
        or is_the_next_label
        or (match["unit"] in ("fold", "-fold") and rest[:3] in (" cr", " CV"))
    ):
        return scale, None, end
    return scale, unit, match.end()


def notation_of(text: str) -> Notation:
    """Tell how a text writes decimals, from the numbers in it that can be read only one way."""
    commas = len(re.findall(r"(?<![\d.,\[({])(?:\d+,(?:\d{1,2}|\d{4,})|0,\d{3})(?![\d\]}]|[.,]\d)", text))
    points = len(re.findall(r"(?<![\w.,])(?:\d+\.(?:\d{1,2}|\d{4,})|0\.\d{3})(?!\d|[.,]\d)", text))
    if commas > points:
        return Notation.COMMA
    if commas >= max(3, points / 5):
        return Notation.MIXED
    spaced = len(re.findall(r"(?<![\w.,])(?<!\d )[1-9]\d?\d? \d{3}(?![\w]| \d\d?\b)", text))
    return Notation.SPACED if spaced >= max(3, len(re.findall(r"\d,\d{3}\b", text))) else Notation.POINT
