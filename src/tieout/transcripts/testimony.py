"""Turns a conversation into observations and passages, each with the origin that its speaker gives it."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from tieout.evidence.files import EvidenceFile
from tieout.model.observation import Facet, FacetKind, Observation, Record
from tieout.model.retrieval import Excerpt, Extent, Retrieval
from tieout.numbers.grammar import find_numbers
from tieout.runs.provenance.spelling import Number, label_of, number_in
from tieout.sources.messages import Request
from tieout.sources.prose import has_phrase, has_words, is_prose
from tieout.text.scripts import SCRIPT_SUFFIXES
from tieout.transcripts.calls import Action, Call
from tieout.transcripts.contents import data_beside, numbers_of, passages_of
from tieout.transcripts.copies import Copies
from tieout.transcripts.echoes import Inputs, Memory, Standing
from tieout.transcripts.outputs import unwrap
from tieout.transcripts.turns import Conversation, Speaker, Transcript, Turn, as_text, leaves

Judge = Callable[[Number], Standing]

_LABEL = 40
"""The characters before a number in a sentence that are taken for its label."""
_LONGEST_READING = 80
"""Characters: a line such as "The test accuracy is 0.87", which is too short to be a source's text."""


def _as_it_is(number: Number) -> Standing:
    return Standing.PRODUCED


class Testimony:
    """What one file's conversations say."""

    def __init__(self, source: str, facets: tuple[Facet, ...], copies: Copies) -> None:
        self._given: list[Observation] = []
        self._typed: list[Observation] = []
        self.retrievals: list[Retrieval] = []
        self.has_pictures = False
        self._source, self._facets, self._copies = source, facets, copies
        self._seen: set[tuple[object, ...]] = set()

    def hear(self, transcript: Transcript) -> None:
        for conversation in transcript.conversations:
            self._hear_conversation(conversation)
        found, retrievals = data_beside(transcript.data, Record(self._source, self._facets))
        self._keep_numbers(found, _as_it_is)
        self._keep_passages(retrievals, _as_it_is)

    def observations(self) -> list[Observation]:
        """How much of the evidence is prose decides how a document is read, and a model's talk has no say."""
        data = sum(not found.in_prose for found in self._given)
        has_pages = any(e.url for retrieval in self.retrievals for e in retrieval.excerpts)
        is_reading = data * 2 < len(self._given) or (has_pages and not data)
        return self._given + [replace(found, in_prose=is_reading) for found in self._typed]

    def _hear_conversation(self, conversation: Conversation) -> None:
        memory = Memory()
        facets = self._facets + conversation.facets
        calls: dict[str, tuple[Call, Inputs]] = {}
        for time, turn in enumerate(_without_repeats(conversation.turns)):
            if turn.speaker is Speaker.CALL:
                call = Call(turn.tool, turn.content)
                # A call that asks for more of a background command's output stands for that command.
                handles = (f"handle {text}" for key, text in leaves(call.arguments) if "id" in key.lower())
                started = next(filter(None, map(calls.get, handles)), None)
                calls[turn.call_id] = started or (call, memory.note_call(call, time))
                if not call.only_looks and not self._copies.is_copy(call.text, call):
                    self._hear_model(call.text, turn.locator, memory, facets, time)
            elif turn.speaker is Speaker.TOOL:
                if turn.call_id not in calls:
                    call = Call(turn.tool, {})
                    calls[turn.call_id] = call, memory.note_call(call, time)
                if handle := self._hear_tool(turn, *calls[turn.call_id], memory, facets, time):
                    calls[f"handle {handle}"] = calls[turn.call_id]
            elif turn.speaker is Speaker.USER:
                self._hear_user(turn, memory, facets, time)
            else:
                memory.note_words(as_text(turn.content), time)
                self._hear_model(as_text(turn.content), turn.locator, memory, facets, time)

    def _is_new(self, *identity: object) -> bool:
        """Logs of requests repeat all earlier messages, and an agent may read a file twice."""
        is_new = identity not in self._seen
        self._seen.add(identity)
        return is_new

    def _hear_model(
        self, words: str, locator: str, memory: Memory, facets: tuple[Facet, ...], time: int
    ) -> None:
        if not self._is_new(words) or self._copies.is_copy(words) or self._copies.is_draft(words):
            return
        for found in numbers_of(words, "", Record(self._source, facets, "generated"), locator):
            if not found.flag and memory.of_typed(_number(found), time) is Standing.TYPED:
                self._typed.append(found)
        if has_words(words):
            said = Excerpt(text=words.strip(), extent=Extent.SYNTHESIS, source=self._source, locator=locator)
            self.retrievals.append(Retrieval(source=self._source, locator=locator, excerpts=(said,)))

    def _hear_user(self, turn: Turn, memory: Memory, facets: tuple[Facet, ...], time: int) -> None:
        words = as_text(turn.content)
        if self._is_new(facets, words) and not self._copies.is_copy(words):
            passages, are_pages = passages_of(turn.content, self._source, turn.locator, None)
            self._keep_passages(passages, memory.of_user)
            if not are_pages:
                record = Record(self._source, facets)
                self._keep_numbers(numbers_of(words, "", record, turn.locator), memory.of_user)
        memory.note_given(words, time)

    def _hear_tool(
        self, turn: Turn, call: Call, inputs: Inputs, memory: Memory, facets: tuple[Facet, ...], time: int
    ) -> str:
        """Return the handle of a command that goes on in the background."""
        content, has_pictures, handle = unwrap(turn.content, call.action is Action.READS)
        self.has_pictures |= has_pictures
        content = self._copies.without_quotes(content) if isinstance(content, str) else content
        words, locator = as_text(content), turn.locator
        if call.action is Action.WRITES or (not call.request.url and self._copies.is_copy(words, call)):
            return handle
        shown = call.shown
        if call.action is Action.SPEAKS or (shown and all(map(_is_typed_file, map(str, shown)))):
            memory.note_words(words, time)
            for path in shown:
                if path.suffix.lower() in SCRIPT_SUFFIXES:
                    memory.note_file(path.name, words, time)
            self._hear_model(words, locator, memory, facets, time)
            self._list_page(call.request, locator)
            return handle
        facets += call.facets()
        if self._is_new(facets, call.request, words):
            passages, are_pages = passages_of(content, self._source, locator, call.request)
            if is_reading := _is_a_reading(words, call):
                passages, are_pages = [], False
            elif not are_pages and call.action is not Action.OTHER:
                passages = [*_only_prose(passages)]
            self._keep_passages(passages, inputs.standing_of, inputs.standing_on_page)
            if not are_pages:
                suffix = shown[0].suffix.lower() if len(shown) == 1 else ""
                record = Record(self._source, (*facets, Facet("call", locator, FacetKind.INDEX)))
                found = numbers_of(content, suffix, record, locator, call.name, call.measure)
                found = [replace(one, in_prose=False) for one in found] if is_reading else found
                self._keep_numbers(found, inputs.standing_of)
        memory.note_given(words, time)
        return handle

    def _list_page(self, request: Request, locator: str) -> None:
        """A page of which only a model's digest came back was fetched all the same."""
        if request.url:
            page = Excerpt(text="", extent=Extent.NONE, url=request.url, source=self._source, locator=locator)
            self.retrievals.append(Retrieval(source=self._source, locator=locator, excerpts=(page,)))

    def _keep_numbers(self, found: list[Observation], judge: Judge) -> None:
        standings = [None if one.flag else judge(_number(one)) for one in found]
        # A yes, a no or a row has no digits to follow, and goes the way of the numbers beside it.
        known = set(filter(None, standings))
        of_flags = Standing.PRODUCED if Standing.PRODUCED in known or not known else Standing.REPEATED
        records: dict[Record, Record] = {}
        for one, standing in zip(found, standings, strict=True):
            if (standing or of_flags) is Standing.PRODUCED and one.record.origin != "generated":
                self._given.append(one)
            elif (standing or of_flags) is not Standing.REPEATED:
                record = records.setdefault(one.record, replace(one.record, origin="generated"))
                self._typed.append(replace(one, record=record))

    def _keep_passages(self, passages: list[Retrieval], judge: Judge, on_page: Judge = _as_it_is) -> None:
        for retrieval in passages:
            excerpts = tuple(
                part
                for excerpt in retrieval.excerpts
                if excerpt.url or not self._copies.is_draft(excerpt.text)
                for part in _apart(excerpt, on_page if excerpt.url else judge)
            )
            self.retrievals += [replace(retrieval, excerpts=excerpts)] if excerpts else []


def _without_repeats(turns: list[Turn]) -> Iterator[Turn]:
    """Each span repeats the conversation so far. Some programs give every call the same id."""
    seen = set()
    asked: dict[str, str] = {}
    for turn in turns:
        words = as_text(turn.content)
        if turn.speaker is Speaker.CALL:
            asked[turn.call_id] = words
        identity = (turn.speaker, turn.call_id, asked.get(turn.call_id), words)
        if identity not in seen or (turn.speaker is Speaker.CALL and not turn.call_id):
            seen.add(identity)
            yield turn


def _number(found: Observation) -> Number:
    return number_in(found.quote, found.value, found.key)


def _is_typed_file(name: str) -> bool:
    return EvidenceFile(Path(name), 0).origin == "generated"


def _is_a_reading(words: str, call: Call) -> bool:
    """A tool's short answer is of what its arguments name. As a passage it would back any subject."""
    if call.action is not Action.OTHER or call.request != Request() or "://" in words:
        return False
    return len(words) < _LONGEST_READING or not has_phrase(words)


def _only_prose(passages: list[Retrieval]) -> Iterator[Retrieval]:
    """A command's log is understood better as data."""
    for retrieval in passages:
        kept = (e for e in retrieval.excerpts if e.url or is_prose(e.text, is_log=True))
        yield replace(retrieval, excerpts=tuple(e if e.url else replace(e, is_retrieved=False) for e in kept))


def _apart(excerpt: Excerpt, judge: Judge) -> Iterator[Excerpt]:
    """Part the lines that hold a typed number from the rest."""
    if judge is _as_it_is or excerpt.extent is Extent.SYNTHESIS:
        yield excerpt
        return
    lines = excerpt.text.split("\n")
    typed = [_holds_typed(line, judge) for line in lines]
    for extent, wanted in ((excerpt.extent, False), (Extent.SYNTHESIS, True)):
        if wanted in typed:
            kept = (line if is_typed is wanted else "" for line, is_typed in zip(lines, typed, strict=True))
            yield replace(excerpt, text="\n".join(kept), extent=extent)


def _holds_typed(line: str, judge: Judge) -> bool:
    for found in find_numbers(line):
        quantity = found.quantity
        size, step = abs(quantity.value) / quantity.scale, quantity.step / quantity.scale
        number = Number(size, step, label_of(line[max(0, found.start - _LABEL) : found.start]))
        is_year = quantity.whole and 1900 <= size <= 2100
        if number.digits > 1 and not is_year and judge(number) is not Standing.PRODUCED:
            return True
    return False
