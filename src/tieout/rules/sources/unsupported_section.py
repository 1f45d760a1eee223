"""unsupported-section: a section of a research report gives several figures, and none has backing."""

import re
from collections.abc import Iterator

from tieout.model.statement import Statement
from tieout.patterns import lazy_regex
from tieout.rules.facts import Breach, Facts
from tieout.rules.sources.pages import of_the_writer, quoted

_SEVERAL = 3
_UNBACKED = frozenset({"unsupported", "generated", "contradicted"})
_PROPOSES = lazy_regex(
    r"\b(?:recommend(?:ations?|ed)|next steps|action (?:plan|items)|(?:implementation|migration|rollout) "
    r"(?:plan|roadmap)|worked example|illustrative|hypothetical)\b|建议|行动计划",
    re.IGNORECASE,
)
_SUPPOSES = lazy_regex(r"(?:Assum(?:e|ing)|Suppose|Imagine)\b|假设")


def check(facts: Facts) -> Iterator[Breach]:
    if not _is_research_report(facts):
        return
    for section in facts.claims.sections:
        results = [statement for statement in section.statements if statement.kind == "result"]
        if results and (_PROPOSES.search(section.title) or _SUPPOSES.match(results[0].sentence.text)):
            # Targets and assumptions are the writer's own, and keep their verdicts.
            results = [statement for statement in results if statement.cites_directly]
        figures = {statement.quantity.value for statement in results if statement.partner is None}
        if len(figures) >= _SEVERAL and all(facts.judgements[s].verdict in _UNBACKED for s in results):
            where = f"the section {quoted(section.title)}" if section.title else "the text"
            span = section.span if section.title else results[0].span
            yield Breach(span, f"{where} gives {len(figures)} figures, and no source backs any of them")


def _is_research_report(facts: Facts) -> bool:
    """A paper's own results may lie in files that were not supplied, whatever its author looked up."""
    results = [statement for statement in facts.statements if statement.kind == "result"]
    return (
        any(excerpt.is_retrieved for found in of_the_writer(facts.retrievals) for excerpt in found.excerpts)
        and 4 * sum(statement.about_own_work for statement in results) <= len(results)
        and not any(_was_measured(facts, statement) for statement in results)
    )


def _was_measured(facts: Facts, statement: Statement) -> bool:
    judgement = facts.judgements[statement]
    return (
        judgement.passed and judgement.support is not None and judgement.support.record.origin == "measured"
    )
