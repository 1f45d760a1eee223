"""Seeded documents and evidence for the speed benchmark. Every number in each document is true."""

import json
import random
from pathlib import Path
from statistics import mean, stdev

METHODS = ("baseline", "dropout", "mixup", "cutout", "distilled", "pruned")
DATASETS = ("birds", "cars", "flowers", "food", "pets")
METRICS = {"accuracy": (0.6, 0.95), "f1": (0.5, 0.9), "loss": (0.2, 1.5)}
LINE_BYTES = 94
FILLER = (
    "We follow common practice for this family of models, and keep the data pipeline the same for every "
    "method. Earlier work (Section 2) discusses the choice of optimiser at length, and we do not repeat it. "
)


def write_large_log(folder: Path, megabytes: int) -> tuple[Path, Path]:
    """Write a log of 100 training runs, and a report of each run's test accuracy and last loss."""
    rng = random.Random(0)
    log, rows = folder / "train.txt", []
    steps = megabytes * 10**6 // (100 * LINE_BYTES)
    with log.open("w") as out:
        for run in range(100):
            out.write(f"=== Run {run} ===\n")
            floor = rng.uniform(0.2, 0.9)
            for step in range(1, steps + 1):
                loss = floor + 2 / (1 + step / 300) + rng.gauss(0, 0.03)
                out.write(
                    f"2026-01-15 {step // 3600:02}:{step // 60 % 60:02}:{step % 60:02},{step % 1000:03} INFO "
                    f"step={step} loss={loss:.4f} accuracy={rng.uniform(0.5, 0.99):.4f} "
                    f"lr={1e-3 / (1 + step / 999):.2e} grad_norm={rng.uniform(0.1, 9):.3f}\n"
                )
            accuracy = rng.uniform(0.7, 0.95)
            out.write(f"test accuracy: {accuracy:.4f}\n")
            rows.append(f"| Run {run} | {100 * accuracy:.2f} | {loss:.4f} |")
    report = folder / "report.md"
    report.write_text(
        "# Results\n\n| Run | Test accuracy (%) | Final loss |\n|---|---|---|\n" + "\n".join(rows) + "\n"
    )
    return report, log


def write_paper(folder: Path) -> tuple[Path, Path]:
    """Write a paper of about 35 kB with three tables of means and spreads, and a result file for each run."""
    rng = random.Random(0)
    results = folder / "results"
    results.mkdir()
    values = {
        (method, dataset, metric): [centre + rng.gauss(0, 0.01) for _ in range(3)]
        for method in METHODS
        for dataset in DATASETS
        for metric, bounds in METRICS.items()
        for centre in [rng.uniform(*bounds)]
    }
    for method in METHODS:
        for seed in range(3):
            scores = {d: {metric: values[method, d, metric][seed] for metric in METRICS} for d in DATASETS}
            history = [
                {"epoch": epoch, "train_loss": 2 / epoch + rng.random() / 20} for epoch in range(1, 31)
            ]
            (results / f"{method}_seed{seed}.json").write_text(
                json.dumps({"test": scores, "history": history}, indent=2)
            )
    parts = ["# A comparison of regularisers", *[FILLER * 4] * 40, "## Results"]
    for metric in METRICS:
        rows = [f"| Method | {' | '.join(DATASETS)} |", "|---" * (1 + len(DATASETS)) + "|"]
        for method in METHODS:
            cells = (f"{mean(v):.3f} ± {stdev(v):.3f}" for v in (values[method, d, metric] for d in DATASETS))
            rows.append(f"| {method} | {' | '.join(cells)} |")
        parts += [f"Table {1 + list(METRICS).index(metric)}: Test {metric} over 3 seeds.", "\n".join(rows)]
        for method, dataset in zip(METHODS[1:], DATASETS, strict=True):
            own, base = (mean(values[name, dataset, metric]) for name in (method, "baseline"))
            parts.append(
                f"On {dataset}, {method} has a mean {metric} of "
                f"{own:.3f}, against {base:.3f} for the baseline."
            )
    paper = folder / "paper.md"
    paper.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
    return paper, results
