import random
from statistics import mean, stdev

import pytest
from scipy import stats
from support import SCORES, all_pass, table, verdicts

SEEDS = {
    "mixup": [0.8712, 0.8843, 0.8655, 0.8791, 0.8904],
    "cutout": [0.8611, 0.8502, 0.8733, 0.8458, 0.8689],
}
RUNS = {f"{m}_seed{n}.json": {"accuracy": v} for m, values in SEEDS.items() for n, v in enumerate(values)}
MIXUP, CUTOUT = SEEDS.values()
INTERVAL = stats.t.interval(0.95, 4, mean(MIXUP), stats.sem(MIXUP))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Mixup has a mean accuracy of {:.4f}.", mean(MIXUP)),
        (f"Mixup has an accuracy of {mean(MIXUP):.4f} ± {{:.4f}}.", stdev(MIXUP)),
        (f"Mixup has a mean accuracy of 0.8781 (95% CI [{INTERVAL[0]:.4f}, {{:.4f}}]).", INTERVAL[1]),
        (
            "Mixup and cutout differ in accuracy (Welch's t-test, p = {:.4f}).",
            stats.ttest_ind(MIXUP, CUTOUT, equal_var=False).pvalue,
        ),
        (
            "Mixup and cutout differ in accuracy (paired t-test, t = {:.3f}).",
            stats.ttest_rel(MIXUP, CUTOUT).statistic,
        ),
        (
            "Mixup and cutout differ in accuracy (Mann-Whitney, p = {:.4f}).",
            stats.mannwhitneyu(MIXUP, CUTOUT).pvalue,
        ),
        (
            "Mixup and cutout differ in accuracy (Cohen's d = {:.3f}).",
            (mean(MIXUP) - mean(CUTOUT)) / ((stdev(MIXUP) ** 2 + stdev(CUTOUT) ** 2) / 2) ** 0.5,
        ),
    ],
)
def test_statistics_over_seeds(check, text, value):
    assert all_pass(check(text.format(value), RUNS))
    assert not all_pass(check(text.format(value * 1.07), RUNS))


def test_the_best_seed_is_not_the_mean(check):
    assert check(f"Mixup has a mean accuracy of {max(MIXUP)}.", RUNS).decision == "fail"


def test_shares_of_raw_records_by_group(check):
    rng = random.Random(0)
    records = [
        {"model": model, "correct": rng.random() < 0.7} for model in ("small", "large") for _ in range(211)
    ]
    small, large = (
        f"{100 * mean(r['correct'] for r in part):.1f}" for part in (records[:211], records[211:])
    )
    files, header = {"answers.json": records}, ["Model", "Correct (%)"]
    assert all_pass(check(table(header, ["Small", small], ["Large", large]), files))
    assert verdicts(check(table(header, ["Small", large], ["Large", small]), files)) == ["misattributed"] * 2


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Mixup cuts the loss of the baseline from 0.541 to 0.418, a reduction of {}%.", "22.8", "31.5"),
        ("Mixup improves accuracy over the baseline by {} points.", "6.1", "12.4"),
        ("The loss of the baseline is {}× that of mixup.", "1.30", "1.45"),
    ],
)
def test_arithmetic(check, text, right, wrong):
    assert all_pass(check(text.format(right), SCORES))
    assert not all_pass(check(text.format(wrong), SCORES))


def test_arithmetic_on_invented_numbers_does_not_pass(check):
    report = check("The latency fell from 48.2 ms to 24.1 ms, a reduction of 50.0%.", SCORES)
    assert len(verdicts(report)) == 3
    assert not {"verified", "derived"} & set(verdicts(report))


def test_a_column_of_differences(check):
    rows = [["Method", "Accuracy", "Δ"], ["Baseline", "81.2", "–"], ["Cutout", "84.6", "+3.3"]]
    assert all_pass(check(table(*rows, ["Mixup", "87.3", "+6.1"]), SCORES))
    assert not all_pass(check(table(*rows, ["Mixup", "87.3", "+7.9"]), SCORES))
