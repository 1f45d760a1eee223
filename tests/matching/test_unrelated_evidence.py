"""Evidence that is dense and about something else holds almost any short number, and backs none."""

import random

import pytest
from support import results

CLAIMS = [
    "The cache hit rate is {}%.",
    "Latency fell to {} ms.",
    "It handles 0.{} requests per core.",
    "We reach {}% accuracy.",
    "Recall is 0.{}.",
    "A build takes {} s.",
]


@pytest.mark.parametrize("seed", range(5))
def test_made_up_numbers_do_not_pass(check, seed):
    dice = random.Random(seed)
    weights = {f"unit {at}": [round(dice.gauss(0, 0.6), 3) for _ in range(4)] for at in range(40)}
    text = "\n\n".join(claim.format(dice.randrange(11, 100, 2)) for claim in CLAIMS)
    claims = results(check(text, {"weights.json": weights}))
    assert [claim.verdict for claim in claims] == ["unsupported"] * len(CLAIMS)
