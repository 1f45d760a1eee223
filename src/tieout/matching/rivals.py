"""Asks in the other direction: which observation fits the subject best, whatever its value?"""

from typing import NamedTuple

import numpy as np

from tieout.matching.index import Index
from tieout.matching.search import Hit, Search
from tieout.matching.weighing import (
    CONTENDERS,
    LIKE_SIZE,
    Difference,
    Rival,
    Weighing,
    contenders,
    differences,
)
from tieout.matching.wording import explains, is_alternative, is_comparable, names_key
from tieout.model.statement import IN_CONTEXT, LABEL, OWN_WORD
from tieout.text.terms import term_set, words

ALIGNED_LEAD = 0.25
CLEAR_ALIGNED_LEAD = 0.7
"""How much more of what its row and column expect a rival must have: to doubt a cell, and to accuse it."""
SUGGESTED_LEAD = 0.12
SUGGESTED_AGAINST = 0.08
"""The same for what neighbouring numbers suggest: to raise a rival, and to drop one with weak words."""
CROWDED = 0.55
"""An observation that costs this much is one of many, and is a rival only if the words single it out."""
OUTSCORED = 0.6
RERUN = 0.01
ANY_SIZE = 1e6
CONTESTED_REACH = 0.5
"""For a contested value, contenders that score up to this much less are heard too."""


_NEGATIONS = term_set("no non without wo")
_SPLITS = term_set("train validation test evaluation")


class _Bar(NamedTuple):
    """What a rival's words must have over the match's."""

    heaviest: float
    lead: float


SIBLING_BAR = _Bar(0.8, 0.55)
"""For a rival with the match's key, or from its record."""
CONTESTED_SIBLING_BAR = _Bar(0.44, 0.3)
"""The same, when the document gives this value for something else as well: one of the two may be wrong."""
STRANGER_BAR = _Bar(0.8, 1.8)
CONTESTED_STRANGER_BAR = _Bar(0.55, 0.8)


class _Contender(NamedTuple):
    rival: Rival
    lead: float
    said: Difference
    aligned: Difference
    beside: Difference

    @property
    def suggested(self) -> float:
        return self.aligned.net + self.beside.net


def find_rival(search: Search, hit: Hit, weighing: Weighing) -> Rival | None:
    """Return an observation with another value that fits the subject clearly better than the hit."""
    return (
        _named_sibling(search, hit, weighing)
        or _named_in_file(search, hit, weighing)
        or _better_fit(search, hit, weighing)
        or _named_key(search, hit, weighing)
    )


def _named_key(search: Search, hit: Hit, weighing: Weighing) -> Rival | None:
    """The words name another key of the match's own record, whose value may be of any size."""
    index, match = search.index, search.index.observations[hit.at]
    beside = [
        at
        for at in index.with_record_of(hit.at)[:CONTENDERS].tolist()
        if at not in weighing.taken and not index.is_prose[at]
    ]
    beside = [
        at
        for at in beside
        if (o := index.observations[at]).unit == match.unit is not None and o.statistic == match.statistic
    ]
    for at, said in zip(
        beside, differences(index, weighing.said, hit.at, np.array(beside, np.intp)), strict=True
    ):
        has_other_value = not search.low <= abs(index.values[at] * hit.factor) <= search.high
        if has_other_value and _is_named_instead(search, hit, weighing, at, said):
            return _named_rival(search, hit, weighing, at)
    return None


def _named_in_file(search: Search, hit: Hit, weighing: Weighing) -> Rival | None:
    """The words name another value of the match's own file, too unlike in size to have been a contender."""
    index, match = search.index, search.index.observations[hit.at]
    floor = hit.score + SIBLING_BAR.heaviest
    if weighing.scores.max() <= floor:
        return None
    view, _ = contenders(search, weighing, ANY_SIZE, floor)
    for at, said in zip(view.ids.tolist(), differences(index, weighing.said, hit.at, view.ids), strict=True):
        other = index.observations[at]
        is_alike = (other.record.source, other.unit, other.statistic) == (
            match.record.source,
            match.unit,
            match.statistic,
        )
        if (
            is_alike
            and not abs(match.value) / LIKE_SIZE <= abs(other.value) <= abs(match.value) * LIKE_SIZE
            and index.costs[at] <= index.costs[hit.at]
            and _is_named_instead(search, hit, weighing, at, said)
            and is_alternative(search, at, hit.at, weighing.said, other.key == match.key)
        ):
            return _named_rival(search, hit, weighing, at)
    return None


def _named_rival(search: Search, hit: Hit, weighing: Weighing, at: int) -> Rival:
    """The review hears only values of like size, so the name decides, unless its table expects the match."""
    (aligned,) = differences(search.index, weighing.expected, hit.at, np.array([at]))
    return Rival(at, hit.factor, False, is_stated=aligned.net >= 0)


def _is_named_instead(search: Search, hit: Hit, weighing: Weighing, at: int, said: Difference) -> bool:
    """Tell whether the number's own words name an observation, and none near it speaks for the match."""
    return (
        said.heaviest_gained >= OWN_WORD
        and said.heaviest_lost < IN_CONTEXT
        and names_key(search, at, weighing.said)
        and is_comparable(search, at, hit.at, weighing.said)
    )


def _better_fit(search: Search, hit: Hit, weighing: Weighing) -> Rival | None:
    index = search.index
    view, rated = contenders(search, weighing, LIKE_SIZE, hit.score - CONTESTED_REACH * search.is_contested)
    if not len(view.ids):
        return None
    said, aligned, beside = (differences(index, weights, hit.at, view.ids) for weights in weighing[:3])
    for place, at in enumerate(view.ids.tolist()):
        ties = np.count_nonzero(
            (np.abs(rated - rated[place]) < 0.05) & (index.key_ids[view.ids] == index.key_ids[at])
        )
        is_plain = view.costs[place] <= hit.cost and (index.costs[at] < CROWDED or ties <= 2)
        contender = _Contender(
            Rival(at, float(view.factors[place]), False),
            rated[place] - hit.score,
            said[place],
            aligned[place],
            beside[place],
        )
        if contender.said.net <= 0 and _is_rerun(index, at, hit.at):
            continue
        rival = _by_alignment(search, contender)
        if not rival and is_plain and is_comparable(search, at, hit.at, weighing.said):
            rival = _by_neighbours(search, hit, weighing, contender) or _by_words(
                search, hit, weighing, contender
            )
        if rival:
            return rival
    return None


def _is_rerun(index: Index, at: int, other: int) -> bool:
    """Tell whether two timings are so close that it cannot matter which run a document took."""
    a, b = index.observations[at], index.observations[other]
    return bool(a.trials and b.trials and a.key == b.key) and abs(a.value - b.value) <= RERUN * abs(b.value)


def _by_alignment(search: Search, contender: _Contender) -> Rival | None:
    """The rest of the table expects the contender, and the headers do not speak for the match."""
    said, aligned = contender.said, contender.aligned
    is_clear = aligned.net >= CLEAR_ALIGNED_LEAD
    is_decisive = is_clear or search.is_contested or search.statement.quantity.digits < 4
    is_ahead = contender.lead > 0 and aligned.net >= max(ALIGNED_LEAD, aligned.lost)
    if is_decisive and is_ahead and (said.net >= 0 or said.heaviest_lost < OWN_WORD):
        return contender.rival._replace(is_clear=is_clear and said.net >= 0, is_aligned=True)
    return None


def _by_neighbours(search: Search, hit: Hit, weighing: Weighing, contender: _Contender) -> Rival | None:
    """The numbers around it point to a sibling, or the match is one of a crowd beside a headline value."""
    index, at = search.index, contender.rival.at
    is_free = search.is_contested and contender.said.net >= 0 and at not in weighing.taken_nearby
    is_suggested = index.key_ids[at] == index.key_ids[hit.at] and contender.suggested >= SUGGESTED_LEAD
    is_headline = contender.lead >= OUTSCORED and index.costs[hit.at] - index.costs[at] >= CROWDED / 2
    return (
        contender.rival
        if is_free and (is_suggested or is_headline) and _is_sibling(index, contender.rival, hit)
        else None
    )


def _by_words(search: Search, hit: Hit, weighing: Weighing, contender: _Contender) -> Rival | None:
    said, rival = contender.said, contender.rival
    is_sibling, is_own = _is_sibling(search.index, rival, hit), said.heaviest_gained >= OWN_WORD
    is_overruled = contender.aligned.net < -ALIGNED_LEAD or (
        not is_own and contender.suggested < -SUGGESTED_AGAINST
    )
    if is_overruled and _is_stated_instead(search, hit, contender):
        return rival._replace(is_stated=True)
    if (
        is_overruled
        or not _clears_bar(search, said, is_sibling)
        or not is_alternative(search, rival.at, hit.at, weighing.said, is_sibling)
    ):
        return None
    is_clear = (
        is_sibling
        and is_own
        and said.heaviest_lost < LABEL
        and said.lost <= said.gained / 2
        and contender.lead >= OUTSCORED
    )
    return rival._replace(is_clear=is_clear and explains(search, rival.at))


def _is_stated_instead(search: Search, hit: Hit, contender: _Contender) -> bool:
    """A row that holds another's values agrees with itself, so only its label can show that it is wrong."""
    place, said = search.statement.place, contender.said
    match, other = (search.index.observations[at] for at in (hit.at, contender.rival.at))
    ours, theirs = set(match.record.facets), set(other.record.facets)
    if not place or match.key != other.key or len(ours - theirs) != 1 or len(theirs - ours) != 1:
        return False
    name, label = words((theirs - ours).pop().name), words(" ".join(place.row_labels))
    # "Random forest" is a forest, but "Forest with dropout" and "No dropout" are no dropout.
    is_its_name = (
        bool(name) and label[-len(name) :] == name and len(" ".join(place.row_labels).split()) == len(label)
    )
    return is_its_name and _NEGATIONS.isdisjoint(label) and said.heaviest_gained >= OWN_WORD and not said.lost


def _clears_bar(search: Search, said: Difference, is_sibling: bool) -> bool:
    bars = (SIBLING_BAR, CONTESTED_SIBLING_BAR) if is_sibling else (STRANGER_BAR, CONTESTED_STRANGER_BAR)
    bar = bars[search.is_contested]
    # One word of the number's own outweighs any number of words that it merely stands near.
    is_owned = said.heaviest_gained >= OWN_WORD and said.heaviest_lost <= 0.5
    leads = (said.net >= bar.lead or is_owned) if search.is_contested else (said.net >= bar.lead and is_owned)
    return bool(leads and said.heaviest_gained >= bar.heaviest)


def _named_sibling(search: Search, hit: Hit, weighing: Weighing) -> Rival | None:
    """A numbered name that the document states outranks what a table's majority, or a neighbour, suggests."""
    index = search.index
    named = [
        term
        for term, weight in weighing.said.items()
        if weight >= LABEL and term[-1].isdigit() and term[0] != "#"
    ]
    named = [
        term for term, held in zip(named, index.holds(named, np.array([hit.at])), strict=True) if not held[0]
    ]
    if not named:
        return None
    peers = index.with_key_of(hit.at)
    peers = peers[index.holds(named, peers).any(axis=0)][: 10 * CONTENDERS]
    own = set(index.observations[hit.at].record.facets)
    for at, said in zip(peers.tolist(), differences(index, weighing.said, hit.at, peers), strict=True):
        differing = own.symmetric_difference(index.observations[at].record.facets)
        is_sibling = len(differing) == 2 and len({facet.axis for facet in differing}) == 1
        has_other_value = not search.low <= abs(index.values[at] * hit.factor) <= search.high
        if is_sibling and has_other_value and said.lost < 0.2 and at not in weighing.taken:
            return Rival(at, hit.factor, True, is_stated=True)
    return None


def _is_sibling(index: Index, rival: Rival, hit: Hit) -> bool:
    a, b = index.observations[rival.at], index.observations[hit.at]
    is_akin = (
        a.key == b.key
        or a.record.facets == b.record.facets
        or set(words(a.key)) ^ set(words(b.key)) <= _SPLITS
    )
    return is_akin and rival.factor == hit.factor and a.unit == b.unit
