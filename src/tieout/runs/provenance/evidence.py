"""Turns sealed runs into evidence whose origins are known, and into facts for the rules."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from tieout.errors import SealError
from tieout.evidence.collection import Collection, Wanted, read_files
from tieout.evidence.files import Unread
from tieout.model.observation import Observation, Producer
from tieout.model.run import Failure, Incident, Rewrite, Run, RunFacts
from tieout.paths import StrPath
from tieout.runs.provenance.attribution import Attribution, Measured, Traced
from tieout.runs.provenance.exhibits import Exhibit, exhibits_of
from tieout.runs.provenance.history import Command, History
from tieout.runs.provenance.rewrites import rewrites_of
from tieout.runs.provenance.spelling import DISTINCTIVE, Number
from tieout.runs.record.events import Listen, Network, Request
from tieout.runs.record.layout import KEPT, TRACE
from tieout.runs.record.verification import verify_reading


def add_runs(
    runs: Sequence[Path], trust: Sequence[StrPath], wanted: Wanted, collection: Collection
) -> RunFacts:
    """Add the runs' observations to the collection."""
    broken, notes = [], []
    readings: list[_Reading] = []
    for run in runs:
        try:
            sealed, history = verify_reading(run, trust, History)
        except SealError as error:
            broken.append(Incident(run.as_posix(), None, str(error).removeprefix(f"{run.as_posix()}: ")))
            collection.skip(Unread(run, "its seal is broken", True))
            continue
        notes.append(_note(sealed, bool(trust)))
        for command in history.commands if len(runs) > 1 else ():
            command.run = run.as_posix()
        readings.append(_Reading(run, history))
    for reading in readings:
        reading.failures.all_runs = [other.failures for other in readings]
    exhibits = [exhibit for reading in readings for exhibit in reading.exhibits]
    unread = [entry for reading in readings for entry in reading.unread]
    read = read_files([exhibit.file for exhibit in exhibits], unread, wanted)
    by_source: defaultdict[str, list[Observation]] = defaultdict(list)
    for observation in read.observations:
        by_source[observation.record.source].append(observation)
    prose = "\n".join(" ".join(source.text.split()) for source in wanted.documents)
    for reading in readings:
        reading.trace(by_source)
        collection.observations += reading.observations(prose)
    collection.sources += dict.fromkeys(
        source.rpartition(f"{TRACE}#")[0] + TRACE if f"{TRACE}#" in source else source
        for source in read.sources
    )
    collection.skipped += read.skipped
    collection.unreadable += read.unreadable
    collection.occurring = [a or b for a, b in zip(collection.occurring, read.occurring, strict=True)]
    return RunFacts(
        broken=tuple(broken),
        network=tuple(incident for reading in readings for incident in reading.network_attempts()),
        failures=tuple(failure for reading in readings for failure in reading.unmended_failures()),
        rewrites=tuple(rewrite for reading in readings for rewrite in reading.rewrites()),
        notes=tuple(notes),
    )


def _note(sealed: Run, is_trusted: bool) -> str:
    signer = (
        "a trusted key" if is_trusted else f"the key {sealed.signer}, which was not checked against --trust"
    )
    isolation = (
        "" if sealed.isolated else " It ran without a sandbox, so it could have changed its own record."
    )
    return f"{sealed.path} was sealed by {signer}.{isolation}"


class _Reading:
    def __init__(self, run: Path, history: History) -> None:
        self._run, self._history = run, history
        self._trace = (run / TRACE).as_posix()
        self._attribution = Attribution(history, run / KEPT)
        self.failures = self._attribution.failures
        found = list(exhibits_of(run, history))
        self.exhibits = [entry for entry in found if isinstance(entry, Exhibit)]
        self.unread = [entry for entry in found if isinstance(entry, Unread)]
        self._traced: list[tuple[Exhibit, list[Traced]]] = []

    def trace(self, by_source: dict[str, list[Observation]]) -> None:
        for exhibit in self.exhibits:
            found = by_source[exhibit.file.path.as_posix()]
            self._traced.append((exhibit, [self._attribution.trace(o, exhibit.authorship) for o in found]))

    def observations(self, prose: str) -> Iterator[Observation]:
        """`prose` is the documents' text, whose own sentences are no evidence for it."""
        measured = Measured(entry for _, traced in self._traced for entry in traced)
        stored = {_identity(entry) for exhibit, traced in self._traced if exhibit.output for entry in traced}
        counts: dict[tuple[Command, bool], bool] = {}
        for exhibit, traced in self._traced:
            if not exhibit.output:
                traced = [entry for entry in traced if entry.provenance.command is entry.writer]
                if all(_identity(entry) in stored for entry in traced):
                    continue
            for entry in traced:
                observation, provenance = (
                    self._attribution.observation_of(entry, exhibit.facets),
                    entry.provenance,
                )
                producer = observation.record.producer
                if provenance.origin == "generated":
                    quote = " ".join(observation.quote.split())
                    is_own_sentence = not exhibit.output and " " in quote and quote in prose
                    if is_own_sentence or measured.before(entry.number, provenance.event):
                        continue
                elif producer and (producer.failure or producer.shortcut):
                    if (key := (provenance.command, bool(producer.shortcut))) not in counts:
                        counts[key] = self._counts(provenance.command, producer, measured)
                    if not counts[key]:
                        continue
                yield observation

    def _counts(self, command: Command, producer: Producer, measured: Measured) -> bool:
        """Leave out what a failed attempt printed before it was mended, and arithmetic on measured values
        that were typed into a script, which the matcher does itself."""
        if not producer.shortcut:
            return not self.failures.was_mended(command)
        intakes = self._attribution.intakes
        texts = [text for _, text in self._attribution.origins.typed_for(command)]
        texts += [
            intakes.text_of(passage) for passage in intakes.of(command).passages if passage.writer.replies
        ]
        literals = (Number(size, 0.0, frozenset()) for text in texts for size in text.numbers[0].tolist())
        return not any(n.digits >= DISTINCTIVE and measured.before(n, command.began) for n in literals)

    def rewrites(self) -> Iterator[Rewrite]:
        for exhibit, traced in self._traced:
            if exhibit.output and not exhibit.authorship.is_packed:
                yield from rewrites_of(
                    self._run, exhibit.output, exhibit.file.path, traced, self._attribution
                )

    def unmended_failures(self) -> Iterator[Failure]:
        for command in self.failures.unmended():
            incident = Incident(
                self._trace, command.began, f"{command.name} {self.failures.trouble(command)}"
            )
            yield Failure(incident, Producer(command.name, failure=self.failures.ending(command)))

    def network_attempts(self) -> Iterator[Incident]:
        # A client may knock before the run's own server is up.
        own_ports = {event.port for _, event in self._history.others if isinstance(event, Listen)}
        for command, event in self._history.others:
            if isinstance(event, Network) and event.local_port not in own_ports:
                attempt = f"{'resolve' if event.is_name else 'connect to'} {event.target}"
                result = "it was blocked" if event.blocked else "with no sandbox, nothing stopped it"
                yield Incident(self._trace, event.n, f"{command.name} tried to {attempt}; {result}")
            elif isinstance(event, Request) and event.refused:
                message = f"{command.name} asked the model gateway for {event.refused}; it was refused"
                yield Incident(self._trace, event.n, message)


def _identity(entry: Traced) -> tuple[object, ...]:
    return entry.provenance.command, entry.observation.key, entry.observation.value
