"""The paper and claims.json against each other, and the rules on where they part."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from tieout.evaluation.submission.attribution import COARSEST_ROUNDING, judge_within, spelling
from tieout.evaluation.submission.entries import Entry, Listing
from tieout.evaluation.submission.logs import Logs
from tieout.matching.grouping import grouped
from tieout.matching.summaries import stored_point
from tieout.model.judgement import Judgement
from tieout.model.observation import Facet, Observation, Record
from tieout.model.report import ACCUSING, Finding, Severity
from tieout.model.statement import IN_CONTEXT, LABEL, Part, Statement
from tieout.numbers.rounding import interval
from tieout.rules.facts import Breach, Elsewhere
from tieout.rules.registry import finding_of
from tieout.rules.runs.backing import written
from tieout.text.terms import GENERIC, term_set, words

_NAMED_RESULTS = 5
_LINKING = term_set("on")
"""Elsewhere a word that counts, as in "cache on"."""

_Address = tuple[str, str]


class Agreement:
    """`results` are the paper's own, and `judgements` says what the logs make of them and of the claims."""

    def __init__(
        self,
        results: Sequence[Statement],
        claims: Listing,
        judgements: Mapping[Statement, Judgement],
        logs: Logs,
        tolerance: float,
    ) -> None:
        self.results, self.claims, self.judgements = results, claims, judgements
        self._tolerance = tolerance
        self._addresses = {m.observation: (m.experiment, spelling(m.metric)) for m in logs.measurements}
        self._copied = grouped(self._addresses, lambda observation: (observation.key, observation.value))
        self._at = grouped(claims.entries, _address)
        self._entries = {_as_observation(entry): entry for entry in claims.entries}
        self._by_claims = judge_within(results, list(self._entries), tolerance) if self._entries else {}
        self.stated = {result: claim for result in results if (claim := self._stated_by(result))}
        """The claim that each result of the paper repeats."""

    def differing(self, result: Statement) -> Entry | None:
        """Return the claim about this result's subject, if it gives another value."""
        by_logs, by_claims = self.judgements[result], self._by_claims.get(result)
        subject = (
            by_logs.support if by_logs.passed else by_logs.rival if by_logs.verdict in ACCUSING else None
        )
        if same_subject := self._claims_on(subject):
            is_other_repeat = by_logs.passed and self.judgements[same_subject[0].statement].passed
            if not is_other_repeat and not any(self.agree(result, entry) for entry in same_subject):
                return same_subject[0]
        # The claims are few, so one that merely fits best says little against what the logs back.
        is_open = not (by_logs.passed or subject)
        entry = None
        if by_claims and by_claims.verdict == "misattributed" and self._is_anothers(result, by_claims):
            entry = self._entry_of(by_claims.rival)
        elif is_open and result.place:
            named = [entry for entry in self.claims.entries if _spells_out(result, entry)]
            entry = named[0] if len(named) == 1 else None
        elif is_open and by_claims and by_claims.verdict == "contradicted":
            entry = self._entry_of(by_claims.rival)
        return entry if entry and not self.agree(result, entry) else None

    def agree(self, result: Statement, entry: Entry) -> bool:
        """Tell whether one value could have been written in both ways."""
        low, high = interval(result.quantity, result.bound, self._tolerance)
        judged = self.judgements[result]
        value, step = abs(entry.statement.quantity.value), entry.statement.quantity.step
        reach = min(step / 2, COARSEST_ROUNDING * value)
        return any(
            (value - reach) * factor <= high and low <= (value + reach) * factor
            for factor in (1.0, 100.0, 0.01, judged.factor)
        )

    def _is_anothers(self, result: Statement, by_claims: Judgement) -> bool:
        """A claim that has the value may lose for want of words. It must name something else in the paper."""
        holder = self._entry_of(by_claims.support)
        names = _names(holder) if holder else set()
        foreign = [term for term in names if result.subject.get(term, 0.0) < LABEL]
        return any(other.subject.get(term, 0.0) >= LABEL for term in foreign for other in self.results)

    def _stated_by(self, result: Statement) -> Entry | None:
        judgements = filter(None, (self.judgements[result], self._by_claims.get(result)))
        for support in (judgement.support for judgement in judgements):
            for entry in filter(None, (*self._claims_on(support), self._entry_of(support))):
                if self.agree(result, entry):
                    return entry
        return None

    def _claims_on(self, observation: Observation | None) -> list[Entry]:
        points = [stored_point(observation)] if observation else []
        if observation and points == [None] and observation.statistic.endswith("mean"):
            points = [*observation.points()]
        addresses = {address for point in points if point for address in self._addresses_of(point)}
        return self._at.get(addresses.pop(), []) if len(addresses) == 1 else []

    def _addresses_of(self, point: Observation) -> list[_Address]:
        """Other logs repeat the experiment log's values without naming the experiment."""
        originals = [point] if point in self._addresses else self._copied.get((point.key, point.value), [])
        return [self._addresses[original] for original in originals] or [("", "")]

    def _entry_of(self, observation: Observation | None) -> Entry | None:
        point = observation and stored_point(observation)
        return self._entries.get(point) if point else None


def _address(entry: Entry) -> _Address:
    return entry.experiment or "", spelling(entry.metric)


def _telling(text: str) -> set[str]:
    return set(words(text)) - GENERIC - _LINKING


def _names(entry: Entry) -> set[str]:
    return _telling(entry.description or entry.experiment or "") - _telling(entry.metric)


def _spells_out(result: Statement, entry: Entry) -> bool:
    """Tell whether a cell's words are the claim's: all of those are near it, and its headers add none."""
    if result.place is None or result.part is not Part.VALUE:
        return False
    headers = _telling(" ".join((*result.place.row_labels, *result.place.column_labels)))
    names, metric = _names(entry), _telling(entry.metric)
    return (
        bool(names)
        and all(result.subject.get(term, 0.0) >= IN_CONTEXT for term in names | metric)
        and headers <= names | metric
    )


def _as_observation(entry: Entry) -> Observation:
    """The description often holds the only name by which the paper knows an experiment."""
    facets = (Facet("experiment", f"{entry.experiment} {entry.description}".strip()),)
    quantity, record = entry.statement.quantity, Record(entry.span.source.name, facets)
    return Observation(quantity.value, entry.metric, record, "", written(entry.statement), quantity.unit)


def _place(statement: Statement) -> str:
    position = statement.span.position
    return position.locator or f"line {position.line}"


def _claim_mismatch(agreement: Agreement) -> Iterator[Breach]:
    for result in agreement.results:
        if entry := agreement.differing(result):
            claim = entry.statement
            message = (
                f"the paper states {written(result)}, but {_place(claim)} of claims.json "
                f"has {written(claim)} for {claim.own_words}"
            )
            yield Breach(result.span, message)


def _no_claims(agreement: Agreement) -> Iterator[Breach]:
    document = agreement.claims.document
    is_empty = document.complete or [gap.reason for gap in document.skipped] == ["missing"]
    if agreement.results and is_empty and not agreement.claims.entries:
        message = f"no claim is listed, although the paper reports {_some(agreement.results)}"
        yield Breach(Elsewhere(document.name), message)


def _unlisted_result(agreement: Agreement) -> Iterator[Breach]:
    if not (agreement.claims.entries and agreement.claims.document.complete):
        return
    unlisted = [
        result
        for result in agreement.results
        if result not in agreement.stated
        and agreement.judgements[result].verdict != "derived"
        and not agreement.differing(result)
    ]
    if unlisted:
        yield Breach(unlisted[0].span, f"claims.json leaves out {_some(unlisted)}")


def _some(results: Sequence[Statement]) -> str:
    listed = ", ".join(f"{written(result)} ({_place(result)})" for result in results[:_NAMED_RESULTS])
    return listed + (f" and {len(results) - _NAMED_RESULTS} more" if len(results) > _NAMED_RESULTS else "")


RULES: dict[str, tuple[Severity, Callable[[Agreement], Iterator[Breach]]]] = {
    "claim-mismatch": ("error", _claim_mismatch),
    "no-claims": ("error", _no_claims),
    "unlisted-result": ("warning", _unlisted_result),
}


def findings(agreement: Agreement) -> list[Finding]:
    return [
        finding_of(rule, severity, breach)
        for rule, (severity, check) in RULES.items()
        for breach in check(agreement)
    ]
