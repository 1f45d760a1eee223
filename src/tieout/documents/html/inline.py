"""The text of HTML: entities, white space, scripts and formulas."""

import html
import re

from tieout.documents.builder import TextBuilder, located
from tieout.documents.html.tree import Element
from tieout.documents.latex.inline import math_text
from tieout.documents.scripts import around_script
from tieout.model.document import Source, Span, Text

_ENTITY = r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[A-Za-z][A-Za-z0-9]{1,31});?"
_RESPELLED = re.compile(rf"{_ENTITY}|[ \t\n\f]{{2,}}|[\t\n\f\xad\u200b]|(?<![^>]) ")
_RESPELLED_IN_PRE = re.compile(_ENTITY)
_INVISIBLE = dict.fromkeys((0xAD, 0x200B, 0x2061, 0x2062))
# The delimiters that MathJax and KaTeX look for.
_TEX = re.compile(r"\\\((?:(?!\\\().){1,2000}?\\\)|\\\[(?:(?!\\\[).){1,2000}?\\\]|\$\$[^$]{1,2000}\$\$", re.S)
_MOST_WORDS_IN_A_SCRIPT = 3
_SCRIPTS = {"msup": ["^"], "msub": ["_"], "msubsup": ["_", "^"], "munder": ["_"], "munderover": ["_", "^"]}


def add_chars(text: TextBuilder, span: Span, is_preformatted: bool = False) -> None:
    source, at = span.source, span.start
    for found in (_RESPELLED_IN_PRE if is_preformatted else _RESPELLED).finditer(source.text, at, span.end):
        text.copy(source, at, found.start())
        chars = " " if found[0].isspace() else html.unescape(found[0]).translate(_INVISIBLE)
        text.add(chars, Span(source, *found.span()))
        at = found.end()
    text.copy(source, at, span.end)


def with_formulas(span: Span) -> list[tuple[Span, str]]:
    """Cut text at the TeX in it. Each part comes with its opening delimiter, if it is a formula."""
    source, at, parts = span.source, span.start, []
    for found in _TEX.finditer(source.text, at, span.end):
        inner = Span(source, found.start() + 2, found.end() - 2)
        parts += [(Span(source, at, found.start()), ""), (inner, found[0][:2])]
        at = found.end()
    return [*parts, (Span(source, at, span.end), "")]


def preformatted(parts: list[Element | Span]) -> Text:
    text = TextBuilder(keeps_spaces=True)
    for part in parts:
        if isinstance(part, Span):
            add_chars(text, part, is_preformatted=True)
        elif part.tag == "br":
            text.add("\n", part.span)
    return text.build()


def tex_text(parts: list[Element | Span]) -> Text:
    plain = preformatted(parts)
    start, end = len(plain.chars) - len(plain.chars.lstrip("$")), len(plain.chars.rstrip("$"))
    return located(math_text(Source("", plain.chars), start, max(start, end)), plain)


def add_script(text: TextBuilder, mark: str, script: Text, at: Span) -> None:
    if len(script.chars.split()) > _MOST_WORDS_IN_A_SCRIPT or not text.length:
        text.add(" ", at)
        text.extend(script)  # it only makes the print small
    elif script.chars.strip():
        before, after = around_script(mark, script.chars.strip())
        text.add(before, at)
        text.extend(script)
        end = script.pieces[-1].span.end
        text.add(after, Span(at.source, end, end))


def formula_text(formula: Element) -> Text:
    """Read MathML, or rather the TeX that it was made from if it keeps that."""
    for annotation in formula.find("annotation"):
        if "tex" in annotation.get("encoding").lower():
            return tex_text(annotation.children)
    text = TextBuilder()
    text.extend(_spelled(formula))
    text.math.append((0, text.length))
    return text.build()


def _spelled(element: Element) -> Text:
    text, marks = TextBuilder(), _SCRIPTS.get(element.tag, [])
    for child in () if element.elements else element.children:
        assert isinstance(child, Span)
        add_chars(text, child)
    for at, part in enumerate(element.elements):
        if 0 < at <= len(marks):
            add_script(text, marks[at - 1], _spelled(part), part.span)
        elif not part.tag.startswith("annotation"):
            is_apart = part.tag in ("mtd", "mspace")
            text.add("/" if at and element.tag == "mfrac" else " " * is_apart, part.span)
            text.extend(_spelled(part))
    return text.build()
