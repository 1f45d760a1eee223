"""Times whole commands, start-up included, beside numaudit. Needs Linux and `pip install numaudit`.

Commands that are compared take turns, so that all meet the same load on the machine. A full run takes about
five minutes and 1.2 GB of temporary files. It prints each figure beside its target.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import workloads

BIN = Path(sys.executable).parent
GROWTH = {
    "claims": (workloads.write_claims, 200),
    "files": (workloads.write_files, 500),
    "cells": (workloads.write_cells, 500),
}
"""Each workload with its smaller size."""

Command = list[str | Path]
Figures = dict[str, Any]


class Usage(NamedTuple):
    seconds: float
    memory_mb: float
    cpu_seconds: float


def usage_of(command: Command, output: Path) -> Usage:
    # The warm-up must be able to leave bytecode, as an installation by pip does.
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with output.open("w") as out:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, env=settings)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1) or not output.stat().st_size:
        sys.exit(f"{command[0]} failed with status {process.returncode}")
    return Usage(seconds, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime)


def measure(command: Command, output: Path) -> tuple[float, float]:
    """Return the wall time in seconds and the peak resident memory in MB."""
    return usage_of(command, output)[:2]


def in_turns(commands: dict[str, Command], folder: Path, trials: int, warmups: int = 1) -> dict[str, Figures]:
    """Each command's last output is left in `folder`, under its name."""
    runs: dict[str, list[Usage]] = {name: [] for name in commands}
    for _ in range(warmups + trials):
        for name, command in commands.items():
            runs[name].append(usage_of(command, folder / f"{name}.out"))
    return {name: _summary(usages[warmups:]) for name, usages in runs.items()}


def _summary(usages: list[Usage]) -> Figures:
    seconds = [round(usage.seconds, 3) for usage in usages]
    return {
        "median_s": median(seconds),
        "cpu_s": round(median(usage.cpu_seconds for usage in usages), 3),
        "peak_memory_mb": round(max(usage.memory_mb for usage in usages)),
        "raw_s": seconds,
    }


def _check(document: Path, evidence: Path) -> Command:
    return [BIN / "tieout", "check", document, "--evidence", evidence, "--format", "json"]


def _verdicts(output: Path) -> Figures:
    claims = [c for c in json.loads(output.read_text(encoding="utf-8"))["claims"] if c["kind"] == "result"]
    passed = [claim for claim in claims if claim["verdict"] in ("verified", "derived")]
    return {"results": len(claims), "passed": len(passed)}


def _megabytes(evidence: Path) -> float:
    return (
        sum(path.stat().st_size for path in (evidence.iterdir() if evidence.is_dir() else [evidence])) / 1e6
    )


def compare(document: Path, evidence: Path, trials: int, warmups: int = 1) -> Figures:
    peer: Command = [BIN / "numaudit", document, "--data", evidence, "--json"]
    timed = in_turns(
        {"tieout": _check(document, evidence), "numaudit": peer}, document.parent, trials, warmups
    )
    size = _megabytes(evidence)
    for figures in timed.values():
        figures["mb_per_s"] = round(size / figures["median_s"], 1)
    return {"evidence_mb": round(size, 2), **_verdicts(document.parent / "tieout.out"), **timed}


def paper(folder: Path, trials: int) -> Figures:
    return compare(*workloads.write_paper(folder), 3 * trials)


def large_log(folder: Path, trials: int) -> Figures:
    document, log = workloads.write_large_log(folder, 100)
    usage_of(_check(document, log), folder / "warm-up.out")  # the peer's would take as long as a trial
    found = compare(document, log, trials, warmups=0)
    return found | {"speedup": round(found["numaudit"]["median_s"] / found["tieout"]["median_s"], 1)}


def _tenfold(
    folder: Path, write: Callable[[Path, int], tuple[Path, Path]], size: int, trials: int
) -> Figures:
    """Time a workload at a size and at ten times that."""
    sizes, commands = {"small": size, "large": 10 * size}, {}
    for name, count in sizes.items():
        (folder / name).mkdir(parents=True)
        commands[name] = _check(*write(folder / name, count))
    usage_of(commands["small"], folder / "warm-up.out")
    timed = in_turns(commands, folder, trials, warmups=0)
    found = {
        name: {"size": sizes[name], **_verdicts(folder / f"{name}.out"), **timed[name]} for name in sizes
    }
    return found | {"ratio": round(timed["large"]["median_s"] / timed["small"]["median_s"], 1)}


def gigabyte_log(folder: Path, trials: int) -> Figures:
    return _tenfold(folder, workloads.write_large_log, 100, trials)


def growth(folder: Path, trials: int) -> Figures:
    return {name: _tenfold(folder / name, write, size, trials) for name, (write, size) in GROWTH.items()}


def hundred_runs(folder: Path, _: int) -> Figures:
    report, log = workloads.write_large_log(folder, 50)
    found: Figures = {"evidence_mb": round(_megabytes(log), 2)}
    true, invented = workloads.write_accuracies(report)
    for name, documents in (("true", [true]), ("invented", invented)):
        counts = []
        for document in documents:
            usage_of(_check(document, log), folder / "report.out")
            counts.append(_verdicts(folder / "report.out"))
        found[name] = {key: sum(count[key] for count in counts) for key in counts[0]}
    return found


PARTS = {part.__name__: part for part in (paper, large_log, gigabyte_log, growth, hundred_runs)}


def against_targets(results: Figures) -> Iterator[tuple[str, float, str, bool]]:
    """Yield what was measured, its figure, its target, and whether that is met."""
    if found := results.get("paper"):
        seconds = found["tieout"]["median_s"]
        yield "paper (s)", seconds, "under 0.5", seconds < 0.5
    if found := results.get("large_log"):
        yield "large log, times numaudit", found["speedup"], "20 or more", found["speedup"] >= 20
        yield "large log (MB/s)", found["tieout"]["mb_per_s"], "100", found["tieout"]["mb_per_s"] >= 100
    if found := results.get("gigabyte_log"):
        memory = found["large"]["peak_memory_mb"]
        yield "memory on 1 GB (MB)", memory, "under 200", memory < 200
        yield "cost of 10 times the log", found["ratio"], "10 at most", found["ratio"] <= 10
    for name, found in results.get("growth", {}).items():
        yield f"cost of 10 times the {name}", found["ratio"], "10 at most", found["ratio"] <= 10
    if found := results.get("hundred_runs"):
        true, invented = (
            100 * found[name]["passed"] / found[name]["results"] for name in ("true", "invented")
        )
        yield "true accuracies that pass (%)", true, "100", true == 100
        yield "invented ones that pass (%)", invented, "2 at most", invented <= 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=PARTS, help="keep the other parts' results"
    )
    parser.add_argument("--trials", type=int, default=3, help="the paper gets three times as many")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent / "results" / "speed.json")
    options = parser.parse_args()
    if not (BIN / "numaudit").exists():
        parser.error("install the peer first: pip install numaudit")
    results = json.loads(options.out.read_text()) if options.out.exists() else {}
    results["machine"] = f"{os.cpu_count()} {platform.machine()} cores, Python {platform.python_version()}"
    results["peer"] = f"numaudit {version('numaudit')}"
    for name in options.only:
        with tempfile.TemporaryDirectory() as folder:
            results[name] = PARTS[name](Path(folder), options.trials)
        options.out.write_text(json.dumps(results, indent=2) + "\n")
        for what, figure, target, is_met in against_targets({name: results[name]}):
            print(f"{what:32}{figure:8g}  target {target:12}{'met' if is_met else 'MISSED'}", flush=True)


if __name__ == "__main__":
    main()
