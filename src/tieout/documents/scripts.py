"""Spells superscripts and subscripts as the number grammar reads them: 10^{-4}, F_1."""

import re

_STANDS_AS_IT_IS = re.compile(r"\s*(?:[◦∘°*†‡′®™]*|st|nd|rd|th|\(?[-+−↑↓]\d+\.\d+%?\)?)\s*")


def around_script(mark: str, chars: str) -> tuple[str, str]:
    """Return what goes before and after text that is raised (^) or lowered (_)."""
    if "±" in chars or _STANDS_AS_IT_IS.fullmatch(chars):
        return "", ""  # a spread or a change is a claim, however small it is set
    if chars.isalnum() or (chars[0], chars[-1]) == ("[", "]"):
        return mark, ""
    return mark + "{", "}"
