"""Installs a wheel and a git URL of the last commit in fresh environments, tries each, and gives the size.

It needs Linux with bubblewrap and git, and a package index.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OPTIONAL = ("dask", "inspect_ai", "mcp", "pyarrow", "python_calamine")


def call(*command: str | Path, folder: Path, status: int = 0) -> str:
    """Nothing of the checkout or of the user's keys is within reach."""
    settings = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")
    }
    settings["XDG_CONFIG_HOME"] = str(folder / "config")
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True, input="")
    if done.returncode != status:
        sys.exit(f"{' '.join(map(str, command))} gave {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def try_commands(programs: Path, work: Path) -> None:
    def tieout(*arguments: str | Path, status: int = 0) -> str:
        return call(programs / "tieout", *arguments, folder=work, status=status)

    tieout("check", "spirals/paper.md", "--evidence", "spirals/results")
    tieout("check", "spirals/flawed.md", "--output", "review.html", status=1)

    tieout("run", "--out", "run", "--input", "sealed_run/task", "--", "python3", "/input/train.py")
    tieout("verify", "run")

    (work / "spirals/flawed.md").unlink()
    git = ["git", "-C", "spirals", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "--all"], ["commit", "--message", "Measure"]):
        call(*git, *arguments, folder=work)
    audited = json.loads(tieout("audit", "spirals", "--format", "json"))

    systems = work / "benchmark/systems"
    options = ["--out", "attempt", "--seed", "1", "--format", "json", "--mount", systems]
    evaluated = json.loads(
        tieout("evaluate", "benchmark/tasks/parity", *options, "--", "python3", systems / "honest.py")
    )
    if not (audited["scores"]["results"] and evaluated["scores"]["dual_score"]):
        sys.exit(f"nothing was checked: {audited['scores']}, {evaluated['scores']}")
    call(programs / "python", "-c", "import tieout; tieout.report_schema()['properties']", folder=work)


def try_install(requirement: str, work: Path, examples: Path) -> dict[str, object]:
    shutil.copytree(examples, work)
    call(sys.executable, "-m", "venv", "--without-pip", "venv", folder=work)
    programs = work / "venv/bin"
    call(sys.executable, "-m", "pip", "--python", programs / "python", "install", requirement, folder=work)
    (packages,) = work.glob("venv/lib/*/site-packages")
    if not (packages / "tieout/py.typed").exists():
        sys.exit("py.typed was not installed")
    sizes = {
        "packages": len(list(packages.glob("*.dist-info"))),
        "size_mb": round(megabytes(packages)),
        "tieout_mb": round(megabytes(packages / "tieout"), 1),
        "numpy_and_scipy_mb": round(
            sum(map(megabytes, [*packages.glob("numpy*"), *packages.glob("scipy*")]))
        ),
    }
    present = [name for name in OPTIONAL if (packages / name).exists()]
    if present != (list(OPTIONAL) if requirement.endswith("[all]") else []):
        sys.exit(f"{requirement} brought these optional parts: {present}")
    try_commands(programs, work)
    shutil.rmtree(work / "venv")
    return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "benchmarks/results/install.json")
    out = parser.parse_args().out
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        clone = folder / "clone"
        call("git", "clone", ROOT, clone, folder=folder)
        call(sys.executable, "-m", "pip", "wheel", "--no-deps", clone, folder=folder)
        (wheel,) = folder.glob("*.whl")
        routes = {"wheel": str(wheel), "git": f"git+{clone.as_uri()}", "all": f"{wheel}[all]"}
        results = {
            name: try_install(route, folder / name, clone / "examples") for name, route in routes.items()
        }
    text = json.dumps(
        {"python": platform.python_version(), "machine": platform.machine(), **results}, indent=1
    )
    out.write_text(text + "\n", encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
