"""Names that the document itself declares: "Improved Network (Run 5)", "exact match (EM)"."""

import re
from collections import defaultdict
from collections.abc import Iterable

from tieout.claims.aliases import NO_ALIASES, Aliases
from tieout.model.statement import Terms
from tieout.text.terms import GENERIC, blend, terms, words

_IDENTIFIER = (
    r"(?:[Rr]un|[Ee]xp(?:eriment)?|[Cc]onfig(?:uration)?|[Cc]ondition|[Vv]ariant|[Ss]etting)[ _]?\d{1,3}"
)
_NAME_THEN_ALIAS = re.compile(
    rf"((?:[\w+\-]+ ){{1,8}})\(({_IDENTIFIER}|[A-Z][A-Za-z]*[A-Z]s?|[a-z\d]+(?:_[a-z\d]+)+)\)"
)
_ALIAS_THEN_NAME = re.compile(rf"\b({_IDENTIFIER}) \(([A-Za-z][\w+\- ]{{2,50}})\)")
_CAPITALISED_TAIL = re.compile(r"(?:[A-Z][\w+\-]* (?:(?:with|of|without) )?)+$")
_SPELLED_OUT_WEIGHT = 0.7


class Names:
    def __init__(self, texts: Iterable[str], stated: Aliases = NO_ALIASES) -> None:
        self._stated = stated
        declared: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        self._spelled_out: dict[str, Terms] = {}
        for text in texts:
            for lead, alias in _NAME_THEN_ALIAS.findall(text) if "(" in text else ():
                if (name := _name_before(lead, alias)) and not stated.terms(name):
                    declared[words(name)].add(alias.lower())
                    if alias.rstrip("s").isupper():
                        self._spelled_out.setdefault(words(alias)[0] if words(alias) else alias, terms(name))
            for alias, name in _ALIAS_THEN_NAME.findall(text) if "(" in text else ():
                if not stated.terms(name):
                    declared[words(name)].add(alias.lower())
        self._aliases: defaultdict[str, list[tuple[tuple[str, ...], Terms]]] = defaultdict(list)
        for name_words, aliases in declared.items():
            if len(aliases) == 1 and set(name_words) - GENERIC:
                self._aliases[name_words[0]].append((name_words, terms(aliases.pop())))
        self._known: dict[str, Terms] = {}

    def terms(self, text: str) -> Terms:
        """Return the terms of a text, and those of the other names for what it mentions."""
        if text not in self._known:
            found = words(text)
            parts: list[tuple[Terms, float]] = [(terms(text), 1.0), (self._stated.terms(text), 1.0)]
            for at, word in enumerate(found):
                parts += [
                    (alias, 1.0)
                    for name, alias in self._aliases.get(word, ())
                    if found[at : at + len(name)] == name
                ]
                if word in self._spelled_out:
                    parts.append((self._spelled_out[word], _SPELLED_OUT_WEIGHT))
            self._known[text] = blend(*parts)
        return self._known[text]


def _name_before(lead: str, alias: str) -> str:
    if alias.rstrip("s").isupper():
        parts = re.split(r"[ \-]", lead.strip())
        initials = alias.rstrip("s").lower()
        for length in (len(initials), len(initials) + 1):
            if len(parts) >= length and parts[-length].lower().startswith(initials[0]):
                return " ".join(parts[-length:])
        return ""
    capitalised = _CAPITALISED_TAIL.search(lead)
    return (
        capitalised[0]
        if capitalised
        else " ".join(re.split(r"\b(?:the|and|with|our|an?)\b", lead)[-1].split()[-3:])
    )
