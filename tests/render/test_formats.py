import csv
import io
import json
import re
from pathlib import Path

import click
import jsonschema
import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser
from support import ROOT, SCORES, table

from tieout.checking import check_in_full
from tieout.model.report import Claim, Evidence, Finding, Report, Scores, Skipped, Waiver
from tieout.render.annotations import as_annotations
from tieout.render.formats import FORMATS, rendered
from tieout.render.markdown import as_markdown
from tieout.render.sarif import as_sarif
from tieout.render.spreadsheet import as_csv
from tieout.render.text import printable, render
from tieout.text.own_output import is_own_output

FRAGMENTS = (
    *"[a](http://a.example) ![a](a.png) <img> </li> @team #12 GH-12 www.a.example :tada:".split(),
    *("$x$", "**b**", "_i_"),
    *"` `` ``` | \\ ~~s~~ &amp; # > - --- 1. = + [^1] {0} % %0A :: , ##[error] deadbeef a@b.example".split(),
    *(" ", "    ", "\n", "\r", "\t", "\x1b[2J", "\u202e", "\ud800", "\u00a0", "word", "é"),
)
GITHUB = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_MATH
hostile = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=6).map("".join)


def saying(text, /, **changes):
    """A report with the text in every place that a document, a log or a file's name can reach."""
    evidence = Evidence(source=text, locator=text, quote=f"a {text}", origin="supplied", role="rival")
    claim = Claim(
        id="0", file=text, line=3, col=2, text=text, kind="result", verdict="contradicted", reason=text,
        context=text, evidence=(evidence,),
    )  # fmt: skip
    return Report(
        decision="fail",
        claims=(replace(claim, **changes),),
        findings=(Finding(rule="wrong-ranking", severity="error", message=text, file=text, line=None),),
        skipped=(Skipped(source=text, reason=text),),
        scores=Scores(cas=0.0, cas_published=0.0, results=1, checked=1, credited=0),
        sources=(),
        notes=(text,),
        waivers=(Waiver(file=text, line=1, text=text, reason=text, status="applied"),),
    )


@pytest.fixture(scope="module")
def sarif_schema():
    schema = json.loads((Path(__file__).parent / "sarif/sarif-schema-2.1.0.json").read_bytes())
    assert schema["id"].startswith("https://docs.oasis-open.org/sarif/sarif/v2.1.0/")
    return jsonschema.Draft4Validator(schema)


@pytest.fixture
def flawed(monkeypatch):
    monkeypatch.chdir(ROOT)
    return check_in_full(ROOT / "examples/spirals/flawed.md")


@pytest.mark.parametrize("everything", [False, True])
def test_sarif_is_valid_and_points_at_the_number(flawed, sarif_schema, everything):
    log = json.loads(rendered(flawed, "sarif", everything))
    sarif_schema.validate(log)
    (run,) = log["runs"]
    assert {r["ruleId"] for r in run["results"]} == {r["id"] for r in run["tool"]["driver"]["rules"]}
    assert any(result.get("kind") == "pass" for result in run["results"]) == everything
    wrong = next(result for result in run["results"] if result["ruleId"] == "contradicted")
    assert wrong["level"] == "error"
    assert wrong["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "examples/spirals/flawed.md"},
        "region": {"startLine": 9, "startColumn": 12, "endLine": 9, "endColumn": 16},
    }
    wrong["level"] = "fatal"
    assert not sarif_schema.is_valid(log)


def test_sarif_without_lines_and_with_a_baseline(sarif_schema):
    log = json.loads(as_sarif(saying("a b.pdf", line=None, col=None, locator="page 2", known=True)))
    sarif_schema.validate(log)
    claim, finding = log["runs"][0]["results"]
    assert claim["locations"] == [
        {"physicalLocation": {"artifactLocation": {"uri": "a%20b.pdf"}}, "message": {"text": "page 2"}}
    ]
    assert (claim["level"], claim["baselineState"], finding["baselineState"]) == ("note", "unchanged", "new")


@given(hostile)
def test_sarif_messages_hold_no_link_or_placeholder(text):
    finding = json.loads(as_sarif(saying(text)))["runs"][0]["results"][1]
    escapes = r"\\[\\\[\]]|\{\{|\}\}"
    assert not set(re.sub(escapes, "", finding["message"]["text"])) & set("[]{}\\")
    assert re.sub(escapes, lambda match: match[0][1], finding["message"]["text"]) == printable(text)
    assert re.fullmatch(r"[\w%/.~-]+", finding["locations"][0]["physicalLocation"]["artifactLocation"]["uri"])


@given(hostile)
def test_markdown_keeps_its_shape_and_its_words(text):
    def parsed(text):
        html = pyromark.html(as_markdown(saying(f"{text} end")), options=GITHUB)
        return LexborHTMLParser(html).body

    def shape(body):
        return [node.tag for node in body.css("*") if node.tag != "code"]

    body = parsed(text)
    assert shape(body) == shape(parsed("plain"))
    assert body.css("li")[-1].text().split() == printable(f"{text} end").split()
    body.strip_tags(["code"])
    assert not re.search(r"[@#$]|www\.|://|GH-1|:tada:|deadbeef", body.text())


def test_markdown_fits_a_comment():
    report = saying("some words " * 10)
    report = replace(report, claims=report.claims * 500)
    assert len(as_markdown(report)) < 65_536 < len(as_markdown(report, everything=True))
    shown = as_markdown(report).count("\n- **")
    assert f"- and {501 - shown} more" in as_markdown(report)


@given(hostile)
def test_csv_has_no_formula(text):
    header, *rows = csv.reader(io.StringIO(as_csv(saying(text))))
    assert [row[0] for row in rows] == ["result", "finding", "skipped", "note"]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)
    assert rows[0][header.index("reason")].removeprefix("'") == printable(text)


def test_csv_gives_each_number_with_its_rival(flawed):
    rows = list(csv.DictReader(io.StringIO(rendered(flawed, "csv"))))
    assert [row["id"] for row in rows if row["id"]] == [claim.id for claim in flawed.report.claims]
    wrong = next(row for row in rows if row["text"] == "99.4")
    assert (wrong["verdict"], wrong["line"], wrong["rival_quote"][-8:]) == ("contradicted", "9", "0.982167")


@given(hostile)
def test_annotations_cannot_be_broken_out_of(text):
    lines = as_annotations(saying(text)).splitlines()
    assert len(lines) == 3
    assert all(re.match(r"::(error|notice) (\w+=[^:,]+,)*title=[^:,]+::", line) for line in lines)
    assert lines[1].split("::", 2)[2].replace("%25", "%") == printable(text)


def test_annotations_stand_on_the_number(flawed):
    assert [line.split("::")[1] for line in rendered(flawed, "github").splitlines()[:2]] == [
        "error file=examples/spirals/flawed.md,line=8,col=32,endColumn=36,title=misattributed%3A 0.056",
        "error file=examples/spirals/flawed.md,line=9,col=12,endColumn=15,title=contradicted%3A 99.4",
    ]


@given(hostile)
def test_text_cannot_steer_a_terminal(text):
    assert not re.search("[\r\x1b\u202e\ud800]", re.sub(r"\x1b\[\d+m", "", render(saying(text))))


def checked(write, text, **more):
    for name, content in {**SCORES, **more}.items():
        write(f"results/{name}", content)
    return check_in_full(write("paper.md", text), evidence="results")


LATENCIES = table(
    ("Engine", "Latency (ms)"),
    *((f"engine {name}", f"{317.13 + 41.7 * at:.2f}") for at, name in enumerate("KLMNOP")),
)


@pytest.mark.parametrize("form", ["text", "markdown", "github"])
def test_a_table_without_its_file_is_one_entry(write, form):
    found = checked(write, f"{LATENCIES}\nThe throughput is 912.77 images per second.\n")
    output = rendered(found, form)
    assert "6 of a table's 6 results" in output
    assert "912.77" in output
    assert "525.63" not in output
    assert "525.63" in rendered(found, form, everything=True)


def test_an_unreadable_file_is_one_entry(write):
    found = checked(write, f"{LATENCIES}\nThe throughput is 912.77.\n", **{"latency.pkl": b"\x80\x04"})
    output = rendered(found, "text")
    assert "7 results" in output
    assert output.count("it may be in results/latency.pkl") == 1


def test_accusations_are_never_grouped():
    report = saying("same")
    assert render(replace(report, claims=report.claims * 5)).count("  same\n") >= 5


def test_the_baseline_s_entries_are_counted_and_listed_on_request():
    report = saying("x", known=True, text="77.7")
    assert "77.7" not in render(report)
    assert "Known from the baseline, and not failing: 1." in render(report)
    assert "77.7 (known)" in render(report, everything=True)


@pytest.mark.parametrize("form", FORMATS)
def test_each_format_is_known_for_tieout_s_own(flawed, form):
    assert is_own_output(click.unstyle(rendered(flawed, form)))


def test_results_are_not_taken_for_a_report():
    for head in ('{"schema": "tieout.bench/1"}', "kind,id,accuracy\n", "12:00  error  disk full\n    at 0.3"):
        assert not is_own_output(head)
