"""Spells an Office equation on one line, as the LaTeX reader spells its source."""

from tieout.documents.office.package import Element, children, find, name_of, value
from tieout.documents.scripts import around_script

_SEPARATORS = {"m": " ; ", "mr": " ", "eqArr": " ; ", "oMathPara": " ; ", "f": "/", "func": " "}
_SCRIPTS = {"sub": "_", "sup": "^", "deg": "^", "lim": "_"}


def spell(element: Element) -> str:
    name = name_of(element)
    if name == "t":
        return element.text or ""
    if name.endswith("Pr") or name in ("del", "moveFrom"):
        return ""
    if name == "d":
        opening, between, closing = (
            _sign(element, "dPr", *sign) for sign in (("begChr", "("), ("sepChr", "|"), ("endChr", ")"))
        )
        return opening + between.join(map(spell, children(element, "e"))) + closing
    parts = list(filter(None, map(spell, element)))
    if name == "rad":
        return "√" + "".join(parts)
    if name == "nary":
        return _sign(element, "naryPr", "chr", "∫") + " ".join(parts)
    chars = _SEPARATORS.get(name, "").join(parts)
    if name in _SCRIPTS:
        before, after = around_script(_SCRIPTS[name], chars)
        return before + chars + after
    return chars


def _sign(element: Element, properties: str, name: str, default: str) -> str:
    stated = find(element, properties, name)
    return default if stated is None else value(stated)
