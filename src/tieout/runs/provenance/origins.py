"""Follows a written number back to where it entered the run: typed, supplied, or computed."""

import re
from typing import Any, NamedTuple

import numpy as np

from tieout.model.report import Origin
from tieout.runs.provenance.history import Command, Passage
from tieout.runs.provenance.intake import SHELLS, Intakes
from tieout.runs.provenance.spelling import DISTINCTIVE, Concordance, Number, Place, Text, label_of
from tieout.runs.provenance.work import COPIERS, Work
from tieout.text.cues import METRICS, PARAMETERS
from tieout.text.terms import term_set

_CROWDED = 300
"""In a text with more numbers than this, three equal digits are expected by chance."""
_LONGEST_ROUTE = 100
_GOALS = term_set("target goal threshold limit tolerance")
_SETTINGS = (
    PARAMETERS
    | term_set("size ratio fraction noise decay quantile percentile confidence range iteration")
    | _GOALS
)
_ASSIGNED = re.compile(r"([A-Za-z][\w-]*)[\"']?(?: ?[=:] ?|(?<=\w) |[^|]*default=)(?:[(\[][\d., ]*)?$")
_BY_MODEL = "by a model"
_COPIED_SHARE = 0.9
_OPERAND_BEFORE = re.compile(r"(?:[*/<>%]|[\w)\]] ?[-+]|[<>=!*/+-]=) ?$")
_OPERAND_AFTER = re.compile(r" ?(?:[*/+-] ?[\w(]|[<>=!]= |[<>] [\w.]+[:)])")


class Source(NamedTuple):
    origin: Origin
    how: str
    """Follows "typed" or "copied": in its arguments, from /input/scores.csv."""
    passage: Passage | None = None
    is_remote: bool = False
    """Typed for another command, which handed it on in a form that cannot be read."""


class Provenance(NamedTuple):
    origin: Origin
    command: Command
    """The one that computed it, or that first wrote it out."""
    how: str
    event: int
    """When it entered the run; 0 for what was there before."""
    label: frozenset[str]


def distrust(provenance: Provenance, work: Work) -> tuple[bool, bool, bool]:
    """Sorts first what was typed, then what was supplied, then what no computation made."""
    origin, is_worked = provenance.origin, not work.shortcut(provenance.command, provenance.label)
    return origin != "generated", origin != "supplied", is_worked


def is_spelled_at(place: Place[Any], number: Number, is_code: bool) -> bool:
    """Tell from its label and its surroundings whether an equal number at this place is the same one."""
    digits = number.digits
    label, (before, after) = label_of(place.label), place.text.around(place.offset)
    if (assigned := _ASSIGNED.search(before)) and label_of(assigned[1]) & (_SETTINGS - number.label):
        return bool(label_of(assigned[1]) & number.label & METRICS) and not label & _GOALS
    if digits < DISTINCTIVE and (_OPERAND_BEFORE.search(before) or _OPERAND_AFTER.match(after)):
        return False
    if label & number.label:
        # `best_accuracy = 0` is a start, and an accuracy of 0 or 1 is often measured.
        return not (number.size in (0, 1) and number.label & METRICS and re.search(r"\w ?= ?$", before))
    if digits >= DISTINCTIVE:
        return is_code or digits > DISTINCTIVE or len(place.text.numbers[0]) <= _CROWDED
    is_argument = re.search(r"(?<!print)\([^()\"']*$", before)
    return is_code and digits == 2 and number.equals(place.size) and not is_argument


class Origins:
    def __init__(self, intakes: Intakes, work: Work) -> None:
        self._intakes = intakes
        self._work = work
        self._concordances: dict[Command, Concordance[Source]] = {}
        self._copied: dict[tuple[Text, Command], bool] = {}
        self._typed: dict[Command, list[tuple[Source, Text]]] = {}

    def trace(self, number: Number, writer: Command, event: int, depth: int = 0) -> Provenance:
        """Say where a number that a command wrote at this event came from."""
        if writer.parent is None:
            return Provenance("generated", writer, "on standard input", event, number.label)
        found: dict[Origin, Provenance] = {}
        followed: set[Passage] = set()
        for place in self._concordance(writer).places(number):
            source = place.source
            if place.event >= event or source.passage in followed or not self._may_be(place, number, writer):
                continue
            is_exact = number.equals(place.size) or writer.tool in COPIERS
            if source.passage and depth < _LONGEST_ROUTE:
                followed.add(source.passage)
                step = number.step if number.equals(place.size) else 0.0
                earlier = Number(place.size, step, label_of(place.label) or number.label)
                provenance = self.trace(earlier, source.passage.writer, place.event, depth + 1)
            else:
                provenance = Provenance(source.origin, writer, source.how, place.event, number.label)
            if is_exact or provenance.origin == "generated":
                found.setdefault(provenance.origin, provenance)
        # What was typed goes first: if it only repeats a measured value, that value speaks for itself.
        taken = found.get("generated") or found.get("measured") or found.get("supplied")
        if taken is None and writer.tool not in SHELLS and self._work.only_copies(writer):
            taken = self._from_unkept_input(writer, number) or self._from_packed(writer, number, event, depth)
        return taken or Provenance("measured", writer, "", event, number.label)

    def typed_for(self, command: Command) -> list[tuple[Source, Text]]:
        if command not in self._typed:
            variables = "\n".join(f"{name}={value}" for name, value in command.env.items())
            texts = [
                ("in its arguments", Text([(command.began, " ".join(command.argv[1:]).encode())])),
                ("in its environment", Text([(command.began, variables.encode())])),
                *(
                    (f"in {path}", text)
                    for path, text in self._intakes.of(command).scripts.items()
                    if path[0] != "-"
                ),
                *((_BY_MODEL, Text([(reply.request, reply.text.encode())])) for reply in command.replies),
            ]
            self._typed[command] = [(Source("generated", how), text) for how, text in texts]
        return self._typed[command]

    def _concordance(self, command: Command) -> Concordance[Source]:
        if command not in self._concordances:
            intakes = self._intakes
            intake, texts = intakes.of(command), list(self.typed_for(command))
            texts += [
                (Source("supplied", f"from {read.path}"), intakes.kept_text(read)) for read in intake.inputs
            ]
            texts += [
                (Source("measured", "", p), intakes.text_of(p)) for p in intake.passages if not p.is_binary
            ]
            packers = dict.fromkeys(passage.writer for passage in intake.passages if passage.is_binary)
            for earlier in dict.fromkeys(other for packer in packers for other in intakes.upstream(packer)):
                texts += [
                    (Source("generated", f"{source.how}, for {earlier.name}", is_remote=True), text)
                    for source, text in self.typed_for(earlier)
                    if earlier is not command
                ]
            self._concordances[command] = Concordance(texts)
        return self._concordances[command]

    def _may_be(self, place: Place[Source], number: Number, writer: Command) -> bool:
        """Tell the source of a number from another that happens to be equal."""
        source, digits = place.source, number.digits
        if source.is_remote and digits < DISTINCTIVE:
            return False
        is_code = source.origin == "generated"
        if digits >= DISTINCTIVE + 2 or self._work.only_copies(writer) or source.how == _BY_MODEL:
            return True
        if not is_code and self._is_copied(place.text, writer):
            return True
        return is_spelled_at(place, number, is_code)

    def _is_copied(self, text: Text, writer: Command) -> bool:
        """Tell whether the writer passed on nearly all of a text's numbers."""
        if (text, writer) not in self._copied:
            sizes = np.unique(text.numbers[0])
            sizes = sizes[sizes != np.round(sizes)]
            is_written = np.zeros(len(sizes), bool)
            for passage in writer.passages.values() if len(sizes) >= DISTINCTIVE else ():
                is_written |= np.isin(sizes, self._intakes.text_of(passage).numbers[0])
            self._copied[text, writer] = is_written.sum() > _COPIED_SHARE * len(sizes)
        return self._copied[text, writer]

    def _from_unkept_input(self, writer: Command, number: Number) -> Provenance | None:
        """A program that only copies can have a number from nowhere else."""
        unkept = [read for read in self._intakes.of(writer).inputs if not read.kept]
        return Provenance("supplied", writer, f"from {unkept[0].path}", 0, number.label) if unkept else None

    def _from_packed(self, writer: Command, number: Number, event: int, depth: int) -> Provenance | None:
        """Follow a copy of a compressed or binary file back to the commands that wrote it."""
        packed = {
            passage.writer: passage.writes[-1].n
            for passage in self._intakes.of(writer).passages
            if passage.is_binary and passage.writes[-1].n < event and depth < _LONGEST_ROUTE
        }
        found = [self.trace(number, packer, wrote, depth + 1) for packer, wrote in reversed(packed.items())]
        return min(found, key=lambda provenance: distrust(provenance, self._work), default=None)
