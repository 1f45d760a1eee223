"""Turns the matcher's judgements into the report's claims."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from tieout.matching.explain import located
from tieout.matching.summaries import stored_point
from tieout.model.judgement import Judgement
from tieout.model.observation import Observation
from tieout.model.report import Claim, Evidence, Role
from tieout.model.statement import Statement

_MOST_OPERANDS = 12
_CONTEXT_MARGIN = 200
_SPACE = re.compile(r"\s+")


def claims_of(statements: Sequence[Statement], judgements: Mapping[Statement, Judgement]) -> Iterator[Claim]:
    seen: Counter[str] = Counter()
    for statement in statements:
        span, judgement = statement.span, judgements[statement]
        position = span.position
        text = span.source.text[span.start : span.end]
        # Position is left out, so that an edit elsewhere leaves the id alone.
        identity = "\0".join(
            (span.source.name.rpartition("/")[2], text, " ".join(statement.own_words.split()))
        )
        seen[identity] += 1
        reason = judgement.reason
        if used := statement.used_at:
            reason += f" (a macro, used at {used.position})"
        yield Claim(
            id=hashlib.sha256(f"{identity}\0{seen[identity]}".encode()).hexdigest()[:8],
            file=span.source.name,
            line=position.line,
            col=position.col,
            locator=position.locator,
            text=text,
            kind=statement.kind,
            verdict=judgement.verdict,
            reason=_encodable(reason),
            context="".join(context_of(statement)),
            evidence=tuple(evidence_of(*cited) for cited in cited_by(judgement)),
        )


def context_of(statement: Statement) -> tuple[str, str, str]:
    """Return the words before the number, the number, and the words after it."""
    text, (start, end) = statement.sentence.text, statement.extent
    low, high = max(0, start - _CONTEXT_MARGIN), end + _CONTEXT_MARGIN
    before, number, after = (
        _SPACE.sub(" ", part) for part in (text[low:start], text[start:end], text[end:high])
    )
    return "…" * (low > 0) + before.lstrip(), number, after.rstrip() + "…" * (high < len(text))


def cited_by(judgement: Judgement) -> Iterator[tuple[Observation, Role]]:
    if judgement.support:
        yield judgement.support, "support"
    yield from ((step, "support") for step in judgement.route)
    if judgement.rival:
        yield judgement.rival, "rival"
    yield from ((operand, "operand") for operand in judgement.operands[:_MOST_OPERANDS])


def evidence_of(observation: Observation, role: Role) -> Evidence:
    source, locator, quote = map(_encodable, located(observation))
    record = (stored_point(observation) or next(observation.points())).record
    return Evidence(
        source=source,
        locator=locator,
        quote=quote,
        origin=record.origin,
        role=role,
        url=_encodable(record.url) or None,
        process=record.producer.name if record.producer else None,
    )


def _encodable(text: str) -> str:
    """JSON keys and file names can hold lone surrogates, which no encoder takes."""
    return text.encode(errors="replace").decode()
