"""Fits the weights of the matcher of prose to labelled reports with planted faults, and writes them.

It fits to the model-written reports in `fitting/reports/`, and to each `case.json` under FOLDER, in the form
that `accuracy.py`'s scorer reads. Those are other people's, and are not in this repository. The shipped
weights come from the open `sources` suite. Never name a set that is scored blind.
"""

import argparse
import json
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from fitting.planted_reports import Copy, Example, copies_of, pages_of
from fitting.written_reports import write_cases
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from tieout.matching.passages import weights
from tieout.matching.passages.likeness import Likeness
from tieout.matching.passages.verdicts import judge
from tieout.matching.passages.weighing import Accusation, Backing, Finding, Scales, Weigher
from tieout.matching.passages.weights import BIAS, Scale

RIDGE = 4.0
"""Holds back the weights of traits that few examples have."""
FALSE_ALARM = 4.0
"""What the true numbers weigh together, against 1 for the faults. Most of a real report is true."""
FALSE_ACCUSATION = 3.0
"""What naming the wrong figure costs, against 1 for not naming the right one."""
CROWDED_FROM = 20
"""A report with this many numbers is also heard among the pages of all the other reports."""
FOLDS = 4


def minimised(loss, count: int, free: int = 0) -> np.ndarray:
    """No trait may count against its meaning, so only the last `free` weights may be negative."""
    held = np.arange(count) < count - free

    def penalised(w):
        value, slope = loss(w)
        return value + RIDGE * (w[held] ** 2).sum() / 2, slope + RIDGE * w * held

    bounds = [(0, None) if is_held else (None, None) for is_held in held]
    return minimize(penalised, np.zeros(count), jac=True, method="L-BFGS-B", bounds=bounds).x.round(2)


def fit_likeness(copies: Sequence[Copy]) -> Scale:
    """Make a figure with a true number's value the likeliest among its rivals, also by its words alone."""
    choices = [
        ([seen(hit.likeness) for hit in pool.hits], [seen(rival.likeness) for rival in pool.rivals])
        for seen in (lambda likeness: likeness, lambda likeness: likeness.in_words)
        for copy in copies
        for hearing, label, _ in copy.examples
        if label == "supported" and (pool := hearing.pages).hits and pool.rivals
    ]
    widest = max(len(hits) + len(rivals) for hits, rivals in choices)
    traits = np.zeros((len(choices), widest, len(Likeness._fields)))
    is_there, is_hit = np.zeros((2, len(choices), widest), bool)
    for at, (hits, rivals) in enumerate(choices):
        count = len(hits) + len(rivals)
        traits[at, :count] = hits + rivals
        is_there[at, :count] = is_hit[at, : len(hits)] = True

    def loss(w):
        value, slope = 0.0, np.zeros(len(w))
        for among, sign in ((is_there, 1), (is_hit, -1)):
            scores = np.where(among, traits @ w, -np.inf)
            total = logsumexp(scores, axis=1, keepdims=True)
            value += sign * total.sum()
            slope += sign * np.einsum("ij,ijk->k", np.exp(scores - total), traits)
        return value, slope

    return Scale(tuple(minimised(loss, traits.shape[2]).tolist()))


def fit_odds(rows: Sequence[tuple[tuple[float, ...], bool]], weight_if_true: float) -> Scale:
    traits = np.array([(*found, 1.0) for found, _ in rows])
    truth = np.array([is_true for _, is_true in rows])
    weight = np.where(truth, weight_if_true, 1.0)

    def loss(w):
        odds = traits @ w
        return weight @ np.logaddexp(0, np.where(truth, -odds, odds)), (
            weight * (expit(odds) - truth)
        ) @ traits

    *found, bias = minimised(loss, traits.shape[1], free=1).tolist()
    return Scale(tuple(found), bias)


def findings(copies: Sequence[Copy], scales: Scales) -> Iterator[tuple[Example, Finding]]:
    for copy in copies:
        weigher = Weigher(copy.hearings, scales)
        for example in copy.examples:
            hearing = example.hearing
            pool = hearing.cited if hearing.scope.is_binding or hearing.cited.hits else hearing.pages
            yield example, weigher.weigh(hearing.inquiry, pool)


def is_named(example: Example, value: float) -> bool:
    return example.truth is not None and example.truth[0] <= abs(value) <= example.truth[1]


def fit(copies: Sequence[Copy]) -> Scales:
    scales = Scales(fit_likeness(copies), Scale(()), Scale(()))
    for _ in range(2):  # which of a number's figures is the best depends on the weights
        rows = [
            (found.traits, example.label == "supported")
            for example, found in findings(copies, scales)
            if found.traits and example.label not in ("derived", "lost")
        ]
        true = sum(is_true for _, is_true in rows)
        scales = scales._replace(backing=fit_odds(rows, FALSE_ALARM * (len(rows) - true) / true))
    rows = [
        (found.accusation, is_named(example, found.rival.value))
        for example, found in findings(copies, scales)
        if found.rival and not found.backing
    ]
    return scales._replace(accusation=fit_odds(rows, 1 / FALSE_ACCUSATION))


def held_out(copies: Sequence[Copy]) -> Counter[tuple[str, str]]:
    """Count the verdicts by label, each report judged with weights that were fitted without it."""

    def fold_of(copy: Copy) -> int:  # reports on the same pages share the first word of their name
        return zlib.crc32(copy.case.partition("-")[0].encode()) % FOLDS

    counts: Counter[tuple[str, str]] = Counter()
    for fold in range(FOLDS):
        scales = fit([copy for copy in copies if fold_of(copy) != fold])
        for copy in (copy for copy in copies if fold_of(copy) == fold):
            weigher = Weigher(copy.hearings, scales)
            counts.update((e.label, judge(e.hearing, weigher)[0].verdict) for e in copy.examples)
    return counts


def gather(folders: Sequence[Path]) -> list[Copy]:
    cases = {file: pages_of(file) for folder in folders for file in sorted(folder.rglob("case.json"))}
    everything = {page.text: page for pages in cases.values() for page in pages}
    copies = []
    for file, pages in cases.items():
        own = [*copies_of(file, pages)]
        copies += own
        if len(own[0].examples) >= CROWDED_FROM and not any(h.scope.is_binding for h in own[0].hearings):
            texts = {page.text for page in pages}
            copies += copies_of(
                file, pages + [p for text, p in everything.items() if text not in texts], most=2
            )
    return copies


def write(scales: Scales, path: Path) -> None:
    named = {
        traits.__name__: dict(zip(traits._fields, scale.weights, strict=True)) | {BIAS: scale.bias}
        for traits, scale in zip((Likeness, Backing, Accusation), scales, strict=True)
    }
    path.write_text(json.dumps(named, indent=2) + "\n")


def show(counts: Counter[tuple[str, str]]) -> None:
    for label in sorted({label for label, _ in counts}):
        own = {verdict: count for (of, verdict), count in sorted(counts.items()) if of == label}
        total = sum(own.values())
        print(
            f"{label:15}{total:5}",
            *(f"{verdict} {count / total:.1%}" for verdict, count in own.items()),
            sep="  ",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", metavar="FOLDER", nargs="*", type=Path)
    parser.add_argument("--out", type=Path, default=Path(weights.__file__).with_suffix(".json"))
    parser.add_argument(
        "--counts", type=Path, default=Path(__file__).parent / "results" / "fit_passages.json"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as written:
        write_cases(Path(written))
        copies = gather([*options.folders, Path(written)])
    counts = held_out(copies)
    show(counts)
    by_label = {
        label: {v: n for (of, v), n in sorted(counts.items()) if of == label} for label, _ in sorted(counts)
    }
    options.counts.write_text(json.dumps(by_label, indent=2) + "\n")
    write(fit(copies), options.out)


if __name__ == "__main__":
    main()
