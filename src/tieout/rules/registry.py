"""Every rule, with its severity."""

from collections.abc import Callable, Iterator

from tieout.model.report import Finding, Severity
from tieout.rules import setting_mismatch, wrong_direction, wrong_ranking
from tieout.rules.facts import Breach, Facts

RULES: dict[str, tuple[Severity, Callable[[Facts], Iterator[Breach]]]] = {
    "wrong-direction": ("error", wrong_direction.check),
    "wrong-ranking": ("error", wrong_ranking.check),
    "setting-mismatch": ("warning", setting_mismatch.check),
}


def findings(facts: Facts) -> list[Finding]:
    found = [
        Finding(
            rule=rule,
            severity=severity,
            message=message,
            file=span.source.name,
            line=span.source.line_and_column(span.start)[0],
        )
        for rule, (severity, check) in RULES.items()
        for span, message in check(facts)
    ]
    return sorted(dict.fromkeys(found), key=lambda finding: (finding.file, finding.line))
