"""Inspect's logs: each sample's messages, and the scores. `.eval` files are opened by Inspect itself."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO

from tieout.errors import TieoutError, needing
from tieout.evidence.literals import JSON
from tieout.model.observation import Facet
from tieout.transcripts.messages import turns_in
from tieout.transcripts.turns import Conversation, Speaker, Transcript, Turn

if TYPE_CHECKING:
    from inspect_ai.log import EvalLog

LARGEST_UNPACKED = 500_000_000
_ATTACHMENT = "attachment://"
_GRADES = {"C": True, "I": False}


def open_log(stream: BinaryIO) -> "EvalLog":
    import zipfile

    with needing("inspect", "reading an Inspect log"):
        from inspect_ai.log import read_eval_log
    try:
        if sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) > LARGEST_UNPACKED:
            raise TieoutError(f"unpacks to over {LARGEST_UNPACKED // 10**6} MB; split the evaluation")
        stream.seek(0)
        return read_eval_log(stream, format="eval")
    except TieoutError:
        raise
    except Exception as error:  # Inspect passes on whatever its archive and its validation raise
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise TieoutError(f"not a whole Inspect log ({cause})") from error


def data_of(log: "EvalLog") -> Any:
    """Return the log as its JSON form has it."""
    return JSON.decode(log.model_dump_json(exclude_none=True, warnings=False))


def read_inspect(values: Sequence[tuple[str, Any]]) -> Transcript | None:
    log: Any = values[0][1] if len(values) == 1 else None
    spec = _part(log, "eval")
    if not {"task", "model"} <= spec.keys():
        return None
    samples = _items(log, "samples")
    conversations = [
        Conversation([*_turns(sample, f"/samples/{at}")], (Facet("sample", str(sample.get("id"))),))
        for at, sample in enumerate(samples)
    ]
    scores = [
        {"name": score.get("name"), "metrics": _values(_part(score, "metrics"))}
        for score in _items(_part(log, "results"), "scores")
    ]
    counts = {key: value for key, value in _part(log, "results").items() if key.endswith("_samples")}
    data = {
        "task": spec["task"],
        "model": spec["model"],
        "args": spec.get("task_args"),
        "results": {**counts, "scores": scores},
        "stats": {"model_usage": _part(log, "stats").get("model_usage")},
        "samples": [
            {"epoch": sample.get("epoch"), "scores": _values(_part(sample, "scores"))} for sample in samples
        ],
    }
    return Transcript(conversations, [("", data)])


def _values(named: dict[str, Any]) -> dict[str, Any]:
    values = ((name, _part(named, name).get("value")) for name in named)
    return {name: _GRADES.get(value, value) if isinstance(value, str) else value for name, value in values}


def _turns(sample: dict[str, Any], locator: str) -> Iterator[Turn]:
    """The events hold every call in its order, also those of sub-agents and those that were compacted."""
    attachments = _part(sample, "attachments")
    messages = [
        turn
        for at, message in enumerate(_items(sample, "messages"))
        for turn in turns_in(_resolved(message, attachments), f"{locator}/messages/{at}")
    ]
    listed = {turn.call_id: turn for turn in messages if turn.speaker is Speaker.CALL}
    earlier: list[Turn] = []
    before: dict[str, list[Turn]] = {}
    agents = set()
    for at, event in enumerate(_items(sample, "events")):
        if event.get("event") == "tool":
            call, tool, place = str(event.get("id")), str(event.get("function")), f"{locator}/events/{at}"
            agents |= {call} if event.get("agent") else set()
            if call in listed:
                before[call], earlier = earlier, []
                continue
            arguments, result = _resolved([event.get("arguments"), event.get("result")], attachments)
            speaker = Speaker.MODEL if event.get("agent") else Speaker.TOOL
            earlier.append(Turn(Speaker.CALL, arguments, f"{place}/arguments", tool, call))
            earlier.append(Turn(speaker, result, f"{place}/result", tool, call))
    last = max((at for at, turn in enumerate(messages) if turn.speaker is Speaker.CALL), default=0)
    for at, turn in enumerate(messages):
        yield from before.pop(turn.call_id, ())
        is_reply = turn.speaker is Speaker.TOOL and turn.call_id in agents
        yield turn._replace(speaker=Speaker.MODEL) if is_reply else turn
        yield from earlier if at == last else ()
    yield from () if messages else earlier


def _resolved(value: Any, attachments: dict[str, Any]) -> Any:
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return attachments.get(value.removeprefix(_ATTACHMENT), "")
    if isinstance(value, dict):
        return {key: _resolved(inner, attachments) for key, inner in value.items()}
    return [_resolved(inner, attachments) for inner in value] if isinstance(value, list) else value


def _part(record: Any, key: str) -> dict[str, Any]:
    part = record.get(key) if isinstance(record, dict) else None
    return part if isinstance(part, dict) else {}


def _items(record: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = record.get(key)
    return [item if isinstance(item, dict) else {} for item in items] if isinstance(items, list) else []
