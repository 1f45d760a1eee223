import io

import pptx
import pytest
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from support import SCORES, command_line, results, texts

import tieout

FRAME = 0, 0, 5_000_000, 3_000_000


@pytest.fixture
def deck():
    return pptx.Presentation()


@pytest.fixture
def check_deck(check, deck):
    def check_deck():
        deck.save(stream := io.BytesIO())
        return check(stream.getvalue(), SCORES, name="talk.pptx")

    return check_deck


def add_slide(deck, title, body=""):
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = title, body
    return slide


def add_chart(slide, values, layout="General"):
    data = CategoryChartData(number_format=layout)
    data.categories = ["baseline", "mixup", "cutout"]
    data.add_series("Accuracy", values)
    slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *FRAME, data)


def add_picture(slide):
    Image.new("RGB", (4, 4)).save(image := io.BytesIO(), "PNG")
    slide.shapes.add_picture(image, 0, 0)


def placed(report):
    return [(claim.text, claim.verdict, claim.locator) for claim in results(report)]


def test_text_notes_and_groups_are_read_with_their_slide(deck, check_deck):
    add_slide(deck, "Augmentation")
    slide = add_slide(deck, "Results", "Mixup reaches 87.3% accuracy")
    slide.shapes.add_group_shape().shapes.add_textbox(*FRAME).text = "Baseline loss: 0.541"
    slide.notes_slide.notes_text_frame.text = "Say that cutout reaches 86.1% accuracy."
    assert placed(check_deck()) == [
        ("87.3%", "verified", "slide 2"),
        ("0.541", "verified", "slide 2"),
        ("86.1%", "contradicted", "slide 2, notes"),
    ]


def test_a_table_is_read_by_row_and_column(deck, check_deck):
    grid = add_slide(deck, "Results").shapes.add_table(3, 2, *FRAME).table
    for at, text in enumerate(["Method", "Loss", "baseline", "0.541", "mixup", "0.418"]):
        grid.cell(*divmod(at, 2)).text = text
    assert placed(check_deck()) == [
        ("0.541", "verified", "slide 1, table, row 2, column 2"),
        ("0.418", "verified", "slide 1, table, row 3, column 2"),
    ]


def test_the_data_of_a_chart_are_claims(deck, check_deck):
    add_chart(add_slide(deck, "Results"), [0.812, 0.873, 0.861], "0.0%")
    assert placed(check_deck()) == [
        ("81.2%", "verified", 'slide 1, chart, series "Accuracy", "baseline"'),
        ("87.3%", "verified", 'slide 1, chart, series "Accuracy", "mixup"'),
        ("86.1%", "contradicted", 'slide 1, chart, series "Accuracy", "cutout"'),
    ]


def test_a_chart_shows_no_noise_of_binary_fractions(deck, check_deck):
    add_chart(add_slide(deck, "Results"), [81.23000000000002, 87.30999999999999, None])
    assert texts(check_deck()) == ["81.23", "87.31"]


def test_a_hidden_slide_is_read_and_a_picture_is_listed(deck, check_deck):
    slide = add_slide(deck, "Backup", "Mixup reaches 87.3% accuracy")
    slide.element.set("show", "0")
    add_picture(slide)
    report = check_deck()
    assert placed(report) == [("87.3%", "verified", "slide 1 (hidden)")]
    assert report.skipped[0].reason == "slide 1 (hidden): figure: numbers in images are not read"


def test_a_deck_of_pictures_does_not_pass(deck, check_deck):
    add_picture(add_slide(deck, ""))
    with pytest.raises(tieout.TieoutError, match=r"talk\.pptx: has no text"):
        check_deck()


def test_the_review_page_shows_the_slides(deck, check_deck):
    add_slide(deck, "Results <b>", "Mixup reaches 87.3% accuracy")
    check_deck()
    page = command_line("check", "talk.pptx", "--evidence", "results", "--format", "html").stdout
    assert "Results &lt;b&gt;" in page
    assert ">slide 1<" in page
