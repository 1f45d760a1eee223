from pathlib import Path

import docx
import pptx
import pytest
from support import results

CLAIM = "Mixup reaches {}% accuracy."


def save_word(name, accuracy):
    Path(name).parent.mkdir(exist_ok=True)
    document = docx.Document()
    document.add_paragraph(CLAIM.format(accuracy))
    document.save(name)


def save_slides(name, accuracy):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = CLAIM.format(accuracy)
    deck.save(name)


def verdicts_in(report, name):
    return [claim.verdict for claim in results(report) if claim.file == name]


@pytest.mark.parametrize(("name", "save"), [("docs/report.docx", save_word), ("talk.pptx", save_slides)])
def test_an_office_file_is_found_and_never_rewritten(sound, name, save):
    save(name, 87.3)
    sound.commit()
    report = sound.audit()
    assert (verdicts_in(report, name), report.decision) == (["verified"], "pass")
    save(name, 88.9)
    before = Path(name).read_bytes()
    assert verdicts_in(sound.audit(since="HEAD"), name) == ["contradicted"]
    assert b"by hand" in sound.command("--fix", "--write").stderr
    assert Path(name).read_bytes() == before


def test_inputs_and_the_lock_file_of_word_are_no_documents(sound):
    save_word("data/letter.docx", 88.9)
    sound.commit({"~$report.docx": b"\0\1"})
    assert sound.audit().decision == "pass"


def test_a_page_counts_once_it_is_named_and_can_be_fixed(sound):
    sound.commit({"site/index.html": f"<p>{CLAIM.format(88.9)}</p>"})
    assert sound.audit().decision == "pass"
    sound.commit({"tieout.toml": '[audit]\ninclude = ["site/*.html"]\n'})
    assert verdicts_in(sound.audit(), "site/index.html") == ["contradicted"]
    sound.command("--fix", "--write")
    assert Path("site/index.html").read_text() == f"<p>{CLAIM.format(87.3)}</p>"
