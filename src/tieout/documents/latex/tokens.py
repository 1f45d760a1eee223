"""Splits LaTeX source into tokens that know where they stand."""

import re
from collections.abc import Iterable
from enum import Enum, auto

from msgspec import Struct

from tieout.errors import TieoutError
from tieout.model.document import Source, Span

MOST_TOKENS = 2_000_000
"""A thesis of 500 pages has a third as many."""
DEEPEST = 100
_MOST_REREAD = 3 * MOST_TOKENS
"""A command takes its argument and may put it back, so what nested commands hold is read many times."""


class Kind(Enum):
    COMMAND = auto()
    TEXT = auto()
    SPACE = auto()
    PARAGRAPH = auto()
    SYMBOL = auto()
    PARAMETER = auto()
    COMMENT = auto()
    LINK = auto()
    """\\url or \\href with its address."""
    RAW = auto()
    """The body of an environment in which TeX reads no commands; `text` is the environment's name."""


class Token(Struct, frozen=True):
    kind: Kind
    text: str
    span: Span
    macro: str = ""
    used_at: Span | None = None

    def is_symbol(self, symbol: str) -> bool:
        return self.kind is Kind.SYMBOL and self.text == symbol


_TOKEN = re.compile(
    r"""\\begin\{(?P<environment>(?:verbatim|Verbatim|lstlisting|minted|comment|filecontents)\*?)\}
          (?P<RAW>.*?)(?:\\end\{(?P=environment)\}|\Z)
      | \\verb\*?(?P<fence>[^\w\s*])(?P<verbatim>[^\n]*?)(?P=fence)
      | (?P<LINK>\\(?:url|href)\{[^{}\n]*\})
      | (?P<COMMAND>\\(?:[A-Za-z@]+\*?|.))
      | (?P<COMMENT>%[^\n]*(?:\n[ \t]*(?![ \t]*\r?\n))?)
      | (?P<PARAGRAPH>[ \t\r]*\n(?:[ \t\r]*\n)+[ \t]*)
      | (?P<SPACE>[ \t\r\n]+)
      | (?P<PARAMETER>\#\d)
      | (?P<SYMBOL>\$\$|---?|[{}\[\]$&^_~])
      | (?P<TEXT>[^\\%\s{}\[\]$&^_~\#-]+|.)""",
    re.VERBOSE | re.DOTALL,
)


def tokenize(source: Source, start: int = 0, end: int | None = None, comments: bool = True) -> list[Token]:
    """With `comments` off, % is a percent sign, as people mean it in Markdown's math."""
    tokens: list[Token] = []
    end = len(source.text) if end is None else end
    while match := _TOKEN.match(source.text, start, end):
        start = match.end()
        name = match.lastgroup or ""
        if len(tokens) > MOST_TOKENS:
            raise TieoutError(f"has more than the limit of {MOST_TOKENS:,} words and signs")
        if name == "COMMENT" and not comments:
            start = match.start() + 1
            tokens.append(Token(Kind.TEXT, "%", Span(source, match.start(), start)))
        elif name == "verbatim":
            tokens.append(Token(Kind.TEXT, match[name], Span(source, *match.span(name))))
        elif name in Kind.__members__:
            text = match["environment"] if name == "RAW" else match[0]
            tokens.append(Token(Kind[name], text, Span(source, *match.span(name))))
    return tokens


class Cursor:
    """Reads tokens and arguments from the front, and takes tokens back."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._stack = list(tokens)[::-1]
        self._reread = 0

    def __bool__(self) -> bool:
        return bool(self._stack)

    def next(self) -> Token:
        return self._stack.pop()

    def push(self, tokens: list[Token]) -> None:
        self._stack += reversed(tokens)
        self._reread += len(tokens)
        if self._reread > _MOST_REREAD:
            raise TieoutError("its commands are nested too deeply, or their arguments never end")

    def peek(self) -> Token | None:
        """Return the next token that is not a space."""
        return next((token for token in reversed(self._stack) if token.kind is not Kind.SPACE), None)

    def skip_spaces(self) -> None:
        while self._stack and self._stack[-1].kind is Kind.SPACE:
            self._stack.pop()

    def argument(self) -> list[Token]:
        """Read a braced group, or else one token."""
        self.skip_spaces()
        if not self._stack:
            return []
        token = self.next()
        if token.is_symbol("{"):
            return self._until("}")
        if token.kind is Kind.TEXT and len(token.text) > 1:
            source, start, end = token.span.source, token.span.start, token.span.end
            self.push(
                [Token(Kind.TEXT, token.text[1:], Span(source, start + 1, end), token.macro, token.used_at)]
            )
            return [
                Token(Kind.TEXT, token.text[0], Span(source, start, start + 1), token.macro, token.used_at)
            ]
        return [token]

    def optional(self) -> list[Token] | None:
        token = self.peek()
        if token is None or not token.is_symbol("["):
            return None
        self.skip_spaces()
        self.next()
        return self._until("]")

    def word(self) -> str:
        """Read an argument that is a name or a path."""
        return spelled(self.argument())

    def environment(self, name: str) -> list[Token]:
        """Read up to the matching end of an environment that has begun."""
        body, depth = [], 1
        while self._stack:
            token = self.next()
            if token.kind is Kind.COMMAND and token.text in ("\\begin", "\\end"):
                argument = self.argument()
                if spelled(argument) == name:
                    depth += 1 if token.text == "\\begin" else -1
                if depth == 0:
                    break
                body += [token, *braced(argument, token)]
            else:
                body.append(token)
        return body

    def _until(self, closer: str) -> list[Token]:
        body, depth = [], 0
        while self._stack:
            token = self.next()
            if token.text == closer and depth == 0 and token.kind is Kind.SYMBOL:
                break
            if token.kind is Kind.SYMBOL:
                depth += (token.text == "{") - (token.text == "}")
                if depth > DEEPEST:
                    raise TieoutError(f"its braces are nested more than {DEEPEST} levels deep")
            body.append(token)
        return body


def braced(tokens: list[Token], near: Token) -> list[Token]:
    return [Token(Kind.SYMBOL, "{", near.span), *tokens, Token(Kind.SYMBOL, "}", near.span)]


def spelled(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens).strip()
