"""The usual tests, intervals and effect sizes, computed from samples. SciPy loads only when they run."""

import math
import warnings
from collections.abc import Collection, Iterator
from enum import Enum, auto
from typing import Any

import numpy as np

from tieout.numbers.scanner import Floats


class Figure(Enum):
    P_VALUE = auto()
    STATISTIC = auto()
    EFFECT_SIZE = auto()
    LIMIT = auto()
    HALF_WIDTH = auto()
    CORRELATION = auto()


Result = tuple[Figure, str, Any]
"""The value is one of the many float types of NumPy and SciPy."""


def _interval(name: str, centre: float, error: float, freedom: float, level: float) -> Iterator[Result]:
    from scipy.special import ndtri, stdtrit

    for kind, critical in (("t", stdtrit(freedom, (1 + level) / 2)), ("normal", ndtri((1 + level) / 2))):
        label = f"{level:.0%} {kind} interval of {name}"
        yield Figure.LIMIT, f"lower end of the {label}", centre - critical * error
        yield Figure.LIMIT, f"upper end of the {label}", centre + critical * error
        yield Figure.HALF_WIDTH, f"half the {label}", critical * error


def _t_test(name: str, difference: float, error: float, freedom: float, level: float) -> Iterator[Result]:
    from scipy.special import stdtr

    if error > 0:
        yield Figure.STATISTIC, f"t of {name}", difference / error
        yield Figure.P_VALUE, f"p of {name}", 2 * stdtr(freedom, -abs(difference / error))
        yield from _interval(f"the difference ({name})", difference, error, freedom, level)


def of_proportion(successes: float, trials: float, level: float) -> Iterator[Result]:
    from scipy.special import betaincinv, ndtri

    z, share, tail = ndtri((1 + level) / 2), successes / trials, (1 - level) / 2
    wald = z * math.sqrt(share * (1 - share) / trials)
    shrink = 1 + z * z / trials
    centre = (share + z * z / (2 * trials)) / shrink
    wilson = math.sqrt(wald**2 + (z * z / (2 * trials)) ** 2) / shrink
    exact = (
        betaincinv(successes, trials - successes + 1, tail),
        betaincinv(successes + 1, trials - successes, 1 - tail),
    )
    for name, ends in (
        ("Wilson", (centre - wilson, centre + wilson)),
        ("Wald", (share - wald, share + wald)),
        ("Clopper–Pearson", exact),
    ):
        yield Figure.LIMIT, f"lower end of the {level:.0%} {name} interval", ends[0]
        yield Figure.LIMIT, f"upper end of the {level:.0%} {name} interval", ends[1]
    yield Figure.HALF_WIDTH, f"half the {level:.0%} Wald interval", wald


def of_one(sample: Floats, level: float) -> Iterator[Result]:
    count = len(sample)
    yield from _interval("the mean", sample.mean(), sample.std(ddof=1) / math.sqrt(count), count - 1, level)
    if np.isin(sample, (0, 1)).all():
        yield from of_proportion(sample.sum(), count, level)


def of_two(a: Floats, b: Floats, level: float, mentioned: Collection[str]) -> Iterator[Result]:
    """Rank and count tests run only if the document names them."""
    n, m, difference = len(a), len(b), a.mean() - b.mean()
    var_a, var_b = a.var(ddof=1), b.var(ddof=1)
    if not var_a + var_b > 0:
        return
    pooled = ((n - 1) * var_a + (m - 1) * var_b) / (n + m - 2)
    yield from _t_test("Student's t-test", difference, math.sqrt(pooled * (1 / n + 1 / m)), n + m - 2, level)
    squared = var_a / n + var_b / m
    freedom = squared**2 / ((var_a / n) ** 2 / (n - 1) + (var_b / m) ** 2 / (m - 1))
    yield from _t_test("Welch's t-test", difference, math.sqrt(squared), freedom, level)
    yield Figure.EFFECT_SIZE, "Cohen's d", difference / math.sqrt(pooled)
    yield (
        Figure.EFFECT_SIZE,
        "Cohen's d with population variances",
        difference / math.sqrt((a.var() + b.var()) / 2),
    )
    if "hedg" in mentioned:
        yield Figure.EFFECT_SIZE, "Hedges' g", difference / math.sqrt(pooled) * (1 - 3 / (4 * (n + m) - 9))
    if n == m and (spread := (a - b).std(ddof=1)) > 0:
        yield from _t_test("the paired t-test", difference, spread / math.sqrt(n), n - 1, level)
        yield Figure.EFFECT_SIZE, "Cohen's d of the paired differences", difference / spread
    if any(name in mentioned for name in ("whitney", "wilcoxon", "fisher", "chi", "mcnemar", "cliff")):
        with warnings.catch_warnings(action="ignore"):
            found = list(_named_tests(a, b, mentioned))
        yield from found


def _named_tests(a: Floats, b: Floats, mentioned: Collection[str]) -> Iterator[Result]:
    from scipy import stats

    def both(name: str, statistic: Any, p: Any) -> list[Result]:
        return [
            (Figure.STATISTIC, f"the statistic of {name}", statistic),
            (Figure.P_VALUE, f"p of {name}", p),
        ]

    if any(name in mentioned for name in ("whitney", "wilcoxon", "cliff")):
        ranks = stats.mannwhitneyu(a, b)
        yield from both("the Mann–Whitney test", ranks.statistic, ranks.pvalue)
        yield Figure.EFFECT_SIZE, "Cliff's delta", 2 * ranks.statistic / (len(a) * len(b)) - 1
    if "wilcoxon" in mentioned and len(a) == len(b) and (a != b).any():
        signed = stats.wilcoxon(a, b, method="exact" if len(a) <= 50 else "auto")
        yield from both("the Wilcoxon signed-rank test", signed.statistic, signed.pvalue)
    if not np.isin(np.concatenate((a, b)), (0, 1)).all():
        return
    table = np.array([[sample.sum(), len(sample) - sample.sum()] for sample in (a, b)], np.intp)
    if "fisher" in mentioned:
        exact = stats.fisher_exact(table)
        yield from both("Fisher's exact test", exact.statistic, exact.pvalue)
    for corrected in (True, False) if "chi" in mentioned else ():
        squares = stats.chi2_contingency(table, correction=corrected)
        yield from both("the chi-squared test", squares.statistic, squares.pvalue)
    if "mcnemar" in mentioned and len(a) == len(b) and (discordant := int((a != b).sum())):
        yield (
            Figure.P_VALUE,
            "p of McNemar's exact test",
            stats.binomtest(int((a > b).sum()), discordant).pvalue,
        )


def of_many(samples: list[Floats], mentioned: Collection[str]) -> Iterator[Result]:
    for cue, name in (("anova", "one-way ANOVA"), ("kruskal", "the Kruskal–Wallis test")):
        if cue in mentioned and np.ptp(np.concatenate(samples)) > 0:
            from scipy import stats

            with warnings.catch_warnings(action="ignore"):
                result = stats.f_oneway(*samples) if cue == "anova" else stats.kruskal(*samples)
            yield Figure.STATISTIC, f"the statistic of {name}", float(result.statistic)
            yield Figure.P_VALUE, f"p of {name}", float(result.pvalue)


def of_columns(x: Floats, y: Floats) -> Iterator[Result]:
    from scipy.special import stdtr

    if np.ptp(x) > 0 and np.ptp(y) > 0:
        for name, (a, b) in (("Pearson's", (x, y)), ("Spearman's", (_ranks(x), _ranks(y)))):
            r = float(np.corrcoef(a, b)[0, 1])
            yield Figure.CORRELATION, f"{name} correlation", r
            if abs(r) < 1:
                yield (
                    Figure.P_VALUE,
                    f"p of {name} correlation",
                    2 * stdtr(len(x) - 2, -abs(r) * math.sqrt((len(x) - 2) / (1 - r * r))),
                )


def _ranks(values: Floats) -> Floats:
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Floats = (np.cumsum(counts) - (counts - 1) / 2)[inverse]
    return ranks
