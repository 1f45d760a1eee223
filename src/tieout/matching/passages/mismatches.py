"""Plain signs that a figure with the right value is another figure. No likeness outweighs them."""

from collections.abc import Sequence
from enum import Enum
from itertools import permutations

from tieout.matching.passages import signs
from tieout.matching.passages.hearing import Figure
from tieout.matching.passages.inquiry import Inquiry
from tieout.matching.passages.mentions import Mention
from tieout.text.terms import term_for

CROWDED = 0.95
"""Where a made-up number would match this often, a match shows nothing."""
MOST_WORDS = 0.6
"""With this share of a statement's words by a figure, a missing name may be there in other words."""
_AHEAD, _FARTHEST = 1_000, 200_000
_OPPOSITES = ("increase decrease", "faster slower", "higher lower", "larger smaller", "better worse")
OPPOSITE = {term_for(a): term_for(b) for pair in _OPPOSITES for a, b in permutations(pair.split())}


class Fault(Enum):
    OTHER_SUBJECT = "where it is about something else"
    OTHER_DIRECTION = "where it is a change in the other direction"
    OTHER_YEAR = "where it is for another year"
    OTHER_PERIOD = "where it is for another period"
    OTHER_NAME = "where it is said of another name"
    TAKEN = "which the document also gives to another subject"
    RIVAL = "where it fits the subject less well than another figure"
    CHANCE = "which may be a coincidence"


def mismatch(inquiry: Inquiry, hit: Figure, rivals: Sequence[Figure]) -> Fault | None:
    mention = hit.mention
    if hit.likeness.foreign_name and any(_is_ours_by_name(rival, hit) for rival in rivals):
        return Fault.OTHER_NAME
    if hit.crowding > CROWDED and not hit.likeness.companions:
        return Fault.CHANCE
    if _is_on_anothers_page(inquiry, hit):
        return Fault.OTHER_SUBJECT
    if _runs_the_other_way(inquiry, mention):
        return Fault.OTHER_DIRECTION
    if _is_of_another_year(inquiry, mention):
        return Fault.OTHER_YEAR
    periods = {
        signs.period_of(inquiry.statement.sentence.text, inquiry.wording.amount.figure[1]),
        signs.period_of(mention.sentence, mention.amount.figure[1]),
    }
    return Fault.OTHER_PERIOD if len(periods - {""}) > 1 else None


def _is_ours_by_name(rival: Figure, hit: Figure) -> bool:
    ours, theirs = rival.likeness, hit.likeness
    if ours.foreign_name or ours.unit < theirs.unit or ours.own_words <= theirs.own_words:
        return False
    if rival.mention.sentence == hit.mention.sentence:
        return ours.near_words > theirs.near_words
    return (
        ours.names == 1 and ours.coverage >= max(MOST_WORDS, theirs.coverage) and theirs.names_in_passage < 0
    )


def _is_on_anothers_page(inquiry: Inquiry, hit: Figure) -> bool:
    """Other pages name the statement's subject, and this one never does."""
    mention, names, likeness = hit.mention, inquiry.wording.names, hit.likeness
    if likeness.companions or likeness.companions_around or likeness.coverage >= MOST_WORDS:
        return False
    if inquiry.is_translated(mention) or not names.isdisjoint(mention.terms):
        return False
    # A page may name its subject once, at the top.
    page = mention.excerpt.text[max(0, mention.offset - _FARTHEST) : mention.offset + _AHEAD]
    page = f"{mention.excerpt.url} {page}".casefold()
    return any(map(inquiry.index.knows, names)) and not any(name.removesuffix("i") in page for name in names)


def _runs_the_other_way(inquiry: Inquiry, mention: Mention) -> bool:
    said, found = inquiry.wording.terms, mention.terms
    if mention.amount.quantity.value < 0:
        return False  # "growth of -3%" is a fall
    return any(
        any(side + ours in said for side in (signs.BEFORE, signs.AFTER))
        and theirs not in said
        and found.get(theirs, 0.0) == 1
        and ours not in found
        for ours, theirs in OPPOSITE.items()
    )


def _is_of_another_year(inquiry: Inquiry, mention: Mention) -> bool:
    place, sentence = inquiry.statement.place, inquiry.statement.sentence.text
    header = " ".join(place.column_labels) if place else None
    said = signs.year_of(sentence, *inquiry.wording.amount.figure, header)
    found = signs.year_of(mention.sentence, *mention.amount.figure, mention.column)
    # "2023–24", or the other's year further off in the sentence, leaves room for doubt.
    is_near = said[2:] in (mention.column or mention.sentence) or found in sentence
    return bool(said and found) and not is_near
