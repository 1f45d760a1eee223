from pathlib import Path

import pytest
from support import SCORES, texts, verdicts

from tieout import TieoutError


@pytest.fixture
def latex(check):
    return lambda text: check(text, SCORES, name="paper.tex")


@pytest.mark.parametrize(
    "number",
    [
        r"87.3\%",
        r"$87.3\%$",
        r"\textbf{87.3}\,\%",
        r"$\mathbf{0.873}$",
        r"\SI{87.3}{\percent}",
        r"\qty{87.3}{\percent}",
        r"\num{8.73e-1}",
        r"$8.73 \times 10^{-1}$",
    ],
)
def test_markup_around_a_number(latex, number):
    assert verdicts(latex(f"Mixup reaches an accuracy of {number}.")) == ["verified"]


@pytest.mark.parametrize(
    "definition", [r"\newcommand{\acc}{87.3}", r"\def\acc{87.3}", r"\NewDocumentCommand{\acc}{}{87.3}"]
)
def test_a_number_in_a_macro_is_placed_at_its_definition(latex, definition):
    (claim,) = latex(definition + "\nMixup reaches an accuracy of \\acc\\%.").claims
    assert (claim.line, claim.col, claim.verdict) == (1, definition.index("87.3") + 1, "verified")


def test_a_macro_can_name_the_subject(latex):
    report = latex("\\newcommand{\\ours}{Cutout}\n\\ours{} reaches an accuracy of 87.3\\%.")
    assert verdicts(report) == ["misattributed"]


def test_spanning_cells_label_all_that_they_cover(check):
    runs = """size,optimiser,test_acc,test_loss
small,adam,0.7112,0.913
small,sgd,0.6934,0.987
large,adam,0.8256,0.561
large,sgd,0.8078,0.642"""
    text = r"""\begin{tabular}{llcc}
    & & \multicolumn{2}{c}{Test} \\ \cmidrule(lr){3-4}
    Size & Optimiser & Acc & Loss \\ \midrule
    \multirow{2}{*}{Small} & Adam & 71.1 & 0.913 \\ & SGD & 80.8 & 0.987 \\[2pt]
    \multirow{2}{*}{Large} & Adam & 82.6 & 0.561 \\ & SGD & 69.3 & 0.642 \\
    \end{tabular}"""
    report = check(text, {"runs.csv": runs}, name="paper.tex")
    assert len(report.claims) == 8
    assert [claim.text for claim in report.claims if claim.verdict != "verified"] == ["80.8", "69.3"]


def test_an_included_number_is_placed_in_its_own_file(latex, write):
    write("parts/results.tex", "\n  Mixup has a loss of 0.418.")
    (claim,) = latex(r"\input{parts/results}").claims
    assert (Path(claim.file), claim.line, claim.col) == (Path("parts/results.tex"), 2, 23)


def test_a_missing_part_keeps_the_document_from_passing(latex):
    report = latex("Mixup has a loss of 0.418.\n\\input{gone}")
    assert report.decision == "review"
    assert any("gone" in entry.source + entry.reason for entry in report.skipped)


def test_comments_and_layout_hold_no_claims(latex):
    text = "% accuracy was 99.9\n\\vspace{-0.35em}\\includegraphics[width=0.48\\linewidth]{a}\n"
    assert texts(latex(text + "Mixup has a loss of 0.418.")) == ["0.418"]


def test_a_bare_percent_sign_is_reported(latex):
    report = latex("Mixup reaches an accuracy of 87.3% and a loss of 0.111.\n")
    assert texts(report) == ["87.3"]
    assert any("%" in entry.reason for entry in report.skipped)


def test_a_macro_that_doubles_itself_is_refused(latex):
    definitions = "".join(
        rf"\def\{a}{{\{b}\{b}}}" for a, b in zip("ABCDEFGHIJKMNQRTUVWX", "BCDEFGHIJKMNQRTUVWXY", strict=True)
    )
    with pytest.raises(TieoutError, match="macro"):
        latex(definitions + r"\def\Y{1 } \A")
