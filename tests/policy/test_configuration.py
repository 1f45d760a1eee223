import re
from pathlib import Path

import pytest
from support import ROOT

from tieout import TieoutError
from tieout.policy.configuration import Pattern
from tieout.policy.configuration_file import configuration_in

VERSION_1 = (ROOT / "tests/fixtures/configuration-1.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tieout.toml", VERSION_1),
        (
            "tieout.toml",
            VERSION_1.replace("\n", "\r\n").replace("eval/results", "./eval\\\\results").encode("utf-8-sig"),
        ),
        ("tieout.toml", VERSION_1.encode("utf-16")),
        ("pyproject.toml", "[tool.tieout]\n" + re.sub(r"(?m)^\[+", r"\g<0>tool.tieout.", VERSION_1)),
    ],
)
def test_version_1_is_read(write, name, content):
    write(name, content)
    _, found = configuration_in(Path())
    assert (found.audit.include, found.audit.exclude) == (("paper/*.tex",), ("examples",))
    assert (found.audit.drift, found.audit.timeout) == (0.02, 120)
    assert [(m.command, m.outputs) for m in found.measurement] == [
        ("python3 eval/run.py", ("eval/results.json",))
    ]
    assert [(w.file, w.number) for w in found.waiver] == [("README.md", "3.5×")]


def test_a_project_that_only_depends_on_tieout_has_no_configuration(write):
    write("pyproject.toml", '[project]\ndependencies = ["tieout"]\n')
    assert configuration_in(Path()) is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[[measurements]]", "did you mean `measurement`?"),
        (
            "[[measurement]]\ncommand = 'a'\noutput = ['b']",
            "`output` in [measurement]; did you mean `outputs`?",
        ),
        ("drift = 0.1", "did you mean `drift` in [audit]?"),
        ("colour = 1", "the keys are version, audit"),
        ("version = 2\nnew = 1", "reads version 1"),
        ("[audit]\ndrift = 5", "audit.drift"),
        ("[audit]\ndrift = nan", "audit.drift"),
        ("[audit]\nexclude = 'docs'", "Expected `array`"),
        ("[audit]\ninclude = ['../a.md']", "outside"),
        ("[[measurement]]\ncommand = 'a'\noutputs = ['/etc/hosts']", "outside"),
        ("[[waiver]]\nfile = 'a.md'\nnumber = '1'", "`reason`"),
        ("[[waiver]]\nfile = 'a.md'\nnumber = '1'\nreason = ' '", "not empty"),
        (
            "[rules]\nwrong-directon = 'off'",
            "unknown rule `wrong-directon` in [rules]; did you mean `wrong-direction`?",
        ),
        ("[rules]\nwrong_ranking = 'off'", "did you mean `wrong-ranking`?"),
        ("[rules]\nmisquote = 'warn'", "did you mean `warning`?"),
        ("[rules]\nmisquote = false", "the choices are error, warning, off"),
        ("[rules]\ncontradicted = 'off'", "a verdict, not a rule"),
        ("[rules]\ncanary-leak = 'off'", "severity is fixed"),
        ("[rules]\nmin_cas = 0.9", "did you mean `min_cas` at the top?"),
        ("[check]\ntolerance = 0.1", "did you mean `tolerance` at the top?"),
        ("[check]\ndocument = ['a.md']", "did you mean `documents`?"),
        ("min-cas = 0.9", "did you mean `min_cas`?"),
        ("min_cas = 90", "min_cas"),
        ("min_cas = 0", "min_cas"),
        ("tolerance = 1", "tolerance"),
        ("origins = ['measured', 'generated']", "cannot hold `generated`"),
        ("origins = ['mesured']", "did you mean `measured`?"),
        ("origins = []", "origins"),
        ("[[tolerance_for]]\ntolerance = 0.1", "a `metric`, a `file` or both"),
        ("[aliases]\nOurs = 'the'", "has no word"),
        ("[aliases]\n'-' = 'run_1'", "is no name"),
        ("[aliases]\nOurs = 3", "Expected `str`"),
        ("[approval]\napprover = ['a.pub']", "did you mean `approvers`?"),
        ("[audit", "not valid TOML"),
    ],
)
def test_a_fault_is_named(write, content, message):
    write("tieout.toml", content)
    with pytest.raises(TieoutError, match=f"^tieout.toml: .*{re.escape(message)}"):
        configuration_in(Path())


@pytest.mark.parametrize(
    ("pattern", "covered", "other"),
    [
        ("docs", "docs/a/b.md", "docs2/a.md"),
        ("*.md", "a.md", "docs/a.md"),
        ("**/a?.md", "x/y/a1.md", "x/ba1.md"),
    ],
)
def test_patterns(pattern, covered, other):
    assert Pattern(pattern).covers(covered)
    assert not Pattern(pattern).covers(other)
