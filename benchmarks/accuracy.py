"""Scores tieout and numaudit on the labelled experiment reports, pooled over seeds, and writes the counts.

The labelled documents are other people's, and are not in this repository. FOLDER holds them with their
scorer: `score.py`, `corpus/`, `blind.tar.xz` and `peers/`.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

SUITE = "runs"


def pooled(folder: Path, tool: str, cases: list[str], seeds: int) -> dict[str, dict[str, float]]:
    totals: dict[str, list[int]] = {}
    for seed in range(seeds):
        command = [
            sys.executable,
            "-B",
            str(folder / "score.py"),
            *cases,
            "--tool",
            tool,
            "--seed",
            str(seed),
            "--json",
        ]
        counts = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)[SUITE]
        for figure, (right, total) in counts.items():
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
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "results" / "accuracy.json")
    options = parser.parse_args()
    folder = options.folder.resolve()
    tools = {
        "tieout": f"{sys.executable} -m tieout",
        "numaudit": f"{sys.executable} -B {folder / 'peers' / 'adapt_numaudit.py'}",
    }
    sets = {"open": [str(folder / "corpus" / SUITE)], "blind": ["--blind", SUITE]}
    results = {
        name: {tool: pooled(folder, command, cases, options.seeds) for tool, command in tools.items()}
        for name, cases in sets.items()
    }
    options.out.write_text(json.dumps(results, indent=2) + "\n")
    for name, by_tool in results.items():
        for tool, figures in by_tool.items():
            print(name, tool, *(f"{figure}={counts['percent']}" for figure, counts in figures.items()))


if __name__ == "__main__":
    main()
