"""Statistical tests that a document names are recomputed from the trials, and compared here with SciPy's."""

import numpy as np
import pytest
from scipy import stats
from support import results

DICE = np.random.default_rng(4)
ALPHA, BETA, GAMMA = (DICE.normal(centre, 1, 14).round(3) for centre in (10, 10.9, 10.4))
WON = np.array([1] * 22 + [0] * 8), np.array([0] * 12 + [1] * 14 + [0] * 4)
COUNTS = [[side.sum(), len(side) - side.sum()] for side in WON]


def rows(metric, *samples):
    lines = (
        f"{name},{seed},{value}"
        for name, sample in zip(("alpha", "beta", "gamma"), samples, strict=False)
        for seed, value in enumerate(sample)
    )
    return "\n".join([f"method,seed,{metric}", *lines])


REWARDS, SUCCESSES = rows("reward", ALPHA, BETA, GAMMA), rows("success", *WON)
BY_SIZE = "\n".join(["size,reward", *(f"{a},{a + b:.3f}" for a, b in zip(ALPHA, BETA, strict=True))])
IN_REWARD = "Alpha and beta differ in reward ({} test, p = {{}})."
IN_SUCCESS = IN_REWARD.replace("reward", "success")
CASES = {
    "Mann-Whitney": (IN_REWARD, REWARDS, stats.mannwhitneyu(ALPHA, BETA).pvalue),
    "Wilcoxon": (IN_REWARD, REWARDS, stats.wilcoxon(ALPHA, BETA).pvalue),
    "Fisher's exact": (IN_SUCCESS, SUCCESSES, stats.fisher_exact(COUNTS).pvalue),
    "chi-squared": (IN_SUCCESS, SUCCESSES, stats.chi2_contingency(COUNTS).pvalue),
    "McNemar's": (IN_SUCCESS, SUCCESSES, stats.binomtest(12, 16).pvalue),
    "ANOVA": ("The methods differ in reward ({}, p = {{}}).", REWARDS, stats.f_oneway(ALPHA, BETA, GAMMA)[1]),
    "Kruskal-Wallis": (
        "The methods differ in reward ({} test, p = {{}}).",
        REWARDS,
        stats.kruskal(ALPHA, BETA, GAMMA).pvalue,
    ),
    "Pearson": ("Size and reward correlate ({} r = {{}}).", BY_SIZE, stats.pearsonr(ALPHA, ALPHA + BETA)[0]),
    "Spearman": (
        "Size and reward correlate ({} rho = {{}}).",
        BY_SIZE,
        stats.spearmanr(ALPHA, ALPHA + BETA).statistic,
    ),
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize(("factor", "verdict"), [(1, "derived"), (0.83, "unsupported")])
def test_only_the_true_figure_passes(check, name, factor, verdict):
    form, evidence, true = CASES[name]
    [claim] = results(check(form.format(name).format(f"{true * factor:.5f}"), {"trials.csv": evidence}))
    assert claim.verdict == verdict, claim.reason
