"""What is past a limit is refused, and what is within them is read, in bounded memory and processor time."""

import json
import os

import pytest
from support import SCORES, command_line

import tieout

resource = pytest.importorskip("resource")

MEMORY, SECONDS = 1_500_000_000, 30
CLAIM = "Mixup reaches 87.3% accuracy.\n\n"


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


@pytest.fixture
def capped(write):
    write("scores.json", SCORES["scores.json"])
    # Each thread of NumPy's would reserve memory of its own.
    settings = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return lambda *paths: command_line(
        "check", *paths, "--evidence=scores.json", preexec_fn=cap, env=settings
    )


def notebook(cell, count=1):
    return json.dumps({"nbformat": 4, "cells": [cell] * count})


PAST = {
    "a huge line": ("a.md", lambda: "word " * 1_900_000, "line 1: the paragraph is longer than the limit"),
    "numbers": ("a.txt", lambda: ("1.5 " * 1000 + "\n\n") * 2000, "limit of 100,000 numbers"),
    "markup": ("a.md", lambda: "*a* " * 2_000_000, "lines and signs of markup"),
    "lines": ("a.rst", lambda: "a\n" * 4_000_000, "lines and signs of markup"),
    "tags": ("a.html", lambda: "<br>" * 5_000_000, "limit of 500,000 tags"),
    "nested tags": ("a.html", lambda: "<div>" * 100_000, "nested more than 200 levels"),
    "merged cells": ("a.html", lambda: "<table>" + "<tr><td colspan=200 rowspan=200>1" * 9999, "cells"),
    "nested braces": ("a.tex", lambda: "\\frac{" * 100_000, "nested more than 100 levels"),
    "open arguments": ("a.tex", lambda: "\\item[" * 100_000, "their arguments never end"),
    "a recursive macro": ("a.tex", lambda: "\\def\\a{\\a}\\a", "expands without end"),
    "a doubling macro": ("a.tex", lambda: "\\def\\a#1{\\a{#1#1}}\\a{x}", "expands without end"),
    "its own input": ("a.tex", lambda: "\\input{./a}", "a.tex includes itself"),
    "notebook cells": ("a.ipynb", lambda: notebook({"cell_type": "raw"}, 10_001), "limit of 10,000 cells"),
    "nested JSON": ("a.ipynb", lambda: '{"metadata": ' + "[" * 10**6, "nested too deeply"),
}


@pytest.mark.parametrize("case", PAST)
def test_what_is_past_a_limit_is_refused(write, capped, case):
    name, make, cause = PAST[case]
    done = capped(write(name, make()))
    assert done.returncode == 2
    assert cause in done.stderr


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.docx", "a.pdf"])
def test_a_line_of_a_gigabyte_is_not_read(write, capped, name):
    os.truncate(write(name, "1"), 10**9)
    assert "is larger than the limit" in capped(name).stderr


@pytest.mark.parametrize(
    ("part", "cause"), [("x", "more than 2,000 files"), ("x" * 10**6, "characters")], ids=len
)
def test_includes_count_towards_the_limits(write, capped, part, cause):
    write("part.tex", part)
    assert cause in capped(write("a.tex", "\\input{part}\n\n" * 3000)).stderr


def test_files_that_include_each_other(write):
    write("b.tex", "\\input{a}")
    with pytest.raises(tieout.TieoutError, match="includes itself"):
        tieout.check(write("a.tex", "\\input{b}"))


@pytest.mark.parametrize("target", ["../outside", "{root}/outside.tex", "link"])
def test_an_input_that_leaves_the_folder_is_not_read(write, monkeypatch, tmp_path, target):
    outside = write("outside.tex", "Cutout reaches 84.6\\% accuracy.").resolve()
    write("paper/scores.json", SCORES["scores.json"])
    write("paper/a.tex", f"Mixup has a loss of 0.418. \\input{{{target.format(root=tmp_path)}}}")
    (tmp_path / "paper/link.tex").symlink_to(outside)
    monkeypatch.chdir("paper")
    report = tieout.check("a.tex")
    assert ([claim.text for claim in report.claims], report.decision) == (["0.418"], "review")
    assert "is outside the document's folder" in report.skipped[0].reason


BACKTRACKING = {
    "md": ["\\[", "\\(", "$a", "[a](", "<a ", "<img ", "a  ", " ", "-", "(A ", '"'],
    "tex": ["\\url{", "\\verb|", "\\begin{a}", " ", "% \n"],
    "rst": ["*a ", "`a ", "|a ", ":a:`", "+-", "a_", " "],
    "html": ["\\(", "$$a", "&#", "</b>", "<![a]>"],
    "txt": ["|", "a  ", "= ", "-"],
}


@pytest.mark.parametrize("suffix", BACKTRACKING)
def test_no_pattern_backtracks(write, capped, suffix):
    opening = "<p>" if suffix == "html" else CLAIM.replace("%", " percent")
    paths = [
        write(f"{at}.{suffix}", opening + unit * (60_000 // len(unit)) + " the end.")
        for at, unit in enumerate(BACKTRACKING[suffix])
    ]
    done = capped(*paths)
    assert (done.returncode, done.stderr) == (0, "")
