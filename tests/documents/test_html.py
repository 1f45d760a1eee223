import subprocess

import pytest
from support import SCORES, all_pass, results, table, texts, tool, verdicts

import tieout

CLAIM = "<p>Mixup reaches 87.3% accuracy.</p>"


@pytest.fixture
def check_page(check):
    def check_page(body, files=SCORES):
        head = "<!DOCTYPE html><html><head><title>Run 0.25</title><style>p{top:1.5em}</style></head>"
        return check(f"{head}\n<body>{body}</body></html>", files, name="report.html")

    return check_page


def test_each_number_has_its_line_and_column(check_page):
    report = check_page("<h1>R&D &amp; more</h1>\n<p>Mixup&nbsp;reaches\n   <b>87.3</b>%\n accuracy.")
    [claim] = results(report)
    assert (claim.verdict, claim.line, claim.col, report.decision) == ("verified", 4, 7, "pass")
    assert claim.context.split() == "Mixup reaches 87.3% accuracy.".split()


def test_a_table_needs_no_end_tags_and_may_stand_in_a_layout(check_page):
    rows = "<tr><th>Method<th>Value<tr><td>baseline<td>81.2<tr><td>mixup<td>87.3<tr><td>cutout<td>84.6"
    report = check_page(
        f"<table><tr><td>Menu<td><table><caption>Accuracy (%)</caption>{rows}</table></table>"
    )
    assert verdicts(report) == ["verified"] * 3


@pytest.mark.parametrize(
    "number",
    [
        "3.17 &times; 10<sup>&minus;4</sup>",
        r"\(3.17 \times 10^{-4}\)",
        r'<span class="math inline">$3.17 \times 10^{-4}$</span>',
        "<math><mn>3.17</mn><mo>×</mo><msup><mn>10</mn><mrow><mo>−</mo><mn>4</mn></mrow></msup></math>",
        '<math><semantics><mn>3.17</mn><annotation encoding="application/x-tex">3.17\\cdot10^{-4}'
        '</annotation></semantics></math><span class="katex-html">3.17</span>',
    ],
)
def test_a_formula_is_read_once(check_page, number):
    assert verdicts(check_page(f"<p>The error is {number}.", {"run.json": {"error": 0.000317}})) == [
        "verified"
    ]


@pytest.mark.parametrize("markup", ["<sub>{}</sub>", "<div hidden>{}</div>", "<table>{}<td>a<td>b</table>"])
def test_small_hidden_or_stray_text_is_read(check_page, markup):
    assert verdicts(check_page(markup.format("Mixup reaches 91.4% accuracy."))) == ["contradicted"]


def test_output_is_read_where_it_stands(check_page):
    [claim] = results(
        check_page("<pre><code>&gt; run\nmixup &amp; co   accuracy: <b>0.8731</b></code></pre>")
    )
    assert (claim.text, claim.verdict, claim.line, claim.col) == ("0.8731", "verified", 3, 31)


def test_what_is_not_read_is_listed(check_page):
    rest = (
        '<pre><code class="language-py">x = 0.7</code></pre><svg><text>0.8</text></svg><script>a<0.9</script>'
    )
    report = check_page(f'{CLAIM}<!-- 0.6 -->{rest}<img src="data:,x"><iframe src="a.html"></iframe>')
    assert texts(report) == ["87.3%"]
    for entry, word in zip(
        report.skipped, ["code", "drawings", "images", "embedded", "scripts"], strict=True
    ):
        assert word in entry.reason


def test_a_page_declares_its_encoding(check):
    page = '<meta charset="windows-1252"><p>Mixup’s accuracy is 87.3 ± 0.4%.'.encode("cp1252")
    assert "87.3 ± 0.4%" in results(check(page, SCORES, name="REPORT.HTM"))[0].context


@pytest.mark.parametrize("ending", ["<p>Cutout", '<a href="x', "<!-- and", "<script>"])
def test_a_page_that_is_cut_short_does_not_pass(check, ending):
    report = check(f"<html><body>{CLAIM}{ending}", SCORES, name="report.html")
    assert all_pass(report)
    assert report.decision == "review"
    assert "cut short" in report.skipped[0].reason


@pytest.mark.parametrize("math", ["--mathml", "--mathjax", "--katex"])
def test_a_converted_paper_has_the_verdicts_of_its_source(check, math):
    paper = (
        "# Results\n\nMixup reaches $87.3\\%$ accuracy.[^a]\n\n1. Cutout has a loss of 0.512.\n\n"
        f"{table(('Method', 'Loss'), ('baseline', '0.541'), ('mixup', '0.418'))}\n"
        "[^a]: The baseline has 81.2% accuracy.\n"
    )
    source = check(paper, SCORES)
    subprocess.run([tool("pandoc"), "paper.md", math, "-o", "paper.html"], check=True)
    assert verdicts(tieout.check("paper.html", evidence="results")) == verdicts(source)
