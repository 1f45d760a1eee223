"""Each piece of evidence as the page shows it: the quote, what stands around it, and its series."""

import math
from collections.abc import Sequence
from itertools import takewhile

from msgspec import Struct

from tieout.matching.explain import located
from tieout.matching.summaries import stored_point
from tieout.model.observation import Observation
from tieout.model.report import Origin
from tieout.numbers.grammar import find_numbers
from tieout.render.page.plots import Plot, Plots
from tieout.render.text import printable
from tieout.reporting import evidence_of

_AROUND = 2
"""Places to show on each side of a quote."""
_REACH = 40
"""Values to look through for them: one line of a log can hold many."""
_MOST_MEMBERS = 8
_MARGIN = 160


class Line(Struct, array_like=True):
    place: str
    before: str
    value: str = ""
    """The part of the quote that is the value. Empty in the lines around it."""
    after: str = ""


class Exhibit(Struct, omit_defaults=True):
    source: str
    origin: Origin
    lines: list[Line]
    computed: str = ""
    """How the value was computed from the lines, if no file stores it."""
    more: int = 0
    """How many of those are left out."""
    url: str = ""
    process: str = ""
    plot: Plot | None = None


class Exhibits:
    def __init__(self, observations: Sequence[Observation]) -> None:
        self.exhibits: list[Exhibit] = []
        self.plots = Plots(observations)
        self._observations = observations
        self._places = {observation: at for at, observation in enumerate(observations)}
        self._numbers: dict[Observation, int] = {}

    def number_of(self, observation: Observation) -> int:
        if observation not in self._numbers:
            self._numbers[observation] = len(self.exhibits)
            self.exhibits.append(self._exhibit(observation))
        return self._numbers[observation]

    def _exhibit(self, observation: Observation) -> Exhibit:
        evidence, point = evidence_of(observation, "support"), stored_point(observation)
        members = () if point else observation.members
        places = [located(member) for member in members[:_MOST_MEMBERS]]
        sources = sorted({source for source, _, _ in places}) or [evidence.source]
        shared = _shared_folder(sources) if len(sources) > 1 else sources[0]
        lines = [
            _line(f"{source.removeprefix(shared)} {locator}".strip(), quote, member.value)
            for (source, locator, quote), member in zip(places, members, strict=False)
        ]
        producer = (point or next(observation.points())).record.producer
        process = (producer.name, producer.failure, producer.shortcut) if producer else ()
        return Exhibit(
            source=printable(shared),
            origin=evidence.origin,
            lines=self._in_context(point) if point else lines,
            computed="" if point else printable(evidence.quote),
            more=len(members) - len(places),
            url=printable(evidence.url or ""),
            process=printable("; ".join(filter(None, process))),
            plot=self.plots.of(observation),
        )

    def _in_context(self, point: Observation) -> list[Line]:
        own = _line(point.locator, point.quote, point.value)
        if (at := self._places.get(point)) is None:
            return [own]
        before = _neighbours(point, self._observations[max(0, at - _REACH) : at][::-1])
        return [*reversed(before), own, *_neighbours(point, self._observations[at + 1 : at + _REACH])]


def _neighbours(point: Observation, others: Sequence[Observation]) -> list[Line]:
    quotes: dict[str, str] = {}
    for other in others:
        if other.record.source != point.record.source or len(quotes) == _AROUND:
            break
        if other.locator != point.locator and other.quote and not other.flag:
            quotes.setdefault(other.locator, other.quote)
    return [Line(printable(locator), _end_cut(quote)) for locator, quote in quotes.items()]


def _line(place: str, quote: str, value: float) -> Line:
    spelled = (n for n in find_numbers(quote) if math.isclose(abs(n.quantity.value), abs(value)))
    start, end = next(((number.start, number.end) for number in spelled), (0, len(quote)))
    before = "…" * (start > _MARGIN) + quote[max(0, start - _MARGIN) : start]
    return Line(printable(place), printable(before), printable(quote[start:end]), _end_cut(quote[end:]))


def _end_cut(text: str) -> str:
    return printable(text[:_MARGIN]) + "…" * (len(text) > _MARGIN)


def _shared_folder(sources: Sequence[str]) -> str:
    levels = zip(*(source.split("/")[:-1] for source in sources), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda names: len(set(names)) == 1, levels))
