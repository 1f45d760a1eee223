import subprocess
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from support import SCORES, all_pass, results, table, texts, tool, verdicts

import tieout

ROWS = [("Method", "Accuracy (%)"), ("baseline", "81.2"), ("mixup", "87.3"), ("cutout", "84.6")]


@pytest.fixture
def check_word(check):
    def check_word(document, files=SCORES):
        document.save("draft.docx")
        return check(Path("draft.docx").read_bytes(), files, name="My Report.DOCX")

    return check_word


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def with_markup(*paragraphs):
    document = docx.Document()
    for at, markup in enumerate(paragraphs):
        document.element.body.insert(at, parse_xml(f"<w:p {nsdecls('w', 'm')}>{markup}</w:p>"))
    return document


def add_table(document, rows):
    grid = document.add_table(len(rows), len(rows[0]))
    for down, row in enumerate(rows):
        for across, text in enumerate(row):
            grid.cell(down, across).text = text
    return grid


def test_each_result_has_a_verdict_and_a_locator(check_word):
    document = docx.Document()
    document.add_heading("Results")
    document.add_paragraph("We compare three methods.")
    document.add_paragraph("Mixup has a loss of 0.418.")
    add_table(document, [*ROWS[:3], ("cutout", "85.9")])
    assert [(c.text, c.verdict, c.line, c.locator) for c in results(check_word(document))] == [
        ("0.418", "verified", None, 'section "Results", paragraph 2'),
        ("81.2", "verified", None, 'section "Results", table, row 2, column 2'),
        ("87.3", "verified", None, 'section "Results", table, row 3, column 2'),
        ("85.9", "contradicted", None, 'section "Results", table, row 4, column 2'),
    ]


def test_a_number_that_the_editor_cut_into_runs_is_whole(check_word):
    report = check_word(with_markup(run("Mixup reaches 8") + run("7.") + run("3% accuracy.")))
    assert (texts(report), verdicts(report)) == (["87.3%"], ["verified"])


def test_a_raised_run_is_an_exponent(check_word):
    document = docx.Document()
    paragraph = document.add_paragraph("The error is 3.17 × 10")
    paragraph.add_run("−4").font.superscript = True
    assert all_pass(check_word(document, {"run.json": {"error": 0.000317}}))


def test_tracked_changes_are_read_as_accepted_and_listed(check_word):
    changed = f"<w:del><w:r><w:delText>91.4</w:delText></w:r></w:del><w:ins>{run('87.3')}</w:ins>"
    report = check_word(with_markup(run("Mixup reaches ") + changed + run("% accuracy.")))
    assert texts(report) == ["87.3%"]
    assert "tracked changes" in report.skipped[0].reason


def test_a_field_shows_its_result_and_not_its_instruction(check_word):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")
    )
    field = f"{begin}<w:r><w:instrText>= 0.8731*100.25</w:instrText></w:r>{separate}{run('87.3')}{end}"
    assert texts(check_word(with_markup(run("Mixup reaches ") + field + run("% accuracy.")))) == ["87.3%"]


def test_a_text_box_is_read(check_word):
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Mixup has 91.4% accuracy.')}</w:p></w:txbxContent></w:pict></w:r>"  # noqa: E501
    [claim] = results(check_word(with_markup(box)))
    assert (claim.verdict, claim.locator) == ("contradicted", "text box")


def test_merged_cells_label_all_that_they_cover(check_word):
    document = docx.Document()
    rows = [("Model", "Data", "Accuracy"), ("small", "news", "61.7"), ("", "wiki", "68.2")]
    grid = add_table(document, [*rows, ("large", "news", "74.9"), ("", "wiki", "79.4")])
    grid.cell(1, 0).merge(grid.cell(2, 0))
    grid.cell(3, 0).merge(grid.cell(4, 0))
    scores = "model,data,accuracy\nsmall,news,61.7\nsmall,wiki,{}\nlarge,news,74.9\nlarge,wiki,{}\n"
    assert all_pass(check_word(document, {"scores.csv": scores.format(68.2, 79.4)}))
    swapped = verdicts(check_word(document, {"scores.csv": scores.format(79.4, 68.2)}))
    assert [verdict == "verified" for verdict in swapped] == [True, False, True, False]


def test_what_is_not_read_is_listed(check_word):
    document = docx.Document()
    document.add_paragraph("Mixup reaches 87.3% accuracy.").add_run(" Or 99.1%.").font.hidden = True
    document.sections[0].footer.paragraphs[0].text = "Best: 99.2%"
    report = check_word(document)
    assert texts(report) == ["87.3%"]
    assert [entry.reason for entry in report.skipped] == [
        "numbers in hidden text are not read",
        "numbers in the pages' footer are not read",
    ]


def test_a_converted_paper_has_the_verdicts_of_its_source(check):
    paper = (
        "# Results\n\nMixup reaches $87.3\\%$ accuracy.[^a]\n\n1. Cutout has a loss of 0.512.\n\n"
        f"{table(*ROWS)}\n[^a]: The baseline has a loss of 0.541.\n"
    )
    source = check(paper, SCORES)
    subprocess.run([tool("pandoc"), "paper.md", "-o", "paper.docx"], check=True)
    converted = tieout.check("paper.docx", evidence="results")
    assert verdicts(converted) == verdicts(source)
    assert results(converted)[-1].locator == "footnote 1"
