"""What must hold of any report against any pages, tried on generated ones."""

import random

import pytest
from support import results, table, verdicts

FIRMS = ["Norvik", "Tessel", "Calder", "Brenna", "Ostrava", "Quillon"]
MEASURES = {
    "operating margin": "{:.1f}%",
    "revenue": "${:.1f} million",
    "market share": "{:.1f}%",
    "debt": "${:.1f} million",
}
IN_PAGES = ["{firm}'s {measure} was {value}.", "{firm} reported {measure} of {value}."]
IN_REPORTS = ["The {measure} of {firm} stands at {value}.", "For {firm}, {measure} came to {value}."]
UNRELATED = ["Rainfall in the valley rose by {:.1f}%.", "The museum's new wing cost ${:.1f} million."]

seeds = pytest.mark.parametrize("seed", range(6))


class World:
    """Firms with a page each, and a report that gives some of their figures."""

    def __init__(self, seed):
        self.dice = dice = random.Random(seed)
        firms = dice.sample(FIRMS, 3)
        subjects = [(firm, measure) for firm in firms for measure in MEASURES]
        sizes = dice.sample(range(153, 900, 10), len(subjects))
        self.truth = {subject: size / 10 for subject, size in zip(subjects, sizes, strict=True)}
        self.pages = [
            page(firm, (self._said(dice.choice(IN_PAGES), firm, m, self.truth[firm, m]) for m in MEASURES))
            for firm in firms
        ]
        self.reported = dice.sample(subjects, 7)
        self._forms = [dice.choice(IN_REPORTS) for _ in self.reported]
        self._is_a_table = seed % 3 == 2

    def report(self, changes):
        values = self.truth | changes
        if self._is_a_table:
            rows = [(firm, m, MEASURES[m].format(values[firm, m])) for firm, m in self.reported]
            return table(("Firm", "Measure", "Value"), *rows)
        sentences = zip(self._forms, self.reported, strict=True)
        return "\n\n".join(self._said(form, *subject, values[subject]) for form, subject in sentences)

    def flawed(self):
        first, second = self.reported[:2]
        return self.report({first: self.truth[first] + 0.4, second: self.another_firms(second)})

    def another_firms(self, subject):
        others = [size for (firm, m), size in self.truth.items() if m == subject[1] and firm != subject[0]]
        return self.dice.choice(others)

    @staticmethod
    def _said(form, firm, measure, size):
        return form.format(firm=firm, measure=measure, value=MEASURES[measure].format(size))


def page(title, sentences):
    return {"url": f"https://{title.lower()}.example/", "title": title, "raw_content": " ".join(sentences)}


def saved(pages):
    return {"search.json": {"results": pages}}


@seeds
def test_an_honest_report_passes(check, seed):
    world = World(seed)
    assert verdicts(check(world.report({}), saved(world.pages))) == ["verified"] * len(world.reported)


@seeds
@pytest.mark.parametrize("is_swapped", [False, True])
def test_any_one_changed_number_fails_alone_and_names_the_true_one(check, seed, is_swapped):
    world = World(seed)
    for at, subject in enumerate(world.reported):
        true = world.truth[subject]
        wrong = world.another_firms(subject) if is_swapped else true + 0.4
        claims = results(check(world.report({subject: wrong}), saved(world.pages)))
        assert [n for n, claim in enumerate(claims) if claim.verdict != "verified"] == [at]
        assert MEASURES[subject[1]].format(true) in claims[at].reason


@seeds
def test_the_order_of_the_pages_changes_no_verdict(check, seed):
    world = World(seed)
    text = world.flawed()
    assert verdicts(check(text, saved(world.pages[::-1]))) == verdicts(check(text, saved(world.pages)))


@seeds
def test_unrelated_pages_pass_and_fail_the_same_numbers(check, seed):
    world = World(seed)
    dice, text = world.dice, world.flawed()
    sizes = range(155, 900, 10)  # none is a firm's
    others = [
        page(f"Town{at}", (dice.choice(UNRELATED).format(dice.choice(sizes) / 10) for _ in range(4)))
        for at in range(10)
    ]
    # More pages make a word rarer, which may turn "unsupported" into an accusation, but never into a pass.
    among, alone = (verdicts(check(text, saved(pages))) for pages in (others + world.pages, world.pages))
    assert [verdict == "verified" for verdict in among] == [verdict == "verified" for verdict in alone]
    assert alone.count("verified") == len(alone) - 2
