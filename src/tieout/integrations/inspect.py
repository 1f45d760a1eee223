"""A scorer for Inspect: the CAS of a sample's answer, against what its tools gave."""

import json
from pathlib import Path
from typing import Any

from tieout.errors import TieoutError, needing
from tieout.model.report import PASSING, Report

with needing("inspect", "the scorer for Inspect"):
    from anyio import to_thread
    from inspect_ai.log import transcript
    from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
    from inspect_ai.solver import TaskState

__all__ = ["cas"]

_PROMPTING = ("system", "user")


@scorer(metrics=[mean(), stderr()])
def cas(*, prompt: bool = True, tolerance: float = 0.0) -> Scorer:
    """Score the share of the answer's results that the sample's tool results back, from 0 to 1.

    An answer that states no result is left unscored. No model is called, and the target is not used.

    Args:
        prompt: Whether the numbers of the system's and the user's messages are evidence too.
        tolerance: A relative slack beyond rounding: 0.001 allows 0.1%.
    """
    if not 0 <= tolerance < 1:
        raise TieoutError(f"tolerance must be at least 0 and below 1, not {tolerance}")

    async def score(state: TaskState, target: Target) -> Score:
        answer = state.output.completion
        if not answer.strip():
            return Score.unscored(answer=answer, explanation="The answer is empty.")
        # Other samples go on while this one is checked.
        report = await to_thread.run_sync(_check, answer, _log_of(state, prompt), tolerance)
        return _score_of(answer, report)

    return score


def _log_of(state: TaskState, prompt: bool) -> dict[str, Any]:
    """Return the sample as Inspect's log would have it. A message that is left out keeps its position."""
    messages = []
    for message in state.messages:
        is_answer = message.role == "assistant" and message.text in state.output.completion
        is_left_out = is_answer or (message.role in _PROMPTING and not prompt)
        left_out = {"metadata", "content"} if is_left_out else {"metadata"}
        messages.append(message.model_dump(mode="json", exclude_none=True, exclude=left_out))
    kept = {"event", "id", "function", "arguments", "result", "agent"}
    events = [
        event.model_dump(mode="json", include=kept) if event.event == "tool" else {}
        for event in transcript().events
    ]
    sample = {"messages": messages, "events": events, "attachments": transcript().attachments}
    return {"eval": {"task": "", "model": "", "eval_id": ""}, "samples": [sample]}


def _check(answer: str, log: dict[str, Any], tolerance: float) -> Report:
    # Inspect imports this module whenever it starts, so the engine loads only here.
    from tieout.documents.loading import document_from
    from tieout.evidence.collection import collect
    from tieout.evidence.files import EvidenceFile
    from tieout.examination import examine

    content = json.dumps(log).encode()
    held = [EvidenceFile(Path("sample.json"), len(content), content)]
    return examine(
        [document_from("answer.md", answer.replace("\0", " ").encode(errors="replace"))],
        [],
        # The answer came last, so a tool's result that reads like it is its source, and no copy of it.
        read=lambda wanted: collect([], wanted._replace(documents=()), held=held),
        tolerance=tolerance,
        snapshots=False,
    ).report()


def _score_of(answer: str, report: Report) -> Score:
    data = report.to_dict()
    metadata = {"decision": report.decision, **{key: data[key] for key in ("claims", "findings", "skipped")}}
    metadata |= {key: data["scores"][key] for key in ("cas_published", "results", "checked", "credited")}
    failing = (claim for claim in report.claims if claim.kind == "result" and claim.verdict not in PASSING)
    lines = [f"{claim.text} is {claim.verdict}: {claim.reason}" for claim in failing]
    lines += (f"{finding.rule}: {finding.message}" for finding in report.findings)
    if report.scores.cas is None:
        explanation = "\n".join(["The answer states no result that counts.", *lines])
        return Score.unscored(answer=answer, explanation=explanation, metadata=metadata)
    explanation = "\n".join(lines) or "The evidence backs every result."
    return Score(value=report.scores.cas, answer=answer, explanation=explanation, metadata=metadata)
