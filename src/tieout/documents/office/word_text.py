"""The text of a Word paragraph as it would be printed: changes accepted, and fields showing their results."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tieout.documents.office.equations import spell
from tieout.documents.office.package import Element, Part, content, find, name_of, value
from tieout.documents.office.runs import Run
from tieout.documents.office.word_styles import Styles
from tieout.model.document import CROSS_REFERENCE

_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_GRAPHICS = frozenset({"txbxContent", "chart", "relIds", "blip", "imagedata", "OLEObject", "contentPart"})
_ADDRESS = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\][^"\s]*)')
_PLACE = re.compile(r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES|PAGEREF|NOTEREF)\b|\s*REF\s.*\\[rnw]\b", re.IGNORECASE)
_DEEPEST_FIELD = 20
"""Word's own limit."""


@dataclass
class _Field:
    instruction: str = ""
    shows_result: bool = False


@dataclass
class Content:
    runs: list[Run] = field(default_factory=list)
    graphics: list[Element] = field(default_factory=list)
    is_formula: bool = False


class Inlines:
    """Reads the paragraphs of one part in turn, since a field may run on from one to the next."""

    def __init__(self, part: Part, styles: Styles, notes: dict[tuple[str, str], str]) -> None:
        """`notes` gains the key of each footnote and endnote, by its kind and id, when its mark is met."""
        self.part = part
        self.has_hidden_numbers = False
        self._styles = styles
        self._notes = notes
        self._marks = {"footnote": 0, "endnote": 0}
        self._fields: list[_Field] = []

    def read(self, paragraph: Element) -> Content:
        found = Content()
        self._read(paragraph, found, "")
        return found

    def _read(self, parent: Element, found: Content, url: str) -> None:
        for child in content(parent):
            name = name_of(child)
            if name == "r":
                self._run(child, found, url)
            elif name in ("oMath", "oMathPara"):
                found.runs.append(Run(spell(child), is_math=True))
                found.is_formula |= name == "oMathPara"
            elif name == "fldSimple":
                outer = self._fields
                self._fields = [*outer, _Field(value(child, "instr")[:2000], True)]
                self._read(child, found, url)
                self._fields = outer
            elif name == "hyperlink":
                self._read(child, found, self.part.target(child))
            elif name not in ("del", "moveFrom") and not name.endswith("Pr"):
                self._read(child, found, url)

    def _run(self, run: Element, found: Content, url: str) -> None:
        look = self._styles.look_of(find(run, "rPr"))
        for child in content(run):
            name = name_of(child)
            if name in ("fldChar", "instrText"):
                self._field(child)
            elif not all(field.shows_result for field in self._fields):
                continue
            elif look.is_hidden:
                self.has_hidden_numbers |= bool(re.search(r"\d", child.text or ""))
            elif name in ("footnoteReference", "endnoteReference"):
                found.runs.append(
                    Run("", note=self._note(name.removesuffix("Reference"), value(child, "id")))
                )
                if value(child, "customMarkFollows") in ("1", "true"):
                    return
            elif name in ("drawing", "pict", "object"):
                found.graphics += _graphics(child)
            elif name == "ruby":
                for base in child.iterchildren("{*}rubyBase"):
                    self._read(base, found, url)
            elif chars := _chars(child):
                found.runs.append(self._in_field(Run(chars, look.script, look.is_code, url=url), found.runs))

    def _note(self, kind: str, identifier: str) -> str:
        if (kind, identifier) not in self._notes:
            self._marks[kind] += 1
            self._notes[kind, identifier] = f"{kind} {self._marks[kind]}"
        return self._notes[kind, identifier]

    def _field(self, sign: Element) -> None:
        step = value(sign, "fldCharType")
        if step == "begin":
            self._fields = [*self._fields[-_DEEPEST_FIELD:], _Field()]
        elif self._fields and step == "end":
            self._fields.pop()
        elif self._fields and step == "separate":
            self._fields[-1].shows_result = True
        elif self._fields:
            self._fields[-1].instruction = (self._fields[-1].instruction + (sign.text or ""))[:2000]

    def _in_field(self, run: Run, before: list[Run]) -> Run:
        for field_ in self._fields:
            if address := _ADDRESS.match(field_.instruction):
                run = run._replace(url=address[1])
            # In brackets or raised, the number of a paragraph cites an entry in the references.
            is_citation = before and before[-1].chars.rstrip().endswith(("[", ",", "–", "-"))
            if (
                _PLACE.match(field_.instruction)
                and re.fullmatch(r"[\d.]+", run.chars)
                and not (is_citation or run.script)
            ):
                run = run._replace(chars=CROSS_REFERENCE)
        return run


def _chars(element: Element) -> str:
    name = name_of(element)
    if name == "sym" and re.fullmatch(r"[0-9A-Fa-f]{2,4}", code := value(element, "char")):
        is_private = int(code, 16) < 0x100 or 0xD800 <= int(code, 16) < 0xF100
        if not is_private:
            return chr(int(code, 16))
        return chr(0xF000 + int(code, 16) % 0x100) if value(element, "font") == "Symbol" else "•"
    return element.text or "" if name == "t" else _SIGNS.get(name, "")


def _graphics(drawing: Element) -> Iterator[Element]:
    for child in content(drawing):
        if name_of(child) in _GRAPHICS:
            yield child
        else:
            yield from _graphics(child)
