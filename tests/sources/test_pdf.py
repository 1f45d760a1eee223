import pdfs
import pytest
from pdfs import ENCRYPTED, text

from tieout import TieoutError
from tieout.sources.pdf import read_pdf


def pdf(*pages, trailer=""):
    """Each page is a list of (x, y, size, text)."""
    drawn = ("".join(text(chars, x, y, size) for x, y, size, chars in page) for page in pages)
    return pdfs.pdf(*drawn, trailer=f"/Info 3 0 R {trailer}", objects=["<< /Title (The Orla barrage) >>"])


def test_each_page_is_an_excerpt_with_its_lines_joined():
    wrapped = [(50, 700, 10, "The barrage across the estuary made 412"), (50, 688, 10, "million units.")]
    pages = read_pdf(pdf(wrapped, [], [(50, 700, 10, "The end.")]), "saved.pdf")
    assert [(page.locator, page.title, page.text) for page in pages] == [
        ("page 1", "The Orla barrage", "The barrage across the estuary made 412 million units."),
        ("page 3", "The Orla barrage", "The end."),
    ]


def test_a_table_is_rebuilt_from_its_gaps():
    rows = [("Gate name", "Output", "Cost"), ("North gate", "41.5", "12"), ("South gate", "44.0", "13")]
    cells = [
        (50 + 100 * x, 700 - 14 * y, 10, text) for y, row in enumerate(rows) for x, text in enumerate(row)
    ]
    assert read_pdf(pdf(cells), "saved.pdf")[0].text.splitlines() == [" | ".join(row) for row in rows]


def test_a_raised_digit_does_not_join_the_number():
    assert read_pdf(pdf([(50, 700, 10, "10"), (61.2, 704, 7, "19")]), "saved.pdf")[0].text == "10^19"


def test_a_stamp_on_end_names_the_paper():
    page = pdfs.lines(["Recall rose to 71.4 in the end."]) + pdfs.turned(
        text("arXiv:2401.00001v2 [cs.LG]", 300, 700)
    )
    assert read_pdf(pdfs.pdf(page), "saved.pdf")[0].url == "https://arxiv.org/abs/2401.00001"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (pdf([(50, 700, 10, "Text")], trailer=ENCRYPTED), "encrypted"),
        (pdf([(50, 700, 10, "Text")])[:150], "damaged or cut short"),
        (pdf([]), "run OCR"),
        (b"<html>Sign in</html>", "not a PDF"),
        (b"", "not a PDF"),
        (pdfs.bomb(), "unpacks to more than"),
    ],
    ids=["encrypted", "cut", "scanned", "html", "empty", "bomb"],
)
def test_an_unreadable_file_gives_its_reason(data, reason):
    with pytest.raises(TieoutError, match=reason):
        read_pdf(data, "saved.pdf")
