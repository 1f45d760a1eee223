#!/usr/bin/env python3
"""Fit the weights with which the matcher reviews its matches, and write them into the package.

    fit_review.py CORPUS_FOLDER

It reads only the unlabelled documents in CORPUS_FOLDER/samples. Their numbers stand for right ones, and
faults are planted in copies of them.
"""

import argparse
import csv
import json
import re
from pathlib import Path

from fitting.ranking import fit_ranking
from fitting.trials import trial_of
from fitting.verdicts import fit_verdicts

from tieout.matching.review.standing import CUES
from tieout.matching.review.weights import FILE


def documents_in(samples: Path) -> dict[Path, bool]:
    """Return each document, and whether it is an agent's paper, of which many invent their results."""
    with (samples / "index.tsv").open(encoding="utf-8", newline="") as index:
        listed = [samples / row["folder"] / row["document"] for row in csv.DictReader(index, delimiter="\t")]
    return dict.fromkeys(listed, False) | dict.fromkeys(sorted(samples.glob("papers/*/paper.md")), True)


def write(trials) -> None:
    cues = fit_ranking([trial for trial, _ in trials])
    coincidence, misplaced = fit_verdicts(trials, cues)
    weights = {"cues": dict(zip(CUES, cues, strict=True)), "coincidence": coincidence, "misplaced": misplaced}
    text = re.sub(r"\s+(?=[-\d.]+,?\n(?:      |    \]))|\s+(?=\])", "", json.dumps(weights, indent=2))
    FILE.write_text(text + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    documents = documents_in(parser.parse_args().corpus / "samples")
    trials = [(trial_of(path), doubtful) for path, doubtful in documents.items()]
    write([(trial, doubtful) for trial, doubtful in trials if trial])


if __name__ == "__main__":
    main()
