"""Gives each number the tolerance that the configuration sets for its metric or its file."""

from msgspec.structs import replace

from tieout.claims.extraction import Claims
from tieout.model.document import Document
from tieout.model.statement import LABEL, Statement
from tieout.policy.choice import Policy
from tieout.text.terms import terms, words


def with_tolerances(document: Document, claims: Claims, policy: Policy) -> Claims:
    """Of the entries that fit a number, the last counts."""
    entries = policy.configuration.tolerance_for[::-1]
    if not entries:
        return claims
    in_file = {
        source: [
            entry
            for entry in entries
            if entry.file is None or any(policy.covers([entry.file], n) for n in (source.name, document.name))
        ]
        for source in {statement.span.source for statement in claims.statements}
    }
    now: dict[Statement, Statement] = {}
    for old in claims.statements:
        fitting = (e.tolerance for e in in_file[old.span.source] if e.metric is None or _names(old, e.metric))
        partner = old.partner and now.get(old.partner, old.partner)
        now[old] = replace(old, tolerance=next(fitting, None), partner=partner)
    sections = [s._replace(statements=[now[old] for old in s.statements]) for s in claims.sections]
    return claims._replace(statements=list(now.values()), sections=sections)


def _names(statement: Statement, metric: str) -> bool:
    """The metric must stand in the number's own clause or headers, with its numbers, as in "top-5"."""
    own = terms(statement.own_words)
    wanted = [*words(metric), *(term for term in terms(metric) if term[0] == "#")]
    return bool(wanted) and all(term in own or statement.subject.get(term, 0.0) >= LABEL for term in wanted)
