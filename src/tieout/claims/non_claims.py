"""Numbers that claim nothing: years, labels of sections and figures, versions, citations, algebra."""

import re

from tieout.claims.software import SOFTWARE, is_status_code, is_version
from tieout.model.document import Text
from tieout.model.quantity import Dimension, Written
from tieout.text.cues import CHANGE, METRICS, PARAMETERS, SPREAD
from tieout.text.glossary import STOP_WORDS
from tieout.text.terms import plain_spaces, term_for, term_set

LABELS = (
    r"fig(?:ure|ura)?s?|tab(?:le|la|ela|elle)?s?|"
    r"sec(?:tion|ción)?s?|seção|chapters?|appendix|eq(?:uation|n)?s?|"
    r"algorithms?|theorems?|lemmas?|definitions?|propositions?|"
    r"listings?|pages?|pp?\.|lines?|notes?|items?|parts?|"
    r"phases?|stages?|tiers?|levels?|experiments?|exp|runs?|cases?|questions?|hypothes[ie]s|tasks?|tracks?|"
    r"options?|scenarios?|conditions?|groups?|types?|weeks?|days?|issues?|pr|versions?|ver|ports?|rank|"
    r"findings?|grants?|awards?|tel|rounds?|cuadro|fase|etapa|abbildung|рис(?:унок)?|табл(?:ица)?"
)
_LABELLED = re.compile(
    rf"(?:(?<![\w/])(?:{LABELS})\.?\s?\(?|[§№图図表式第]\s?|(?:그림|표|实验|実験)\s?)"
    r"(?P<earlier>(?:\d+(?:\.\d+)?[a-z]?\)?\s?(?:,|,? and|,? or|&|to|[-–/]| y| e)\s?\(?)*)$",
    re.IGNORECASE,
)
_MONTH = (
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|tember|t|ober|ember)?\b\.?"
)
_DATE_BEFORE = re.compile(rf"\b{_MONTH} $")
_DATE_AFTER = re.compile(
    rf" {_MONTH}| ?(?:[年月日년월일章节節]|季度|분기)|\.(?:py|md|txt|json|csv|log|png|x)\b|/[A-Za-z_]+[/.]\w"
)
_IDENTIFIER = re.compile(
    r"(?:arxiv|doi|isbn|abs)[:/ ]\s*\S*$|[A-Za-z_.]+/[\w.]+/$|[A-Za-z]{2}\S*[^\W\d]\d*:$|(?:==|>=) ?$", re.I
)
_CITATION = re.compile(r"\[\^?[1-9]\d{0,2}(?:\s?[,;–-]\s?[1-9]\d{0,2})*\]")
_PATTERN = re.compile(r"[\])]\{[\d,]*\0[\d,]*\}|\[\S*(?:\0-9|0-\0)[A-Za-z_]")
"""A regular expression's count or class of digits, with a NUL in the number's place."""
_NAME_THEN_SLASH = re.compile(r"[A-Za-z][-@]?\d+(?:/\d+)*/$|\+\+$")
_ITEM_FOLLOWS = re.compile(r"[\n:;,.] ?\(?$|\b(?:and|or|includes?|are|namely) \($")
_COUNTED = re.compile(r"\s?(?!vs\b|is\b|was\b|has\b|as\b|uses\b|shows\b)[a-z]+s\b")
_PRODUCT = re.compile(r"(?<![\w-])([A-Za-z][\w+.\-]*) $")
_QUANTITY_NAMES = METRICS | CHANGE | SPREAD | term_set("mean median max min total best final count only top")
_ALGEBRA_BEFORE = re.compile(r"mod $|[\w)|}′'][ ]?[-+*/·×^][ ]?$|[/√∑∏]$|\w\($")
_ALGEBRA_AFTER = re.compile(
    r"\s?[-+*/·]\s?[^\d\s]|\s?[(^√]|\s?[^\W\d](?![^\W\d])|\s?×\s?[^\d\s]|\s?[<≤]\s?[^\W\d]|,\s?…"
)


def is_claim(text: Text, number: Written) -> bool:
    quantity, chars = number.quantity, text.chars
    before, after = chars[max(0, number.start - 60) : number.start], chars[number.end : number.end + 30]
    before, after = plain_spaces(before), plain_spaces(after)
    is_bare = quantity.unit is None and quantity.scale == 1 and not quantity.signed
    if re.search(r"[_^]\{[^{}]*$", before):
        return False
    if is_bare and (_is_label(before, after, number) or _is_date(before, after, number)):
        return False
    if (
        is_bare
        and quantity.whole
        and (re.match(r"0\d", chars[number.start : number.end]) or _NAME_THEN_SLASH.search(before))
    ):
        return False
    if is_bare and quantity.whole and re.search(r"[A-Za-z]\($", before) and after.startswith(")"):
        return False
    if quantity.unit is None and _PATTERN.search(f"{before[-12:]}\0{after[:8]}"):
        return False
    if is_bare and quantity.whole and _in_citation(chars, number):
        return False
    if (
        is_bare
        and _IDENTIFIER.search(before)
        and (quantity.whole or not before.endswith(":") or re.search("rXiv|doi:$", before, re.IGNORECASE))
    ):
        return False
    if is_version(quantity, before, after) or is_status_code(quantity, before, after):
        return False
    if _is_part_of_name(before, after, number):
        return False
    math = next((span for span in text.math if span[0] <= number.start < span[1]), None)
    return math is None or not _is_algebra(chars[math[0] : number.start], chars[number.end : math[1]], number)


def _is_label(before: str, after: str, number: Written) -> bool:
    quantity = number.quantity
    if quantity.whole and quantity.value < 100:
        opens_item = not before.strip("(（ \n") or bool(_ITEM_FOLLOWS.search(before))
        if opens_item and re.match(r"[)）]" if before.endswith(("(", "（")) else r"[.)、）] ?[^\W\d]", after):
            return before.endswith("(") or "(" not in before
    if (
        not before.strip()
        and quantity.value < 20
        and quantity.digits <= 3
        and re.match(r"\.\s+[^\Wa-z\d]|\s+[A-Z][a-z]{2}", after)
    ):
        return quantity.value >= 1 and quantity.step >= 0.1
    if (
        not (label := _LABELLED.search(before))
        or quantity.step < 0.01
        or (not quantity.whole and quantity.value < 1)
    ):
        return False
    is_numbering = re.match(r"fig|tab|sec|app|eq|ver|§|theo|lem|def|第|图|図|表", label[0], re.IGNORECASE)
    if label["earlier"].rstrip().endswith(",") and not re.match(r"[^\W\d]+s\b|.*,.*,", label[0]):
        return False  # "In Table 2, 94.4 is ..."
    is_counted = label["earlier"] and _COUNTED.match(after) and not is_numbering
    return bool(
        (quantity.whole or is_numbering)
        and not is_counted
        and not re.search(r"(?:per|\b\d+) $", before[: label.start()])
    )


def _is_date(before: str, after: str, number: Written) -> bool:
    quantity = number.quantity
    if not quantity.whole:
        return after[:1] in set("节節절章장") or bool(
            re.fullmatch(r"\d{4}\.\d{4,5}", f"{quantity.value:.5f}") and "rxiv" in before.lower()
        )
    if _DATE_AFTER.match(after) or (quantity.value <= 31 and _DATE_BEFORE.search(before)):
        return True
    is_year_like = 1900 <= quantity.value <= 2099 and number.end - number.start == 4
    return (
        is_year_like
        and (
            not _COUNTED.match(after)
            or bool(re.search(r"(?:\d{4}[-–]+|\b(?:in|since|until) |\w [A-Z]\w+ )$", before))
        )
        and not re.search(r"(?:[=≈]|\b(?:is|was|(?:rating|score|count|total) of))\s?$", before)
        and bool((before + after).strip())
    )


def _in_citation(chars: str, number: Written) -> bool:
    start = chars.rfind("[", max(0, number.start - 40), number.start)
    marker = _CITATION.match(chars, start) if start >= 0 else None
    return marker is not None and marker.end() > number.end


def _is_part_of_name(before: str, after: str, number: Written) -> bool:
    """Recognise "Python 3.11", "Haiku 4.5" and "Llama 3 8B"."""
    quantity = number.quantity
    if (
        quantity.scale >= 1e6
        and quantity.unit is None
        and re.search(r"(?:[A-Za-z][- ]?[\d.]+|[A-Z]\w+)[ :]$", before)
    ):
        is_suffixed = number.end - number.start < len("1 billion")  # unlike "About 1 billion people"
        return (
            is_suffixed
            and quantity.scale >= 1e9
            and not (before.endswith(": ") or after.startswith(" param"))
        )
    if not (name := _PRODUCT.search(before)) or quantity.signed or quantity.scale != 1:
        return False
    if quantity.unit and quantity.dimension is not Dimension.TIMES:
        return False
    term = term_for(name[1])
    if (
        (term in SOFTWARE or name[1] in ("BY", "BY-SA", "BY-NC"))
        and quantity.step >= 0.01
        and quantity.value >= 1
    ):
        return True
    is_proper = name[1][0].isupper() and name[1].lower() not in STOP_WORDS and term not in _QUANTITY_NAMES
    is_mid_sentence = bool(re.search(r"[^\s.:|] $|\($", before[: name.start()])) and not name[1].isupper()
    is_small = 1 <= quantity.value < 10 and quantity.step >= 0.1 and quantity.unit is None
    is_numbered = (
        quantity.whole and quantity.unit is None and not re.match(r"\s?(?:/|of |out )|[-–]\d", after)
    )
    if (
        is_proper
        and is_numbered
        and not _COUNTED.match(after)
        and term not in PARAMETERS
        and not name[1].endswith(("ed", "ing"))
    ):
        return quantity.value < 100 or bool(
            re.fullmatch(r"[RG]TX|RX|Xeon|Gold|Silver|Platinum|EPYC|ISO|RFC|IEEE|HTTP", name[1])
        )
    is_release = quantity.unit is None and quantity.step == 0.1 and name[1].endswith(".js")
    return is_proper and is_mid_sentence and (is_small or is_release) and not _COUNTED.match(after)


def _is_algebra(before: str, after: str, number: Written) -> bool:
    if number.quantity.digits >= 3 and not number.quantity.whole:
        return False
    if _ALGEBRA_BEFORE.search(before) and not re.search(r"\d ?/ ?$", before):
        return True
    is_trivial = number.quantity.whole and abs(number.quantity.value) <= 2 and number.quantity.unit is None
    in_formula = re.search(r"[^\W\d]", before + after) and not re.fullmatch(r"[\w{} ]{1,20}= ?", before)
    return bool(_ALGEBRA_AFTER.match(after) or (is_trivial and in_formula))
