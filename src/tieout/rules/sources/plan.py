"""Says of each planned section whether it is supported, honestly empty, or filled without evidence."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from tieout.claims.extraction import Section
from tieout.model.report import PlannedSection
from tieout.model.retrieval import Extent
from tieout.patterns import lazy_regex
from tieout.rules.facts import Facts
from tieout.rules.sources.pages import Pages
from tieout.sources.outcome import NO_EVIDENCE
from tieout.text.terms import CJK, terms, words

_Status = Literal["supported", "empty", "unsupported", "missing"]
_ALIKE = 0.6
_ADMITS_NOTHING_FOUND = lazy_regex(
    rf"{NO_EVIDENCE}|\bno (?:\w+ ){{0,3}}(?:evidence|sources?|data|stud(?:y|ies)|surveys?|information)\b"
    r"[^.]{0,60}\b(?:found|available|located|retrieved)\b|\b(?:found no|(?:did|could) not find)\b"
    r"|未找到|没有找到|見つかりません|찾지 못",
    re.IGNORECASE,
)
_FRAME = lazy_regex(
    r"[\W\d]*(?:introduction|(?:executive )?summary|abstract|conclusions?|"
    r"scope|method(?:s|ology)?|limitations|"
    r"recommendations|next steps|引言|摘要|结论|总结|はじめに|まとめ|서론|결론)\W*",
    re.IGNORECASE,
)
_REFERENCES = lazy_regex(r"[\W\d]*(?:references|sources|bibliography|works cited|参考文献)\W*", re.IGNORECASE)


class _Written(NamedTuple):
    facts: Facts
    pages: Pages
    sections: list[Section]
    """A section with those under it."""


def judge_plan(titles: Sequence[str], documents: Sequence[Facts]) -> tuple[PlannedSection, ...]:
    written = [part for facts in documents for part in _written(facts)]
    wanted, headings = list(map(_words, titles)), [_words(part.sections[0].title) for part in written]
    pairs = sorted(
        (-likeness, planned, at)
        for planned, title in enumerate(wanted)
        for at, heading in enumerate(headings)
        if (likeness := _likeness(title, heading)) >= _ALIKE
    )
    # The best pairs come first, and a heading answers for one planned section only.
    chosen: dict[int, int] = {}
    for _, planned, at in pairs:
        if planned not in chosen and at not in chosen.values():
            chosen[planned] = at
    return tuple(
        _judge(title, written[chosen[at]])
        if at in chosen
        else PlannedSection(title=title, status="missing", reason="no heading matches it", line=None)
        for at, title in enumerate(titles)
    )


def is_fulfilled(plan: Sequence[PlannedSection]) -> bool:
    return all(section.status in ("supported", "empty") for section in plan)


def _written(facts: Facts) -> list[_Written]:
    sections, pages = facts.claims.sections, Pages(facts)
    found = []
    for at, section in enumerate(sections):
        end = next(
            (end for end in range(at + 1, len(sections)) if sections[end].depth <= section.depth), None
        )
        if section.title:
            found.append(_Written(facts, pages, sections[at:end]))
    # A title that spans the report would lend its support to any section on the same topic.
    return found[1:] if len(found) > 1 and len(found[0].sections) == len(found) else found


def _words(title: str) -> set[str]:
    title = re.sub(r"^\W*(?:(?:section|part) )?(?:[\d.]+|[IVX]+\.)[:.)]? ", "", title, flags=re.IGNORECASE)
    others = (term for term in terms(title) if re.match(f"[#{CJK}]", term))
    return {*words(title), *others} or {title.lower()}


def _likeness(title: set[str], heading: set[str]) -> float:
    """One may say more than the other, as long as they do not each say something else."""
    shared = len(title & heading)
    return 0.6 * shared / min(len(title), len(heading)) + 0.4 * shared / len(title | heading)


def _judge(title: str, part: _Written) -> PlannedSection:
    facts, heading = part.facts, part.sections[0]
    line = heading.span.source.line_and_column(heading.span.start)[0]
    verdicts = [
        facts.judgements[s] for section in part.sections for s in section.statements if s.kind == "result"
    ]
    held, unchecked = sum(j.passed for j in verdicts), sum(j.verdict == "unchecked" for j in verdicts)
    prose = " ".join(sentence.text for section in part.sections for sentence in section.sentences)
    cited = {reference for section in part.sections for reference in section.cited}
    read = sum(
        any(e.extent is not Extent.NONE for e in part.pages.named_by(reference)) for reference in cited
    )
    if verdicts:
        reason = f"figures that hold: {held} of {len(verdicts)}"
        reason += f"; {unchecked} could not be checked" if unchecked else ""
        status: _Status = "supported" if 2 * held > len(verdicts) else "unsupported"
        return PlannedSection(title=title, status=status, reason=reason, line=line)
    if _ADMITS_NOTHING_FOUND.search(prose) and (NO_EVIDENCE.lower() in prose.lower() or len(prose) < 400):
        status, reason = "empty", "it says that no evidence was found"
    elif read:
        status, reason = "supported", f"no figures to check; retrieved sources that it cites: {read}"
    elif _REFERENCES.fullmatch(heading.title) or (prose and _FRAME.fullmatch(heading.title)):
        status, reason = "supported", "it frames the report, and gives no figures"
    elif prose:
        status, reason = "unsupported", "it has text, but no figure and no retrieved source"
    else:
        status, reason = "missing", "its heading has no text under it"
    return PlannedSection(title=title, status=status, reason=reason, line=line)
