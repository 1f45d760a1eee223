"""Follows \\input and expands the author's own macros, so that each digit keeps its position."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tieout.documents.latex.commands import is_built_in
from tieout.documents.latex.tokens import MOST_TOKENS, Cursor, Kind, Token, tokenize
from tieout.documents.limits import refuse_more_text
from tieout.errors import TieoutError
from tieout.model.document import Source, Span
from tieout.model.report import Skipped

MOST_EXPANSIONS = 200_000
MOST_INPUTS = 2_000

_DEFINERS = frozenset({"newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"})
_PRIMITIVE_DEFINERS = frozenset({"def", "gdef", "edef", "xdef"})
_EMBEDDED_NAME = re.compile(r"\s*(?:\[[^\]]*\])?\s*\{([^{}]*)\}")
_NOT_CONDITIONALS = frozenset({"\\iff", "\\ifthenelse"})

Loader = Callable[[str, str], Source]
"""Takes a file's name and its default extension. Raises TieoutError."""


class _Macro(NamedTuple):
    arguments: int
    default: list[Token] | None
    body: list[Token]


class Expander:
    def __init__(self, main: Source, load: Loader) -> None:
        self.sources = [main]
        self.skipped: list[Skipped] = []
        self.complete = True
        self._load = load
        self._length = len(main.text)
        self._found: dict[str, bool] = {}
        self._macros: dict[str, _Macro] = {}
        self._embedded: dict[str, Span] = {}
        self._parents: dict[Source, Source] = {}
        self._cursor = Cursor(self._tokens(main))
        self._expansions = self._expanded_tokens = 0

    def expand(self) -> list[Token]:
        tokens = []
        while self._cursor:
            token = self._cursor.next()
            if token.kind is Kind.RAW and token.text.startswith("filecontents"):
                self._note_embedded(token.span)
            if token.kind is not Kind.COMMAND or not self._consume(token):
                tokens.append(token)
        return tokens

    def _note_embedded(self, span: Span) -> None:
        if header := _EMBEDDED_NAME.match(span.source.text, span.start, span.end):
            self._embedded[header[1].removesuffix(".tex")] = Span(span.source, header.end(), span.end)

    def _tokens(self, source: Source, start: int = 0, end: int | None = None) -> list[Token]:
        tokens = []
        for token in tokenize(source, start, end):
            if token.kind is not Kind.COMMENT:
                tokens.append(token)
            elif (
                source.text[max(0, token.span.start - 1) : token.span.start].isdigit()
                and token.text[1:].strip()
            ):
                line = source.line_and_column(token.span.start)[0]
                reason = f"line {line}: a bare % after a digit hides the rest of the line; write \\%"
                self.skipped.append(Skipped(source=source.name, reason=reason))
        return tokens

    def _consume(self, token: Token) -> bool:
        name = token.text[1:].rstrip("*")
        if name in _DEFINERS:
            self._define(keep_existing=name == "providecommand")
        elif name in ("NewDocumentCommand", "RenewDocumentCommand", "DeclareDocumentCommand"):
            self._define_by_signature()
        elif name in _PRIMITIVE_DEFINERS:
            self._define_primitive()
        elif name in ("input", "include", "subfile"):
            self._include(token)
        elif name == "IfFileExists":
            path, present, absent = self._cursor.word(), self._cursor.argument(), self._cursor.argument()
            # A branch that stands on its own is read even so: the file may exist where the paper is built.
            stands_alone = not absent and not any(part.text.startswith("\\in") for part in present)
            self._cursor.push(present if stands_alone or self._exists(path) else absent)
        elif name == "iffalse":
            self._skip_false_branch()
        elif name in self._macros:
            self._call(name, token)
        else:
            return False
        return True

    def _exists(self, path: str) -> bool:
        if path.removesuffix(".tex") in self._embedded:
            return True
        if path not in self._found:
            try:
                self._load(path, ".tex")
                self._found[path] = True
            except TieoutError:
                self._found[path] = False
            if len(self._found) > MOST_INPUTS:
                raise TieoutError(f"asks for more than {MOST_INPUTS:,} files")
        return self._found[path]

    def _store(self, name: str, macro: _Macro) -> None:
        uses_internals = any(token.kind is Kind.COMMAND and "@" in token.text for token in macro.body)
        if not uses_internals and not is_built_in(name):
            self._macros[name] = macro

    def _define(self, keep_existing: bool) -> None:
        name = self._cursor.word().lstrip("\\")
        count = self._cursor.optional()
        default = self._cursor.optional()
        body = self._cursor.argument()
        if not (keep_existing and name in self._macros):
            arguments = int(count[0].text) if count and re.fullmatch(r"\d", count[0].text) else 0
            self._store(name, _Macro(arguments, default, body))

    def _define_by_signature(self) -> None:
        name, signature, body = self._cursor.word().lstrip("\\"), self._cursor.word(), self._cursor.argument()
        kinds = re.sub(r"\{.*?\}|\s", "", signature)
        self._store(name, _Macro(len(kinds), [] if kinds[:1] in ("o", "O") else None, body))

    def _define_primitive(self) -> None:
        name, arguments = self._cursor.word().lstrip("\\"), 0
        while (token := self._cursor.peek()) and not token.is_symbol("{"):
            arguments += self._cursor.next().kind is Kind.PARAMETER
        self._store(name, _Macro(arguments, None, self._cursor.argument()))

    def _call(self, name: str, call: Token) -> None:
        macro = self._macros[name]
        arguments = []
        if macro.default is not None:
            given = self._cursor.optional()
            arguments.append(macro.default if given is None else given)
        while len(arguments) < macro.arguments:
            arguments.append(self._cursor.argument())
        body: list[Token] = []
        for token in macro.body:
            if token.kind is Kind.PARAMETER and 1 <= int(token.text[1]) <= len(arguments):
                body += arguments[int(token.text[1]) - 1]
                if len(body) > MOST_TOKENS:
                    break
            else:
                body.append(Token(token.kind, token.text, token.span, name, call.used_at or call.span))
        self._expansions += 1
        self._expanded_tokens += len(body)
        if self._expansions > MOST_EXPANSIONS or self._expanded_tokens > MOST_TOKENS:
            raise TieoutError(f"the macro \\{name} expands without end")
        self._cursor.push(body)

    def _include(self, token: Token) -> None:
        self._cursor.skip_spaces()
        if (first := self._cursor.peek()) and first.is_symbol("{"):
            path = self._cursor.word()
        else:
            path = ""
            while self._cursor and (part := self._cursor.next()).kind not in (Kind.SPACE, Kind.PARAGRAPH):
                path += part.text
        if span := self._embedded.pop(path.removesuffix(".tex"), None):
            self._cursor.push(self._tokens(span.source, span.start, span.end))
            return
        try:
            source = self._load(path, ".tex")
        except TieoutError as error:
            self.skipped.append(Skipped(source=token.span.source.name, reason=f"not included: {error}"))
            self.complete = False
            return
        ancestor: Source | None = token.span.source
        while ancestor:
            if ancestor.name == source.name:
                raise TieoutError(f"{source.name} includes itself")
            ancestor = self._parents.get(ancestor)
        if len(self.sources) > MOST_INPUTS:
            raise TieoutError(f"includes more than {MOST_INPUTS:,} files")
        self._length += len(source.text)
        refuse_more_text(self._length)
        self._parents[source] = token.span.source
        self.sources.append(source)
        self._cursor.push(self._tokens(source))

    def _skip_false_branch(self) -> None:
        depth = 1
        while self._cursor and depth:
            text = self._cursor.next().text
            depth += text.startswith("\\if") and text not in _NOT_CONDITIONALS
            depth -= text == "\\fi" or (text == "\\else" and depth == 1)
