"""Lifts message lists out of whatever data they were saved in, and leaves the rest to be read as data."""

from collections.abc import Iterator, Sequence
from typing import Any

from tieout.evidence.facets import is_name, name_facets
from tieout.evidence.tree import pointer_part
from tieout.model.observation import Facet
from tieout.sources.fields import Field, field_of
from tieout.text.grids import is_numeric
from tieout.transcripts.messages import speaker_of, turns_in
from tieout.transcripts.turns import Conversation, Speaker, Transcript, Turn

_PROMPTS = ("system", "instructions")
_DEFINITIONS = ("tools", "functions")


def read_lists(values: Sequence[tuple[str, Any]]) -> Transcript | None:
    """Chats without tools are left to the other readers, which tell the speakers apart well enough."""
    lifter = _Lifter()
    loose = Conversation()
    rest = [(locator, lifter.lift(value, locator, loose)) for locator, value in values]
    if not lifter.has_tools:
        return None
    conversations = [conversation for conversation in (*lifter.conversations, loose) if conversation.turns]
    if len(conversations) == 1:
        conversations[0].facets = ()
    return Transcript(conversations, [(locator, value) for locator, value in rest if value is not None])


class _Lifter:
    def __init__(self) -> None:
        self.conversations: list[Conversation] = []
        self.has_tools = False

    def lift(self, value: Any, locator: str, into: Conversation) -> Any:
        """Return the value without its messages."""
        if _is_message(value):
            turns = [*turns_in(value, locator)]
            is_item = "role" not in value
            self.has_tools |= is_item or any(t.speaker in (Speaker.CALL, Speaker.TOOL) for t in turns)
            into.turns += turns
            return None
        if isinstance(value, list):
            # Beside calls stand the text blocks of a reply that was saved without its role.
            is_reply = any(map(_is_message, value))
            items = (_as_reply(item) if is_reply else item for item in value)
            return [self.lift(item, f"{locator}/{at}", into) for at, item in enumerate(items)]
        return self._record(value, locator, into) if isinstance(value, dict) else value

    def _record(self, record: dict[str, Any], locator: str, into: Conversation) -> dict[str, Any]:
        holds_list = any(isinstance(v, list) and any(map(_is_message, v)) for v in record.values())
        if holds_list and "output" not in record:  # a response goes on with the conversation so far
            into = self._begin(tuple(_names(record)))
        rest = {}
        for key, value in record.items():
            at = f"{locator}/{pointer_part(key)}"
            if holds_list and key in _PROMPTS and not _is_message(value):
                into.turns[:0] = turns_in({"role": "system", "content": value}, at)
            elif isinstance(value, str) and field_of(key) is Field.SYNTHESIS:
                into.turns.append(Turn(Speaker.MODEL, value, at))
            elif not (holds_list and key in _DEFINITIONS):
                rest[key] = self.lift(value, at, into)
        return rest

    def _begin(self, facets: tuple[Facet, ...]) -> Conversation:
        self.conversations.append(Conversation(facets=facets))
        return self.conversations[-1]


def _is_message(value: Any) -> bool:
    """A row of results may have a `role` too."""
    if not (speaker := speaker_of(value)):
        return False
    if "role" not in value:
        return speaker is not Speaker.MODEL or not value.keys().isdisjoint(("id", "signature", "summary"))
    return not value.keys().isdisjoint(("content", "parts", "tool_calls", "function_call"))


def _as_reply(block: Any) -> Any:
    is_text = isinstance(block, dict) and block.get("type") == "text" and "role" not in block
    return {"role": "assistant", "content": block} if is_text else block


def _names(record: dict[str, Any]) -> Iterator[Facet]:
    for key, value in record.items():
        is_said = key in _PROMPTS or field_of(key) is Field.SYNTHESIS
        if isinstance(value, str) and is_name(value) and not is_numeric(value) and not is_said:
            yield from name_facets(key, value)
