import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from support import all_pass, command_line, results, texts, verdicts

import tieout
from tieout import InMemory

PROSE = new_markdown_cell("## Findings\n\nMixup reaches 87.3% accuracy.")


@pytest.fixture
def check_cells(write):
    def check_cells(*cells, **options):
        return tieout.check(write("study.ipynb", nbformat.writes(new_notebook(cells=list(cells)))), **options)

    return check_cells


def printing(text="mixup accuracy: 0.8731\n", count=1, code="report(model)"):
    return new_code_cell(code, execution_count=count, outputs=[new_output("stream", text=text)])


def showing(data, code="frame", count=1):
    shown = new_output("execute_result", data, execution_count=count)
    return new_code_cell(code, execution_count=count, outputs=[shown])


def of_frame(frame):
    return showing({"text/plain": repr(frame), "text/html": frame._repr_html_()})


def test_prose_is_checked_against_the_outputs_alone(check_cells, write):
    write("other.json", {"mixup": {"loss": 0.4177}})
    report = check_cells(printing(), PROSE, new_markdown_cell("Mixup has a loss of 0.418."))
    first, second = results(report)
    assert (first.verdict, first.locator) == ("verified", "cell 2, line 3")
    assert (first.evidence[0].source, first.evidence[0].locator) == ("study.ipynb#cell 1", "line 1")
    assert second.verdict == "unsupported"


def test_named_evidence_counts_beside_the_outputs(check_cells, write):
    other = write("other.json", {"mixup": {"loss": 0.4177}})
    report = check_cells(printing(), PROSE, new_markdown_cell("Mixup has a loss of 0.418."), evidence=other)
    assert (verdicts(report), report.decision) == (["verified", "verified"], "pass")


def test_prose_that_a_new_run_left_behind_fails(check_cells):
    report = check_cells(printing("mixup accuracy: 0.8512\n"), PROSE)
    assert (verdicts(report), report.decision) == (["contradicted"], "fail")


@pytest.mark.parametrize("indexed", [False, True])
def test_a_data_frame_is_read_by_row_and_column(check_cells, indexed):
    frame = pd.DataFrame(
        {"method": ["baseline", "mixup"], "accuracy": [0.8123, 0.8731], "loss": [0.54, 0.42]}
    )
    cell = of_frame(frame.set_index("method") if indexed else frame)
    report = check_cells(cell, PROSE, new_markdown_cell("The baseline has 87.3% accuracy."))
    assert verdicts(report) == ["verified", "misattributed"]


def test_a_frame_with_two_levels_of_labels(check_cells):
    rows = pd.MultiIndex.from_product([["baseline", "mixup"], ["news", "wiki"]], names=["method", "data"])
    columns = pd.MultiIndex.from_product([["accuracy"], ["train", "test"]])
    frame = pd.DataFrame([[91.2, 61.7], [92.6, 68.2], [95.1, 74.9], [97.8, 79.4]], rows, columns)
    prose = "On wiki, mixup has a test accuracy of {}."
    assert all_pass(check_cells(of_frame(frame), new_markdown_cell(prose.format(79.4))))
    assert not all_pass(check_cells(of_frame(frame), new_markdown_cell(prose.format(68.2))))


@pytest.mark.parametrize("shown", ["0.87312", "np.float64(0.87312)", "tensor(0.8731, device='cuda:0')"])
def test_a_bare_value_is_named_by_its_expression(check_cells, shown):
    report = check_cells(showing({"text/plain": shown}, "fit()\nmixup_accuracy  # was 0.8731"), PROSE)
    assert (verdicts(report), report.decision) == (["verified"], "pass")


def test_a_section_says_whose_its_outputs_are(check_cells):
    report = check_cells(
        new_markdown_cell("## Baseline"),
        printing("accuracy: 0.8731\n"),
        new_markdown_cell("## Mixup"),
        printing("accuracy: 0.8123\n", 2),
        PROSE,
    )
    assert verdicts(report) == ["misattributed"]


def test_a_number_that_the_code_only_prints_was_typed(check_cells):
    report = check_cells(printing(code='print("mixup accuracy: 0.8731")'), PROSE)
    assert (verdicts(report), report.decision) == (["generated"], "fail")


FAILED = new_output("error", ename="KeyError", evalue="x", traceback=[])


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ([printing("ok", 7), printing(count=3)], "cell 2: its output may be stale, since cell 1 above"),
        ([printing(count=None)], "cell 1: its output may be stale"),
        ([new_code_cell("clean(data)"), printing()], "cell 1: the cell was not run"),
        ([printing(), new_code_cell("x", execution_count=2, outputs=[FAILED])], "cell 2: the cell ended in"),
    ],
)
def test_stale_or_missing_outputs_never_pass(check_cells, cells, reason):
    report = check_cells(*cells, PROSE)
    assert (verdicts(report), report.decision) == (["verified"], "review")
    assert report.skipped[0].reason.startswith(reason)


def test_cleared_outputs_accuse_nobody(check_cells):
    report = check_cells(new_code_cell("report(model)"), PROSE)
    assert (verdicts(report), report.decision) == (["unchecked"], "review")
    assert "cell 1: the cell was not run" in results(report)[0].reason


def test_empty_cells_and_gaps_in_the_count_are_no_fault(check_cells):
    cells = printing("ok", 2), new_code_cell("# todo"), printing(count=9), new_code_cell("")
    assert check_cells(*cells, PROSE).decision == "pass"


def test_an_open_fence_ends_with_its_cell_and_a_plot_is_listed(check_cells):
    plot = showing({"text/plain": "<Figure size 640x480>", "image/png": "AAAA"}, count=2)
    report = check_cells(printing(), plot, new_markdown_cell("```python\nx = y"), PROSE)
    assert texts(report) == ["87.3%"]
    assert [entry.reason for entry in report.skipped] == ["cell 2: figure: numbers in images are not read"]


def test_a_notebook_in_memory():
    text = nbformat.writes(new_notebook(cells=[printing(), PROSE]))
    assert tieout.check(InMemory("study.ipynb", text)).decision == "pass"


def test_the_review_page_shows_the_cell_and_its_output(check_cells):
    check_cells(printing(), PROSE)
    done = command_line("check", "study.ipynb", "--format", "html")
    assert done.returncode == 0
    assert ">cell 2<" in done.stdout
    assert "study.ipynb#cell 1" in done.stdout
