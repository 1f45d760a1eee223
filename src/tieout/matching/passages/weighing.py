"""Whether a figure with a statement's value backs it, and whether a rival is plainly the figure meant."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tieout.matching.passages.hearing import SAME_VALUE, Figure, Hearing, Pool
from tieout.matching.passages.inquiry import Inquiry
from tieout.matching.passages.mismatches import Fault, mismatch
from tieout.matching.passages.ownership import AS_WELL, Ownership
from tieout.matching.passages.weights import Scale
from tieout.model.statement import Statement

MOST_LEAD = 8.0
"""In log odds. Words mislead too often for any lead to count for more."""
LEAST_CHANCE = 1e-3
"""A value that is rarer still may as well have been copied from the wrong place."""


class Backing(NamedTuple):
    """What speaks for a figure with the statement's value. More is better throughout."""

    fit: float
    fit_in_translation: float
    companions: float
    companions_around: float
    in_order: float
    names: float
    foreign_name: float
    compared_with: float
    year: float
    reading: float
    behind_free_rival: float
    """How much better a figure fits that no other statement reports."""
    behind_on_its_page: float
    behind_any_on_its_page: float
    """Pages differ honestly, so a rival on the figure's own page counts apart."""
    behind_any_rival: float
    outworded: float
    """How much better a free rival fits by words alone."""
    outworded_beside: float
    """The same for any figure of its own sentence or row."""
    exchanged: float
    """How much better both would fit, if the statement and a neighbour changed figures."""
    ahead: float
    outfitted: float
    """How much better the figure fits another statement, about something else."""
    shared: float
    shared_beside: float
    rarity: float
    crowding: float
    exact: float
    copied: float
    """It was not even rounded."""
    cited: float


class Accusation(NamedTuple):
    """What speaks for a rival being the figure that the statement should have given."""

    fit: float
    coverage: float
    explained: float
    names: float
    foreign_name: float
    year: float
    unit: float
    range: float
    lead: float
    """Over the next rival with another value."""
    free: float
    doubt: float
    """The odds against the figure that has the value, if there is one."""
    shared: float
    absent: float
    cited: float


class Scales(NamedTuple):
    fit: Scale
    backing: Scale
    accusation: Scale


class Finding(NamedTuple):
    """What some of the sources have for a statement."""

    hit: Figure | None = None
    traits: Backing | None = None
    odds: float = -math.inf
    fault: Fault | None = None
    owner: Statement | None = None
    """Another statement, to which the figure seems to belong."""
    rival: Figure | None = None
    accusation: Accusation | None = None
    is_clear: bool = False
    """The rival is plainly the figure that the statement is about."""

    @property
    def backing(self) -> Figure | None:
        return None if self.fault else self.hit


class _Rival(NamedTuple):
    figure: Figure
    fit: float
    in_words: float
    is_free: bool

    @property
    def standing(self) -> float:
        return (self.fit + self.in_words) / 2 - AS_WELL * (not self.is_free)


class Weigher:
    def __init__(self, hearings: Sequence[Hearing], scales: Scales) -> None:
        self.scales = scales
        self._ownership = Ownership(hearings, scales.fit)

    def weigh(self, inquiry: Inquiry, pool: Pool) -> Finding:
        rivals = sorted((self._rival(inquiry, figure) for figure in pool.rivals), key=lambda r: -r.fit)
        findings = (self._weigh_hit(inquiry, hit, rivals, pool.is_cited) for hit in pool.hits)
        found = max(findings, key=lambda finding: (not finding.fault, finding.odds), default=Finding())
        if not rivals:
            return found
        best = max(rivals, key=lambda rival: rival.standing)
        accusation = self._accusation(found, best, rivals, pool.is_cited)
        is_apart = abs(abs(best.figure.value) - inquiry.size) > SAME_VALUE * inquiry.size
        is_clear = is_apart and not found.backing and self.scales.accusation(accusation) > 0
        return found._replace(rival=best.figure, accusation=accusation, is_clear=is_clear)

    def _rival(self, inquiry: Inquiry, figure: Figure) -> _Rival:
        fit = self.scales.fit(figure.likeness)
        is_taken = any(
            other.fit >= (fit - AS_WELL if other.apart else fit + AS_WELL)
            for other in self._ownership.others(inquiry.statement, figure)
        )
        return _Rival(figure, fit, self.scales.fit(figure.likeness.in_words), not is_taken)

    def _weigh_hit(self, inquiry: Inquiry, hit: Figure, rivals: list[_Rival], is_cited: bool) -> Finding:
        likeness, fit = hit.likeness, self.scales.fit(hit.likeness)
        is_translated = inquiry.is_translated(hit.mention)
        if is_translated:
            rivals = [rival for rival in rivals if inquiry.is_translated(rival.figure.mention)]
        free = [rival for rival in rivals if rival.is_free]
        at_home = [r for r in rivals if inquiry.index.share_a_page(r.figure.mention, hit.mention)]
        on_its_page = [rival for rival in at_home if rival.is_free]
        in_words = self.scales.fit(likeness.in_words)
        beside = [
            r
            for r in at_home
            if r.figure.mention.sentence == hit.mention.sentence and r.figure.likeness.unit >= likeness.unit
        ]
        others = [*self._ownership.others(inquiry.statement, hit)]
        owner = max(others, key=lambda other: other.apart * _lead(other.fit + AS_WELL, fit), default=None)

        def behind(among: list[_Rival]) -> float:
            return -_lead(among[0].fit + 1, fit) if among else 0.0

        def outworded(among: list[_Rival]) -> float:
            return -max((_lead(rival.in_words, in_words) for rival in among), default=0.0)

        gains = [self._ownership.gain_by_exchange(inquiry.statement, hit, r.figure) for r in rivals]
        traits = Backing(
            fit=min(fit, 2 * MOST_LEAD) * (not is_translated),
            fit_in_translation=min(fit, 2 * MOST_LEAD) * is_translated,
            companions=likeness.companions + likeness.companions_nearby,
            companions_around=likeness.companions_around,
            in_order=likeness.in_order,
            names=likeness.names_in_passage,
            foreign_name=likeness.foreign_name,
            compared_with=likeness.compared_with,
            year=likeness.year,
            reading=likeness.reading,
            behind_free_rival=behind(free),
            behind_on_its_page=behind(on_its_page),
            outworded=outworded(free),
            outworded_beside=outworded(beside),
            exchanged=-min(MOST_LEAD, max(gains, default=0.0)),
            behind_any_on_its_page=behind(at_home),
            behind_any_rival=behind(rivals),
            ahead=_lead(fit, rivals[0].fit if rivals else 0.0),
            outfitted=-owner.apart * _lead(owner.fit + AS_WELL, fit) if owner else 0.0,
            shared=-max((other.apart for other in others), default=0.0),
            shared_beside=-max(
                (o.apart for o in others if o.is_beside and o.fit > fit - AS_WELL), default=0.0
            ),
            rarity=-math.log(max(hit.chance, LEAST_CHANCE)),
            crowding=-hit.crowding,
            copied=float(math.isclose(abs(hit.value), inquiry.size)),
            exact=float(hit.is_exact),
            cited=float(is_cited),
        )
        odds = self.scales.backing(traits)
        fault = mismatch(inquiry, hit, [rival.figure for rival in rivals]) or (
            None if odds > 0 else _weakest(traits)
        )
        return Finding(hit, traits, odds, fault, owner.statement if owner and fault is Fault.TAKEN else None)

    def _accusation(self, found: Finding, best: _Rival, rivals: list[_Rival], is_cited: bool) -> Accusation:
        likeness = best.figure.likeness
        others = (r.standing for r in rivals if r.figure.value != best.figure.value)
        return Accusation(
            fit=min(best.fit, 2 * MOST_LEAD),
            coverage=likeness.coverage,
            explained=likeness.explained,
            names=likeness.names_in_passage,
            foreign_name=likeness.foreign_name,
            year=likeness.year,
            unit=likeness.unit,
            range=likeness.range,
            lead=math.log1p(_lead(best.standing, max(others, default=0.0))),
            free=float(best.is_free),
            doubt=_lead(0.0, found.odds) if found.hit else 0.0,
            shared=-found.traits.shared if found.traits else 0.0,
            absent=float(not found.hit),
            cited=float(is_cited),
        )


def _lead(ahead: float, behind: float) -> float:
    return min(MOST_LEAD, max(0.0, ahead - behind))


def _weakest(traits: Backing) -> Fault:
    """Name what speaks most against a figure that did not pass."""
    if min(traits.outfitted, traits.shared_beside * AS_WELL) <= min(-AS_WELL, traits.behind_free_rival):
        return Fault.TAKEN
    if traits.behind_any_rival < -AS_WELL or min(traits.outworded_beside, traits.exchanged) < -AS_WELL / 2:
        return Fault.RIVAL
    return Fault.OTHER_SUBJECT if traits.foreign_name or traits.names else Fault.CHANCE
