from support import SCORES, rules

TEXT = "All models were trained for 100 epochs. Mixup has a loss of 0.418."


def test_a_mismatch_warns_and_gives_the_recorded_value(check):
    report = check(TEXT, SCORES | {"config.yaml": "num_epochs: 12\n"})
    (finding,) = report.findings
    assert (finding.rule, finding.severity, report.decision) == ("setting-mismatch", "warning", "pass")
    assert "12" in finding.message


def test_silent_when_a_run_agrees(check):
    assert rules(check(TEXT, SCORES | {"a.yaml": "epochs: 12\n", "b.yaml": "epochs: 100\n"})) == []


def test_silent_when_nothing_is_recorded(check):
    assert rules(check(TEXT, SCORES)) == []
