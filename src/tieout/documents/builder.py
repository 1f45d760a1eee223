"""Assembles text from pieces of source, keeping each piece's position."""

from tieout.model.document import Hyperlink, Piece, Source, Span, Text


class TextBuilder:
    def __init__(self, keeps_spaces: bool = False) -> None:
        self._keeps_spaces = keeps_spaces
        self._parts: list[str] = []
        self._pieces: list[Piece] = []
        self._open_link: tuple[int, str] | None = None
        self.length = 0
        self.math: list[tuple[int, int]] = []
        self.code: list[tuple[int, int]] = []
        self.citations: list[tuple[int, str, Span]] = []
        self.links: list[Hyperlink] = []

    def add(self, chars: str, span: Span, macro: str = "", used_at: Span | None = None) -> None:
        is_surplus = chars == " " and (not self._parts or self._parts[-1].endswith(" "))
        if not chars or (is_surplus and not self._keeps_spaces):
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
        self.citations += [(at + shift, key, span) for at, key, span in text.citations]
        self.links += [Hyperlink(link.start + shift, link.end + shift, link.url) for link in text.links]
        if text.chars:
            self._parts.append(text.chars)
            self.length += len(text.chars)

    def open_link(self, url: str) -> None:
        self._open_link = self.length, url

    def close_link(self) -> None:
        if self._open_link:
            self.links.append(Hyperlink(self._open_link[0], self.length, self._open_link[1]))
            self._open_link = None

    def build(self) -> Text:
        return Text(
            "".join(self._parts),
            tuple(self._pieces),
            tuple(self.math),
            tuple(self.code),
            tuple(self.citations),
            tuple(self.links),
        )


def located(text: Text, origin: Text) -> Text:
    """Point at the true source a text that was read from the characters of `origin`."""
    pieces: list[Piece] = []
    for piece, end in zip(text.pieces, [*(p.at for p in text.pieces[1:]), len(text.chars)], strict=False):
        start = piece.span.start
        if not piece.verbatim:
            first, last = origin.origin_of(start), origin.origin_of(max(start, piece.span.end - 1))
            pieces.append(Piece(piece.at, Span(first.source, first.start, last.end), False))
            continue
        for at in range(end - piece.at):
            within = origin.piece_at(start + at)
            if not at or within.at == start + at:
                span = origin.origin_of(start + at)
                stop = min(within.span.end, span.start + end - piece.at - at) if within.verbatim else span.end
                pieces.append(Piece(piece.at + at, Span(span.source, span.start, stop), within.verbatim))
    citations = tuple((at, key, origin.origin_of(span.start)) for at, key, span in text.citations)
    return Text(text.chars, tuple(pieces), text.math, text.code, citations, text.links)


def copied(source: Source, start: int, end: int) -> Text:
    builder = TextBuilder()
    builder.copy(source, start, end)
    return builder.build()
