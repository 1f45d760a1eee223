"""hidden-failure: an experiment failed, never succeeded later, and the document does not say so."""

import re
from collections import defaultdict
from collections.abc import Iterator

from tieout.model.statement import Statement
from tieout.patterns import lazy_regex
from tieout.rules.facts import Breach, Elsewhere, Facts
from tieout.rules.runs.backing import backed_results
from tieout.text.terms import GENERIC, term_set, words

_FAILED = lazy_regex(
    r"\b(?:fail(?:ed|s|ure|ures)|crash\w*|abort\w*|diverged|killed|errored|timed out|time limit|oom"
    r"|out of (?:memory|time)|(?:not|n't|never|unable to) "
    r"(?:be )?(?:finish|complete|converge|run|train)\w*)\b"
    r"|失败|失敗|실패",
    re.IGNORECASE,
)
_DENIED = lazy_regex(r"\b(?:no|none|never|neither|without)\b[^,;]{0,30}$", re.IGNORECASE)
_RUNS = term_set("run experiment training job attempt trial seed script configuration evaluation")


def check(facts: Facts) -> Iterator[Breach]:
    admissions = [
        set(words(sentence.text))
        for sentence in (facts.sentences if facts.runs.failures else ())
        if (said := _FAILED.search(sentence.text)) and not _DENIED.search(sentence.text[: said.start()])
    ]
    backed: defaultdict[str, list[Statement]] = defaultdict(list)
    for statement, producers in backed_results(facts) if facts.runs.failures else ():
        for producer in (producer for producer in producers if producer.failure):
            backed[producer.name].append(statement)
    for failure in facts.runs.failures:
        incident, name = failure.incident, failure.producer.name
        about = _RUNS | set(words(name.partition("(")[2])) - GENERIC
        if all(about.isdisjoint(admission) for admission in admissions):
            used = f", and reports {len(backed[name])} of its values" if backed[name] else ""
            message = f"{incident.message} and never succeeded later; the document does not say so{used}"
            yield Breach(Elsewhere(incident.file, incident.line), message, backed[name])
