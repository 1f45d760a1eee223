"""Scores tieout and numaudit on labelled documents, pooled over seeds, and writes the counts.

The labelled documents are other people's, and are not in this repository. FOLDER holds them with their
scorer: `score.py`, `corpus/`, `blind.tar.xz` and `peers/`. What is not asked for keeps its recorded counts.
"""

import argparse
import compileall
import json
import subprocess
import sys
from importlib.util import find_spec
from itertools import product
from pathlib import Path

SUITES = ["runs", "docs", "sources"]
SETS = ["open", "blind"]
TOOLS = ["tieout", "numaudit"]


def pooled(folder: Path, suite: str, cases: str, tool: str, seeds: int) -> dict[str, dict[str, float]]:
    checker = "-m tieout" if tool == "tieout" else f"-B {folder / 'peers' / 'adapt_numaudit.py'}"
    chosen = ["--blind", suite] if cases == "blind" else [folder / "corpus" / suite]
    command = [sys.executable, "-B", folder / "score.py", *chosen, "--tool", f"{sys.executable} {checker}"]
    totals: dict[str, list[int]] = {}
    for seed in range(seeds):
        done = subprocess.run([*command, "--seed", str(seed), "--json"], check=True, stdout=subprocess.PIPE)
        for figure, (right, total) in json.loads(done.stdout)[suite].items():
            so_far = totals.get(figure, [0, 0])
            totals[figure] = [so_far[0] + right, so_far[1] + total]
    return {
        figure: {"right": right, "total": total, "percent": round(100 * right / total, 1)}
        for figure, (right, total) in totals.items()
        if total
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    for name, choices in (("--suites", SUITES), ("--sets", SETS), ("--tools", TOOLS)):
        parser.add_argument(name, nargs="+", choices=choices, default=choices)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "results" / "accuracy.json")
    options = parser.parse_args()
    for tool in options.tools:  # as pip does, except in an editable install
        compileall.compile_dir(Path(find_spec(tool).origin).parent, quiet=1)
    for suite, cases, tool in product(options.suites, options.sets, options.tools):
        figures = pooled(options.folder.resolve(), suite, cases, tool, options.seeds)
        results = json.loads(options.out.read_text()) if options.out.exists() else {}
        results.setdefault(suite, {}).setdefault(cases, {})[tool] = figures
        options.out.write_text(json.dumps(results, indent=2) + "\n")
        print(
            suite, cases, tool, *(f"{name}={found['percent']}" for name, found in figures.items()), flush=True
        )


if __name__ == "__main__":
    main()
