"""Times whole commands, start-up included, beside numaudit. Needs Linux and `pip install numaudit`.

The two tools take turns, so that both meet the same load on the machine.
"""

import argparse
import compileall
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from workloads import write_large_log, write_paper

BIN = Path(sys.executable).parent


def measure(command: list[str | Path], output: Path) -> tuple[float, float]:
    """Return the wall time in seconds and the peak resident memory in MB."""
    with output.open("w") as out:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=out)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1) or not output.stat().st_size:
        sys.exit(f"{command[0]} failed with status {process.returncode}")
    return seconds, usage.ru_maxrss * 1024 / 1e6


def compare(document: Path, evidence: Path, trials: int) -> dict[str, object]:
    commands: dict[str, list[str | Path]] = {
        "tieout": [BIN / "tieout", "check", document, "--evidence", evidence, "--format", "json"],
        "numaudit": [BIN / "numaudit", document, "--data", evidence, "--json"],
    }
    runs: dict[str, list[tuple[float, float]]] = {tool: [] for tool in commands}
    for trial in range(1 + trials):
        for tool, command in commands.items():
            result = measure(command, document.parent / f"{tool}.out")
            if trial:  # the first is a warm-up
                runs[tool].append(result)
    report = json.loads((document.parent / "tieout.out").read_text(encoding="utf-8"))
    size = (
        sum(path.stat().st_size for path in (evidence.iterdir() if evidence.is_dir() else [evidence])) / 1e6
    )
    found: dict[str, object] = {
        "evidence_mb": round(size, 2),
        "results": report["scores"]["results"],
        "passed": sum(
            c["kind"] == "result" and c["verdict"] in ("verified", "derived") for c in report["claims"]
        ),
    }
    for tool, results in runs.items():
        seconds = [round(elapsed, 3) for elapsed, _ in results]
        found[tool] = {
            "median_s": median(seconds),
            "mb_per_s": round(size / median(seconds), 1),
            "peak_memory_mb": round(max(memory for _, memory in results)),
            "raw_s": seconds,
        }
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=100, help="size of the large log")
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "results" / "speed.json")
    options = parser.parse_args()
    if not (BIN / "numaudit").exists():
        parser.error("install the peer first: pip install numaudit")
    for package in ("tieout", "numaudit"):  # as pip does, except in an editable install
        compileall.compile_dir(Path(find_spec(package).origin).parent, quiet=1)
    with tempfile.TemporaryDirectory() as paper, tempfile.TemporaryDirectory() as log:
        results = {
            "machine": f"{os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}",
            "peer": f"numaudit {version('numaudit')}",
            "paper": compare(*write_paper(Path(paper)), options.trials),
            "large_log": compare(*write_large_log(Path(log), options.megabytes), options.trials),
        }
    options.out.write_text(json.dumps(results, indent=2) + "\n")
    print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
