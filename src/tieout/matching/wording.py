"""Whether a statement's words name an observation, or only brush against it."""

import numpy as np

from tieout.matching.costs import SHORT_SERIES_COST
from tieout.matching.facet_terms import LOOSE, MARK, facet_terms, key_terms
from tieout.matching.index import Index
from tieout.matching.search import Search
from tieout.model.observation import FacetKind
from tieout.model.statement import IN_CONTEXT, OWN_WORD, Bound, Part, Terms
from tieout.numbers.units import UNITS
from tieout.text.cues import CHANGE
from tieout.text.terms import GENERIC, terms, words


def is_comparable(search: Search, at: int, other: int, said: Terms) -> bool:
    """Tell whether an observation is the kind of thing that the match is."""
    index = search.index
    observation, match = index.observations[at], index.observations[other]
    if search.statement.part is Part.DENOMINATOR and (observation.key != match.key or observation.statistic):
        return False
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
        observation.record is match.record
        or (index.costs[other] >= SHORT_SERIES_COST and match in observation.members)
    )


def is_alternative(search: Search, at: int, other: int, said: Terms, is_sibling: bool) -> bool:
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
    """Tell whether the words have half of a name's own words; its phrases, units and loose digits aside."""
    has_compound = any(term[0].isalpha() and term[-1].isdigit() for term in name)
    spelled = {
        term
        for term in name - GENERIC
        if term[0] != MARK
        and (term not in UNITS or len(term) > 3)
        and not (has_compound and (len(term) == 1 or term[0] == "#") and term not in said)
        and not any(
            term != part and term.startswith(part) and len(term) > len(part) + 2 and not term[-1].isdigit()
            for part in name
        )
    }
    return 2 * sum(said.get(term, 0.0) >= IN_CONTEXT for term in spelled) >= min(len(spelled), 4) > 0


def explains(search: Search, at: int) -> bool:
    """Tell whether an observation accounts for most of the number's own words."""
    own = [
        word
        for word in dict.fromkeys(words(search.statement.own_words))
        if word not in GENERIC and len(word) > 1
    ]
    return 2 * int(search.index.holds(own, np.array([at])).sum()) > len(own) - (
        search.statement.place is None
    )


def names_key(search: Search, at: int, said: Terms) -> bool:
    return _is_covered(
        key_terms(search.index.observations[at].key, "", ""), {t: w for t, w in said.items() if w >= 0.7}
    )


def is_spelled_out(search: Search, at: int, said: Terms) -> bool:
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
    if not key or any(said.get(term, 0.0) < 0.7 for term in key) or not explains(search, at):
        return False
    peers = [index.observations[peer].record.facets for peer in index.with_key_of(at)[:200].tolist()]
    telling = set(observation.record.facets) - set(observation.record.facets).intersection(*peers)
    return all(
        any(said.get(term, 0.0) >= 0.6 for term in facet_terms(f))
        for f in telling
        if f.kind is not FacetKind.INDEX
    )
