import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import SCORES, all_pass, table, verdicts


@pytest.mark.parametrize(
    ("text", "verdict", "decision"),
    [
        ("Mixup reaches an accuracy of 87.3%.", "verified", "pass"),
        ("Mixup reaches an accuracy of over 87%.", "verified", "pass"),
        ("Mixup improves accuracy over the baseline by 6.1 points.", "derived", "pass"),
        ("Mixup reaches an accuracy of 87.4%.", "contradicted", "fail"),
        ("Mixup reaches an accuracy of 84.6%.", "misattributed", "fail"),
        ("The latency is 37.25 ms.", "unsupported", "review"),
        ("Others report a recall of 61.7% [1].\n\n# References\n\n[1] A survey.", "unchecked", "review"),
    ],
)
def test_verdict_and_decision(check, text, verdict, decision):
    report = check(text, SCORES)
    assert (verdicts(report), report.decision) == ([verdict], decision)


@pytest.mark.parametrize(
    "typed",
    [
        {"plot.py": "recall = 0.6173\n"},
        {"notes.md": "recall: 0.6173\n"},
        {"chat.json": [{"role": "assistant", "content": "recall: 0.6173"}]},
    ],
)
def test_a_typed_number_is_generated(check, typed):
    report = check("The recall is 0.617.", SCORES | typed)
    assert (verdicts(report), report.decision) == (["generated"], "fail")


def test_a_failure_shows_what_the_evidence_has_instead(check):
    (claim,) = check("Mixup reaches an accuracy of 84.6%.", SCORES).claims
    assert {(e.role, e.locator) for e in claim.evidence} == {
        ("support", "/cutout/accuracy"),
        ("rival", "/mixup/accuracy"),
    }


def test_a_swap_within_a_sentence(check):
    text = "Mixup reaches an accuracy of {}% and cutout reaches {}%."
    assert all_pass(check(text.format(87.3, 84.6), SCORES))
    assert verdicts(check(text.format(84.6, 87.3), SCORES)) == ["misattributed"] * 2


def test_a_swap_with_a_value_of_another_size(check):
    files = {"bench.csv": "store,latency\nredis,1.372\nsqlite,48.91\n"}
    assert all_pass(check("Redis has a latency of 1.372.", files))
    assert check("Redis has a latency of 48.91.", files).decision != "pass"


def test_percentiles_are_told_apart(check):
    files = {"bench.json": {"latency_ms": {"p50": 12.41, "p99": 48.73}}}
    assert all_pass(check("The p99 latency is 48.7 ms.", files))
    assert verdicts(check("The p99 latency is 12.4 ms.", files)) == ["misattributed"]


def test_units_are_converted(check):
    files = {"bench.json": {"latency_s": 0.03725}}
    assert all_pass(check("The latency is 37.25 ms.", files))
    assert not all_pass(check("The latency is 37.25 s.", files))


def test_a_round_number_among_many_is_a_coincidence(check):
    files = {"weights.json": {"w": [n / 997 for n in range(997)]}}
    assert verdicts(check("The recall is 0.62.", files)) == ["unsupported"]


def test_tolerance_is_off_unless_asked_for(check):
    assert not all_pass(check("Mixup has a loss of 0.4180.", SCORES))
    assert all_pass(check("Mixup has a loss of 0.4180.", SCORES, tolerance=0.001))


def test_the_published_score_misses_a_swap_that_cas_counts(check):
    scores = check("Mixup has a loss of 0.4689.\n\nThe baseline has a loss of 0.5412.", SCORES).scores
    assert (scores.cas, scores.cas_published) == (0.5, 1.0)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.lists(st.integers(1001, 9999), min_size=8, max_size=8, unique=True), st.permutations(range(8)))
def test_exactly_the_swapped_cells_fail(check, digits, order):
    methods, cells = ["mixup", "cutout", "dropout", "baseline"], [f"0.{n}" for n in digits]

    def rows():
        return [
            ["method", "recall", "precision"],
            *([m, *cells[2 * i : 2 * i + 2]] for i, m in enumerate(methods)),
        ]

    files = {"scores.csv": "\n".join(map(",".join, rows()))}
    assert all_pass(check(table(*rows()), files))
    a, b = sorted(order[:2])
    cells[a], cells[b] = cells[b], cells[a]
    assert [at for at, v in enumerate(verdicts(check(table(*rows()), files))) if v != "verified"] == [a, b]


@pytest.mark.parametrize(
    "text",
    [
        "Mixup reaches an accuracy of 87.31% with a loss of {}.",
        "The accuracy of mixup is 87.31%, and its loss is {}.",
    ],
)
def test_a_second_metric_in_a_sentence_has_the_subject_of_the_first(check, text):
    assert all_pass(check(text.format(0.4177), SCORES))
    assert verdicts(check(text.format(0.4689), SCORES)) == ["verified", "misattributed"]


def test_a_value_is_no_repeat_of_another_metric_s(check):
    files = {"scores.json": {"mixup": {"rouge": 0.7478}}}
    text = "Mixup with warm starts has a ROUGE of 0.7478.\n\nMixup with warm starts has a BLEU of 0.75."
    assert verdicts(check(text, files)) == ["verified", "unsupported"]
