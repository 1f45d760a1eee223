"""Fits the weights of the signs: a logistic model of a right match against each kind of planted fault."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize

from fitting.trials import Trial
from tieout.matching.review.cases import cases_of, owners
from tieout.matching.review.signs import signs_of
from tieout.matching.review.weights import CONSTANT, KINDS, kind_of

RIGHT, COINCIDENCE, MISPLACED = range(3)
PENALTY = 40.0
OWN_SHARE = 0.4
"""The scale of what sets one kind of number apart, beside what all share. Less keeps them more alike."""
CONSTANT_SCALE = 3.0
DONOR_WEIGHT = 0.15
"""For a right number whose value was planted elsewhere. Real documents have far fewer than the copies."""
DOUBTFUL_WEIGHT = 0.3
"""For a failing number of a document that is known to invent many: it is probably not right."""


def _examples(
    trial: Trial, cues: Sequence[float], is_doubtful: bool
) -> Iterator[tuple[dict, int, int, float]]:
    """Yield the signs of a match, its kind, what it really is, and a weight."""
    for heard in (trial.original, *trial.copies):
        cases = cases_of(heard.outcomes, heard.fields, cues)
        for statement, case in cases.items():
            if heard is trial.original:
                truth, weight = RIGHT, DOUBTFUL_WEIGHT if is_doubtful and case.outcome.at is None else 1.0
            elif fault := heard.faults.get(statement):
                truth, weight = MISPLACED if heard.kind == "swapped" else COINCIDENCE, fault.weight
            elif (
                heard.kind == "swapped"
                and case.hold > -1
                and any(o.statement in heard.faults for o in owners(case, cases))
            ):
                truth, weight = RIGHT, DONOR_WEIGHT
            else:
                continue
            signs = signs_of(case, cases)
            yield (
                signs,
                kind_of(signs, statement.place is not None),
                truth,
                weight * trial.weight_of(statement),
            )


def fit_verdicts(trials: Sequence[tuple[Trial, bool]], cues: Sequence[float]) -> list[dict[str, list[float]]]:
    """Return the weights for a coincidence, and those for a misplaced value."""
    found = [example for trial, is_doubtful in trials for example in _examples(trial, cues, is_doubtful)]
    signs, kinds, truths, weights = zip(*found, strict=True)
    table = np.array([list(own.values()) for own in signs], float)
    centre, spread = table.mean(axis=0), table.std(axis=0) + 1e-6
    scaled = np.column_stack(((table - centre) / spread, np.full(len(table), CONSTANT_SCALE)))
    # For each kind: how much it takes of the weights for all, for cells, and for claimed values.
    parts = np.array(
        [(1, OWN_SHARE * (kind // 2 * 2 - 1), OWN_SHARE * (kind % 2 * 2 - 1)) for kind in range(len(KINDS))]
    )
    design = (parts[list(kinds)][:, :, None] * scaled[:, None, :]).reshape(len(table), -1)
    wanted, weights = np.eye(3)[list(truths)], np.array(weights)

    def loss(fitted):
        scores = np.column_stack((np.zeros(len(design)), design @ fitted.reshape(-1, 2)))
        scores -= np.logaddexp.reduce(scores, axis=1, keepdims=True)
        slopes = design.T @ ((np.exp(scores) - wanted) * weights[:, None])[:, 1:]
        value = PENALTY * fitted @ fitted / 2 - weights @ (scores * wanted).sum(axis=1)
        return value, slopes.ravel() + PENALTY * fitted

    fitted = minimize(loss, np.zeros(2 * design.shape[1]), jac=True, method="L-BFGS-B").x
    tables = []
    for own in fitted.reshape(3, -1, 2).transpose(2, 0, 1):
        by_kind = parts @ own
        slopes = by_kind[:, :-1] / spread
        rows = np.vstack((CONSTANT_SCALE * by_kind[:, -1] - slopes @ centre, slopes.T))
        tables.append(dict(zip((CONSTANT, *signs[0]), rows.round(3).tolist(), strict=True)))
    return tables
