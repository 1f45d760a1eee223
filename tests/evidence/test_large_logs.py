import random
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import all_pass, verdicts

from tieout.evidence.logs.blocks import blocks_of
from tieout.evidence.reading import LARGEST_WHOLE_LOG

STEPS = 25_000
RANDOM = random.Random(1)
LOSSES = {
    name: [round(floor + RANDOM.random(), 5) for _ in range(STEPS)]
    for name, floor in (("mixup", 1), ("cutout", 3))
}
LOG = "".join(
    f"=== {name} ===\n"
    + "".join(
        f"2026-01-15 09:30:00,123 INFO step={step} loss={loss:.5f}\n" for step, loss in enumerate(losses, 1)
    )
    for name, losses in LOSSES.items()
)


@pytest.mark.parametrize(
    ("words", "summary"),
    [("final", lambda series: series[-1]), ("lowest", min), ("highest", max), ("mean", mean)],
)
def test_summaries_survive_thinning(check, words, summary):
    assert len(LOG) > 2 * LARGEST_WHOLE_LOG
    text = f"The {words} loss of mixup is {{:.5f}}."
    assert all_pass(check(text.format(summary(LOSSES["mixup"])), {"train.log": LOG}))
    assert not all_pass(check(text.format(summary(LOSSES["cutout"])), {"train.log": LOG}))


def test_a_named_step_is_found_at_its_line(check):
    report = check(
        f"At step 20000, the loss of cutout is {LOSSES['cutout'][19_999]:.5f}.", {"train.log": LOG}
    )
    assert verdicts(report) == ["verified"]
    assert str(STEPS + 20_002) in report.claims[-1].evidence[0].locator


def test_a_value_from_the_middle_is_not_the_final_one(check):
    assert not all_pass(check(f"The final loss of mixup is {LOSSES['mixup'][777]:.5f}.", {"train.log": LOG}))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_ways_of_saving_change_nothing(check, encoding):
    text = f"The final loss of cutout is {LOSSES['cutout'][-1]:.5f}."
    saved = LOG.replace("\n", "\r\n").encode(encoding)
    assert check(text, {"train.log": saved}) == check(text, {"train.log": LOG})


def test_progress_rises_to_the_total(check):
    calls = []
    check("The loss is 1.5.", {"train.log": LOG}, progress=lambda *call: calls.append(call))
    assert len(calls) > 2
    assert calls == sorted(calls)
    assert calls[-1] == (len(LOG), len(LOG))


@given(st.lists(st.binary(max_size=20)))
def test_blocks_lose_nothing(chunks):
    assert b"".join(blocks_of(chunks)) == b"".join(chunks)
