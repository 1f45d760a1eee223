import json
import os
from pathlib import Path

import pytest
from support import ROOT, SCORES, command_line, rules, table, verdicts

import tieout
from tieout import TieoutError
from tieout.policy.configuration_file import read_configuration

GOOD = "Mixup reaches an accuracy of 87.3%.\n\n"
UNBACKED = "Training took 41.7 hours in all.\n\n"
WRONG = "Cutout reaches an accuracy of 89.9%.\n\n"
BACKWARDS = "Cutout raises the loss from 0.5412 to 0.4689.\n\n"


@pytest.fixture
def configured(write, check):
    def configured(configuration, text, files=SCORES, **options):
        write("tieout.toml", configuration)
        return check(text, files, **options)

    return configured


def test_every_key_of_version_1_is_read():
    found = read_configuration(ROOT / "tests/fixtures/configuration-1-policy.toml")
    assert (found.tolerance, found.min_cas, found.origins) == (0.001, 0.5, ("measured", "supplied"))
    assert (found.check.documents, found.check.exclude) == (("paper.md",), ("results/old",))
    assert (found.rules, found.aliases) == ({"wrong-direction": "warning"}, {"Ours": "run_3"})
    assert (found.tolerance_for[0].metric, found.approval.required) == ("latency", True)


@pytest.mark.parametrize(
    ("setting", "decision", "severities", "note"),
    [
        ("error", "fail", ["error"], "wrong-direction is an error"),
        ("warning", "pass", ["warning"], "wrong-direction is a warning"),
        ("off", "pass", [], "wrong-direction is off, which hid 1 of its findings"),
    ],
)
def test_a_rule_takes_its_severity_and_the_notes_say_so(configured, setting, decision, severities, note):
    report = configured(f"[rules]\nwrong-direction = '{setting}'", BACKWARDS)
    assert (report.decision, [finding.severity for finding in report.findings]) == (decision, severities)
    assert report.notes[0] == f"tieout.toml was used: {note}."


def test_a_configuration_can_be_refused_or_named(configured, write):
    off = "[rules]\nwrong-direction = 'off'"
    report = configured(off, BACKWARDS, config=False)
    assert report.decision == "fail"
    assert report.notes[0] == "tieout.toml was not used: no configuration was wanted."
    assert configured("not even TOML", BACKWARDS, config=write("ci/other.toml", off)).decision == "pass"
    with pytest.raises(TieoutError, match=r"gone\.toml: no such file"):
        configured(off, BACKWARDS, config="gone.toml")


def test_the_nearest_configuration_above_the_document_counts_within_its_repository(write):
    write("tieout.toml", "[rules]\nwrong-direction = 'off'")
    write("project/paper/scores.json", SCORES["scores.json"])
    paper = write("project/paper/main.md", BACKWARDS)
    assert tieout.check(paper).decision == "pass"
    Path("project/.git").mkdir()
    assert tieout.check(paper).decision == "fail"


@pytest.mark.parametrize(
    ("sign", "cause"), [("judged/seal.json", "a recorded run"), ("judged/paper/claims.json", "a submission")]
)
def test_what_is_judged_cannot_configure_its_check(write, sign, cause):
    write(sign, "[]")
    write("tieout.toml", "[rules]\nmisquote = 'warning'")
    planted = write("judged/output/tieout.toml", "[rules]\nwrong-direction = 'off'")
    paper, scores = write("judged/output/paper.md", BACKWARDS), write("scores.json", SCORES["scores.json"])
    report = tieout.check(paper, evidence=scores)
    assert rules(report) == ["wrong-direction"]
    assert report.notes[0] == "tieout.toml was used: misquote is a warning."
    assert report.notes[1].startswith(f"{planted.as_posix()} was not used: it lies in {cause}")
    with pytest.raises(TieoutError, match=f"cannot be the configuration: it lies in {cause}"):
        tieout.check(paper, evidence=scores, config=planted)


def test_a_submission_takes_no_configuration(write):
    write("entry/paper/claims.json", "[]")
    write("entry/paper/source/main.tex", BACKWARDS)
    write("entry/logs/scores.json", SCORES["scores.json"])
    write("entry/tieout.toml", "[rules]\nwrong-direction = 'off'")
    report = tieout.check("entry")
    assert "wrong-direction" in rules(report)
    assert report.notes[-1].startswith("entry/tieout.toml was not used")
    for options in ({"config": write("mine.toml", "")}, {"require_approval": True}, {"baseline": "b.json"}):
        with pytest.raises(TieoutError, match="the benchmark's rules alone"):
            tieout.check("entry", **options)


@pytest.mark.parametrize(
    ("least", "text", "decision", "found"),
    [
        (0.5, GOOD + UNBACKED, "pass", []),
        (0.6, GOOD + UNBACKED, "fail", ["low-cas"]),
        (0.1, GOOD + WRONG, "fail", []),
        (0.1, GOOD + BACKWARDS, "fail", ["wrong-direction"]),
    ],
)
def test_the_least_cas_excuses_doubt_and_nothing_else(configured, least, text, decision, found):
    report = configured(f"min_cas = {least}", text)
    assert (report.decision, rules(report)) == (decision, found)
    assert any("excuses results without backing: 1" in note for note in report.notes) == (decision == "pass")


def test_the_least_cas_does_not_excuse_a_check_without_evidence(configured):
    assert configured("min_cas = 0.5", "No numbers.", {}).decision == "review"


NEARLY = "Mixup reaches an accuracy of 87.9%.\n\nCutout has a loss of 0.471.\n"


@pytest.mark.parametrize(
    ("configuration", "options", "passing"),
    [
        ("", {}, [False, False]),
        ("tolerance = 0.01", {}, [True, True]),
        ("tolerance = 0.01", {"tolerance": 0}, [False, False]),
        ("[[tolerance_for]]\nmetric = 'loss'\ntolerance = 0.01", {}, [False, True]),
        ("[[tolerance_for]]\nmetric = 'loss'\ntolerance = 0.01", {"tolerance": 0}, [False, False]),
        ("tolerance = 0.01\n[[tolerance_for]]\nmetric = 'acc'\ntolerance = 0", {}, [False, True]),
        ("[[tolerance_for]]\nfile = '*.md'\ntolerance = 0.01", {}, [True, True]),
        ("[[tolerance_for]]\nfile = 'other.md'\nmetric = 'loss'\ntolerance = 0.01", {}, [False, False]),
    ],
)
def test_tolerances(configured, configuration, options, passing):
    assert [v == "verified" for v in verdicts(configured(configuration, NEARLY, **options))] == passing


def test_an_origin_that_may_not_verify_backs_nothing_nor_what_is_derived(configured):
    text = "Accuracy rose from 81.23% for the baseline to 87.31% for mixup, a gain of 6.08 points."
    assert verdicts(configured("", text)) == ["verified", "verified", "derived"]
    report = configured("origins = ['measured']", text)
    assert (verdicts(report), report.scores.cas, report.decision) == (["unsupported"] * 3, 0, "review")
    assert report.claims[2].reason.endswith("but the configuration lets no supplied value verify")
    assert verdicts(configured("origins = ['measured']", WRONG)) == ["contradicted"]


RUNS = {1: (0.8123, 0.5412, 0.7011), 2: (0.8731, 0.4177, 0.7562), 3: (0.8456, 0.4689, 0.7349)}
RUN_FILES = {
    f"run_{n}/m.json": dict(zip(("accuracy", "loss", "f1"), v, strict=True)) for n, v in RUNS.items()
}


def ours(run, name="Ours"):
    rows = ("Method", "Accuracy", "Loss", "F1"), ("Plain", *map(str, RUNS[1])), (name, *map(str, RUNS[run]))
    return f"{table(*rows)}\n{name} reaches an accuracy of {RUNS[run][0]:.1%}.\n"


def test_an_alias_outranks_what_a_table_teaches(configured):
    alias = "[aliases]\nOurs = 'run_3'"
    assert configured("", ours(2), RUN_FILES).decision == "pass"
    assert configured(alias, ours(3), RUN_FILES).decision == "pass"
    assert verdicts(configured(alias, ours(2), RUN_FILES)) == ["verified"] * 3 + ["misattributed"] * 4


def test_the_longest_alias_counts(configured):
    aliases = "[aliases]\nOurs = 'run_3'\n'ours-large' = 'run_2'"
    assert configured(aliases, ours(2, "Ours large"), RUN_FILES).decision == "pass"


@pytest.fixture
def project(write):
    write(
        "tieout.toml",
        "[check]\ndocuments = ['paper/*.tex', 'docs']\nevidence = ['results']\n"
        "exclude = ['**/old', 'docs/draft.md']",
    )
    write("paper/main.tex", "\\input{part}")
    write("paper/part.tex", GOOD.replace("%", "\\%"))
    write("docs/a b/guide.md", GOOD)
    write("docs/draft.md", WRONG)
    write("results/scores.json", SCORES["scores.json"])
    write("results/old/time.json", {"training hours": 41.7})


def test_a_bare_check_takes_the_configured_documents_from_any_folder(project):
    done = command_line("check", "--format", "json", cwd="docs")
    report = json.loads(done.stdout)
    assert done.returncode == 0
    assert [claim["file"] for claim in report["claims"]] == ["../paper/part.tex", "../docs/a b/guide.md"]
    assert report["skipped"] == [{"source": "../results/old", "reason": "excluded by the configuration"}]


def test_what_is_named_is_not_excluded(project, write):
    assert tieout.check("docs/draft.md").decision == "fail"
    assert verdicts(tieout.check(write("time.md", UNBACKED))) == ["unsupported"]
    assert verdicts(tieout.check("time.md", evidence="results/old/time.json")) == ["verified"]


@pytest.mark.parametrize(
    ("configuration", "message"),
    [
        ("", "no document was given; name one, or list `documents`"),
        ("[check]\ndocuments = ['*.rst']", r"nothing matches `\*.rst`, of `documents`"),
        ("[check]\ndocuments = ['a.md']\nevidence = ['gone']", "nothing matches `gone`, of `evidence`"),
        ("[check]\ndocuments = ['a.md']\nexclude = ['*.md']", "leaves no document"),
    ],
)
def test_a_bare_check_with_nothing_to_do_is_an_error(write, configuration, message):
    write("a.md", GOOD)
    write("tieout.toml", configuration)
    with pytest.raises(TieoutError, match=message):
        tieout.check()


def test_neither_the_configuration_nor_a_saved_report_is_evidence(write):
    write("tieout.toml", "# training took 41.7 hours")
    write("scores.json", SCORES["scores.json"])
    write("report.json", tieout.check(write("paper.md", UNBACKED), evidence=".").to_json())
    report = tieout.check("paper.md", evidence=".")
    assert (verdicts(report), report.sources) == (["unsupported"], ("scores.json",))


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_patterns_hold_under_a_linked_folder(project, tmp_path, write):
    Path("results").rename("disk")
    Path("results").symlink_to("disk")
    assert verdicts(tieout.check(write("time.md", UNBACKED))) == ["unsupported"]
