"""Inline markup: emphasis, literals, roles, links, footnote references and substitutions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tieout.documents.builder import TextBuilder
from tieout.documents.latex.inline import math_text
from tieout.documents.rst.lines import Line
from tieout.documents.rst.outline import Declarations, name_of
from tieout.errors import TieoutError
from tieout.model.document import CROSS_REFERENCE, Hyperlink, Span

_NAME = r"[^\W_]++(?:[-._+:][^\W_]++){0,20}+"
_MARKUP = re.compile(
    rf"""\\(?P<escaped>.)
    |(?<![A-Za-z0-9])(?:
        ``(?P<literal>\S.{{0,2000}}?)(?<!\s)``(?!`)
        |(?::(?P<role>{_NAME}):)?`(?P<quoted>[^`\s][^`]*+)(?<!\s)`(?:(?P<link>__?)|:(?P<role_after>{_NAME}):)?
        |_`(?P<target>[^`]++)`
        |\*\*(?P<strong>[^*\s][^*]*+)(?<!\s)\*\*
        |\*(?P<emphasis>[^*\s][^*]*+)(?<!\s)\*
        |\[(?P<note>\*|\#|\#?{_NAME})\]_
        |\|(?P<substitution>[^|\s][^|]*+)(?<!\s)\|(?P<linked>__?)?
        |(?P<address>https?://[^\s<>`]++)
        |(?<![\w./-])(?P<word>{_NAME})(?P<word_link>__?)(?![\w(]|\.\w)
    )(?![A-Za-z0-9])""",
    re.VERBOSE | re.DOTALL,
)
_TITLED = re.compile(r"(?:^|\s)<([^<>]+)>$")
_NUMBERED_ROLES = frozenset(
    "ref doc numref eq pep rfc pep-reference rfc-reference issue pr pull gh commit cite footcite".split()
)
_CODE_ROLES = frozenset(
    "code literal file samp command program kbd option envvar func meth class mod attr data const exc obj "
    "type macro member any download regexp makevar manpage".split()
)
_ADDRESSED_ROLES = {"doi": "https://doi.org/", "arxiv": "https://arxiv.org/abs/"}
# The names in docutils' standard lists of characters that change how a number reads.
_CHARACTERS = dict(
    zip(
        "plusmn pm times minus micro mu ndash mdash deg le ge asymp approx percnt nbsp thinsp".split(),
        "±±×−µµ–—°≤≥≈≈%\xa0\u2009",
        strict=True,
    )
)
_MOST_ALIASES = 10
_LONGEST_EXPANSION = 1_000_000


class Inline:
    """Reads a document's paragraphs in order, since anonymous links and footnotes pair up by it."""

    def __init__(self, declared: Declarations) -> None:
        self._declared = declared
        self._anonymous_targets = iter(declared.anonymous_targets)
        self._unnamed_footnotes = 0
        self._use: tuple[str, Span] | None = None
        self._budget = _LONGEST_EXPANSION

    def read(self, line: Line, text: TextBuilder) -> None:
        at = 0
        for found in _MARKUP.finditer(line.text):
            self.copy(line[at : found.start()], text)
            self._markup(found, line, text)
            at = found.end()
        self.copy(line[at:], text)

    def copy(self, line: Line, text: TextBuilder) -> None:
        for chars, start in line.runs():
            text.add(chars, Span(self._declared.source, start, start + len(chars)), *(self._use or ()))

    def code(self, line: Line, text: TextBuilder) -> None:
        start = text.length
        self.copy(line, text)
        text.code.append((start, text.length))

    def math(self, line: Line, text: TextBuilder) -> None:
        for chars, start in line.runs():
            text.extend(math_text(self._declared.source, start, start + len(chars)))

    def _markup(self, found: re.Match[str], line: Line, text: TextBuilder) -> None:
        def part(group: str) -> Line:
            return line[found.start(group) : found.end(group)]

        span = Span(self._declared.source, line.offsets[found.start()], line.offsets[found.end() - 1] + 1)
        if found["escaped"]:
            self.copy(part("escaped").stripped(), text)  # an escaped space is removed
        elif found["literal"]:
            self.code(part("literal"), text)
        elif found["link"]:
            self._link(part("quoted"), found["link"] == "__", text)
        elif found["quoted"]:
            self._role((found["role"] or found["role_after"] or "code").lower(), part("quoted"), span, text)
        elif found["note"]:
            text.add(self._marker(found["note"]), span)
        elif found["substitution"]:
            name = name_of(found["substitution"])
            with _linked(self._address(name, found["linked"] == "__") if found["linked"] else "", text):
                self._substitute(name, line[found.start() : found.end()], span, text)
        elif found["word"] and (
            found["word_link"] == "__" or name_of(found["word"]) in self._declared.targets
        ):
            self._link(part("word"), found["word_link"] == "__", text)
        elif found["word"] or found["address"]:
            self.copy(line[found.start() : found.end()], text)
        else:
            self.read(part(str(found.lastgroup)), text)

    def _marker(self, label: str) -> str:
        """Spell a footnote's reference as Markdown does."""
        if not (key := label.lstrip("#*").lower()):
            self._unnamed_footnotes += 1
            key = f"note-{self._unnamed_footnotes}"
        return f"[^{key}]"

    def _link(self, label: Line, is_anonymous: bool, text: TextBuilder) -> None:
        if embedded := _TITLED.search(label.text):
            address = self._resolved(embedded[1])
            label = label[: embedded.start()].stripped() or label[embedded.start(1) : embedded.end(1)]
            if not is_anonymous:
                self._declared.targets.setdefault(name_of(label.text), embedded[1])
        else:
            address = self._address(name_of(label.text), is_anonymous)
        with _linked(address, text):
            self.copy(label, text)

    def _address(self, name: str, is_anonymous: bool) -> str:
        return self._resolved(
            next(self._anonymous_targets, "") if is_anonymous else self._declared.targets.get(name, "")
        )

    def _resolved(self, target: str) -> str:
        """A target that ends in an underscore names another."""
        for _ in range(_MOST_ALIASES):
            if not target.endswith("_") or "://" in target:
                return "".join(target.replace("\\", "").split())
            target = self._declared.targets.get(name_of(target[:-1].strip("`")), "")
        return ""

    def _role(self, role: str, content: Line, span: Span, text: TextBuilder) -> None:
        titled = _TITLED.search(content.text)
        title = content[: titled.start()].stripped() if titled else content
        names = set(role.split(":"))
        if role == "math":
            self.math(content, text)
        elif role in _ADDRESSED_ROLES:
            with _linked(_ADDRESSED_ROLES[role] + (titled[1] if titled else content.text), text):
                (self.copy if titled else self.code)(title, text)
        elif names & _NUMBERED_ROLES and not titled:
            text.add(CROSS_REFERENCE, span)
        elif names & _CODE_ROLES:
            self.code(title or content, text)
        elif role in ("sup", "superscript"):
            text.add("^", Span(span.source, span.start, span.start))
            self.copy(content, text)
        else:
            self.copy(title or content, text)

    def _substitute(self, name: str, written: Line, span: Span, text: TextBuilder) -> None:
        definition = self._declared.substitutions.get(name)
        if definition is None and name in _CHARACTERS:
            text.add(_CHARACTERS[name], span)
        elif definition is None or self._use:
            self.copy(written, text)  # Sphinx defines some, such as |version|, in its configuration
        else:
            self._budget -= len(definition.text)
            if self._budget < 0:
                raise TieoutError(f"its substitutions expand past {_LONGEST_EXPANSION:,} characters")
            self._use = name, span
            self.read(definition, text)
            self._use = None


@contextmanager
def _linked(address: str, text: TextBuilder) -> Iterator[None]:
    start = text.length
    yield
    if address and text.length > start:
        text.links.append(Hyperlink(start, text.length, address))
