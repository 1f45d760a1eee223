"""Asks in the other direction: which observation fits the subject best, whatever its value?"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tieout.matching.facet_terms import IS_SPREAD, LOOSE, MARK, facet_terms, key_terms
from tieout.matching.index import Index, View
from tieout.matching.search import Hit, Search
from tieout.model.observation import FacetKind
from tieout.model.statement import Bound, Part, Terms
from tieout.numbers.scanner import Floats, Ints
from tieout.text.cues import CHANGE
from tieout.text.terms import GENERIC, terms, words

LIKE_SIZE = 5.0
"""A value further off than this factor is some other quantity."""
CONTENDERS = 60
ALIGNED_LEAD = 0.25
CLEAR_ALIGNED_LEAD = 0.7
CLEAR_ALIGNMENT = 1.9
CLEAR_FIT = 2.0
SUGGESTED_LEAD = 0.12
CROWDED = 0.55
OUTSCORED = 0.6
OWN_WORD = 0.8
"""A term of this weight stands in the number's own clause or header."""


class _Bar(NamedTuple):
    """What a rival's words must have over the match's."""

    heaviest: float
    lead: float


SIBLING_BAR = _Bar(0.8, 0.7)
"""For a rival with the match's key, or from its record."""
CONTESTED_SIBLING_BAR = _Bar(0.44, 0.3)
"""The same, when the document gives this value for something else as well: one of the two may be wrong."""
STRANGER_BAR = _Bar(0.8, 1.8)
CONTESTED_STRANGER_BAR = _Bar(0.55, 0.8)


class Weighing(NamedTuple):
    said: Terms
    expected: Terms
    nearby: Terms
    scores: Floats
    taken: Collection[int]
    """Observations that back the sentence's other numbers."""
    taken_nearby: Collection[int]
    """The same for the whole passage."""


class Rival(NamedTuple):
    at: int
    factor: float
    is_clear: bool
    """Certain enough to accuse the document."""
    is_aligned: bool = False
    """It was the rest of the table that pointed to it, not the words."""


def _contenders(search: Search, weighing: Weighing, reach: float, floor: float) -> tuple[View, Floats]:
    quantity, index = search.statement.quantity, search.index
    size = max(abs(quantity.value), quantity.step)
    view = search.view.between(size / reach if quantity.value else 0, size * reach)
    rated = weighing.scores[view.ids] - view.costs
    places = np.flatnonzero(rated > floor)
    ids, sizes = view.ids[places], view.sizes[places]
    is_other = (sizes < search.low) | (sizes > search.high)
    if not search.ignores_sign:
        is_other |= index.values[ids] * quantity.value < 0
    if search.statement.part is Part.SPREAD:
        is_other &= index.holds([IS_SPREAD], ids)[0]
    elif IS_SPREAD in weighing.said:
        is_other &= ~index.holds([IS_SPREAD], ids)[0]
    places = places[is_other & ~index.is_prose[ids] & ~np.isin(ids, list(weighing.taken))]
    places = places[np.argsort(-rated[places], kind="stable")[:CONTENDERS]]
    return view.part(places), rated[places]


class _Difference(NamedTuple):
    """For each of some observations, the weight of the terms that it has and another lacks, and so on."""

    gained: Floats
    lost: Floats
    heaviest_gained: Floats
    heaviest_lost: Floats

    @property
    def net(self) -> Floats:
        return self.gained - self.lost


def _difference(index: Index, weights: Terms, at: int, ids: Ints) -> _Difference:
    held = index.holds(weights, np.concatenate(([at], ids)))
    column = np.array(list(weights.values())).reshape(-1, 1)
    gains, losses = column * (held[:, 1:] & ~held[:, :1]), column * (held[:, :1] & ~held[:, 1:])
    return _Difference(
        gains.sum(axis=0), losses.sum(axis=0), gains.max(axis=0, initial=0.0), losses.max(axis=0, initial=0.0)
    )


def find_rival(search: Search, hit: Hit, weighing: Weighing) -> Rival | None:
    """Return an observation with another value that fits the subject clearly better than the hit."""
    return _named_sibling(search, hit, weighing) or _better_fit(search, hit, weighing)


def _better_fit(search: Search, hit: Hit, weighing: Weighing) -> Rival | None:
    index = search.index
    view, rated = _contenders(search, weighing, LIKE_SIZE, hit.score - (0.5 if search.is_contested else 0.0))
    if not len(view.ids):
        return None
    differences = [_difference(index, weights, hit.at, view.ids) for weights in weighing[:3]]
    for place, at in enumerate(view.ids.tolist()):
        said, aligned, beside = (_Difference(*(column[place] for column in found)) for found in differences)
        rival, lead = Rival(at, float(view.factors[place]), False), rated[place] - hit.score
        if lead > 0 and _is_aligned_better(search, said, aligned):
            is_clear = aligned.net >= CLEAR_ALIGNED_LEAD and said.net >= 0
            return rival._replace(is_clear=bool(is_clear), is_aligned=True)
        ties = np.count_nonzero(
            (np.abs(rated - rated[place]) < 0.05) & (index.key_ids[view.ids] == index.key_ids[at])
        )
        is_one_of_many = index.costs[at] >= CROWDED and ties > 2
        if (
            view.costs[place] > hit.cost
            or is_one_of_many
            or not _is_comparable(search, at, hit.at, weighing.said)
        ):
            continue
        is_sibling = _are_siblings(index, at, hit.at) and rival.factor == hit.factor
        if search.is_contested and is_sibling and said.net >= 0 and at not in weighing.taken_nearby:
            is_same_key = index.key_ids[at] == index.key_ids[hit.at]
            is_suggested = is_same_key and aligned.net + beside.net >= SUGGESTED_LEAD
            if is_suggested or (lead >= OUTSCORED and index.costs[hit.at] - index.costs[at] >= CROWDED / 2):
                return rival
        is_overruled = aligned.net < -ALIGNED_LEAD or (
            said.heaviest_gained < OWN_WORD and aligned.net + beside.net < -0.08
        )
        if (
            _clears_bar(search, said, is_sibling)
            and not is_overruled
            and _is_alternative(search, at, hit.at, weighing.said, is_sibling)
        ):
            is_clear = (
                is_sibling and said.heaviest_gained >= OWN_WORD and said.lost <= 0.35 and lead >= OUTSCORED
            )
            return rival._replace(is_clear=bool(is_clear) and _explains(search, at, weighing.said))
    return None


def _is_aligned_better(search: Search, said: _Difference, aligned: _Difference) -> bool:
    is_decisive = (
        search.is_contested or aligned.net >= CLEAR_ALIGNED_LEAD or search.statement.quantity.digits < 4
    )
    return bool(
        is_decisive
        and aligned.net >= max(ALIGNED_LEAD, aligned.lost)
        and (said.net >= 0 or said.heaviest_lost < OWN_WORD)
    )


def _clears_bar(search: Search, said: _Difference, is_sibling: bool) -> bool:
    bars = (SIBLING_BAR, CONTESTED_SIBLING_BAR) if is_sibling else (STRANGER_BAR, CONTESTED_STRANGER_BAR)
    bar = bars[search.is_contested]
    # One word of the number's own outweighs any number of words that it merely stands near.
    is_owned = said.heaviest_gained >= OWN_WORD and said.heaviest_lost <= 0.5
    leads = (said.net >= bar.lead or is_owned) if search.is_contested else (said.net >= bar.lead and is_owned)
    return bool(leads and said.heaviest_gained >= bar.heaviest)


def _is_comparable(search: Search, at: int, other: int, said: Terms) -> bool:
    """Tell whether an observation is the kind of thing that the match is."""
    index = search.index
    observation, match = index.observations[at], index.observations[other]
    if observation.key != match.key:
        if search.is_change and CHANGE.isdisjoint(terms(observation.key)):
            return False
        if _is_named_in_full(match.key, said) and not _is_named_in_full(observation.key, said):
            return False
    return _is_like_statistic(index, at, other, said)


def _is_named_in_full(key: str, said: Terms) -> bool:
    own = {term for term, weight in terms(key).items() if weight == 1} - {"mean"}
    return bool(own) and all(said.get(word, 0.0) >= 0.7 for word in own)


def _is_like_statistic(index: Index, at: int, other: int, said: Terms) -> bool:
    """A mean or a maximum rivals a single value only if it is named, and was taken over that value."""
    observation, match = index.observations[at], index.observations[other]
    if observation.statistic in ("", "last", match.statistic):
        return True
    statistic = index.key_terms_of(at) - key_terms(observation.key, "", "")
    is_named = any(said.get(term, 0) >= OWN_WORD for term in statistic)
    return is_named and (
        observation.record is match.record or (bool(index.mid_series[other]) and match in observation.members)
    )


def _named_sibling(search: Search, hit: Hit, weighing: Weighing) -> Rival | None:
    """A numbered name that the document states outranks what a table's majority, or a neighbour, suggests."""
    index = search.index
    named = {
        term: weight
        for term, weight in weighing.said.items()
        if weight >= 0.55 and term[-1].isdigit() and term[0] != "#"
    }
    peers = index.with_key_of(hit.at)
    if not named or len(peers) < 2:
        return None
    peers = peers[_difference(index, named, hit.at, peers).gained > 0][: 10 * CONTENDERS]
    said = _difference(index, weighing.said, hit.at, peers)
    own = set(index.observations[hit.at].record.facets)
    for at in peers[(said.lost < 0.2) & (said.gained >= 0.55)].tolist():
        differing = own.symmetric_difference(index.observations[at].record.facets)
        is_sibling = len(differing) == 2 and len({facet.axis for facet in differing}) == 1
        if (
            is_sibling
            and at not in weighing.taken
            and not search.low <= abs(index.values[at] * hit.factor) <= search.high
        ):
            return Rival(at, hit.factor, True)
    return None


def _are_siblings(index: Index, a: int, b: int) -> bool:
    first, second = index.observations[a], index.observations[b]
    return first.unit == second.unit and (
        first.key == second.key or first.record.facets == second.record.facets
    )


def _is_alternative(search: Search, at: int, other: int, said: Terms, is_sibling: bool) -> bool:
    """Tell whether the words cover a name that sets an observation apart, rather than brush against one."""
    index = search.index
    observation, match = index.observations[at], index.observations[other]
    held = index.holds(said, np.array([at, other]))
    gained = {
        term for term, (has, had) in zip(said, held, strict=True) if has and not had and said[term] >= 0.35
    }
    stored, shared = index.terms_of(at), index.terms_of(other)
    key = key_terms(observation.key, "", "")
    if gained <= index.key_terms_of(at) - key:
        return observation.record is match.record or match in observation.members
    if any(term not in stored and term[0] != LOOSE for term in gained):
        return True  # by a name that a table taught
    if observation.key != match.key and not _is_covered(key - (shared if is_sibling else set()), said):
        return False
    return any(
        gained & name and _is_covered(name - shared, said)
        for name in (key, *map(facet_terms, observation.record.facets))
    )


def _is_covered(name: frozenset[str], said: Terms) -> bool:
    spelled = {
        term
        for term in name - GENERIC
        if term[0] != MARK
        and not any(term != part and term.startswith(part) and len(term) > len(part) + 2 for part in name)
    }
    return 2 * sum(said.get(term, 0.0) >= 0.3 for term in spelled) >= min(len(spelled), 4) > 0


def _explains(search: Search, at: int, said: Terms) -> bool:
    """Tell whether an observation accounts for most of the number's own words."""
    own = [
        word
        for word in dict.fromkeys(words(search.statement.own_words))
        if word not in GENERIC and len(word) > 1
    ]
    return 2 * int(search.index.holds(own, np.array([at])).sum()) > len(own) - (
        search.statement.place is None
    )


def named_values(search: Search, weighing: Weighing) -> list[Rival]:
    """Return the observations that best fit a subject whose value nothing holds. Several mean a tie."""
    index, statement = search.index, search.statement
    is_open = bool(weighing.expected) or statement.bound in (Bound.ABOVE, Bound.BELOW)
    view, rated = _contenders(search, weighing, 1e30 if is_open else LIKE_SIZE, 0.6)
    best = {
        index.values[view.ids[place]]: place
        for place in np.flatnonzero(rated >= rated.max(initial=0) - 0.2)[::-1]
    }
    rivals = [
        Rival(int(view.ids[place]), float(view.factors[place]), False) for place in sorted(best.values())
    ]
    if len(rivals) != 1 or view.costs[0] > 0.2:
        return rivals
    own_terms = index.terms_of(rivals[0].at)
    aligned = sum(weight for term, weight in weighing.expected.items() if term in own_terms)
    if rated[0] >= CLEAR_FIT and _is_spelled_out(search, rivals[0].at, weighing.said):
        return [rivals[0]._replace(is_clear=True)]
    is_aligned = aligned >= max(CLEAR_ALIGNMENT, 0.85 * sum(weighing.expected.values()))
    return [rivals[0]._replace(is_clear=is_aligned, is_aligned=is_aligned)]


def names_key(search: Search, at: int, said: Terms) -> bool:
    return _is_covered(
        key_terms(search.index.observations[at].key, "", ""), {t: w for t, w in said.items() if w >= 0.7}
    )


def _is_spelled_out(search: Search, at: int, said: Terms) -> bool:
    """Tell whether the words name the key, and each facet in which the observation differs from its peers."""
    index, statement = search.index, search.statement
    observation = index.observations[at]
    is_plain = statement.part is Part.VALUE and statement.bound is not Bound.ABOUT and not search.is_change
    if (
        not is_plain
        or index.costs[at] > 0.1
        or observation.statistic not in ("", "last")
        or statement.sentence.tentative
    ):
        return False
    key = set(words(observation.key)) - GENERIC
    if not key or any(said.get(term, 0.0) < 0.7 for term in key) or not _explains(search, at, said):
        return False
    peers = [index.observations[peer].record.facets for peer in index.with_key_of(at)[:200].tolist()]
    telling = set(observation.record.facets) - set(observation.record.facets).intersection(*peers)
    return all(
        any(said.get(term, 0.0) >= 0.6 for term in facet_terms(f))
        for f in telling
        if f.kind is not FacetKind.INDEX
    )
