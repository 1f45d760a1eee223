import pytest
from support import SCORES, rules, table

TABLE = table(
    ["Method", "Accuracy", "Loss"],
    ["Baseline", "81.2", "0.541"],
    ["Mixup", "87.3", "0.418"],
    ["Cutout", "84.6", "0.469"],
)


@pytest.mark.parametrize(
    "text",
    [
        "{winner} achieves the best accuracy.",
        "{winner} has the lowest loss.",
        "The highest accuracy is achieved by {winner}.",
        "{winner} outperforms {loser}.",
    ],
)
def test_only_a_false_ranking_is_flagged(check, text):
    assert rules(check(f"{TABLE}\n{text.format(winner='Mixup', loser='Cutout')}", SCORES)) == []
    assert rules(check(f"{TABLE}\n{text.format(winner='Cutout', loser='Mixup')}", SCORES)) == [
        "wrong-ranking"
    ]


@pytest.mark.parametrize(
    "text",
    ["Cutout has the second best accuracy.", "We expected that Cutout would achieve the best accuracy."],
)
def test_a_qualified_claim_passes(check, text):
    assert rules(check(f"{TABLE}\n{text}", SCORES)) == []
