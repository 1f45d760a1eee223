import json

import pytest
from jsonschema import Draft202012Validator
from support import ROOT, measured_project

import tieout
from tieout.schema import generated_schema

VALIDATOR = Draft202012Validator(tieout.report_schema())
STORED = json.loads((ROOT / "tests/fixtures/report-1.json").read_text(encoding="utf-8"))


def test_the_shipped_schema_is_current():
    advice = "run: python -m tieout.schema > src/tieout/report.schema.json"
    assert tieout.report_schema() == generated_schema(), advice
    Draft202012Validator.check_schema(tieout.report_schema())


def test_real_reports_and_the_first_stored_one_are_valid(write):
    measured_project(write, accuracy="88.3")
    cited = ROOT / "examples/research_report"
    reports = [
        tieout.check(ROOT / "examples/spirals/flawed.md"),
        tieout.check(cited / "flawed.md", evidence=cited / "searches", plan=cited / "plan.md"),
        tieout.audit(fix=True),
    ]
    for report in (STORED, *(json.loads(report.to_json()) for report in reports)):
        assert report["claims"]
        VALIDATOR.validate(report)


def with_a_field_everywhere(data):
    if isinstance(data, dict):
        return {key: with_a_field_everywhere(value) for key, value in data.items()} | {"added_later": 1}
    return [with_a_field_everywhere(entry) for entry in data] if isinstance(data, list) else data


def test_later_releases_may_add_fields():
    VALIDATOR.validate(with_a_field_everywhere(STORED))


@pytest.mark.parametrize(
    "faulty",
    [
        STORED | {"schema": "tieout.report/2"},
        STORED | {"decision": "maybe"},
        STORED | {"claims": [STORED["claims"][0] | {"line": "8"}]},
        {key: value for key, value in STORED.items() if key != "schema"},
    ],
)
def test_what_is_no_report_is_refused(faulty):
    assert not VALIDATOR.is_valid(faulty)
