from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.claims.extraction import extract
from tieout.documents.markdown import read_markdown
from tieout.measurements.fixing import edit_of
from tieout.measurements.rerun.comparison import holds
from tieout.model.document import Source


def statement_in(written):
    return extract(read_markdown(Source("a.md", f"It achieves {written} here."))).statements[0]


def fixed(written, value):
    statement = statement_in(written)
    span, text = edit_of(statement, value)
    return (span.source.text[: span.start] + text + span.source.text[span.end :])[12:-6]


@pytest.mark.parametrize(
    ("written", "value", "expected"),
    [
        ("87.3%", 90.1234, "90.1%"),
        ("**87.30** %", 90.1, "**90.10** %"),
        ("135×", 21.37, "21×"),
        ("1,234.5 ms", 23456.78, "23,456.8 ms"),
        ("87,3 %", 90.16, "90,2 %"),
        ("1.5M", 2_340_000, "2.3M"),
        ("3.2e-04", 0.00456, "4.6e-03"),
        ("+3.1%", -2.04, "-2.0%"),
        ("−3.1%", -2.04, "−2.0%"),
        ("$0.25", 1.5, "$1.50"),
        (".873", 0.9012, ".901"),
        ("12 ms", 0.43, "0.43 ms"),
        ("45 ms", None, "TBD"),
        ("~45 ms", None, "TBD"),
        ("**45** ms", None, "**TBD** ms"),
    ],
)
def test_the_authors_format_is_kept(written, value, expected):
    assert fixed(written, value) == expected


@given(st.sampled_from(["87.3%", "1,234 ms", "0.125", "1.5M", "3.2e-4", "12 s"]), st.floats(1e-4, 1e9))
def test_what_is_written_reads_back_as_the_value(written, value):
    if edit_of(statement_in(written), value):
        assert holds(statement_in(fixed(written, value)), value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_no_other_byte_changes(sound, encoding, newline):
    text = Path("README.md").read_text().replace("# Augment", "# Größe 🙂  ").rstrip().replace("\n", newline)
    readme = sound.write("README.md", text.replace("87.3", "89.9").encode(encoding))
    readme.chmod(0o640)
    assert sound.audit(write=True).decision == "pass"
    assert (readme.read_bytes(), readme.stat().st_mode & 0o777) == (text.encode(encoding), 0o640)


def test_what_was_computed_from_a_wrong_number_is_fixed_with_it(sound):
    sound.edit("README.md", "87.3", "89.9")
    sound.append(
        "README.md", "\nMixup has an accuracy of 89.9% and the baseline of 81.2%, a gain of 8.7 points.\n"
    )
    assert sound.audit(write=True).decision == "pass"
    assert "87.3% and the baseline of 81.2%, a gain of 6.1 points" in Path("README.md").read_text()


def test_cited_and_waived_numbers_are_left(sound):
    sound.append(
        "README.md",
        "\nResNet takes 76.15 ms ([source](https://example.org/r)).\n"
        "\nOurs takes 45 ms. <!-- tieout: ignore 45 ms: timed on a phone -->\n",
    )
    assert sound.audit(fix=True).diff == ""


@pytest.mark.parametrize(
    ("text", "result", "expected"),
    [
        ("It reaches 92.4% accuracy on the test set.", {"accuracy": 0.8731}, "87.3% accuracy"),
        (
            "It is **135× faster** than before.",
            {"speedup": 21.2, "old_s": 4.24, "new_s": 0.2},
            "**21× faster**",
        ),
        ("The latency is 3.1 ms.", {"latency_s": 0.0412}, "41.2 ms"),
        (
            "It has 87.3% accuracy.\n\nThe large model has 92.4% accuracy.",
            {"accuracy": 0.8731},
            "has TBD accuracy",
        ),
        ("It has 92.4% recall.", {"accuracy": 0.8731}, "TBD recall"),
        ("It scores +4.2% accuracy.", {"accuracy": 0.8731}, "TBD accuracy"),
        ("The latency is 3.1 ms.", {"latency": 0.0412}, "is TBD"),
    ],
)
def test_the_only_measured_value_of_a_metric_goes_to_one_claim(repo, text, result, expected):
    repo.commit({"README.md": text, "results.json": result, "run.py": "open('results.json', 'w')"})
    assert repo.audit(write=True).decision == "pass"
    assert expected in Path("README.md").read_text()
