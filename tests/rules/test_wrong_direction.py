import pytest
from support import SCORES, rules


@pytest.mark.parametrize(
    "text",
    [
        "The loss shows a 29.6% improvement, from 0.418 to 0.541.",
        "Accuracy rose from 87.3% to 81.2%.",
        "The baseline improves accuracy over mixup by 6.1 points.",
    ],
)
def test_flagged(check, text):
    report = check(text, SCORES)
    assert (rules(report), report.decision) == (["wrong-direction"], "fail")


@pytest.mark.parametrize(
    "text",
    [
        "The loss shows a 22.8% improvement, from 0.541 to 0.418.",
        "Accuracy fell from 87.3% to 81.2%.",
        "The loss did not improve, going from 0.418 to 0.541.",
        "Mixup improves accuracy over the baseline by 6.1 points.",
    ],
)
def test_silent(check, text):
    assert rules(check(text, SCORES)) == []
