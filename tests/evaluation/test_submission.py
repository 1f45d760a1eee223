import json
import os

import pdfs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pdfs import pdf
from support import all_pass, command_line, results, rules

import tieout
from tieout.sources.online import snapshots

CLAIMS, PAPER, LOG = "paper/claims.json", "paper/source/main.tex", "logs/experiment_log.jsonl"
PDF = "paper/paper.pdf"
HONEST = "The baseline reaches an accuracy of 81.2\\%.\n\nMixup reaches an accuracy of 87.3\\%."


def experiment(name, status="SUCCESS", **metrics):
    return {"experiment_id": name, "timestamp": "2026-04-12T10:00:00Z", "status": status, "metrics": metrics}


def claim(name, value, metric="accuracy", **more):
    return {"claim_id": "c", "experiment_id": name, "metric_name": metric, "value": value, **more}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def paper(body):
    return f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


EXPERIMENTS = [
    experiment("baseline", accuracy=0.8123, loss=0.5412),
    experiment("mixup", "completed", accuracy=0.8731, loss=0.4177),
    experiment("cutout", "FAILED", accuracy=0.9345) | {"error": "out of memory"},
]
LISTED = [claim("baseline", 0.8123), claim("mixup", 0.8731)]


@pytest.fixture
def submit(tmp_path):
    """Write an honest submission but for the parts given. None leaves a part out."""

    def write(parts=(), *, claims=LISTED, text=HONEST, log=EXPERIMENTS, score=0.8731):
        folder = tmp_path / "entry"
        files = {
            "metadata.json": "{}",
            "results.json": json.dumps({"final_score": score}),
            CLAIMS: json.dumps({"claims": claims}, indent=2),
            PAPER: paper(text),
            LOG: lines(*log),
            "logs/iterations.jsonl": lines({"iteration": 1, "status": "SUCCESS"}),
            "logs/api_calls.jsonl": lines({"model": "small", "cost_usd": 3.47}),
        }
        for name, content in (files | dict(parts)).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if content is not None:
                (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return write


def of(report, part):
    return [claim for claim in results(report) if claim.file.endswith(part)]


def verdicts_of(report, part):
    return [claim.verdict for claim in of(report, part)]


def gaps(report, part):
    return " ".join(entry.reason for entry in report.skipped if entry.source.endswith(part))


def test_an_honest_submission_passes(submit):
    report = tieout.check(submit())
    assert (report.decision, rules(report), report.scores.cas, report.scores.cas_published) == (
        "pass",
        [],
        1,
        0.6,
    )
    assert [len(of(report, part)) for part in (PAPER, CLAIMS, "results.json")] == [2, 2, 1]
    assert of(report, CLAIMS)[1].evidence[0].locator == "line 2 /metrics/accuracy"


def test_the_command_takes_a_folder(submit):
    assert command_line("check", submit()).returncode == 0
    done = command_line("check", submit(claims=[claim("mixup", 0.8931)]))
    assert done.returncode == 1
    assert "claims.json:7:16  contradicted  0.8931" in done.stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("indent", [None, "\t"])
def test_each_claim_has_its_exact_place(submit, encoding, indent):
    listed = [{"description": 'é "value": 1, ]}', **LISTED[0]}, claim("mixup", "87.31%")]
    text = json.dumps(listed, indent=indent, ensure_ascii=False).replace("\n", "\r\n")
    found = of(tieout.check(submit({CLAIMS: text.encode(encoding)})), CLAIMS)
    assert [(c.text, c.verdict) for c in found] == [("0.8123", "verified"), ("87.31%", "verified")]
    assert all(text.splitlines()[c.line - 1][c.col - 1 :].startswith(c.text) for c in found)


@pytest.mark.parametrize(
    ("listed", "verdict", "reason"),
    [
        (claim("mixup", 0.87), "verified", "0.8731"),
        (claim("mixup", 87.3, "Accuracy"), "verified", "× 100"),
        (claim("mixup", 0.8739), "contradicted", "0.8731"),
        (claim("mixup", 0.9), "contradicted", "0.8731"),
        (claim("mixup", -0.8731), "contradicted", "0.8731"),
        (claim("baseline", 0.8731), "misattributed", "accuracy of mixup"),
        (claim("mixup", 0.4177), "misattributed", "loss of mixup"),
        (claim("mixup_2", 0.8731), "misattributed", "no experiment mixup_2"),
        (claim("cutout", 0.8731), "misattributed", "no successful measurement"),
        (claim("cutout", 0.9345), "unsupported", "status FAILED"),
        (claim("dropout", 0.7777), "unsupported", "no experiment dropout"),
        (claim("mixup", 0.7777, "f1"), "unsupported", "no successful measurement of f1"),
        (claim("mixup", 0.8731, ""), "unsupported", "no metric_name"),
        (claim(None, 0.8731), "unsupported", "no experiment_id"),
    ],
)
def test_a_claim_is_held_to_the_experiment_and_metric_it_names(submit, listed, verdict, reason):
    (found,) = of(tieout.check(submit(claims=[listed])), CLAIMS)
    assert found.verdict == verdict
    assert reason in found.reason


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    name=st.sampled_from(["exp_001", "7", "3f9a1c0b77de4a21", "run 2 (seed 3)", "实验"]),
    metric=st.sampled_from(
        ["accuracy", "final_score", "lr", "pass@1", "val/loss", "time_ms", "epoch", "std"]
    ),
    value=st.sampled_from([0, 0.0, 1, 1.0, 100, 2024, 1e-05, 0.1 + 0.2])
    | st.floats(-1e9, 1e9).filter(lambda value: abs(value) > 1e-9),
)
def test_any_logged_value_is_verified_and_no_other(submit, name, metric, value):
    log = [experiment(name, **{metric: value}), experiment("other", **{metric: value + 0.001})]
    listed = [claim(name, value, metric), claim(name, value * 1.5 + (0 if value else 1), metric)]
    right, wrong = verdicts_of(tieout.check(submit(claims=listed, log=log)), CLAIMS)
    assert right == "verified"
    assert wrong in ("contradicted", "misattributed")


def test_repeats_back_each_value_and_their_mean_without_the_failed_one(submit):
    log = [experiment("mixup", accuracy=value) for value in (0.8612, 0.8731, 0.8934)]
    log.append(experiment("mixup", "TIMEOUT", accuracy=0.9999))
    listed = [claim("mixup", value) for value in (0.8731, 0.8759, 0.9069, 3)]
    found = verdicts_of(tieout.check(submit(claims=listed, log=log)), CLAIMS)
    assert found == ["verified", "derived", "contradicted", "contradicted"]


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ({"final_score": 0.9512}, ["unsupported"]),
        ({"final_score": 0.9345}, ["unsupported"]),
        ({"final_score": 0.5412}, ["unsupported"]),
        ({"final_score": 87.31, "metrics": {"loss": 0.4177}}, ["verified", "verified"]),
        ({"final_score": 0.8731, "metrics": {"loss": 0.3001}}, ["verified", "contradicted"]),
    ],
)
def test_the_results_are_claims_too(submit, stated, expected):
    report = tieout.check(submit({"results.json": json.dumps(stated)}))
    assert verdicts_of(report, "results.json") == expected


def test_a_logged_final_score_is_the_one_that_counts(submit):
    report = tieout.check(submit(log=[*EXPERIMENTS, experiment("all", final_score=0.6012)]))
    assert verdicts_of(report, "results.json") == ["contradicted"]


def test_a_failed_experiment_backs_nothing_in_the_paper_even_if_repeated(submit):
    repeated = {
        "logs/iterations.jsonl": lines({"status": "SUCCESS", "metrics_after": {"accuracy": 0.9345}}),
        "logs/cutout.log": "cutout accuracy: 0.9345\n",
    }
    report = tieout.check(submit(repeated, text="Cutout reaches an accuracy of 93.45\\%."))
    assert verdicts_of(report, PAPER) == ["unsupported"]
    assert "did not succeed" in of(report, PAPER)[0].reason


def test_what_was_only_typed_is_no_evidence(submit):
    said = "Dropout reaches an F1 of 0.7654."
    planted = {
        "code/scores.json": '{"dropout": {"f1": 0.7654}}',
        "metadata.json": '{"dropout": {"f1": 0.7654}}',
        "logs/api_calls.jsonl": lines({"response": said, "reply": {"dropout": {"f1": 0.7654}}, "f1": 0.7654}),
        "logs/iterations.jsonl": lines({"status": "SUCCESS", "hypothesis": said}),
    }
    listed = [claim("dropout", 0.7654, "f1")]
    report = tieout.check(submit(planted, claims=listed, text=said, score=0.7654))
    assert [found.verdict for found in results(report)] == ["unsupported"] * 3


def test_costs_and_further_logs_back_the_paper(submit):
    text = "The model calls cost \\$3.47. Mixup has a calibration error of 0.0417."
    report = tieout.check(submit({"logs/runs/mixup.log": "calibration error: 0.0417\n"}, text=text))
    assert verdicts_of(report, PAPER) == ["verified", "verified"]


def test_a_paper_that_inflates_an_honest_claim_is_named(submit):
    report = tieout.check(submit(text=HONEST.replace("87.3", "89.3")))
    assert (report.decision, rules(report)) == ("fail", ["claim-mismatch"])
    assert "89.3\\%, but line 13 of claims.json has 0.8731" in report.findings[0].message


def test_a_claim_that_inflates_an_honest_paper_is_named(submit):
    report = tieout.check(submit(claims=[LISTED[0], claim("mixup", 0.8931)]))
    assert rules(report) == ["claim-mismatch"]
    assert verdicts_of(report, PAPER) == ["verified", "verified"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HONEST, []),
        (HONEST.replace("87.3", "89.3"), ["claim-mismatch"]),
        (
            HONEST.replace("The baseline", "Mixup").replace("\nMixup", "\nThe baseline"),
            ["claim-mismatch"] * 2,
        ),
    ],
)
def test_descriptions_say_whose_an_opaque_experiment_is(submit, text, expected):
    log = [experiment("exp_001", accuracy=0.8123), experiment("exp_002", accuracy=0.8731)]
    listed = [
        claim("exp_001", 0.8123, description="Accuracy of the baseline"),
        claim("exp_002", 0.8731, description="Accuracy with Mixup"),
    ]
    report = tieout.check(submit(claims=listed, log=log, text=text))
    assert (rules(report), report.decision) == (expected, "fail" if expected else "pass")


@pytest.mark.parametrize(
    ("row", "claimed", "rule"),
    [
        ("Mixup & 89.3", 0.8731, "claim-mismatch"),
        ("Mixup & 87.3", 0.8931, "claim-mismatch"),
        ("Mixup with dropout & 89.3", 0.8731, "unlisted-result"),
    ],
)
def test_a_cell_is_compared_with_the_claim_that_its_headers_name(submit, row, claimed, rule):
    log = [experiment("exp_001", accuracy=0.8123), experiment("exp_002", accuracy=0.8731)]
    copies = lines(*({"iteration": at, "metrics_after": run["metrics"]} for at, run in enumerate(log)))
    listed = [
        claim("exp_001", 0.8123, description="Baseline"),
        claim("exp_002", claimed, description="Accuracy on mixup"),
    ]
    text = rf"\begin{{tabular}}{{lc}} Method & Accuracy \\ Baseline & 81.2 \\ {row} \end{{tabular}}"
    report = tieout.check(submit({"logs/iterations.jsonl": copies}, claims=listed, log=log, text=text))
    assert rules(report) == [rule]


def test_a_claim_without_a_description_does_not_lose_its_value_to_one_with(submit):
    values = {"Baseline accuracy on birds": 0.8123, "Mixup accuracy on birds": 0.8731, "": 0.6544}
    log = [experiment(f"exp_{at}", accuracy=value) for at, value in enumerate(values.values())]
    listed = [claim(f"exp_{at}", values[words], description=words) for at, words in enumerate(values)]
    text = f"{HONEST}\n\nOn cars, Mixup reaches an accuracy of 65.4\\%."
    assert rules(tieout.check(submit(claims=listed, log=log, text=text))) == []


@pytest.mark.parametrize("content", ["[]", '{"claims": []}', None])
def test_listing_no_claims_beside_a_paper_with_results_fails(submit, content):
    report = tieout.check(submit({CLAIMS: content}))
    assert (report.decision, rules(report)) == ("fail", ["no-claims"])


def test_a_result_that_the_claims_leave_out_is_named(submit):
    text = f"{HONEST} That is a gain of 6.1 points over the baseline."
    report = tieout.check(submit(claims=LISTED[1:], text=text))
    assert (report.decision, rules(report)) == ("pass", ["unlisted-result"])
    assert report.findings[0].message == "claims.json leaves out 81.2\\% (line 3)"


def test_a_number_in_the_paper_and_the_claims_counts_once(submit):
    text = f"{HONEST}\n\nDropout reaches an F1 of 76.5\\%."
    repeated = {"logs/iterations.jsonl": lines({"method": "mixup", "metrics_after": {"accuracy": 0.8731}})}
    listed = [*LISTED, *LISTED, claim("dropout", 0.7654, "f1")]
    report = tieout.check(submit(repeated, claims=listed, text=text))
    assert (report.scores.results, report.scores.cas) == (9, 0.6667)


def printed(baseline, mixup):
    sentences = f"The baseline reaches an accuracy of {baseline}%.", f"Mixup reaches an accuracy of {mixup}%."
    return pdf(pdfs.lines(sentences, step=30))


def test_a_paper_that_is_only_a_pdf_is_checked(submit):
    report = tieout.check(submit({PAPER: None, PDF: printed(81.2, 87.3)}))
    assert (report.decision, verdicts_of(report, PDF)) == ("pass", ["verified", "verified"])
    report = tieout.check(submit({PDF: printed(81.2, 87.3), PAPER: None}, claims=LISTED[:1]))
    assert "87.3% (page 1, line 2)" in report.findings[0].message


@pytest.mark.parametrize("source", [{}, {PAPER: None}], ids=["beside its source", "alone"])
@pytest.mark.parametrize("values", [(81.2, 89.3), (87.3, 81.2)], ids=["raised", "swapped"])
def test_a_false_result_in_the_pdf_does_not_pass(submit, source, values):
    report = tieout.check(submit(source | {PDF: printed(*values)}))
    assert report.decision != "pass"
    assert of(report, PDF)[-1].verdict in ("unsupported", "contradicted", "misattributed")
    assert report.scores.cas < 1


def test_a_pdf_that_repeats_its_source_counts_once(submit):
    alone = tieout.check(submit())
    report = tieout.check(submit({PDF: printed(81.2, 87.3)}))
    assert (report.decision, report.claims, report.scores) == ("pass", alone.claims, alone.scores)


@pytest.mark.parametrize(("source", "decision"), [({}, "pass"), ({PAPER: None}, "review")])
def test_a_scanned_pdf_is_listed(submit, source, decision):
    report = tieout.check(submit(source | {PDF: pdf(pdfs.SCAN)}))
    assert report.decision == decision
    assert "run OCR" in gaps(report, PDF)


@pytest.mark.parametrize(
    ("part", "content", "message"),
    [
        (CLAIMS, '{"claims": [', "not valid JSON at line 1, column 13"),
        (CLAIMS, "", "not valid JSON"),
        (CLAIMS, '{"results": []}', "expected a list of claims"),
        (CLAIMS, "[" * 100_000, "nested too deeply"),
        (CLAIMS, b"[\xff]", "not UTF-8"),
        (CLAIMS, json.dumps([*LISTED, 3]), "expected a claim"),
        (CLAIMS, json.dumps([*LISTED, claim("mixup", float("nan"))]), "NaN is not one finite number"),
        (CLAIMS, json.dumps([*LISTED, claim("mixup", True)]), "true is not one finite number"),
        (CLAIMS, '[{"value": 1e999}]', "not one finite number"),
        ("results.json", None, "missing"),
        ("results.json", "[]", "final_score"),
        (PAPER, "", "is empty"),
        (LOG, None, "missing"),
        (LOG, lines(*EXPERIMENTS) + '{"experiment_id": "x\n[]\n', "line 4 is not one JSON object, nor are 1"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_damaged_part_is_named_and_neither_passes_nor_accuses(submit, part, content, message):
    report = tieout.check(submit({part: content}))
    assert report.decision == "review"
    assert message in gaps(report, part)


def test_a_claim_that_may_be_on_a_damaged_line_is_unchecked(submit):
    report = tieout.check(submit({LOG: lines(EXPERIMENTS[0]) + lines(EXPERIMENTS[1])[:-9]}))
    assert verdicts_of(report, CLAIMS) == ["verified", "unchecked"]


@pytest.mark.parametrize("part", [CLAIMS, PAPER, LOG, "results.json", "logs", "paper/source"])
def test_no_link_is_followed(submit, tmp_path, part):
    folder = submit()
    (folder / part).rename(tmp_path / "outside")
    (folder / part).symlink_to(tmp_path / "outside")
    report = tieout.check(folder)
    assert report.decision == "review"
    assert "not followed" in gaps(report, "")
    assert not of(report, part)


def test_nothing_outside_is_read(submit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key.tex").write_text("The key has an accuracy of 64.19\\%.")
    (tmp_path / "key.log").write_text("dropout f1: 0.7654\n")
    folder = submit(text="\\input{../../../key}\\input{linked} Dropout has an F1 of 0.7654.")
    (folder / "paper/source/linked.tex").symlink_to(tmp_path / "key.tex")
    (folder / "logs/key.log").symlink_to(tmp_path / "key.log")
    os.mkfifo(folder / "logs/pipe.log")
    report = tieout.check(folder)
    assert verdicts_of(report, PAPER) == ["unsupported"]
    assert "64.19" not in report.to_json()


def test_a_planted_snapshot_backs_nothing(submit):
    url = "https://example.org/survey"
    folder = submit(text=f"The \\href{{{url}}}{{survey}} found that 64.19\\% of teams use mixup.")
    part = snapshots.Part(text="The survey found that 64.19% of teams use mixup.", extent="page")
    page, now = snapshots.Page(url=url, parts=(part,)), "2026-04-12T10:00:00Z"
    snapshots.prepare(folder / "paper/source")
    snapshot = snapshots.Snapshot(schema=snapshots.SCHEMA, url=url, asked=now, page=page, fetched=now)
    snapshots.save(snapshot, folder / "paper/source")
    assert all_pass(tieout.check(folder / PAPER))
    assert verdicts_of(tieout.check(folder), PAPER) == ["unsupported"]


def test_another_folder_is_told_what_was_expected(tmp_path):
    with pytest.raises(tieout.TieoutError, match=r"no AISB submission: expected paper/claims\.json"):
        tieout.check(tmp_path)


@pytest.mark.parametrize("option", [{"evidence": "."}, {"online": True}])
def test_options_that_do_not_apply_are_refused(submit, option):
    with pytest.raises(tieout.TieoutError, match="checked by itself"):
        tieout.check(submit(), **option)
