"""Turns mentions into evidence, and into words that a person can follow to the page."""

from collections.abc import Sequence

from tieout.matching.passages.hearing import Figure, Hearing
from tieout.matching.passages.mentions import Mention
from tieout.matching.passages.scope import Scope
from tieout.matching.passages.weighing import Finding, Weigher
from tieout.matching.repeats import line_of
from tieout.model.citation import Reference
from tieout.model.judgement import Candidate
from tieout.model.observation import Observation, Record
from tieout.model.report import Origin
from tieout.model.retrieval import Extent
from tieout.numbers.rounding import shown

_QUOTE_MARGIN = 140
_MOST_NAMED = 3
_MOST_CANDIDATES = 3


def observation_of(mention: Mention) -> Observation:
    excerpt, amount = mention.excerpt, mention.amount
    origin: Origin = "retrieved" if excerpt.is_retrieved else "supplied"
    low, high = max(0, amount.start - _QUOTE_MARGIN), amount.end + _QUOTE_MARGIN
    return Observation(
        amount.quantity.value,
        mention.column or "",
        Record(
            excerpt.source, (), "generated" if excerpt.extent is Extent.SYNTHESIS else origin, url=excerpt.url
        ),
        _locator(mention),
        "…" * (low > 0) + mention.sentence[low:high] + "…" * (high < len(mention.sentence)),
        amount.quantity.unit,
        in_prose=True,
    )


def _locator(mention: Mention) -> str:
    excerpt = mention.excerpt
    lines = excerpt.text.count("\n", 0, mention.offset)
    if excerpt.line is not None:
        place = f"line {excerpt.line + lines}"
    else:
        place = ", ".join(filter(None, (excerpt.locator, f"text line {lines + 1}" * (lines > 0)))) or "text"
    return f"{place}, column {mention.column}" if mention.column else place


def named(mention: Mention) -> str:
    place = f"{mention.excerpt.source} {_locator(mention)}"
    is_a_page = mention.excerpt.url and mention.excerpt.extent is not Extent.SYNTHESIS
    return f"{mention.excerpt.url} ({place})" if is_a_page else place


def spelled(mention: Mention) -> str:
    return mention.sentence[mention.amount.start : mention.amount.end]


def has(hit: Figure) -> str:
    """Return "https://… (file, place) has $5.3 billion"."""
    mention = hit.mention
    converted = f" (× {shown(hit.factor)} = {shown(hit.value)})" if hit.factor != 1 else ""
    return f"{named(mention)} has {spelled(mention)}{converted}"


def instead(rival: Figure, is_clear: bool) -> str:
    return f"{has(rival)} {'for this subject' if is_clear else 'and is nearest by subject'}"


def why_not(finding: Finding) -> str:
    """Say why the figure that has the value does not back it."""
    if finding.owner:
        return f"which line {line_of(finding.owner)} gives to another subject"
    return finding.fault.value if finding.fault else "but not in the cited page"


def candidates(
    hearing: Hearing, weigher: Weigher, cited: Finding, anywhere: Finding
) -> tuple[Candidate, ...]:
    """Return the figures that fit the subject best, and the best with the value, each with why it lost."""
    rivals = hearing.cited.rivals if hearing.scope.is_binding else hearing.pages.rivals
    ranked = sorted(rivals, key=lambda rival: -weigher.scales.fit(rival.likeness))
    meant = next((finding.rival for finding in (cited, anywhere) if finding.is_clear), None)
    found: dict[Mention, tuple[Figure, bool, str]] = {}
    for rival in (rival for rival in ranked[:_MOST_CANDIDATES] if rival.likeness.coverage):
        fits = "is the figure for this subject" if rival is meant else _shares(rival.likeness.coverage)
        found[rival.mention] = rival, False, f"{fits}, but has another value"
    for finding in (anywhere, cited):
        if finding.hit:
            found[finding.hit.mention] = finding.hit, True, f"has the value, {why_not(finding)}"
    return tuple(
        Candidate(observation_of(figure.mention), figure.value, has_value, why)
        for figure, has_value, why in sorted(found.values(), key=lambda f: -weigher.scales.fit(f[0].likeness))
    )


def _shares(coverage: float) -> str:
    return f"has {'most' if coverage > 0.5 else 'some'} of the subject's words"


def lacking(scope: Scope) -> str:
    """Say that the cited pages do not back the number, and how much of them there was to read."""
    pages = _listed(
        [*dict.fromkeys(excerpt.url or excerpt.title or excerpt.source for excerpt in scope.saved)]
    )
    if scope.has_snippets_only:
        return f"only a snippet of the cited page ({pages}) was saved, and it does not back this value"
    return f"the cited page ({pages}) does not back this value"


def not_supplied(references: Sequence[Reference]) -> str:
    pages = _listed([reference.url for reference in references])
    return f"the text of the cited page ({pages}) was not supplied"


def route(steps: Sequence[Mention]) -> str:
    return f"its route is {' → '.join(map(named, steps))} → this text"


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
