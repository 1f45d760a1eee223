"""The pipeline: documents to claims, evidence to observations, then matching, rules and policy."""

import math
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from tieout.claims.extraction import Claims, extract
from tieout.documents.loading import read_document
from tieout.errors import TieoutError
from tieout.evidence.collection import collect
from tieout.matching.matcher import match
from tieout.model.report import Report, Skipped
from tieout.model.statement import Statement
from tieout.numbers.rounding import interval
from tieout.policy.decision import decide, published_interval, score
from tieout.policy.unchecked import is_of_other_work, with_gaps
from tieout.reporting import claims_of
from tieout.rules.facts import Facts
from tieout.rules.registry import findings
from tieout.text.terms import terms

StrPath = str | os.PathLike[str]


def check(
    documents: StrPath | Iterable[StrPath],
    *,
    evidence: StrPath | Iterable[StrPath] | None = None,
    tolerance: float = 0.0,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Check every number of the documents against the evidence.

    `evidence` names files or folders; without it, the data files under each document's folder are used.
    `tolerance` is a relative slack beyond rounding: 0.001 allows 0.1%.
    `progress` is called with the bytes of evidence read so far, and the total.

    Raises `TieoutError` for a missing path or an unreadable document. An unreadable evidence file is
    listed in the report's `skipped` instead.
    """
    if not (math.isfinite(tolerance) and 0 <= tolerance < 1):
        raise TieoutError(f"tolerance must be at least 0 and below 1, not {tolerance}")
    paths = _paths(documents)
    if not paths:
        raise TieoutError("no document was given")
    read = [read_document(path) for path in paths]
    claims = [extract(document) for document in read]
    statements = [statement for found in claims for statement in found.statements]
    results = [statement for statement in statements if statement.kind == "result"]

    roots = _paths(evidence) if evidence is not None else _paths(path.parent for path in paths)
    collection = collect(
        roots,
        [source for document in read for source in document.sources],
        stated=[bounds for statement in statements for bounds in _worth_keeping(statement, tolerance)],
        anywhere=[published_interval(result.quantity) for result in results],
        data_only=evidence is None,
        progress=progress,
    )
    has_evidence = bool(collection.observations)
    matches = match(
        [found.statements for found in claims], collection.observations, _mentioned(claims), tolerance
    )
    of_other_work = {result for result in results if is_of_other_work(result, matches.judgements[result])}
    judgements = matches.judgements | {
        result: with_gaps(result, matches.judgements[result], collection.unreadable, bool(collection.sources))
        for result in results
    }
    breaches = [
        finding
        for found in claims
        for finding in findings(Facts(found.statements, found.sentences, judgements, collection.observations))
    ]

    skipped = [*(entry for document in read for entry in document.skipped), *collection.skipped]
    if not matches.complete:
        skipped.append(
            Skipped(source="evidence", reason="too many groups of records; statistics were computed for some")
        )
    notes = []
    if evidence is None:
        notes.append(
            "No evidence was named, so the data files under "
            f"{', '.join(map(Path.as_posix, roots))} were used."
        )
    if not has_evidence:
        notes.append("The evidence holds no numbers, so nothing can pass.")
    elif any(judgements[result].passed for result in results):
        notes.append("The evidence was supplied: what it holds was checked, not how it was made.")
    is_complete = has_evidence and all(document.complete for document in read)
    return Report(
        decision=decide([judgements[result] for result in results], breaches, is_complete),
        claims=tuple(claims_of(statements, judgements)),
        findings=tuple(breaches),
        skipped=tuple(dict.fromkeys(skipped)),
        scores=score(results, judgements, collection.occurring, of_other_work),
        sources=tuple(collection.sources),
        notes=tuple(notes),
    )


def _paths(given: StrPath | Iterable[StrPath]) -> list[Path]:
    paths = [given] if isinstance(given, str | os.PathLike) else list(given)
    if "" in paths:
        raise TieoutError("a path is empty")
    return list(dict.fromkeys(map(Path, paths)))


def _worth_keeping(statement: Statement, tolerance: float) -> list[tuple[float, float]]:
    """Return the magnitudes under which a large log could hold a statement's value."""
    low, high = interval(statement.quantity, statement.bound, tolerance)
    if statement.kind == "setting":
        low = high = abs(statement.quantity.value)  # the step that a result names, to the digit
    factors = {1.0, 1 / statement.quantity.scale}
    if (statement.quantity.unit or not statement.quantity.whole) and 1 < high <= 101:
        factors.add(0.01)
    if (unit := statement.quantity.unit) and unit.factors != (1.0,):
        factors |= {unit.factors[-1], unit.factors[-1] * 1000}
    return [(low * factor, high * factor) for factor in factors]


def _mentioned(claims: list[Claims]) -> set[str]:
    found = {term for document in claims for statement in document.statements for term in statement.subject}
    return found.union(*(terms(sentence.text) for document in claims for sentence in document.sentences))
