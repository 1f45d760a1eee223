"""Ratios and changes between figures that stand in a table elsewhere in the document."""

import pytest
from support import results, table

FILES = {"bench.csv": "id,t_ms\nq7,12.4\nk2,58.3\nz9,203.6\n"}
TIMES = table(["Parser", "Time"], ["Swift", "12.4 ms"], ["Steady", "58.3 ms"], ["Classic", "203.6 ms"])


@pytest.mark.parametrize(
    ("sentence", "passes"),
    [
        ("Swift is 16.4x faster than Classic.", True),
        ("Swift is 4.7x faster than Steady.", True),
        ("Swift takes 78.7% less time than Steady.", True),
        ("Swift is 14.4x faster than Classic.", False),
        ("Swift is 3.5x faster than Classic.", False),
    ],
)
def test_the_table_may_use_other_names_than_the_evidence(check, sentence, passes):
    *cells, claim = results(check(f"# Times\n\n{TIMES}\n\n# Summary\n\n{sentence}", FILES))
    assert [cell.verdict for cell in cells] == ["verified"] * 3
    assert (claim.verdict == "derived") is passes


def test_a_comparison_needs_figures_that_hold(check):
    text = f"# Times\n\n{TIMES.replace('203.6', '248.0')}\n\n# Summary\n\nSwift is 20.0x faster than Classic."
    assert results(check(text, FILES))[-1].verdict == "unsupported"
