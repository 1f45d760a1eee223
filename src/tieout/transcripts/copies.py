"""Finds the checked document in a transcript, where it is no evidence for itself."""

import re
from collections.abc import Sequence

from tieout.evidence.drafts import Drafts
from tieout.model.document import Source
from tieout.text.own_output import is_own_output
from tieout.transcripts.calls import Action, Call, posix_path

_FOUND_IN = re.compile(r"([^\s:]+\.\w+)[:-]")
_DIFF_OF = re.compile(r"(?:diff --git \S+|\+\+\+|==>) (\S+)")


class Copies:
    def __init__(self, documents: Sequence[Source]) -> None:
        self._drafts = Drafts(documents)
        self._paths = [posix_path(source.name) for source in documents]

    def is_copy(self, text: str, call: Call | None = None) -> bool:
        if call and (call.is_tieout or is_own_output(text[:1000])):
            return True
        files = [*call.shown, *(call.written if call.action is not Action.RUNS else ())] if call else []
        return any(self._is_document(str(path)) for path in files) or self._drafts.holds(text, ".txt")

    def is_draft(self, text: str) -> bool:
        return self._drafts.is_part(text)

    def without_quotes(self, text: str) -> str:
        """Blank the document's lines in what grep or a diff printed."""
        if not any(path.name in text for path in self._paths):
            return text
        lines, is_inside = [], False
        for line in text.split("\n"):
            if opening := _DIFF_OF.match(line):
                is_inside = self._is_document(opening[1])
            found = _FOUND_IN.match(line)
            lines.append("" if is_inside or (found and self._is_document(found[1])) else line)
        return "\n".join(lines)

    def _is_document(self, name: str) -> bool:
        """The agent may have worked in another folder, so the name must do."""
        return any(path.name == posix_path(name).name for path in self._paths)
