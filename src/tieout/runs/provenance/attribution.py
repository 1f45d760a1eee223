"""Gives each observation of a run the origin and the producer that the trace shows."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from tieout.model.observation import Facet, Observation, Producer, Record
from tieout.runs.provenance.authorship import Authorship, Part
from tieout.runs.provenance.experiments import Experiments
from tieout.runs.provenance.failures import Failures
from tieout.runs.provenance.history import Command, History, Passage
from tieout.runs.provenance.intake import Intakes
from tieout.runs.provenance.origins import Origins, Provenance, distrust
from tieout.runs.provenance.spelling import DISTINCTIVE, Concordance, Number, number_in
from tieout.runs.provenance.work import COPIERS, Work

_LINE = re.compile(r"line (\d+)")


class Traced(NamedTuple):
    observation: Observation
    number: Number
    writer: Command
    provenance: Provenance


class Attribution:
    def __init__(self, history: History, kept: Path) -> None:
        self.intakes = Intakes(history, kept)
        self.work = Work(self.intakes)
        self.origins = Origins(self.intakes, self.work)
        self.experiments = Experiments(self.intakes)
        self.failures = Failures(self.intakes, self.experiments)
        self._concordances: dict[Passage, Concordance[Passage]] = {}
        self._producers: dict[tuple[object, ...], Producer] = {}
        self._records: dict[tuple[object, ...], Record] = {}
        self._facets: dict[Command, tuple[Facet, ...]] = {}

    def trace(self, observation: Observation, authorship: Authorship) -> Traced:
        number = number_in(observation.quote, observation.value, observation.key)
        if authorship.is_packed:
            return self._trace_packed(observation, number, authorship.parts)
        line = _LINE.match(observation.locator)
        parts = (authorship.on_line(int(line[1])) if line else []) or authorship.parts
        # A number's place is known only by its line, and a printed dict's only by its first.
        is_certain = len(authorship.parts) == 1 or (len(parts) == 1 and "/" not in observation.locator)
        holder = parts[0] if is_certain or observation.flag else self._holder(number, parts, authorship.parts)
        part = holder or max(parts, key=lambda part: part.event)
        writer = part.passage.writer
        if observation.flag:
            provenance = self._of_flag(part)
        elif holder is None and number.step and len({part.passage for part in parts}) > 1:
            provenance = Provenance("generated", writer, "over a part of it", part.event, number.label)
        else:
            provenance = self.origins.trace(number, writer, part.event)
        return Traced(observation, number, writer, provenance)

    def _trace_packed(self, observation: Observation, number: Number, parts: Sequence[Part]) -> Traced:
        """Any of the file's writers may have put the number there, so the least trusted answer stands."""
        found = []
        for part in sorted(parts, key=lambda part: -part.event):
            writer = part.passage.writer
            provenance = (
                self._of_flag(part) if observation.flag else self.origins.trace(number, writer, part.event)
            )
            if len(parts) > 1 and provenance.command is writer and writer.tool in COPIERS:
                provenance = Provenance("generated", writer, "over a part of it", part.event, number.label)
            found.append(Traced(observation, number, writer, provenance))
        return min(found, key=lambda traced: distrust(traced.provenance, self.work))

    def observation_of(self, traced: Traced, extra: Sequence[Facet] = ()) -> Observation:
        provenance, old = traced.provenance, traced.observation.record
        producer = self.producer(provenance)
        if (key := (old, provenance.origin, producer)) not in self._records:
            command = provenance.command
            if command not in self._facets:
                self._facets[command] = tuple(self.experiments.facets(command))
            told = [facet for facet in (*extra, *self._facets[command]) if facet not in old.facets]
            origin = "generated" if old.origin == "generated" else provenance.origin
            self._records[key] = Record(old.source, (*told, *old.facets), origin, producer=producer)
        return replace(traced.observation, record=self._records[key])

    def producer(self, provenance: Provenance) -> Producer:
        origin, command, how, _, label = provenance
        if (key := (origin, command, how, label)) not in self._producers:
            if origin == "measured":
                experiment, failure = self.experiments.identity(command), self.failures.ending(command)
                producer = Producer(command.name, experiment, failure, self.work.shortcut(command, label))
            else:
                producer = Producer(f"{command.name}, {'typed' if origin == 'generated' else 'copied'} {how}")
            self._producers[key] = producer
        return self._producers[key]

    def _holder(self, number: Number, near: Sequence[Part], everywhere: Sequence[Part]) -> Part | None:
        for parts in (near, everywhere):
            for passage in dict.fromkeys(part.passage for part in reversed(parts)):
                if passage not in self._concordances:
                    self._concordances[passage] = Concordance([(passage, self.intakes.text_of(passage))])
                for place in self._concordances[passage].places(number):
                    if number.equals(place.size):
                        return parts[0]._replace(event=place.event, passage=passage)
        return None

    def _of_flag(self, part: Part) -> Provenance:
        """A yes, a no or a row has no digits to follow. It was typed if its writer could do nothing else."""
        writer, label = part.passage.writer, frozenset[str]()
        source = writer
        for _ in range(len(self.intakes.history.commands)):
            intake = self.intakes.of(source)
            if not self.work.only_copies(source) and not source.replies:
                return Provenance("measured", source, "", part.event, label)
            if intake.inputs and not source.replies:
                return Provenance("supplied", source, f"from {intake.inputs[0].path}", 0, label)
            if source.replies or not intake.passages:
                break
            source = intake.passages[0].writer
        return Provenance("generated", writer, "as text", part.event, label)


class Measured:
    """Tells whether something typed only repeats what had been measured before."""

    def __init__(self, traced: Iterable[Traced]) -> None:
        self._values = sorted(
            (entry.number.size, entry.provenance.event, sorted(entry.number.label))
            for entry in traced
            if entry.provenance.origin == "measured" and not entry.observation.flag
        )

    def before(self, number: Number, event: int) -> bool:
        for low, high in number.readings():
            for at in range(bisect_left(self._values, (low,)), len(self._values)):
                size, measured_at, label = self._values[at]
                if size > high:
                    break
                if measured_at < event and (
                    number.digits >= DISTINCTIVE or not number.label.isdisjoint(label)
                ):
                    return True
        return False
