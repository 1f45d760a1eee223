"""Shows a person the open items in a terminal, and takes their decisions."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Literal

import click

from tieout.checked import Checked
from tieout.model.report import ItemDecision
from tieout.policy.approving import Choices
from tieout.policy.items import Item
from tieout.render import summary
from tieout.render.entries import entries_of, entry_of
from tieout.render.explanation import of_item
from tieout.render.formats import tables_of
from tieout.render.text import closing, columns, entry_text, printable

_WIDTH = 100


def show_overview(checked: Checked) -> None:
    """What was left out, waived or switched off is no item, and yet a part of what is signed for."""
    report, binding = checked.report, checked.binding
    lines = [
        f"Documents: {', '.join(binding.documents)}",
        *summary.skipped_lines(report, False),
        *report.notes,
    ]
    lines += [
        f"warning {f.rule} in {f.file}: {f.message}" for f in report.findings if f.severity == "warning"
    ]
    click.echo("\n".join([*map(printable, lines), *map(columns, summary.listings(report).values())]))
    click.echo(closing(report))


def show_choices(checked: Checked, choices: Choices) -> None:
    rows = [
        (
            choice.decision if choice else "undecided",
            item.name,
            item.text,
            item.place,
            choice.reason if choice else "",
        )
        for item in checked.items
        for choice in [choices.get(item.id)]
    ]
    click.echo(f"\n{columns(rows)}" if rows else "\nNothing is open.")


def walk(checked: Checked, standing: Choices, earlier: Choices) -> Choices:
    """Ask about each item that `standing` lacks. `earlier` decisions are shown, and lend their reasons."""
    choices = dict(standing)
    steps = [*_steps(checked, [item for item in checked.items if item.id not in standing])]
    at = 0
    while at < len(steps):
        items = steps[at]
        click.echo(f"\n[{at + 1}/{len(steps)}] {_described(items)}")
        before = choices.get(items[0].id) or earlier.get(items[0].id)
        if before:
            click.echo(printable(f"    Earlier you {before.decision}ed it: {before.reason}"))
        offers = ["accept", "reject", "skip", "each" if items[1:] else "why", *["back"] * (at > 0), "quit"]
        while (answer := _answer(offers)) == "why":
            click.echo(f"\n{of_item(checked, items[0])}\n")
        if answer == "quit":
            break
        if answer == "each":
            steps[at : at + 1] = ([item] for item in items)
            continue
        if answer in ("accept", "reject"):
            decision: Literal["accept", "reject"] = "accept" if answer == "accept" else "reject"
            reason = _reason(before.reason if before and before.decision == decision else "")
            choices |= {i.id: ItemDecision(id=i.id, decision=decision, reason=reason) for i in items}
        at += -1 if answer == "back" else 1
    return choices


def _steps(checked: Checked, items: Sequence[Item]) -> Iterator[list[Item]]:
    """Items that the report gives one cause are one question, and the gravest come first."""
    item_of = {item.subject: item for item in items if item.subject}
    for entry in entries_of(checked.report, tables=tables_of(checked)):
        if group := [item_of.pop(subject) for subject in entry.subjects if subject in item_of]:
            yield group
    yield from ([item] for item in items if item.subject is None or item.subject in item_of)


def _described(items: Sequence[Item]) -> str:
    first = items[0]
    if first.subject is None:
        return printable(f"{first.title}: {first.message}")
    if len(items) == 1:
        return entry_text(entry_of(first.subject))
    every = printable("; ".join(item.text or item.place for item in items))
    listing = textwrap.fill(every, _WIDTH, initial_indent="    ", subsequent_indent="    ")
    return f"{len(items)} items with one cause:\n{listing}\nThe first is {_described([first])}"


def _answer(offers: Sequence[str]) -> str:
    """There is no default, so that holding down Enter accepts nothing."""
    question = ", ".join(f"[{offer[0]}]{offer[1:]}" for offer in offers)
    while True:
        typed = click.prompt(question).strip().lower()
        if typed and (meant := [offer for offer in offers if offer.startswith(typed)]):
            return meant[0]


def _reason(earlier: str) -> str:
    while True:
        if reason := str(click.prompt("Reason", default=printable(earlier) or None)).strip():
            return reason
