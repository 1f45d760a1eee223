"""Assembles text from pieces of source, keeping each piece's position."""

from tieout.model.document import Piece, Source, Span, Text


class TextBuilder:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._pieces: list[Piece] = []
        self.length = 0
        self.math: list[tuple[int, int]] = []
        self.code: list[tuple[int, int]] = []
        self.citations: list[tuple[int, str]] = []

    def add(self, chars: str, span: Span, macro: str = "", used_at: Span | None = None) -> None:
        if not chars or (chars == " " and (not self._parts or self._parts[-1].endswith(" "))):
            return
        verbatim = span.end - span.start == len(chars)
        self._pieces.append(Piece(self.length, span, verbatim, macro, used_at))
        self._parts.append(chars)
        self.length += len(chars)

    def copy(self, source: Source, start: int, end: int) -> None:
        self.add(source.text[start:end], Span(source, start, end))

    def extend(self, text: Text) -> None:
        shift = self.length
        self._pieces += [Piece(p.at + shift, p.span, p.verbatim, p.macro, p.used_at) for p in text.pieces]
        self.math += [(start + shift, end + shift) for start, end in text.math]
        self.code += [(start + shift, end + shift) for start, end in text.code]
        self.citations += [(at + shift, key) for at, key in text.citations]
        if text.chars:
            self._parts.append(text.chars)
            self.length += len(text.chars)

    def build(self) -> Text:
        return Text(
            "".join(self._parts),
            tuple(self._pieces),
            tuple(self.math),
            tuple(self.code),
            tuple(self.citations),
        )


def copied(source: Source, start: int, end: int) -> Text:
    builder = TextBuilder()
    builder.copy(source, start, end)
    return builder.build()
