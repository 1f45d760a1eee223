"""Numbers that an author chose or merely quotes, beside like ones that were measured."""

import pytest
from support import results, table


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We compare 4-bit weights, which lose 1.3 points.", ["1.3 points"]),
        ("The model has a 128K context.", []),
        ("We swept the rank from 4 to 64.", []),
        ("Images are resized to 224×224×3.", []),
        ("It was run with max_tokens: 4096 and took 31.7 s.", ["31.7 s"]),
        ("Training converged at step 3125.", ["3125"]),
        ("The pattern [a-z]{3,12} matched 417 times.", ["417 times"]),
        ("System memory: 16 GB", []),
    ],
)
def test_only_the_measured_numbers_are_results(check, text, expected):
    assert [claim.text for claim in results(check(text))] == expected


def test_a_method_may_have_the_name_of_a_parameter(check):
    scores = table(
        ["Accuracy", "mixup", "dropout"], ["cifar", "91.37%", "88.42%"], ["svhn", "95.16%", "93.81%"]
    )
    assert len(results(check(scores))) == 4
