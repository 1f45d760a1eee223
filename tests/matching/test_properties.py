"""What must hold of any paper against any results, tried on generated ones."""

import random
from statistics import mean

import pytest
from support import results, table, verdicts

METHODS = ["mixup", "cutout", "dropout", "baseline", "adapter", "pruning", "distillation"]
DATASETS = ["cifar", "svhn", "imagenet", "flowers"]
SENTENCES = [
    "On {dataset}, {method} reaches an accuracy of {accuracy} with a latency of {latency}.",
    "The accuracy of {method} on {dataset} is {accuracy}, and its latency is {latency}.",
    "With {method}, we measure {accuracy} accuracy and {latency} latency on {dataset}.",
]
PASSING = {"verified", "derived"}
AS_USUAL = {"accuracy": lambda share: f"{100 * share:.2f}%", "latency": lambda s: f"{1000 * s:.1f} ms"}
OTHER_UNITS = {"accuracy": lambda share: f"{share:.4f}", "latency": lambda s: f"{s:.4f} s"}
ROUNDED = {"accuracy": lambda share: f"{100 * share:.1f}%", "latency": lambda s: f"{1000 * s:.0f} ms"}

seeds = pytest.mark.parametrize("seed", range(6))


class Study:
    """Methods on datasets, saved in one of three layouts, and a paper with a table and some prose."""

    def __init__(self, seed):
        self.seed = seed
        self.dice = dice = random.Random(seed)
        self.methods, self.datasets = dice.sample(METHODS, 4), dice.sample(DATASETS, 3)
        self.runs = [(method, dataset) for method in self.methods for dataset in self.datasets]
        self.truth = {}
        for metric, choices in (("accuracy", range(550, 940, 20)), ("latency", range(110, 490, 20))):
            for run, size in zip(self.runs, dice.sample(choices, len(self.runs)), strict=True):
                self.truth[*run, metric] = round((size + dice.uniform(0, 4)) / 1000, 6)
        self.in_prose = [(dice.choice(SENTENCES), run) for run in dice.sample(self.runs, 3)]
        self.slots = [(*run, "accuracy", "table") for run in self.runs]
        self.slots += [(*run, metric, "prose") for _, run in self.in_prose for metric in AS_USUAL]

    def files(self, backwards=False):
        runs = self.runs[::-1] if backwards else self.runs
        scores = {
            r: {"accuracy": self.truth[*r, "accuracy"], "latency_s": self.truth[*r, "latency"]} for r in runs
        }
        if self.seed % 3 == 0:
            rows = [",".join(map(str, (*run, *scores[run].values()))) for run in runs]
            return {"scores.csv": "\n".join(["method,dataset,accuracy,latency_s", *rows])}
        if self.seed % 3 == 1:
            named = [
                {"method": method, "dataset": dataset, **scores[method, dataset]} for method, dataset in runs
            ]
            return {f"{'abcdefghijkl'[at] * 3}.json": record for at, record in enumerate(named)}
        return {f"{method}/{dataset}.json": scores[method, dataset] for method, dataset in runs}

    def paper(self, changes=(), written=AS_USUAL, transposed=False):
        def said(*slot):
            return written[slot[2]](dict(changes).get(slot, self.truth[slot[:3]]))

        rows = [["Accuracy", *self.datasets]]
        rows += [[m, *(said(m, d, "accuracy", "table") for d in self.datasets)] for m in self.methods]
        prose = [
            form.format(method=m, dataset=d, **{metric: said(m, d, metric, "prose") for metric in written})
            for form, (m, d) in self.in_prose
        ]
        return "\n\n".join(["# Results", table(*(zip(*rows, strict=True) if transposed else rows)), *prose])

    def invented(self, slot):
        return self.truth[slot[:3]] + 0.01

    def another_methods(self, slot):
        return self.truth[self.dice.choice([m for m in self.methods if m != slot[0]]), *slot[1:3]]

    def flaws(self):
        first, second = self.dice.sample(self.slots, 2)
        return {first: self.invented(first), second: self.another_methods(second)}


def failing(report):
    return [at for at, verdict in enumerate(verdicts(report)) if verdict not in PASSING]


@seeds
def test_an_honest_paper_passes(check, seed):
    study = Study(seed)
    report = check(study.paper(), study.files())
    assert (verdicts(report), report.decision) == (["verified"] * len(study.slots), "pass")


@seeds
@pytest.mark.parametrize("change", [Study.invented, Study.another_methods])
def test_any_one_changed_result_fails_alone_and_names_the_true_one(check, seed, change):
    study = Study(seed)
    for at, slot in enumerate(study.slots):
        report = check(study.paper({slot: change(study, slot)}), study.files())
        assert failing(report) == [at]
        assert str(study.truth[slot[:3]]) in results(report)[at].reason


@seeds
def test_the_order_of_the_evidence_changes_no_verdict(check, seed):
    study = Study(seed)
    paper = study.paper(study.flaws())
    assert verdicts(check(paper, study.files())) == verdicts(check(paper, study.files(backwards=True)))


@seeds
def test_unrelated_logs_change_no_verdict(check, seed):
    study = Study(seed)
    paper, dice = study.paper(study.flaws()), study.dice
    logs = {
        f"server{n}.log": "\n".join(
            f"tick={tick} humidity={dice.random():.4f} voltage={dice.uniform(1, 99):.2f}"
            for tick in range(300)
        )
        for n in range(3)
    }
    assert verdicts(check(paper, study.files())) == verdicts(check(paper, study.files() | logs))


@seeds
def test_transposing_a_table_changes_no_verdict(check, seed):
    study = Study(seed)
    flaws = study.flaws()
    upright, turned = (
        sorted((c.text, c.verdict) for c in results(check(study.paper(flaws, transposed=way), study.files())))
        for way in (False, True)
    )
    assert upright == turned


@seeds
@pytest.mark.parametrize("written", [OTHER_UNITS, ROUNDED], ids=["units", "rounded"])
def test_other_units_and_further_rounding_pass_and_fail_the_same_numbers(check, seed, written):
    study = Study(seed)
    for flaws in ({}, study.flaws()):
        usual = check(study.paper(flaws), study.files())
        assert failing(check(study.paper(flaws, written), study.files())) == failing(usual)


@seeds
def test_a_mean_over_datasets_passes_only_as_it_is(check, seed):
    study = Study(seed)
    method = study.methods[0]
    true = 100 * mean(study.truth[method, dataset, "accuracy"] for dataset in study.datasets)
    said = study.paper() + "\n\nThe mean accuracy of " + method + " over the datasets is {:.2f}%."
    assert failing(check(said.format(true), study.files())) == []
    assert failing(check(said.format(true + 0.7), study.files())) == [len(study.slots)]
