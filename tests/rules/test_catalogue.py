from typing import get_args

from support import ROOT

from tieout import manual
from tieout.model.report import Verdict
from tieout.rules import registry
from tieout.rules.audit import registry as audit
from tieout.rules.catalogue import configurable_rules, explanations


def test_every_rule_and_verdict_is_explained_and_nothing_else():
    assert explanations().keys() == {*manual.SEVERITY_OF, *get_args(Verdict)}
    assert all(said.reason and said.remedy and said.example for said in explanations().values())


def test_the_rules_of_check_and_audit_are_those_that_can_be_configured():
    assert set(configurable_rules()) == {*registry.RULES, *audit.RULES}


def test_the_page_is_made_from_the_explanations():
    page = (ROOT / "docs/rules.md").read_text(encoding="utf-8")
    assert page == manual.page(), "run: python -m tieout.manual > docs/rules.md"
