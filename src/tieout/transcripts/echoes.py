"""Tells a number that a tool produced from one that only came back to the model that typed it."""

import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from tieout.runs.provenance.origins import is_spelled_at
from tieout.runs.provenance.python_flow import Flow, Level, flow_of
from tieout.runs.provenance.spelling import DISTINCTIVE, Concordance, Number, Place, Text, label_of
from tieout.text.cues import METRICS
from tieout.transcripts.calls import Action, Call

_WORD = re.compile(r"[\w*?.-]+")
_MOST_FILES = 50
_MOST_PLACES = 50


class Standing(Enum):
    PRODUCED = auto()
    TYPED = auto()
    REPEATED = auto()
    """Typed, after a tool or the user had given it. The original speaks for it, under its own labels."""


class _Typed(NamedTuple):
    text: Text
    words: str
    is_verbatim: bool
    """It became a file's text or the output as it stands. A program's arguments do not."""


class _Sightings:
    """Where and when numbers stood in a growing set of texts."""

    def __init__(self) -> None:
        self._sizes: list[float] = []
        self._places: dict[float, list[Place[None]]] = {}

    def add(self, text: Text) -> None:
        sizes, offsets = text.numbers
        for size, offset in zip(sizes.tolist(), offsets.tolist(), strict=True):
            if size not in self._places:
                insort(self._sizes, size)
            if len(places := self._places.setdefault(size, [])) < _MOST_PLACES:
                places.append(Place(None, text, offset, size))

    def of(self, number: Number, rounded: bool = False) -> Iterator[Place[None]]:
        for low, high in number.readings(rounded):
            at = bisect_left(self._sizes, low)
            while at < len(self._sizes) and self._sizes[at] <= high:
                yield from self._places[self._sizes[at]]
                at += 1


class Memory:
    """What was typed and what was given so far in one conversation. Time is a turn's position."""

    def __init__(self) -> None:
        self.passed = _Sightings()
        """To tools."""
        self.said = _Sightings()
        self._given = _Sightings()
        self._files: defaultdict[str, list[_Typed]] = defaultdict(list)
        self._programs: dict[str, str] = {}
        self._cells: defaultdict[str, list[_Typed]] = defaultdict(list)

    def note_words(self, words: str, time: int) -> None:
        self.said.add(_text(words, time))

    def note_given(self, words: str, time: int) -> None:
        self._given.add(_text(words, time))

    def note_file(self, name: str, words: str, time: int) -> None:
        """A script's literals were typed, whoever wrote it."""
        self._files[name].append(_Typed(_text(words, time), words, True))

    def note_call(self, call: Call, time: int) -> "Inputs":
        words = "" if call.only_looks else call.text
        own = _Typed(_text(words, time), words, call.action in (Action.WRITES, Action.READS))
        self.passed.add(own.text)
        self.note_words(call.text, time)
        for path in call.written:
            if call.contents:
                self._files[path.name].clear()
            self._programs[path.name] = call.contents
            self._files[path.name].append(own)
        names = self._files_behind(call.text)
        texts = [own, *(typed for name in names for typed in self._files[name])]
        scripts = [self._programs.get(name, "") for name in names if name.endswith(".py")]
        if "code" in call.arguments:  # an interpreter that keeps its variables
            texts += self._cells[call.tool]
            self._cells[call.tool].append(own)
        return Inputs(self, call, [*dict.fromkeys(texts)], [*call.programs, *scripts], time)

    def _files_behind(self, words: str) -> list[str]:
        """Return the typed files that a text names, and those that they name in turn."""
        found: list[str] = []
        texts = [words]
        while texts and len(found) < _MOST_FILES:
            text = texts.pop()
            tokens = set(_WORD.findall(text))
            patterns = [token for token in tokens if "*" in token and "." in token]
            modules = {f"{name}.py" for name in re.findall(r"(?:import|from|-m) +(?:\w+\.)*(\w+)", text)}
            for name in self._files:
                is_named = name in tokens or name in modules or (" " in name and name in text)
                if name not in found and (is_named or any(fnmatchcase(name, p) for p in patterns)):
                    found.append(name)
                    texts += (typed.words for typed in self._files[name])
        return found

    def was_given(self, number: Number, before: int) -> bool:
        return any(
            place.event < before and (number.digits >= DISTINCTIVE or label_of(place.label) & number.label)
            for place in self._given.of(number, rounded=True)
        )

    def of_typed(self, number: Number, time: int) -> Standing:
        return Standing.REPEATED if self.was_given(number, time) else Standing.TYPED

    def of_user(self, number: Number) -> Standing:
        """A user, a hook or a calling agent may quote the model back at it."""
        places = self.said.of(number) if number.digits >= DISTINCTIVE else ()
        times = [place.event for place in places]
        is_quoted = times and not self.was_given(number, min(times))
        return Standing.TYPED if is_quoted else Standing.PRODUCED


class Inputs:
    """What the model typed that one call could pass on: its arguments, and the files that it names."""

    def __init__(
        self, memory: Memory, call: Call, texts: list[_Typed], programs: list[str], time: int
    ) -> None:
        self._memory, self._call = memory, call
        self._texts, self._programs, self._time = texts, programs, time

    @cached_property
    def _near(self) -> Concordance[bool]:
        return Concordance([(typed.is_verbatim, typed.text) for typed in self._texts])

    @cached_property
    def _flow(self) -> Flow | None:
        if not (self._programs and all(self._programs) and self._call.action is Action.RUNS):
            return None
        imported = set(re.findall(r"\w+", "\n".join(self._programs)))  # nothing shows that an import failed
        return flow_of((code.encode(errors="replace") for code in self._programs), imported)

    def standing_on_page(self, number: Number) -> Standing:
        """A page may well bear out what the model wrote elsewhere, or asked a search for."""
        return Standing.PRODUCED if self._call.action is Action.OTHER else self._by_route(number)

    def _by_route(self, number: Number) -> Standing:
        times = [place.event for place in self._near.places(number) if self._is_passed_on(place, number)]
        return self._memory.of_typed(number, min(times)) if times else Standing.PRODUCED

    def standing_of(self, number: Number) -> Standing:
        memory = self._memory
        if (standing := self._by_route(number)) is not Standing.PRODUCED:
            return standing
        # What went in by a way that is not seen, such as a database, shows by its digits and its label.
        times = [
            place.event
            for place in (memory.passed.of(number) if number.digits >= DISTINCTIVE else ())
            if place.event <= self._time
            and number.equals(place.size)
            and (number.digits > DISTINCTIVE or label_of(place.label) & number.label)
        ]
        if times and not memory.was_given(number, min(times)):
            return Standing.TYPED
        if number.label & METRICS and self._flow and self._flow.level_of(number.label) < Level.WORKED:
            return Standing.REPEATED if self._reckons_with_given else Standing.TYPED
        return Standing.PRODUCED

    def _is_passed_on(self, place: Place[bool], number: Number) -> bool:
        is_copy = place.source and self._call.action is Action.READS
        return is_copy or number.digits >= DISTINCTIVE + 2 or is_spelled_at(place, number, is_code=True)

    @cached_property
    def _reckons_with_given(self) -> bool:
        """Arithmetic on real values is left to the matcher, which checks it."""
        sizes = (size for typed in self._texts for size in typed.text.numbers[0].tolist())
        literals = (Number(size, 0.0, frozenset()) for size in sizes)
        return any(self._memory.was_given(literal, self._time) for literal in literals)


def _text(words: str, time: int) -> Text:
    # The scanner would take 12,345 for two numbers.
    joined = re.sub(r"(?<![\d,.])\d{1,3}(?:,\d{3})+(?![\d,])", lambda found: found[0].replace(",", ""), words)
    return Text([(time, f"{joined}\n".encode(errors="replace"))])
