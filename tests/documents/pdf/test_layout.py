import random
import shutil
import subprocess

import pytest
from pdfs import lines, pdf, rows, text, turned
from support import SCORES, results, texts, verdicts

import tieout
from tieout.documents.pdf.reader import read_pdf
from tieout.model.document import BlockKind, Table

ROWS = [
    ("Method", "Accuracy", "Loss"),
    ("Baseline", "81.2", "0.541"),
    ("Mixup", "87.3", "0.418"),
    ("Cutout", "84.6", "0.469"),
]
FILLER = "and the same words go on to fill the line"


def read(*pages, **options):
    return read_pdf("paper.pdf", pdf(*pages, **options))


def prose(document):
    return [block.text.chars for block in document.blocks if not isinstance(block, Table)]


def cells(document):
    tables = [block for block in document.blocks if isinstance(block, Table)]
    return [[tuple(cell.text.chars for cell in row) for row in table.rows] for table in tables]


def place_of(document, chars):
    source = document.sources[0]
    return source.position_of(source.text.index(chars)).locator


@pytest.fixture
def check_pdf(check):
    return lambda data: check(data, SCORES, name="paper.pdf")


def test_each_result_has_a_verdict_and_a_locator(check_pdf):
    wrong = [*ROWS[:3], ("Cutout", "85.9", "0.469")]
    table = text("Table 2: Results on the test set.", 60, 620) + rows(wrong)
    report = check_pdf(pdf(lines(["Mixup reaches an accuracy of 87.3%."]), table))
    found = {claim.text: (claim.verdict, claim.locator, claim.line) for claim in results(report)}
    assert found["87.3%"] == ("verified", "page 1, line 1", None)
    assert found["0.418"] == ("verified", "page 2, table 2, row 3, column 3", None)
    assert found["85.9"] == ("contradicted", "page 2, table 2, row 4, column 2", None)


@pytest.mark.parametrize("is_woven", [False, True], ids=["column by column", "line by line"])
def test_a_sentence_goes_on_in_the_next_column(is_woven):
    left = [*[FILLER] * 7, "and at the end mixup has an accuracy of"]
    right = ["about 87.3% on the images that we held", *[FILLER] * 7]
    drawn = [lines(left, x=60).splitlines(), lines(right, x=310).splitlines()]
    order = [one for pair in zip(*drawn, strict=True) for one in pair] if is_woven else [*drawn[0], *drawn[1]]
    document = read("\n".join(order))
    assert prose(document) == [" ".join(left + right)]
    assert place_of(document, "87.3") == "page 1, right column, line 1"


def test_a_table_across_both_columns_stays_whole():
    columns = lines([FILLER] * 8, y=500) + lines([FILLER] * 8, x=310, y=500)
    assert cells(read(rows(ROWS, width=190) + columns)) == [ROWS]


@pytest.mark.parametrize("seed", range(12))
def test_any_table_is_rebuilt_with_its_empty_cells(seed):
    chance = random.Random(seed)
    header = ("Method", *chance.sample(["Recall", "Loss", "Time", "Cost", "Size"], chance.randint(3, 5)))
    body = [
        [name, *(f"{chance.uniform(0, 200):.{chance.randint(0, 3)}f}" for _ in header[1:])]
        for name in chance.sample(
            ["Baseline", "Mixup", "Cutout", "Label noise", "Ours"], chance.randint(3, 5)
        )
    ]
    body[chance.randrange(len(body))][chance.randrange(1, len(header))] = ""
    table = [header, *map(tuple, body)]
    assert cells(read(rows(table, width=chance.randint(65, 90)))) == [table]


def test_a_header_spans_the_columns_that_its_rule_underlines():
    spanning = (
        text("Images", 205, 616) + text("Sounds", 385, 616) + "150 611 130 0.4 re f 330 611 130 0.4 re f\n"
    )
    body = [
        ("Method", *["Top", "Loss"] * 2),
        ("Mixup", "87.3", "0.41", "71.0", "0.62"),
        ("Cutout", *["1.5"] * 4),
    ]
    (table,) = read(spanning + rows(body, width=90)).blocks
    assert [(cell.text.chars, cell.columns) for cell in table.rows[0]] == [
        ("", 1),
        ("Images", 2),
        ("Sounds", 2),
    ]


def test_a_table_goes_on_over_the_page_without_its_repeated_header():
    document = read(rows(ROWS[:3], y=130), rows([ROWS[0], ROWS[3]], y=700))
    assert cells(document) == [ROWS]
    assert place_of(document, "84.6") == "page 2, first table, row 2, column 2"


def test_a_table_that_is_set_sideways_is_read():
    assert cells(read(turned(rows(ROWS)))) == [ROWS]


def test_a_number_that_a_narrow_cell_breaks_is_whole():
    wrapped = lines([FILLER + " "] * 3)
    broken = text("Mixup", 60, 586) + lines(["$0.0004", "5"], 170, 586) + text("87.3", 280, 586)
    table = rows([("Method", "Cost", "Accuracy")]) + broken + rows([("Cutout", "$0.0021", "84.6")], y=560)
    assert cells(read(wrapped + table))[0][1] == ("Mixup", "$0.00045", "87.3")


def test_loose_lines_of_a_paragraph_are_no_table():
    loose = "".join(
        text("the same words go on", 60, y) + text("to fill the rest of the line", 170, y)
        for y in (600, 588, 576)
    )
    assert cells(read(loose)) == []


def test_a_raised_digit_is_an_exponent():
    page = text("10", 60, 680) + text("−3", 71.2, 684, 7) + text("is the rate.", 83, 680)
    assert prose(read(page)) == ["10^{−3} is the rate."]


def test_the_mark_of_a_footnote_does_not_join_the_number(check_pdf):
    sentence = (
        text("Mixup reaches an accuracy of", 60, 680) + text("87.3", 196, 680) + text("1", 215.5, 684, 7)
    )
    note = text("1", 60, 103, 6) + text("On the test set.", 64, 100, 8)
    report = check_pdf(pdf(sentence + note))
    assert (texts(report), verdicts(report)) == (["87.3"], ["verified"])


def test_ligatures_and_broken_words_are_spelled_out():
    page = lines(["The ﬁnal workﬂow has the best accuracy, and that accu-", "racy is well-", "known to all."])
    assert prose(read(page)) == [
        "The final workflow has the best accuracy, and that accuracy is well-known to all."
    ]


@pytest.mark.parametrize("gap", [60, 13], ids=["apart", "close on one page"])
def test_running_heads_and_page_numbers_are_no_claims(gap):
    pages = [
        text("Journal of Trials 14 (2025)", 60, 760) + text(body, 60, 760 - drop) + text(str(number), 300, 40)
        for number, body, drop in [
            (211, "One page.", 60),
            (212, "Another page.", gap),
            (213, "The last.", 60),
        ]
    ]
    assert prose(read(*pages)) == ["One page.", "Another page.", "The last."]


def test_a_figure_in_a_running_head_is_listed():
    document = read(*(text("Now 31.5% faster", 60, 760) + lines([body]) for body in ("One.", "Two.")))
    assert [gap.reason for gap in document.skipped] == [
        "page 1: a running head or foot is not read; it has 31.5%"
    ]


def test_the_stamps_of_a_browser_go_even_from_a_single_page():
    head = text("3/14/26, 4:39 PM", 26, 780, 8) + text("Report", 300, 780, 8)
    foot = text("https://site.test/report", 26, 16, 8) + text("1/1", 560, 16, 8)
    assert prose(read(head + foot + lines(["The only page."]))) == ["The only page."]


def test_the_line_numbers_of_a_manuscript_are_no_claims():
    numbers = lines(map(str, range(101, 109)), x=25, size=7)
    assert prose(read(lines([FILLER] * 8) + numbers)) == [" ".join([FILLER] * 8)]


def test_the_ticks_of_a_plot_are_no_claims_and_the_plot_is_listed():
    plot = "100 400 200 150 re S 100 400 m 180 500 l 300 540 l S\n" + lines(
        ["0.9", "0.7", "0.5"], 82, 540, 65, size=8
    )
    document = read(lines([FILLER]) + plot + text("Figure 1: Accuracy over time.", 100, 360))
    assert prose(document)[1:] == ["Figure 1: Accuracy over time."]
    assert [gap.reason[:14] for gap in document.skipped] == ["page 1: figure"]


def test_headings_and_items_keep_their_kind():
    page = text("2 Results", 60, 710, 14, "bold") + lines([FILLER]) + lines(["• First", "• Second"], y=640)
    kinds = [block.kind for block in read(page).blocks]
    assert kinds == [BlockKind.HEADING, BlockKind.PROSE, BlockKind.ITEM, BlockKind.ITEM]


@pytest.mark.parametrize(
    ("more", "is_read"),
    [("# 20 is enough", False), ("mixup accuracy 0.8731", True)],
    ids=["script", "session"],
)
def test_pasted_output_is_read_and_a_script_is_listed(more, is_read):
    document = read(lines([FILLER]) + lines(["python train.py --epochs 20", more], y=600, font="fixed"))
    assert (more in prose(document), bool(document.skipped)) == (is_read, not is_read)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_typeset_paper_has_the_verdicts_of_its_source(tmp_path, check_pdf):
    filler = "We describe the setting in words that fill both columns of the page. " * 45
    body = "".join(" & ".join(row) + r"\\" for row in ROWS).replace("84.6", "85.9")
    (tmp_path / "source.tex").write_text(
        rf"""\documentclass[twocolumn]{{article}}\pagestyle{{headings}}\begin{{document}}\section{{Results}}
        {filler} Mixup reaches a final accuracy of 87.3\%.\footnote{{The baseline has a loss of 0.541.}}

        \begin{{table}}[h]\caption{{Scores.}}
        \begin{{tabular}}{{lrr}}\hline {body}\hline\end{{tabular}}\end{{table}}
        {filler} Cutout has a loss of $4.689 \times 10^{{-1}}$. {filler}\end{{document}}"""
    )
    subprocess.run(
        ["pdflatex", "-interaction=batchmode", "source"], cwd=tmp_path, check=True, capture_output=True
    )
    printed = check_pdf((tmp_path / "source.pdf").read_bytes())
    source = tieout.check(tmp_path / "source.tex", evidence=tmp_path / "results")
    assert len(results(source)) == 9
    assert sorted((c.text[:4], c.verdict) for c in results(printed)) == sorted(
        (c.text[:4], c.verdict) for c in results(source)
    )
