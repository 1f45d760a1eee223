import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import SCORES, table, texts, verdicts

from tieout import TieoutError

PIPES = table(["Method", "Accuracy (%)"], ["Baseline", "81.2"], ["Mixup", "**87.3**"], ["Cutout", "88.8"])
HTML = """<table><tr><th>Method</th><th>Accuracy (%)</th></tr>
<tr><td>Baseline</td><td>81.2</td></tr><tr><td>Mixup</td><td><b>87.3</b></td></tr>
<tr><td>Cutout</td><td>88.8</td></tr></table>"""
SPACES = "Method     Accuracy (%)\nBaseline   81.2\nMixup      87.3\nCutout     88.8\n"


@pytest.mark.parametrize(
    ("name", "text"), [("a.md", PIPES), ("a.md", HTML), ("a.txt", PIPES), ("a.txt", SPACES)]
)
def test_tables(check, name, text):
    assert verdicts(check(text, SCORES, name=name)) == ["verified", "verified", "contradicted"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_ways_of_saving_change_nothing(check, encoding, newline):
    assert check(PIPES.replace("\n", newline).encode(encoding), SCORES) == check(PIPES, SCORES)


def test_comments_links_and_code_hold_no_claims(check):
    text = (
        "<!-- accuracy 99.9 -->\n\nMixup has a [loss](a/1.25.html) of 0.418.\n\n```python\nloss = 0.77\n```\n"
    )
    report = check(text, SCORES)
    assert texts(report) == ["0.418"]
    assert any("code" in entry.reason for entry in report.skipped)


@pytest.mark.parametrize("content", [b"", b" \n", b"%PDF-1.7\n\x00\x01\xff", b"0.5 " * 3_000_000], ids=len)
def test_an_unusable_document_is_refused_by_name(check, content):
    with pytest.raises(TieoutError, match=r"paper\.md"):
        check(content, SCORES)


PIECES = [
    "é",
    "准确率",
    "😀",
    " ",
    "\n",
    "\n\n",
    "**",
    "`",
    "&amp; ",
    "| ",
    "- ",
    "> ",
    "$",
    "{",
    "}",
    "\\",
    "&",
    "\t",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(
    st.lists(st.sampled_from([*PIECES, " 87.31 ", " 1,234 "]), max_size=25),
    st.sampled_from(["md", "tex", "txt"]),
)
def test_each_claim_stands_at_its_line_and_column(check, pieces, extension):
    text = "The loss was 0.418.\n\n" + "".join(pieces)
    claims = check(text, name=f"paper.{extension}").claims
    assert claims
    assert all(text.split("\n")[claim.line - 1][claim.col - 1 :].startswith(claim.text) for claim in claims)
