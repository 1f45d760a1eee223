"""What speaks for and against a number's best match, as the figures that the review weighs.

Each is capped where more of it says nothing more. After a change here, run `benchmarks/fit_review.py`.
"""

import math
from collections.abc import Mapping

from tieout.matching.review.cases import SPAN, Case, clipped, owners
from tieout.matching.review.standing import CUES, TAKEN, Standing
from tieout.model.judgement import Doubt
from tieout.model.report import ACCUSING
from tieout.model.statement import IN_CONTEXT, LABEL, Bound, Part, Statement
from tieout.numbers.rounding import roundness
from tieout.numbers.scanner import Ints

FREE = 0.3
"""A rival is free if no other number of the sentence or table has taken more of it than this."""
_SHOWN = (
    "expected by its table",
    "suggested by its neighbours",
    "meant by its words elsewhere",
    "record of its neighbours",
    "file of its neighbours",
    "key reported elsewhere",
    "unlikely to be reported",
    "computed",
    "guessed unit",
    "share of its key named",
    "whole names named",
    "a sibling's name named",
    "a sibling's number named",
)


def signs_of(case: Case, cases: Mapping[Statement, Case]) -> dict[str, float]:
    standing = case.standing
    field, match, rivals = standing.field, standing.match, standing.rivals
    is_free = field.cues[rivals, TAKEN] < FREE
    return {
        **_of_the_hearing(case),
        **_of_the_number(case),
        "odds over its rivals": case.hold,
        "odds against it": min(case.hold, 0.0),
        "odds against a rare value": min(case.hold, 0.0) * min(case.rarity, SPAN),
        "match by score": clipped(standing.scores[match] / 2),
        "match by words": clipped(standing.by_words[match] / 2),
        "match by placing": clipped(standing.by_placing[match] / 2),
        "the subject fits something else": min(field.docket.best_anywhere - field.docket.rough[match], 3.0),
        **{f"match: {cue}": field.cues[match, CUES.index(cue)] for cue in _SHOWN},
        **_against("rival", standing, rivals),
        **_against("free sibling", standing, rivals[is_free & case.is_sibling[rivals]]),
        **_of_claimants(case, cases),
        **_of_the_rival(case),
        "a twin has another value": case.kin.twin,
    }


def _of_the_hearing(case: Case) -> dict[str, float]:
    return {
        "heard: a rival": case.outcome.judgement.doubt is Doubt.RIVAL,
        "heard: a coincidence": case.outcome.judgement.doubt is Doubt.COINCIDENCE,
        "heard: accused": case.outcome.judgement.verdict in ACCUSING,
        "fit": max(-1.0, min(case.outcome.fit, 4.0)),
        "fit up to one word": max(-1.0, min(case.outcome.fit, 1.0)),
        "rarity": case.rarity,
        "rarity up to one in twenty": min(case.rarity, 3.0),
    }


def _of_the_number(case: Case) -> dict[str, float]:
    statement, field = case.statement, case.standing.field
    quantity, view, match = statement.quantity, case.standing.view, case.standing.match
    gap = abs(view.sizes[match] - abs(quantity.value)) / quantity.step
    return {
        "digits": min(math.log10(max(abs(quantity.value) / roundness(quantity), 1.0)), 4.0),
        "a landmark": abs(quantity.value) in (0, 1, 100),
        "stored to the digit": gap < 1e-6,
        "not rounded as usual": gap > 0.5001,
        "a change": field.docket.is_change,
        "a count": quantity.whole and quantity.unit is None,
        "hedged": statement.bound is not Bound.EXACT,
        "tentative": statement.sentence.tentative,
        "a spread": statement.part is Part.SPREAD,
        "company": field.company[0],
        "company in the document": field.company[1],
        "own words unknown": field.docket.unknown_words,
    }


def _of_the_rival(case: Case) -> dict[str, float]:
    standing, first = case.standing, case.standing.rivals[:1].tolist()
    return {
        "rivals": math.log1p(len(standing.rivals)),
        "a clear rival": sum(case.share_of(at) * -min(case.hold, 0.0) for at in first),
        "rival by score": max((clipped(standing.scores[at] / 2) for at in first), default=-1.0),
        "rival by words": max((clipped(standing.by_words[at] / 2) for at in first), default=-1.0),
        "rival is a sibling": any(case.is_sibling[at] for at in first),
    }


def _against(name: str, standing: Standing, rivals: Ints) -> dict[str, float]:
    """Return by how much the match leads the first of some rivals."""
    leads = {
        "lead": standing.scores,
        "lead by words": standing.by_words,
        "lead by placing": standing.by_placing,
        "rough lead": standing.field.docket.rough,
    }
    found = {
        f"{name}: {what}": clipped(scores[standing.match] - scores[rivals[0]]) if len(rivals) else SPAN / 2
        for what, scores in leads.items()
    }
    better = (standing.by_words[rivals] - standing.by_words[standing.match]).max(initial=0)
    return found | {f"{name}: better words": min(SPAN, better)}


def _apart(statement: Statement, other: Statement) -> float:
    """Return the weight of one number's labels that stand nowhere near another."""
    labels = (term for term, weight in statement.subject.items() if weight >= LABEL)
    return math.log1p(math.fsum(statement.subject[t] for t in labels if other.subject.get(t, 0) < IN_CONTEXT))


def _shared(case: Case, other: Case) -> float:
    """Return how far two numbers' words point to the same observations, the match aside."""
    ours, theirs = case.rival_shares, other.rival_shares
    return math.fsum(min(ours[at], theirs[at]) for at in ours.keys() & theirs.keys())


def _of_claimants(case: Case, cases: Mapping[Statement, Case]) -> dict[str, float]:
    statement, standing, found = case.statement, case.standing, owners(case, cases)
    likeness, place, first = dict(case.kin.claimants), statement.place, found[:1]
    others = [other.statement for other in found]
    dimensions = {None, statement.quantity.dimension}
    return {
        "claimed": any(other.quantity.step == statement.quantity.step for other in others),
        "claimants": math.log1p(len(found)),
        "owner's hold": sum(owner.hold for owner in first),
        "owner's better hold": sum(max(0.0, owner.hold - case.hold) for owner in first),
        "owner's better words": sum(
            clipped(owner.standing.by_words[owner.standing.match] - standing.by_words[standing.match])
            for owner in first
        ),
        "owner has the same match": sum(
            owner.standing.view.ids[owner.standing.match] == standing.view.ids[standing.match]
            for owner in first
        ),
        "a claimant's rivals are its own": max((_shared(case, other) for other in found), default=0.0),
        "a claimant has no better hold": any(other.hold < case.hold + 1 for other in found),
        "a claimant holds it firmly": any(other.hold > 1 for other in found),
        "owner is a cell": sum(owner.statement.place is not None for owner in first),
        "most unlike claimant": max((1 - likeness[other] for other in others), default=0.0),
        "least unlike claimant": min((1 - likeness[other] for other in others), default=0.0),
        "labels that claimants lack": min((_apart(statement, other) for other in others), default=0.0),
        "claimants' labels that it lacks": min((_apart(other, statement) for other in others), default=0.0),
        "claimed in its sentence": not place and any(o.sentence is statement.sentence for o in others),
        "claimed in its passage": not place
        and any(other.sentence.passage == statement.sentence.passage for other in others),
        "claimed in its table": any(place and o.place and o.place.grid is place.grid for o in others),
        "claimed in another unit": len(dimensions) == 2
        and any(other.quantity.dimension not in dimensions for other in others),
    }
