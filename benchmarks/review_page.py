"""Times the review page of 5,000 claims in Chromium, and takes the manual's picture of the example's page.

It needs the extra `dev`, and `chromium` on the PATH.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
MEASURES = ("Precision", "Recall", "Loss", "Latency", "Memory")
OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
).split()
PAINTED = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
ACTIONS = {
    "filter": "document.querySelectorAll('#views button')[2].click()",
    "select": "document.querySelectorAll('main .mark')[2500].click()",
    "next": "document.querySelector('#detail [title=Next]').click()",
    "search": "search.value = 'latency'; search.dispatchEvent(new Event('input'))",
}


def page_of(document: str, folder: Path) -> str:
    command = ["check", document, "--evidence", "results", "--no-config", "--output", "review.html"]
    done = subprocess.run(
        [sys.executable, "-m", "tieout", *command], cwd=folder, capture_output=True, text=True
    )
    if done.returncode != 1:
        sys.exit(f"the check of a flawed document gave {done.returncode}\n{done.stderr}")
    return (folder / "review.html").as_uri()


def write_large_paper(folder: Path) -> None:
    """Fifty tables of a hundred results. One row in ten is wrong."""
    names = ["".join(letters) + "ix" for letters in product("bcdfghjklm", "aeiou", "bcdfghjklmnpqrstvwxz")]
    stored, paper = [",".join(("Model", *MEASURES))], []
    for at, name in enumerate(names):
        values = [100.003 + 7.31 * at + 1.013 * column for column in range(len(MEASURES))]
        stored.append(",".join([name, *(f"{value:.3f}" for value in values)]))
        if at % 20 == 0:
            paper += [f"\n## Group {name}\n", f"| Model | {' | '.join(MEASURES)} |", "|---" * 6 + "|"]
        paper.append(f"| {name} | {' | '.join(f'{value + 0.4 * (at % 10 == 0):.3f}' for value in values)} |")
    (folder / "results").mkdir()
    (folder / "results/scores.csv").write_text("\n".join(stored) + "\n")
    (folder / "paper.md").write_text("\n".join(paper) + "\n")


def trial(browser: Browser, address: str) -> dict[str, float]:
    """Milliseconds until the next frame is painted."""
    page = browser.new_page(viewport={"width": 1400, "height": 850})
    page.goto(address)
    times = {"open": page.evaluate(f"async () => {{ {PAINTED}; return performance.now() }}")}
    if not page.locator("#count").inner_text().endswith("of 5000"):
        sys.exit("the page does not hold 5,000 claims")
    for name, action in ACTIONS.items():
        timed = f"const start = performance.now(); {action}; {PAINTED}; return performance.now() - start"
        times[name] = page.evaluate(f"async () => {{ {timed} }}")
    page.close()
    return times


def measure(browser: Browser, folder: Path, trials: int) -> dict[str, object]:
    write_large_paper(folder)
    address = page_of("paper.md", folder)
    _, *runs = (trial(browser, address) for _ in range(trials + 1))
    raw = {name: [round(run[name]) for run in runs] for name in runs[0]}
    return {
        "machine": f"{os.cpu_count()} {platform.machine()} cores, no GPU, Chromium {browser.version}",
        "claims": 5000,
        "page_size_mb": round((folder / "review.html").stat().st_size / 1e6, 1),
        **{name: {"n_warmup": 1, "median_ms": median(times), "raw_ms": times} for name, times in raw.items()},
    }


def take_picture(browser: Browser, folder: Path, out: Path) -> None:
    shutil.copytree(ROOT / "examples/spirals", folder, dirs_exist_ok=True)
    page = browser.new_page(viewport={"width": 1400, "height": 765})
    page.goto(page_of("flawed.md", folder))
    page.locator("main .mark.contradicted").first.click()
    page.screenshot(path=out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picture", action="store_true", help="write docs/review.png, and time nothing")
    parser.add_argument("--trials", type=int, default=7)
    parser.add_argument("--out", type=Path, default=ROOT / "benchmarks/results/review_page.json")
    options = parser.parse_args()
    if not (program := shutil.which("chromium")):
        parser.error("chromium is not installed")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        if options.picture:
            take_picture(browser, Path(scratch), ROOT / "docs/review.png")
            return
        text = json.dumps(measure(browser, Path(scratch), options.trials), indent=1)
    options.out.write_text(text + "\n", encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
