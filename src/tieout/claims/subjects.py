"""Works out which words of a sentence belong to which of its figures."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tieout.claims.names import Names
from tieout.model.statement import Terms
from tieout.text.cues import METRICS
from tieout.text.terms import GENERIC, blend, term_set, words

OWN = 1.0
EARLIER = 0.7
LATER = 0.45
JUST_BEFORE = 0.85
"""For words that no other figure separates from this one."""
EARLIER_OF_ANOTHER = 0.4
LATER_OF_ANOTHER = 0.25
COMPARED = 0.15
"""For the other side of a comparison, which the figure is not about."""
REFERENCE_INHERITS = 0.5
"""The 0.9 of "from 0.9 to 0.8" shares its metric with the sentence, but not its system."""

_COMPARING = (
    r"than|versus|vs\.?|compared (?:to|with)|relative to|against|"
    r"over(?= [^\d\0~≈$])(?! (?:all |the )?(?:seeds|runs|trials|folds)\b)|"
    r"from|outperform\w*|beat\w*|"
    r"surpass\w*|exceed\w*|behind|ahead of|above(?= [^\d\0])|"
    r"below(?= [^\d\0])|frente a|von(?= \0)|als|contra|против"
)
_BOUNDARY = re.compile(
    rf"(?P<comparing>\b(?:{_COMPARING})(?!\w)|相比|相较|对比|优于|高于|低于|从|由)"
    r"|[而但]|[,;，；、()（）\[\]—→|]|->|[:：](?!\w)|\s[-–]\s|\bto(?= [~≈]?\0)"
    r"|\b(?:and|but|while|whereas|though|although|followed by|y|pero|mas|und|et|и|но)\b(?<! [A-Z])",
    re.IGNORECASE,
)
_MARGIN = re.compile(r"\bby(?= (?:about |up to |only )?[~≈]?\0)")
"""The 5% of "beats the baseline by 5%" is not the baseline's."""
_RESPECTIVELY = re.compile(r"respective|分别|それぞれ|각각|соответственно")
_PLACE = re.compile(r"\b(?:on|in|for|under) [^;]+$")
_FILLERS = (GENERIC - METRICS) | term_set("mean final best train validation test reach achieve")
_HOLE = "\0"


class Subject(NamedTuple):
    terms: Terms
    against: Terms
    own_words: str
    is_reference: bool


class _Clause(NamedTuple):
    start: int
    end: int
    opener: str
    compares: bool
    text: str


def subjects_in(sentence: str, figures: Sequence[tuple[int, int]], names: Names) -> list[Subject]:
    """Return the subject of each figure, given the characters that each takes up."""
    masked = sentence
    for start, end in figures:
        masked = masked[:start] + _HOLE * (end - start) + masked[end:]
    clauses = _clauses(masked, figures)
    homes = [next(at for at, c in enumerate(clauses) if c.start <= start < c.end) for start, _ in figures]
    owned = [_owned(clauses, home, homes) for home in homes]
    if _RESPECTIVELY.search(sentence):
        _pair_lists(clauses, homes, owned)
    taken = {at for own in owned for at in own}
    subjects = []
    for home, own in zip(homes, owned, strict=True):
        # In "slower than the baseline (3 s vs. 2 s)" the brackets hold both sides.
        if clauses[home].opener in ("(", "（") and home + 1 in homes and clauses[home + 1].compares:
            own = {home}
        is_reference = any(clauses[at].compares for at in own)
        parts, against = [], []
        for at, clause in enumerate(clauses):
            found = names.terms(clause.text)
            if at in own:
                weight = OWN
            elif clause.compares and not (at in taken and at < home):
                is_far = clauses[home].opener == "from" and sum(at < other < home for other in homes) > 1
                weight = EARLIER if is_reference and at not in taken and not is_far else COMPARED
                is_its_own = home < at <= home + 2 or (at == home - 1 and clauses[home].opener == "by")
                against.append((found, OWN if is_its_own else EARLIER_OF_ANOTHER))
            elif at < home:
                is_next = all(clauses[other].compares for other in homes if at < other < home)
                weight = (
                    EARLIER_OF_ANOTHER if at in taken or is_reference else JUST_BEFORE if is_next else EARLIER
                )
                weight *= 0.7 if any(between.opener == ";" for between in clauses[at + 1 : home + 1]) else 1.0
            else:
                weight = LATER_OF_ANOTHER if at in taken else LATER
            parts.append((found, weight))
        own_words = " ".join(clauses[at].text for at in sorted(own))
        subjects.append(Subject(blend(*parts), blend(*against), own_words, is_reference))
    for at in range(1, len(subjects)):
        subjects[at - 1 : at + 1] = _sharing(subjects[at - 1], subjects[at], names)
    return subjects


def _sharing(first: Subject, second: Subject, names: Names) -> tuple[Subject, Subject]:
    """In "X has an accuracy of 0.9 and a loss of 0.2 on Y", both figures are X's, and both are on Y."""
    place = _PLACE.search(second.own_words)
    named = set(words(second.own_words[: place.start()] if place else second.own_words)) - _FILLERS
    if (
        not named
        or not named <= METRICS.difference(words(first.own_words))
        or first.is_reference
        or second.is_reference
        or (place and _PLACE.search(first.own_words))
    ):
        return first, second
    inherited = {
        term: min(weight, JUST_BEFORE) for term, weight in first.terms.items() if term not in METRICS
    }
    trailing = names.terms(place[0]) if place else {}
    return (
        first._replace(terms=blend((first.terms, 1.0), (trailing, JUST_BEFORE))),
        second._replace(terms=blend((second.terms, 1.0), (inherited, 1.0))),
    )


def split_comparison(text: str, names: Names) -> tuple[Terms, Terms]:
    """Return what a text without figures is about, and what it compares that with."""
    clauses = _clauses(text, ())
    return (
        blend(*((names.terms(clause.text), COMPARED if clause.compares else OWN) for clause in clauses)),
        blend(*((names.terms(clause.text), OWN) for clause in clauses if clause.compares)),
    )


def _clauses(masked: str, figures: Sequence[tuple[int, int]]) -> list[_Clause]:
    cuts = [
        (match.start(), match.end(), match[0], bool(match["comparing"]))
        for match in _BOUNDARY.finditer(masked)
    ]
    for margin in _MARGIN.finditer(masked):
        if max((cut for cut in cuts if cut[0] < margin.start()), default=(False,))[-1]:
            cuts.append((margin.start(), margin.end(), "by", False))
    for (_, end), (start, _) in pairwise(figures):
        if not any(end <= cut[0] < start for cut in cuts):
            cuts.append((at := _cut_between(masked, end, start), at, "", False))
    clauses = []
    start, opener, compares = 0, "", False
    for cut_start, cut_end, next_opener, next_compares in [*sorted(cuts), (len(masked), 0, "", False)]:
        text = masked[start:cut_start]
        if text.strip():
            clauses.append(
                _Clause(start, cut_start, opener, compares, re.sub(f"{_HOLE}+", " ; ", text).strip())
            )
            opener, compares = next_opener, next_compares
        else:
            opener, compares = next_opener or opener, compares or next_compares
        start = cut_end
    return clauses


def _cut_between(masked: str, end: int, start: int) -> int:
    """Share out the words between two figures: "0.9 accuracy at 3 ms", but "loss 0.3 acc 0.9"."""
    link = re.search(
        r"\b(?:with|at|in|on|for|of|is|using|an?)\b(?!.*\b(?:with|at|using|an?)\b)", masked[end:start]
    )
    return end + link.start() if link else end


def _has_words(clause: _Clause) -> bool:
    return re.search(r"[^\W\d]{2}|[^\W\d]\w|[A-Z]", clause.text) is not None


def _owned(clauses: list[_Clause], home: int, homes: list[int]) -> set[int]:
    own = {home}
    at = home
    if clauses[home].opener == "by" and home > 1 and home - 2 not in homes:
        return {home, home - 2}
    # "Control (0.81)" and "Control: 0.81": the label is the clause before.
    while at and clauses[at].opener in ("(", "（", "[", ":", "：", ")", "）", "-", " - ", " – ", "—"):
        is_aside = clauses[at].opener in "(（[" and _has_words(clauses[home]) and at - 1 in homes
        if is_aside or (at < home and at in homes):
            break
        at -= 1
        own.add(at)
        if clauses[at].opener not in ("(", "（", ")", "）") or (at in homes and _has_words(clauses[at])):
            break
    following = home + 1
    if following < len(clauses) and clauses[following].opener in ("(", "（") and following not in homes:
        own.add(following)
    return own


def _pair_lists(clauses: list[_Clause], homes: list[int], owned: list[set[int]]) -> None:
    """Pair "1, 2 and 3" with "A, B and C" in a sentence that says "respectively"."""
    run = [at for at in range(len(homes)) if at and homes[at] == homes[at - 1] + 1]
    if not run:
        return
    listed = [run[0] - 1, *(at for step, at in enumerate(run) if at == run[0] + step)]
    first, last, count = homes[listed[0]], homes[listed[-1]], len(listed)
    after = [at for at in range(last, len(clauses)) if _RESPECTIVELY.sub("", clauses[at].text).strip("ly .")]
    if len(after) >= count and _has_words(clauses[last]):
        labels = after[:count]
    elif first + 1 >= count:
        labels = list(range(first - count + 1, first + 1))
    else:
        return
    for figure, label in zip(listed, labels, strict=True):
        owned[figure] = {label}
