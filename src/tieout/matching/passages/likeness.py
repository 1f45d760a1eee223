"""How much a source's figure looks like the one that a statement speaks of, whatever its value."""

import math
from typing import NamedTuple

from tieout.matching.passages import signs
from tieout.matching.passages.inquiry import Inquiry
from tieout.matching.passages.mentions import CARRIED, SAME_SENTENCE, Mention
from tieout.model.statement import OWN_WORD, Terms
from tieout.text.cues import FALL, RISE
from tieout.text.terms import GENERIC, terms

UNKNOWN_WORD = 0.4
"""A word that no source uses is more often the writer's paraphrase than another subject."""
ENOUGH_WORDS = 6.0
"""A long sentence says more than its source, so no more than this weight is asked for."""


class Likeness(NamedTuple):
    """Each trait is signed so that more is more alike. `weights.json` says what each counts for."""

    own_words: float
    """The statement's own words in the figure's own clause or headers."""
    own_in_sentence: float
    sentence_words: float
    """The rest of the statement's sentence, around the figure."""
    context_words: float
    """Its headings and the sentence before."""
    near_words: float
    """Words close to both numbers."""
    coverage: float
    """The share of the statement's own words that stand by the figure."""
    explained: float
    """The share of the figure's own words that the statement has."""
    companions: float
    """Numbers that share a sentence or row with both."""
    companions_nearby: float
    companions_around: float
    """Numbers that stand in the paragraphs of both."""
    in_order: float
    """Both follow the same number, or come before the same."""
    other_end: float
    names: float
    names_in_passage: float
    foreign_name: float
    """The figure is said of a name that the statement lacks, and not of the statement's."""
    compared_with: float
    year: float
    direction: float
    range: float
    unit: float
    in_digits: float
    """A figure in words, such as "half", is seldom the one behind a figure in digits."""
    reading: float
    """What it costs to read the figure in the statement's unit and scale."""

    @property
    def in_words(self) -> "Likeness":
        """Without the numbers around. They show where a writer was reading, not which figure is whose."""
        return self._replace(companions=0.0, companions_nearby=0.0, companions_around=0.0, in_order=0.0)


def likeness_of(inquiry: Inquiry, at: int, cost: float) -> Likeness:
    mention, (before, after) = inquiry.index.mentions[at], inquiry.index.around(at)
    wording, statement, found = inquiry.wording, inquiry.statement, mention.terms
    own = in_sentence = in_passage = sentence = context = company = nearby = end = asked = 0.0
    unknown = 0.0 if inquiry.is_translated(mention) else UNKNOWN_WORD
    for term, weight in inquiry.terms.items():
        said, there = wording.terms[term], found.get(term, 0.0)
        if term[0] in (signs.BEFORE, signs.AFTER):
            continue  # `near_words` has them
        if term[0] == signs.OTHER_END:
            end += weight * there
        elif term[0] == signs.COMPANION:
            is_close = there == 1 and said > SAME_SENTENCE
            company, nearby = company + weight * is_close, nearby + weight * there * (not is_close)
        elif said > SAME_SENTENCE:
            asked += weight * (1 if inquiry.index.knows(term) else unknown)
            if there >= OWN_WORD:
                own += weight
            elif there >= SAME_SENTENCE:
                in_sentence += weight * there
            else:
                in_passage += weight * there
        elif said == SAME_SENTENCE:
            sentence += weight * there
        else:
            context += weight * there
    near = signs.nearness(mention.sentence, *mention.amount.figure)
    rarity = inquiry.index.rarity
    names = [found.get(name, 0.0) for name in wording.names]
    return Likeness(
        own_words=math.log1p(own),
        own_in_sentence=math.log1p(in_sentence),
        sentence_words=math.log1p(sentence),
        context_words=math.log1p(context),
        near_words=math.log1p(sum(w * near.get(term, 0.0) for term, w in inquiry.nearness.items())),
        coverage=min(1.0, (own + in_sentence + in_passage) / min(max(asked, 1.0), ENOUGH_WORDS)),
        explained=_explained(inquiry, mention),
        companions=math.log1p(company),
        companions_nearby=math.log1p(nearby),
        companions_around=math.log1p(sum(map(rarity, sorted(wording.terms.keys() & {*before, *after})))),
        in_order=sum(
            rarity(ours)
            for ours, theirs in ((wording.previous, before), (wording.following, after))
            if [ours] == theirs[:1]
        ),
        other_end=end,
        names=sum(weight >= CARRIED for weight in names) / max(1, len(names)),
        names_in_passage=sum(map(bool, names)) / len(names) - 1 if names else 0.0,
        foreign_name=-float(_is_of_another(inquiry, mention)),
        compared_with=_agreement(_compared(statement.against), _compared(mention.against)),
        year=_agreement(signs.years_in(statement.own_words), signs.years_in(mention.own_words)),
        direction=_agreement(_directions(statement.own_words), _directions(mention.own_words)),
        range=-float((wording.amount.other_end is None) != (mention.amount.other_end is None)),
        unit=float(wording.unit == mention.amount.quantity.unit),
        in_digits=-float(not any(map(str.isdecimal, mention.sentence[slice(*mention.amount.figure)]))),
        reading=-cost,
    )


def _is_of_another(inquiry: Inquiry, mention: Mention) -> bool:
    wording = inquiry.wording
    ours = wording.names | ({wording.opener} - {""})
    if not ours or any(mention.terms.get(name, 0.0) >= CARRIED for name in ours):
        return False
    theirs = signs.names_in(f"of {mention.own_words}")
    said = {term for term, weight in wording.terms.items() if weight > SAME_SENTENCE}
    return any(terms(name) and said.isdisjoint(terms(name)) for name in theirs)


def _explained(inquiry: Inquiry, mention: Mention) -> float:
    if inquiry.is_translated(mention):
        theirs = {term: w for term, w in terms(mention.own_words).items() if term in inquiry.terms}
    else:
        theirs = dict(terms(mention.own_words))
    theirs = inquiry.index.weighted(theirs)
    shared = sum(
        weight * min(1.0, inquiry.wording.terms.get(term, 0.0) / OWN_WORD) for term, weight in theirs.items()
    )
    return shared / (1 + sum(theirs.values()))


def _compared(against: Terms) -> set[str]:
    return {term for term, weight in against.items() if weight >= OWN_WORD and term[0] != "#"} - GENERIC


def _directions(text: str) -> set[str]:
    found = terms(text).keys()
    return {way for way, cues in (("up", RISE), ("down", FALL)) if found & cues}


def _agreement(ours: set[str], theirs: set[str]) -> float:
    """Return 1 if both say it and agree, -1 if they differ, and 0 if one is silent."""
    return 0.0 if not (ours and theirs) else 1.0 if ours & theirs else -1.0
