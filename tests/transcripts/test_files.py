"""What coding agents print when scripted, and transcripts as they are saved or damaged."""

import json

import pytest
from support import verdicts

from tieout.transcripts import reading

PAPER = "Mixup has an accuracy of 87.31%.\n\nMosaic has a recall of 93.44%."
COMMAND, OUTPUT, GUESS = (
    "python train.py --method mixup",
    "accuracy: 0.8731",
    "Mosaic has a recall of 0.9344.",
)
STEPS = [("call", "Bash", {"command": COMMAND}, OUTPUT), ("assistant", GUESS)]
EXPECTED = ["verified", "generated"]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_what_claude_code_prints(check, formats):
    said = [{"type": m["role"], "message": m, "session_id": "s"} for m in formats["anthropic"](STEPS[:1])]
    records = [*said, {"type": "result", "result": GUESS, "session_id": "s", "num_turns": 2}]
    assert verdicts(check(PAPER, {"out.json": lines(*records)})) == EXPECTED
    assert verdicts(check(PAPER, {"out.json": records})) == EXPECTED


def test_what_codex_prints(check):
    ran = {"id": "0", "type": "command_execution", "command": COMMAND, "aggregated_output": OUTPUT}
    items = ran, {"id": "1", "type": "agent_message", "text": GUESS}
    log = lines({"type": "thread.started"}, *({"type": "item.completed", "item": item} for item in items))
    assert verdicts(check(PAPER, {"out.jsonl": log})) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_transcript_saved_on_windows(check, any_format, encoding):
    log = any_format(STEPS)
    text = log if isinstance(log, str) else json.dumps(log, indent=1)
    assert verdicts(check(PAPER, {"MY LOG.JSON": text.replace("\n", "\r\n").encode(encoding)})) == EXPECTED


def test_a_log_that_breaks_off_is_read_up_to_there_and_named(check, formats):
    report = check(PAPER, {"live.jsonl": formats["claude code"](STEPS) + '{"type": "assist'})
    assert verdicts(report) == ["verified", "unchecked"]  # the lost part may have measured it
    assert "not valid JSON at line 4" in report.skipped[0].reason


def test_a_transcript_past_the_limit_is_not_read_as_a_plain_log(check, formats, monkeypatch):
    monkeypatch.setattr(reading, "LARGEST", 100)
    report = check(PAPER, {"long.jsonl": formats["claude code"](STEPS)})
    assert verdicts(report) == ["unchecked", "unchecked"]
    assert "split it" in report.skipped[0].reason
