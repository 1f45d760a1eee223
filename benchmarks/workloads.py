"""Seeded documents and evidence for the speed benchmark. Numbers are true unless called invented."""

import json
import random
from itertools import cycle, product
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


def write_accuracies(report: Path) -> tuple[Path, list[Path]]:
    """Write a large log's report again with its accuracies alone, and five in which they are invented."""
    rng = random.Random(1)
    rows = [line.strip("| ").split(" | ") for line in report.read_text().splitlines()[4:]]

    def invented(true: str) -> str:
        return other if (other := f"{rng.uniform(70, 95):.2f}") != true else invented(true)

    paths = [report.with_name(f"accuracies{at}.md") for at in range(6)]
    for at, path in enumerate(paths):
        lines = "".join(f"| {run} | {invented(true) if at else true} |\n" for run, true, _ in rows)
        path.write_text(f"# Results\n\n| Run | Final test accuracy (%) |\n|---|---|\n{lines}")
    return paths[0], paths[1:]


def _models(count: int) -> dict[str, dict[str, float]]:
    """Return the accuracy on each data set of models with names such as `kobami`."""
    rng = random.Random(0)
    syllables = [consonant + vowel for consonant in "bdfgkmnprtvz" for vowel in "aiou"]
    names = rng.sample(["".join(parts) for parts in product(syllables, repeat=3)], count)
    return {name: {dataset: round(rng.uniform(0.6, 0.95), 5) for dataset in DATASETS} for name in names}


def _write_csv(folder: Path, models: dict[str, dict[str, float]]) -> Path:
    rows = [
        f"{name},{dataset},{value}" for name, scores in models.items() for dataset, value in scores.items()
    ]
    (folder / "scores.csv").write_text("model,dataset,accuracy\n" + "\n".join(rows) + "\n")
    return folder / "scores.csv"


def _write_sentences(folder: Path, models: dict[str, dict[str, float]], count: int) -> Path:
    sentences = [
        f"On {dataset}, {name} has an accuracy of {100 * scores[dataset]:.2f}%."
        for (name, scores), dataset in zip(models.items(), cycle(DATASETS))
    ]
    (folder / "report.md").write_text("# Results\n\n" + "\n\n".join(sentences[:count]) + "\n")
    return folder / "report.md"


def write_claims(folder: Path, count: int) -> tuple[Path, Path]:
    """Write `count` sentences with a result each. The evidence is the same for any count."""
    models = _models(2_000)
    return _write_sentences(folder, models, count), _write_csv(folder, models)


def write_files(folder: Path, count: int) -> tuple[Path, Path]:
    """Write `count` result files. The document is the same size for any count."""
    models, results = _models(count), folder / "results"
    results.mkdir()
    for name, scores in models.items():
        (results / f"{name}.json").write_text(json.dumps({"accuracy": scores}))
    return _write_sentences(folder, models, 100), results


def write_cells(folder: Path, count: int) -> tuple[Path, Path]:
    """Write a table of `count` cells. The evidence grows with it."""
    models = _models(count // len(DATASETS))
    rows = [f"| Model | {' | '.join(DATASETS)} |", "|---" * (1 + len(DATASETS)) + "|"]
    rows += (f"| {name} | {' | '.join(f'{100 * v:.2f}' for v in s.values())} |" for name, s in models.items())
    (folder / "report.md").write_text("# Results\n\nTable 1: Accuracy (%).\n\n" + "\n".join(rows) + "\n")
    return folder / "report.md", _write_csv(folder, models)
