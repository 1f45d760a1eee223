"""The pipeline: documents to claims, evidence to observations, then matching, rules and policy."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from operator import or_
from pathlib import Path

from tieout.claims.aliases import Aliases
from tieout.claims.extraction import Claims, extract
from tieout.documents.loading import read_document
from tieout.documents.plan import read_plan
from tieout.errors import TieoutError
from tieout.evidence.collection import Collection, Progress, Wanted, collect
from tieout.evidence.files import EvidenceFile
from tieout.evidence.notebooks import add_outputs
from tieout.evidence.occurrence import occurring_in
from tieout.judging import Verdicts, judge_all
from tieout.model.document import Document
from tieout.model.judgement import Judgement
from tieout.model.report import Finding, PlannedSection, Report, Skipped
from tieout.model.retrieval import Link
from tieout.model.run import RunFacts
from tieout.model.statement import Statement
from tieout.numbers.rounding import interval
from tieout.paths import StrPath
from tieout.policy.choice import NO_POLICY, Policy
from tieout.policy.decision import decide, published_interval, score
from tieout.policy.origins import origins_of, refused
from tieout.policy.tolerances import with_tolerances
from tieout.reporting import claims_of
from tieout.rules.facts import Facts
from tieout.rules.registry import apply_rules
from tieout.rules.sources.plan import is_fulfilled, judge_plan
from tieout.runs.record.layout import is_run
from tieout.sourcing import Sources, gather


@dataclass
class Examination:
    """All that a check found. A command may amend it before it asks for the report."""

    documents: list[Document]
    claims: list[Claims]
    collection: Collection
    judgements: dict[Statement, Judgement]
    occurring: set[Statement]
    """The results that the published rule accepts."""
    of_other_work: set[Statement]
    findings: list[Finding]
    skipped: list[Skipped]
    notes: list[str]
    is_complete: bool
    links: Sequence[Link] = ()
    plan: tuple[PlannedSection, ...] = ()
    runs: Sequence[Path] = ()
    held: dict[str, bytes] = field(default_factory=dict)
    """The content of what was given in memory, by name."""
    policy: Policy = NO_POLICY

    @property
    def statements(self) -> list[Statement]:
        return [statement for found in self.claims for statement in found.statements]

    def report(self) -> Report:
        statements = self.statements
        results = [statement for statement in statements if statement.kind == "result"]
        occurring = [result in self.occurring for result in results]
        return Report(
            decision=decide({self.judgements[r].verdict for r in results}, self.findings, self.is_complete),
            claims=tuple(claims_of(statements, self.judgements)),
            findings=tuple(dict.fromkeys(self.findings)),
            skipped=tuple(dict.fromkeys(self.skipped)),
            scores=score(results, self.judgements, occurring, self.of_other_work.intersection(results)),
            sources=tuple(self.collection.sources),
            notes=tuple(self.notes),
            plan=self.plan,
        )


def examine(
    paths: Sequence[Path | Document],
    roots: Sequence[Path],
    *,
    held: Sequence[EvidenceFile] = (),
    runs: Sequence[Path] = (),
    trust: Sequence[StrPath] = (),
    notes: Sequence[Path] = (),
    plan: Path | None = None,
    online: bool = False,
    allow_hosts: Sequence[str] = (),
    data_only: bool = False,
    without: Sequence[Path] = (),
    policy: Policy = NO_POLICY,
    tolerance: float | None = None,
    progress: Progress | None = None,
    read: Callable[[Wanted], Collection] | None = None,
    snapshots: bool = True,
) -> Examination:
    """`read` supplies the evidence in place of `roots`. Without `snapshots`, no cited page is looked up.

    `policy` says how names and numbers are read here; `enforce` applies the rest of it. A `tolerance`
    replaces all of the policy's.
    """
    if tolerance is None:
        tolerance = policy.configuration.tolerance
    else:
        policy = policy.without_tolerances()
    if not (math.isfinite(tolerance) and 0 <= tolerance < 1):
        raise TieoutError(f"tolerance must be at least 0 and below 1, not {tolerance}")
    if allow_hosts and not online:
        raise TieoutError("a host was allowed, but nothing is fetched without --online")
    planned = read_plan(plan) if plan else []
    documents = [path if isinstance(path, Document) else read_document(path) for path in paths]
    aliases = Aliases(policy.configuration.aliases)
    claims = [with_tolerances(document, extract(document, aliases), policy) for document in documents]
    statements = [statement for found in claims for statement in found.statements]

    wanted = wanted_by(documents, statements, tolerance)._replace(progress=progress)
    runs = list(dict.fromkeys([*runs, *filter(is_run, roots)]))
    not_evidence = [*runs, *notes, *without, *filter(None, [plan, policy.file])]
    roots = [root for root in roots if root not in runs]
    collection = read(wanted) if read else collect(roots, wanted, data_only, not_evidence, held)
    add_outputs(documents, wanted, collection)
    recorded = RunFacts()
    if runs:
        from tieout.runs.provenance.evidence import add_runs

        trust = trust or policy.keys(policy.configuration.check.trust)
        recorded = add_runs(runs, trust, wanted, collection)
    elif trust:
        raise TieoutError("a trusted key was given, but no run")
    sources = gather(documents, claims, collection, notes, online, allow_hosts, snapshots)
    occurring = map(or_, collection.occurring, occurring_in(sources.retrievals, wanted.anywhere))
    verdicts = judge_all(claims, collection, sources, tolerance)
    claims, judgements = verdicts.claims, verdicts.judgements
    judgements |= _better_backed(verdicts, collection, sources, tolerance, policy)
    statements = [statement for found in claims for statement in found.statements]

    findings: list[Finding] = []
    facts = [
        Facts(
            document, found, judgements, collection.observations, recorded, sources.retrievals, sources.links
        )
        for document, found in zip(documents, claims, strict=True)
    ]
    off = {rule for rule, setting in policy.configuration.rules.items() if setting == "off"}
    for ruling in (apply_rules(of_document, off) for of_document in facts):
        findings += ruling.findings
        judgements |= ruling.overruled
    sections = judge_plan(planned, facts) if plan else ()

    skipped = [*(entry for document in documents for entry in document.skipped), *collection.skipped]
    if not verdicts.complete:
        skipped.append(
            Skipped(source="evidence", reason="too many groups of records; statistics were computed for some")
        )
    remarks = [*recorded.notes, *sources.remarks]
    has_evidence = bool(collection.observations) or bool(sources.retrievals)
    if not has_evidence:
        remarks.append("The evidence holds no numbers, so nothing can pass.")
    elif any(_rests_on_supplied(judgements[s]) for s in statements if s.kind == "result"):
        remarks.append("The evidence was supplied: what it holds was checked, not how it was made.")
    return Examination(
        documents=documents,
        claims=claims,
        collection=collection,
        judgements=judgements,
        occurring={statement for statement, occurs in zip(statements, occurring, strict=True) if occurs},
        of_other_work=verdicts.of_other_work,
        findings=findings,
        skipped=skipped,
        notes=remarks,
        is_complete=has_evidence and all(d.complete for d in documents) and is_fulfilled(sections),
        links=sources.links,
        plan=sections,
        runs=runs,
        policy=policy,
        held={file.path.as_posix(): file.content or b"" for file in held},
    )


def wanted_by(documents: Sequence[Document], statements: Sequence[Statement], tolerance: float) -> Wanted:
    return Wanted(
        [source for document in documents for source in document.sources],
        stated=[bounds for statement in statements for bounds in _worth_keeping(statement, tolerance)],
        anywhere=[published_interval(statement.quantity) for statement in statements],
    )


def _better_backed(
    verdicts: Verdicts, collection: Collection, sources: Sources, tolerance: float, policy: Policy
) -> dict[Statement, Judgement]:
    """A result whose backing has an origin that may not verify may have another backing too."""
    if not policy.limits_origins:
        return {}
    origins = policy.configuration.origins
    doubtful = refused(verdicts.judgements, origins)
    allowed = [o for o in collection.observations if o.record.origin in origins]
    if not doubtful or not (allowed or ("retrieved" in origins and sources.retrievals)):
        return {}
    again = judge_all(verdicts.claims, replace(collection, observations=allowed), sources, tolerance)
    return {s: found for s in doubtful if (found := again.judgements.get(s)) and found.passed}


def _rests_on_supplied(judgement: Judgement) -> bool:
    return judgement.passed and "supplied" in origins_of(judgement)


def _worth_keeping(statement: Statement, tolerance: float) -> list[tuple[float, float]]:
    """Return the magnitudes under which a large log could hold a statement's value."""
    tolerance = tolerance if statement.tolerance is None else statement.tolerance
    low, high = interval(statement.quantity, statement.bound, tolerance)
    if statement.kind == "setting":
        low = high = abs(statement.quantity.value)  # the step that a result names, to the digit
    factors = {1.0, 1 / statement.quantity.scale}
    if (statement.quantity.unit or not statement.quantity.whole) and 1 < high <= 101:
        factors.add(0.01)
    if (unit := statement.quantity.unit) and unit.factors != (1.0,):
        factors |= {unit.factors[-1], unit.factors[-1] * 1000}
    return [(low * factor, high * factor) for factor in factors]
