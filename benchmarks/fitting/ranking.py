"""Fits the weights that rank a docket: those under which each number's own value is likeliest to be meant."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize

from fitting.trials import Trial
from tieout.matching.review.docket import STRANGERS
from tieout.matching.review.standing import CUES

PENALTY = 3.0
STRAY = 0.01
"""The share of matches that are wrong for no reason that the cues could show."""
AGAINST = {
    "unasked training split",
    "unlikely to be reported",
    "computed",
    "middle of a series",
    "values under its key",
    "guessed unit",
    "a count for a measurement",
    "a sibling's name named",
    "a sibling's name named in full",
    "a sibling's number named",
    "names not named",
    "numbers not named",
    "record reported elsewhere",
    "taken in its sentence or table",
}
"""These may only count against an observation, and the rest only for it."""


def _examples(trial: Trial) -> Iterator[tuple[np.ndarray, np.ndarray, float, float]]:
    """Yield the cues of a docket, which entries have the right value, a weight and the chance of a stray."""
    for heard in (trial.original, *trial.copies):
        for statement, field in heard.fields.items():
            fault = heard.faults.get(statement)
            # A planted copy supplies the dockets of the numbers that were too plain to have one.
            if heard is not trial.original and (not fault or fault.original in trial.original.fields):
                continue
            original, docket = fault.original if fault else statement, field.docket
            low, high = trial.intervals[original]
            hits = len(docket.hits)
            # A hit is in the docket however badly it fits. Leave out what only its value put there.
            is_kept = docket.rough >= docket.rough[hits + STRANGERS - 1 :][:1].max(initial=-np.inf)
            is_kept[:hits] &= fault is None
            is_right = ((docket.view.sizes >= low) & (docket.view.sizes <= high))[is_kept]
            if is_right.any() and not is_right.all():
                stray = STRAY + trial.original.outcomes[original].chance
                yield field.cues[is_kept], is_right, trial.weight_of(statement), stray


def fit_ranking(trials: Sequence[Trial]) -> list[float]:
    cues, right, weights, strays = zip(
        *(found for trial in trials for found in _examples(trial)), strict=True
    )
    docket = np.repeat(np.arange(len(right)), [len(own) for own in right])
    cues, right, weights = np.vstack(cues), np.concatenate(right), np.array(weights)

    def loss(fitted):
        odds = np.exp(np.clip(cues @ fitted, -60, 60))
        meant = odds / np.bincount(docket, odds)[docket]
        held = np.bincount(docket, meant * right)
        likelihood = held + strays
        slopes = cues.T @ (meant * (held[docket] - right) * (weights / likelihood)[docket])
        return PENALTY * fitted @ fitted / 2 - weights @ np.log(likelihood), slopes + PENALTY * fitted

    bounds = [(None, 0) if cue in AGAINST else (0, None) for cue in CUES]
    return minimize(loss, np.zeros(len(CUES)), jac=True, method="L-BFGS-B", bounds=bounds).x.round(3).tolist()
