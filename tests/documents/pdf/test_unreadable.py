import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from pdfs import ENCRYPTED, SCAN, bomb, image, lines, pdf, rows, stream, text
from support import SCORES, all_pass, command_line

from tieout import TieoutError
from tieout.documents.loading import document_from
from tieout.documents.pdf.reader import read_pdf

HONEST = lines(["Mixup reaches an accuracy of 87.3%."])
NOTICE = "This content was downloaded from an archive and all use is subject to its terms"


def text_of(data):
    return read_pdf("paper.pdf", data).sources[0].text.strip()


def nested_drawings():
    """Each draws the next ten times."""
    forms = [
        stream(
            "/next Do " * 10, f"/Subtype /Form /BBox [0 0 9 9] /Resources << /XObject << /next {at} 0 R >> >>"
        )
        for at in range(4, 16)
    ]
    last = stream("0 0 5 5 re f", "/Subtype /Form /BBox [0 0 9 9]")
    return pdf("/first Do", objects=[*forms, last], resources="/XObject << /first 3 0 R >>")


UNREADABLE = {
    "scan": (lambda: pdf(SCAN, SCAN), "has no text, as a scan has none"),
    "stamped scan": (lambda: pdf(SCAN + text("Scanned on a phone", 400, 20)), "has no text"),
    "blank": (lambda: pdf(""), "has no text"),
    "encrypted": (lambda: pdf(HONEST, trailer=ENCRYPTED), "is encrypted"),
    "cut early": (lambda: pdf(HONEST)[:200], "cut short"),
    "cut late": (lambda: pdf(HONEST, HONEST)[:-90], "cut short"),
    "html": (lambda: b"<html>Sign in</html>", "not a PDF"),
    "zip": (lambda: b"PK\x03\x04" + bytes(99), "not a PDF"),
    "bomb": (bomb, "unpacks to more than the limit of 200 MB"),
    "bomb packed twice": (lambda: bomb(3000, is_packed_twice=True), "compression bomb"),
    "bomb of drawings": (nested_drawings, "compression bomb"),
    "many pages": (lambda: pdf(*[""] * 1001), "more than 1,000 pages"),
    "crowded page": (lambda: pdf(lines(["ab " * 1000] * 40, size=1)), "100,000 on a page"),
}


@pytest.mark.parametrize("kind", UNREADABLE)
def test_an_unreadable_file_is_refused_with_its_cause_and_the_next_is_read(kind):
    make, cause = UNREADABLE[kind]
    with pytest.raises(TieoutError, match=f"^paper.pdf: .*{cause}"):
        document_from("paper.pdf", make())
    assert text_of(pdf(HONEST)) == "Mixup reaches an accuracy of 87.3%."


def test_the_command_does_not_pass_a_scan(tmp_path):
    (tmp_path / "My Scan.PDF").write_bytes(pdf(SCAN))
    done = command_line("check", "My Scan.PDF", cwd=tmp_path)
    assert done.returncode == 2
    assert "run OCR" in done.stderr


@pytest.mark.parametrize(
    ("page", "decision", "cause"),
    [
        (SCAN, "review", "run OCR"),
        (SCAN + lines([NOTICE] * 4, y=60), "review", "run OCR"),
        (image(100, 400, 300, 300), "review", "run OCR"),
        ("".join(image(0, y, 600, 2) for y in range(0, 800, 2)), "review", "run OCR"),
        (
            "".join(f"{x} 400 m {x + 4} 409 l {x + 8} 400 l f " for x in range(60, 500, 4)),
            "review",
            "outlines",
        ),
        (SCAN + lines([NOTICE] * 4), "pass", "as after OCR"),
        (image(60, 200, 480, 500) + text("Figure 1: A photograph.", 60, 180), "pass", "figure"),
    ],
    ids=["scan", "with a notice", "small scan", "in strips", "outlines", "after OCR", "figure"],
)
def test_a_scanned_page_among_readable_ones_is_named(check, page, decision, cause):
    report = check(pdf(HONEST, page), SCORES, name="paper.pdf")
    assert all_pass(report)
    assert report.decision == decision
    assert any(gap.reason.startswith("page 2:") and cause in gap.reason for gap in report.skipped)


@pytest.mark.parametrize("entries", ["/FreeText /Contents (99.1%)", "/Widget /FT /Tx /V (99.1%)"])
def test_a_number_typed_over_the_page_leaves_it_incomplete(entries):
    annotations = f"/Annots [<< /Subtype {entries} /Rect [200 675 240 690] >>]"
    document = read_pdf("paper.pdf", pdf(lines([NOTICE]), of_page=annotations))
    assert not document.complete
    assert "text boxes" in document.skipped[0].reason


def test_threads_get_their_own_answers():
    sentences = [f"The value is {number} today." for number in range(20)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda one: text_of(pdf(lines([one]))), sentences)) == sentences


def test_no_arrangement_of_text_and_rules_is_a_fault():
    chance = random.Random(1)
    words = ["Table 1:", "•", "1", "2.", "87.3", "(3)", "accu-", "−", "±", "*", NOTICE[:40], "10", "[2]", "x"]

    def page():
        drawn = rows([chance.choices([*words, ""], k=4) for _ in range(chance.randint(1, 5))])
        for _ in range(chance.randint(1, 40)):
            x, y = chance.randrange(40, 500, 20), chance.randrange(500, 660, 4)
            style = chance.choice([6, 10, 10, 14]), chance.choice(["plain", "plain", "bold", "fixed"])
            drawn += text(chance.choice(words), x, y, *style) + f"{x} {y} 90 0.4 re f\n" * (
                chance.random() < 0.1
            )
        return drawn

    for _ in range(100):
        document = read_pdf("paper.pdf", pdf(page(), page()))
        assert document.sources[0].position_of(0).locator.startswith("page 1")
