"""The review page, driven in Chromium."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect
from support import ROOT, SCORES, command_line, table, tool

import tieout
from tieout.checking import check_in_full
from tieout.model.judgement import Candidate
from tieout.policy.decisions import read_decisions
from tieout.render.formats import rendered

expect.set_options(timeout=20_000)

LATENCIES = table(
    ("Engine", "Latency (ms)"),
    *((f"engine {name}", f"{317.13 + 41.7 * at:.2f}") for at, name in enumerate("KLMNOP")),
)


@pytest.fixture
def show(visit, tmp_path):
    def show(checked, **options):
        (tmp_path / "review.html").write_text(rendered(checked, "html"), encoding="utf-8")
        return visit(tmp_path / "review.html", **options)

    return show


@pytest.fixture
def example(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples/spirals", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return lambda name="flawed.md": check_in_full(name, evidence="results")


@pytest.fixture
def own(write):
    def own(text, name="paper.md", files=SCORES):
        for file, content in files.items():
            write(f"results/{file}", content)
        return check_in_full(write(name, text), evidence="results")

    return own


def mark(page, text):
    return page.locator("main .mark").get_by_text(text, exact=True).last


def rows(page):
    return page.locator("#list .row > .tag")


def accept(page, reason):
    page.keyboard.press("a")
    page.keyboard.type(reason)
    page.keyboard.press("Enter")


def download(page):
    with page.expect_download() as started:
        page.get_by_role("button", name="Download").click()
    started.value.save_as(started.value.suggested_filename)
    return Path(started.value.suggested_filename)


def test_selecting_a_number_shows_its_rival_and_plots_the_claim(show, example):
    page = show(example())
    expect(page.locator("#overview")).to_contain_text("12 of 12")
    mark(page, "99.4").click()
    expect(page.locator("#detail h2")).to_have_text("Document 99.4Evidence 98.2167")
    expect(page.locator("#detail blockquote b")).to_have_text("99.4")
    rival = page.locator('.exhibit[data-role="rival"]')
    expect(rival).to_contain_text("mean of 3 accuracy values")
    expect(rival.locator("mark")).to_have_text(["0.983", "0.983", "0.9805"])
    expect(rival.locator(".origin")).to_have_text("supplied")
    expect(rival.locator("text.claimed")).to_have_text("claim 99.4")
    claimed, found = (float(rival.locator(f"line.{n}").get_attribute("y1")) for n in ("claimed", "found"))
    assert claimed < found
    mark(page, "wrong-ranking").click()
    expect(page.locator("#detail")).to_contain_text("Name the row that the table shows to lead")


def test_a_log_s_line_stands_among_its_neighbours_and_on_its_curve(show, own):
    log = "".join(f"epoch {n} loss {2 / (n + 1.37):.4f}\n" for n in range(1, 41)) + "seconds 77.25\n"
    page = show(own("The final loss is 0.0483.", files={"train.log": log}))
    mark(page, "0.0483").click()
    lines = ["epoch 38 loss 0.0508", "epoch 39 loss 0.0495", "epoch 40 loss 0.0483", "seconds 77.25"]
    expect(page.locator(".lines td")).to_have_text(lines)
    expect(page.locator(".lines mark")).to_have_text("0.0483")
    expect(page.locator(".plot")).to_have_attribute("aria-label", re.compile("40 values of loss"))
    curve = page.locator(".plot polyline:not(.axis)").get_attribute("points").split()
    dot = page.locator(".plot circle.found")
    assert (len(curve), curve[-1]) == (40, f"{dot.get_attribute('cx')},{dot.get_attribute('cy')}")


def test_neighbours_share_their_path_and_no_number_is_folded(show, own):
    means = {"evaluation_loss_on_held_out_data": 0.6170386532535943, "divergence": 0.09623687732255731}
    page = show(own("The divergence on moons is 0.0962.", files={"final.json": {"moons": {"means": means}}}))
    mark(page, "0.0962").click()
    expect(page.locator(".exhibit p").first).to_have_text("results/final.json /moons/means")
    expect(page.locator(".lines th")).to_have_text([f"/{key}" for key in means])
    assert page.locator(".lines mark").evaluate("(value) => value.getClientRects().length") == 1


def test_a_sealed_run_s_number_names_the_process_that_wrote_it(show, write):
    tool("bwrap")
    tieout.run(["python3", "/input/train.py"], input=ROOT / "examples/sealed_run/task", out="run")
    page = show(check_in_full(write("paper.md", "The test accuracy is 88.8%."), run="run"))
    mark(page, "88.8%").click()
    expect(page.locator(".exhibit .origin")).to_have_text("measured")
    expect(page.locator(".process")).to_contain_text(re.compile("Written by .*train.py"))


def test_arithmetic_leads_to_its_operands(show, example):
    page = show(example("paper.md"))
    mark(page, "38%").click()
    expect(page.locator("#detail .reasons")).to_contain_text(re.compile(r"0\.091.*0\.056|0\.056.*0\.091"))
    expect(page.locator("main .operand")).to_have_text(["0.091", "0.056"])
    page.locator("#detail").get_by_role("button", name="0.091").click()
    expect(page.locator("#detail blockquote b")).to_have_text("0.091")


def test_candidates_are_listed_with_why_they_lost(show, own):
    checked = own("The throughput is 912.77.")
    (statement,), judgements = checked.examination.statements, checked.examination.judgements
    nearest = Candidate(checked.examination.collection.observations[0], 81.23, False, "lacks throughput")
    judgements[statement] = replace(judgements[statement], candidates=(nearest,))
    page = show(checked)
    mark(page, "912.77").click()
    expect(page.locator(".candidates li")).to_have_text(
        ["81.23results/scores.json /baseline/accuracylacks throughput"]
    )
    expect(page.locator(".candidates li")).to_be_visible()


def test_verdicts_differ_in_more_than_colour(show, example):
    page = show(example())
    signs = page.evaluate(
        """(labels) => labels.map((label) => {
            const mark = document.querySelector("main .mark");
            mark.className = `mark ${label}`;
            return getComputedStyle(mark, "::after").content;
        })""",
        "verified derived contradicted misattributed generated unsupported unchecked setting".split(),
    )
    assert len(set(signs) - {"none"}) == 8


def test_filters(show, example):
    page = show(example())
    expect(rows(page)).to_have_text(["0.056", "99.4", "wrong-ranking"])
    page.locator('[data-label="contradicted"]').click()
    expect(rows(page)).to_have_text(["99.4"])
    expect(page.locator("main .mark:not(.out)")).to_have_text(["99.4"])
    page.get_by_role("button", name="All", exact=True).click()
    expect(rows(page)).to_have_count(15)
    page.keyboard.press("/")
    page.keyboard.type("linear_seed0 accuracy")
    expect(rows(page)).to_have_text(["63.3", "1.0"])
    page.keyboard.type(" zebra")
    expect(page.locator("#count")).to_have_text("0 of 15")


def test_keys(show, example):
    page = show(example())
    current = page.locator('main [aria-current="true"]')
    for key, number in ("j", "0.056"), ("j", "99.4"), ("k", "0.056"), ("k", "0.056"), ("n", "99.4"):
        page.keyboard.press(key)
        expect(current).to_have_text(number)
        expect(current).to_be_focused()
    page.keyboard.press("Escape")
    expect(current).to_have_count(0)
    page.keyboard.press("?")
    page.get_by_label("Use the letter keys").uncheck()
    page.keyboard.press("Escape")
    page.keyboard.press("j")
    expect(current).to_have_count(0)


def test_a_link_selects_a_claim(show, example):
    checked = example()
    page = show(checked)
    page.evaluate("(id) => location.hash = id", next(c.id for c in checked.report.claims if c.text == "97.1"))
    expect(page.locator("#detail blockquote b")).to_have_text("97.1")


def test_the_theme_follows_the_system_until_it_is_switched(show, example):
    page = show(example(), color_scheme="dark")
    expect(page.locator("article")).to_have_css("background-color", "rgb(27, 30, 35)")
    page.locator("#theme").click()
    page.reload()
    expect(page.locator("article")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_phone_shows_the_evidence_and_the_list_in_turn(show, example):
    page = show(example(), viewport={"width": 390, "height": 800})
    expect(page.locator("#detail")).to_be_hidden()
    page.locator("#show-list").click()
    rows(page).nth(1).click()
    expect(page.locator("#index")).to_be_hidden()
    expect(page.locator("#detail h2")).to_be_in_viewport()
    expect(mark(page, "99.4")).to_be_in_viewport()


def test_decisions_are_kept_exported_and_loaded(show, example):
    checked = example()
    page = show(checked)
    page.keyboard.press("n")
    accept(page, "")
    expect(page.locator("#hint")).to_have_text("To accept it, give a reason.")
    page.keyboard.type("from an earlier run, “née” 2")
    page.keyboard.press("Enter")
    page.keyboard.press("r")
    page.reload()
    expect(page.locator("#progress")).to_have_text("2 of 3 open items decided")
    expect(page.locator('.mark[data-decision="accepted"]')).to_have_class(re.compile("unsupported|misattr"))
    page.keyboard.press("e")
    page.get_by_label("Your name").fill("A. Reviewer")
    file = download(page)
    exported = read_decisions(file)
    assert (exported.binding, exported.reviewer) == (checked.binding.digest, "A. Reviewer")
    assert [(d.id, d.decision, d.reason) for d in exported.decisions] == [
        (checked.items[0].id, "accept", "from an earlier run, “née” 2"),
        (checked.items[1].id, "reject", ""),
    ]

    elsewhere = show(checked)
    elsewhere.keyboard.press("e")
    Path("other.json").write_text(json.dumps(json.loads(file.read_bytes()) | {"binding": "0"}))
    for name, answer in ("flawed.md", "not a file of"), ("other.json", "other documents"), (file, "Loaded 2"):
        elsewhere.locator("#import-file").set_input_files(name)
        expect(elsewhere.locator("#import-state")).to_contain_text(answer)
    expect(elsewhere.locator("#progress")).to_have_text("2 of 3 open items decided")


def test_a_review_on_the_page_is_signed_by_its_command_and_holds_until_a_digit_changes(visit, example):
    check = ["check", "flawed.md", "--evidence", "results"]
    assert command_line(*check, "--output", "review.html").returncode == 1
    page = visit("review.html")
    page.keyboard.press("n")
    for _ in example().items:
        accept(page, "seen")
    expect(page.locator("#export")).to_be_visible()  # it opens after the last decision
    page.get_by_label("Your name").fill("Reader")
    download(page)
    fingerprint = command_line("approve", "--show-key").stdout.strip()
    assert command_line(*shlex.split(page.locator("#command").inner_text())[1:]).returncode == 0

    gate = [*check, "--require-approval", "--approver", fingerprint]
    assert command_line(*gate, "--output", "approved.html").returncode == 0
    page = visit("approved.html")
    mark(page, "99.4").click()
    expect(page.locator("#detail .heading .tag")).to_have_text("contradicted")
    expect(page.locator(".signed")).to_contain_text(re.compile("Accepted by .*: seen"))
    Path("flawed.md").write_bytes(Path("flawed.md").read_bytes().replace(b"99.4", b"99.5"))
    assert command_line(*gate).returncode == 1


def test_decisions_do_not_outlive_an_edit(show, example):
    page = show(example())
    page.keyboard.press("n")
    accept(page, "fine")
    expect(page.locator("#progress")).to_have_text("1 of 3 open items decided")
    Path("flawed.md").write_bytes(Path("flawed.md").read_bytes().replace(b"99.4", b"99.5"))
    Path("review.html").write_text(rendered(example(), "html"), encoding="utf-8")
    page.reload()
    expect(page.locator("#progress")).to_have_text("0 of 3 open items decided")


def test_one_cause_has_one_row_and_takes_one_decision(show, own):
    page = show(own(f"{LATENCIES}\nThe throughput is 912.77 images per second.\n"))
    expect(rows(page)).to_have_text(["6 results", "912.77"])
    rows(page).first.click()
    expect(rows(page)).to_have_count(7)
    expect(page.locator("#detail")).to_contain_text("One cause for 6 of a table's 6 results")
    page.get_by_role("button", name="Accept", exact=True).click()
    page.get_by_label("Reason").fill("measured by the vendor")
    for button, decided in ("The same for 5 others", 6), ("Undo it for 5 others", 1), ("The same for 5", 6):
        page.get_by_role("button", name=button).click()
        expect(page.locator("#progress")).to_have_text(f"{decided} of 7 open items decided")
    mark(page, "912.77").click()
    expect(page.locator("#list .row").first).to_contain_text("6 resultsaccepted")


def test_paper_gets_the_reasons(show, example):
    page = show(example())
    page.keyboard.press("n")
    accept(page, "from an earlier run")
    page.pdf()
    expect(page.locator("#appendix li")).to_have_count(4)
    expect(page.locator("#appendix")).to_contain_text("accepted, unsigned: from an earlier run")


def test_five_thousand_claims_are_all_within_reach(show, own):
    names = [f"{a}{b}{c}ix" for a in "bcdfghjklm" for b in "aeiou" for c in "bcdfghjklmnpqrstvwxz"]
    scores = {
        name: [f"{100.003 + 7.31 * at + 1.013 * n:.3f}" for n in range(5)] for at, name in enumerate(names)
    }
    lines = [
        ("Model", "Precision", "Recall", "Loss", "Latency", "Memory"),
        *((n, *s) for n, s in scores.items()),
    ]
    page = show(own(table(*lines), files={"scores.csv": "\n".join(map(",".join, lines))}))
    expect(page.locator("#count")).to_have_text("5000 of 5000")
    assert rows(page).count() <= 150
    page.keyboard.press("k")
    last = scores[names[-1]][-1]
    expect(page.locator("#detail blockquote b")).to_have_text(last)
    expect(page.locator('main [aria-current="true"]')).to_be_in_viewport()
    expect(page.locator('#list [aria-current="true"] .tag')).to_have_text(last)


MARKUP = (
    "</script><script>alert(1)</script><img src=x.png onerror=alert(2)><!--<script>"
    '" autofocus onfocus="alert(3)" \' $script ${data} </title></style><svg onload=alert(4)>'
)


@pytest.mark.parametrize("has_policy", [True, False])
def test_a_hostile_document_runs_no_script(visit, own, has_policy):
    """The escaping must hold without the content security policy too."""
    escaped = re.sub(r"[^\w ()]", r"\\\g<0>", MARKUP)
    document = (
        f"# {escaped}\n\n{MARKUP}\n\n<iframe src=frame.html></iframe>\n\n"
        f"Mixup `{MARKUP}` has an accuracy of 89.3% [here](javascript:alert(5)) ![x](x.png) [^n].\n\n"
        + table((escaped, "Accuracy"), (escaped, "0.7719"), ("cutout", "0.8456"))
        + f"\n[^n]: {escaped} 4.417\n"
    )
    name = "<img src=x onerror=alert(6)>\"'"
    files = SCORES | {f"{name}.json": {MARKUP: {"accuracy": 0.7719, MARKUP: [0.31, 0.52, 4.417]}}}
    checked = own(document, f"{name}.md", files | {f"{name}.pkl": b"\x80\x04"})
    html = rendered(checked, "html", approve_command=MARKUP)
    if not has_policy:
        html, removed = re.subn('<meta http-equiv="Content-Security-Policy"[^>]*>', "", html)
        assert removed == 1
    Path("review.html").write_text(html, encoding="utf-8")
    page = visit("review.html")
    expect(page.locator("article h2")).to_have_text(MARKUP)
    expect(page.locator("h1")).to_have_text(f"{name}.md")
    for each in page.locator("main .mark").all():
        each.click()
        expect(page.locator("img, iframe, [onerror], [onload], [onfocus], [href^=javascript]")).to_have_count(
            0
        )
    mark(page, "0.7719").click()
    expect(page.locator(".exhibit").first).to_contain_text("<img src=x.png onerror=alert(2)>")
    expect(page.locator("script")).to_have_count(2)


def test_the_policy_would_stop_a_script_that_got_in(visit, example):
    html = rendered(example(), "html").replace(
        "<article>", "<article><script>document.title = 'ran'</script>"
    )
    Path("review.html").write_text(html, encoding="utf-8")
    assert visit("review.html").title() == "flawed.md · tieout"
    assert "Content Security Policy" in visit.faults.pop()
