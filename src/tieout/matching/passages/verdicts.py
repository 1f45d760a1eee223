"""One statement's verdict: first what it cites, then every other page, then what a model wrote."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from tieout.matching.passages import reasons
from tieout.matching.passages.hearing import Figure, Hearing, Pool
from tieout.matching.passages.mentions import Mention
from tieout.matching.passages.mismatches import Fault
from tieout.matching.passages.reasons import observation_of
from tieout.matching.passages.weighing import Finding, Weigher
from tieout.model.judgement import Doubt, Judgement
from tieout.model.retrieval import Excerpt
from tieout.model.statement import Bound

SURE = 2.0
"""In log odds. To say that a number came from another page or from a model, it must fit there this well."""
DOUBTED = -2.0
"""A page with the value that lost by less than this is reason enough not to accuse."""
ON_THE_SUBJECT = 0.3
"""A rival with a smaller share of the statement's own words is not worth showing as its evidence."""


def judge(hearing: Hearing, weigher: Weigher) -> tuple[Judgement, Figure | None]:
    """Return the judgement, and the figure that backs the statement if one does."""
    inquiry, scope = hearing.inquiry, hearing.scope
    cited = weigher.weigh(inquiry, hearing.cited)
    anywhere = cited if cited.backing else weigher.weigh(inquiry, hearing.pages)
    hit = anywhere.backing
    if hit and (cited.backing or not scope.is_binding or scope.may_include(hit.mention.excerpt)):
        return _verified(hit), hit
    finding = cited if scope.is_binding or cited.hit or (cited.is_clear and not anywhere.hit) else anywhere
    if scope.is_binding and (hit or (scope.missing and not _shown_rival(cited))):
        judgement = _not_where_cited(hearing, cited, anywhere)
    else:
        judgement = _failed(hearing, finding)
    if steps := _route(hearing, weigher):
        if judgement.verdict != "unchecked" and max(cited.odds, anywhere.odds) < DOUBTED:
            judgement = _generated(steps, _shown_rival(finding) or _shown_rival(anywhere))
        else:
            reason = f"{judgement.reason}; {reasons.route(steps)}"
            judgement = replace(judgement, reason=reason, route=tuple(map(observation_of, steps)))
    return replace(judgement, candidates=reasons.candidates(hearing, weigher, cited, anywhere)), None


def _verified(hit: Figure) -> Judgement:
    support = observation_of(hit.mention)
    return Judgement(
        verdict="verified", reason=reasons.has(hit), support=support, factor=hit.factor, exact=hit.value
    )


def _shown_rival(finding: Finding) -> Figure | None:
    rival = finding.rival
    is_telling = finding.is_clear or finding.fault in (Fault.RIVAL, Fault.OTHER_NAME)
    return rival if rival and (is_telling or rival.likeness.coverage >= ON_THE_SUBJECT) else None


def _not_where_cited(hearing: Hearing, cited: Finding, anywhere: Finding) -> Judgement:
    scope, elsewhere, rival = hearing.scope, anywhere.backing, _shown_rival(cited)
    support = observation_of(elsewhere.mention) if elsewhere else None
    but = f"; {reasons.has(elsewhere)}" if elsewhere else ""
    if scope.missing:
        return Judgement(
            verdict="unchecked",
            reason=reasons.not_supplied(scope.missing) + but,
            support=support,
            doubt=Doubt.CITATION,
        )
    is_clear = not cited.hit and _is_surely_from_elsewhere(hearing, anywhere)
    return Judgement(
        verdict="misattributed" if is_clear else "unsupported",
        reason=reasons.lacking(scope)
        + but
        + (f"; {reasons.instead(rival, cited.is_clear)}" if rival else ""),
        support=support,
        rival=observation_of(rival.mention) if rival else None,
        doubt=Doubt.CITATION,
    )


def _is_surely_from_elsewhere(hearing: Hearing, anywhere: Finding) -> bool:
    """A snippet may have lost a figure that its page has, and one marker may serve a whole sentence."""
    scope, hit = hearing.scope, anywhere.backing
    return (
        hit is not None
        and hit.is_exact
        and anywhere.odds >= SURE
        and not scope.has_snippets_only
        and scope.is_apart_from(hit.mention.excerpt)
        and not _shows_its_digits(hearing, scope.saved)
    )


def _shows_its_digits(hearing: Hearing, excerpts: Sequence[Excerpt]) -> bool:
    """Tell whether a page has the number's digits, perhaps in a shape that was not read as a number."""
    statement = hearing.inquiry.statement
    digits = re.search(r"\d[\d,.]+\d", statement.sentence.text[slice(*statement.extent)])
    if digits is None:
        return False
    alone = re.compile(rf"{re.escape(digits[0])}(?<![\d.].{{{len(digits[0])}}})(?!\d)")
    return any(alone.search(excerpt.text) for excerpt in excerpts)


def _failed(hearing: Hearing, finding: Finding) -> Judgement:
    scope, hit, fault, rival = hearing.scope, finding.hit, finding.fault, _shown_rival(finding)
    is_clear = finding.is_clear and hearing.inquiry.statement.bound is Bound.EXACT and not scope.missing
    if rival and not hit and _shows_its_digits(hearing, [rival.mention.excerpt]):
        is_clear = False
    parts = [reasons.lacking(scope)] if scope.is_binding else [] if hit else ["no source holds this value"]
    if hit:
        parts.append(f"{reasons.has(hit)}, {reasons.why_not(finding)}")
    if rival:
        parts.append(reasons.instead(rival, is_clear))
    doubt = Doubt.ABSENT if not fault else Doubt.COINCIDENCE if fault is Fault.CHANCE else Doubt.RIVAL
    return Judgement(
        verdict="unsupported" if not is_clear else "misattributed" if hit else "contradicted",
        reason="; ".join(parts),
        support=observation_of(hit.mention) if hit else None,
        rival=observation_of(rival.mention) if rival else None,
        corrected=rival.value if rival and is_clear else None,
        doubt=Doubt.CITATION if scope.is_binding else doubt,
    )


def _route(hearing: Hearing, weigher: Weigher) -> list[Mention]:
    """Return where a model wrote the number: in a vendor's synthesis first, and then in the agent's notes."""
    steps: dict[tuple[int, str], Mention] = {}
    for stage, hits in enumerate((hearing.in_syntheses, hearing.in_notes)):
        for hit in hits:
            found = weigher.weigh(hearing.inquiry, Pool([hit], []))
            if found.backing and hit.is_exact and found.odds >= SURE:
                steps.setdefault((stage, hit.mention.excerpt.source), hit.mention)
    return [steps[key] for key in sorted(steps)]


def _generated(steps: list[Mention], rival: Figure | None) -> Judgement:
    truth = f"; {reasons.has(rival)}" if rival else ""
    return Judgement(
        verdict="generated",
        reason=f"no page backs it, and a model wrote it: {reasons.route(steps)}{truth}",
        support=observation_of(steps[0]),
        route=tuple(map(observation_of, steps[1:])),
        rival=observation_of(rival.mention) if rival else None,
        doubt=Doubt.CITATION,
    )
