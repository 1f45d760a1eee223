"""Regular expressions that are compiled on first use, since a check needs few of them."""

import re
from typing import cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)  # so that later calls cost what those of a compiled pattern do
        return found


def lazy_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Call the result's own methods: the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Lazy(pattern, flags))
