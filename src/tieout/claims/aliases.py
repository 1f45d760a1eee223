"""Names that the configuration states: the document's "Ours" is the evidence's `run_3`."""

import re
from collections.abc import Mapping

from tieout.model.statement import Terms
from tieout.text.terms import CJK, blend, terms

_GAP = re.compile(r"[\s\-‐‑–_]+")
_LETTER = rf"[^\W{CJK}]"
"""Scripts without spaces show no end of a word."""


class Aliases:
    """Matches spelling rather than terms, since a name such as "Ours" is a stop word and has none."""

    def __init__(self, stated: Mapping[str, str]) -> None:
        names = sorted(stated, key=len, reverse=True)  # "Ours (large)" is not also "Ours"
        self._targets = [terms(stated[name]) for name in names]
        spellings = "|".join(f"({_spelling(name)})" for name in names)
        self._pattern = re.compile(rf"(?<!{_LETTER})(?:{spellings})(?!{_LETTER}|\+|\.\d)") if names else None

    def terms(self, text: str) -> Terms:
        """Return the terms of what the text's stated names stand for."""
        found = self._pattern.finditer(text) if self._pattern else ()
        return blend(*((self._targets[(match.lastindex or 1) - 1], 1.0) for match in found))


def _spelling(name: str) -> str:
    """Case tells a short name such as "A" or "IT" from a common word."""
    spelled = _GAP.pattern.join(map(re.escape, _GAP.split(name.strip())))
    return spelled if len(name) <= 2 else f"(?i:{spelled})"


NO_ALIASES = Aliases({})
