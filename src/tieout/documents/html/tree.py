"""Parses HTML to a tree whose text knows where it stands, which the trees of browsers' parsers do not."""

from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser

from msgspec import Struct

from tieout.errors import TieoutError
from tieout.model.document import Source, Span

DEEPEST = 200
HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
BLOCKS = HEADINGS | frozenset(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form header hr li main nav ol p pre section summary table tbody td tfoot th thead tr "
    "ul".split()
)
_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_CELLS = frozenset({"td", "th", "caption", "colgroup"})
# What a start tag closes, and the elements past which it does not look.
_CLOSES = {
    tag: (frozenset(closed), frozenset(bounds.split()))
    for tags, closed, bounds in [
        ("td th", _CELLS, "table"),
        ("tr", {"tr", *_CELLS}, "table"),
        ("thead tbody tfoot", {"thead", "tbody", "tfoot", "tr", *_CELLS}, "table"),
        ("li", {"li"}, "ul ol table"),
        ("dt dd", {"dt", "dd"}, "dl table"),
        ("option", {"option"}, "select"),
        ("a", {"a"}, "table"),
    ]
    for tag in tags.split()
}


class Element(Struct, eq=False):
    tag: str
    attributes: dict[str, str]
    span: Span
    """Empty, at its start tag."""
    children: list["Element | Span"] = []
    """Text is as the source has it, entities and all."""

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    @property
    def classes(self) -> list[str]:
        return self.get("class").split()

    @property
    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]

    def descendants(self) -> Iterator["Element | Span"]:
        pending = self.children[::-1]
        while pending:
            yield (child := pending.pop())
            if isinstance(child, Element):
                pending += reversed(child.children)

    def find(self, *tags: str) -> Iterator["Element"]:
        return (one for one in self.descendants() if isinstance(one, Element) and one.tag in tags)

    @property
    def written(self) -> str:
        return "".join(t.source.text[t.start : t.end] for t in self.descendants() if isinstance(t, Span))


class Tree(HTMLParser):
    """Grows by stretches of the source. A tag that never ends is text, except in a page."""

    def __init__(self, source: Source, is_page: bool = False) -> None:
        super().__init__()
        self._is_page = is_page
        self.root = Element("", {}, Span(source, 0, 0))
        self.ends_within_markup = False
        self._source = source
        self._open = [self.root]
        self._counts = Counter[str]()
        self._first = self._source.line_and_column(0)
        self._end = 0

    def is_open(self, tag: str) -> bool:
        return self._counts[tag] > 0

    def read(self, start: int, end: int) -> None:
        self.reset()
        self._first, self._end = self._source.line_and_column(start), end
        # `close` is not called: it takes quadratic time over tags that never end.
        self.feed(self._source.text[start:end])
        self.ends_within_markup = self.rawdata.startswith("<") or self.cdata_elem is not None
        if self.rawdata and not (self.ends_within_markup and self._is_page):
            self._open[-1].children.append(Span(self._source, end - len(self.rawdata), end))

    def _offset(self) -> int:
        line, column = self.getpos()
        first_line, first_column = self._first
        return self._source.start_of(first_line + line - 1).start + column + (first_column - 1) * (line == 1)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in BLOCKS:
            self._close(frozenset({"p"}), frozenset({"table"}))
        if tag in _CLOSES:
            self._close(*_CLOSES[tag])
        at = self._offset()
        element = Element(tag, {name: said or "" for name, said in attrs}, Span(self._source, at, at))
        self._open[-1].children.append(element)
        if tag not in _VOID:
            self._open.append(element)
            self._counts[tag] += 1
        if len(self._open) > DEEPEST:
            raise TieoutError(f"its HTML is nested more than {DEEPEST} levels deep")

    def handle_endtag(self, tag: str) -> None:
        if self.is_open(tag):
            for depth in range(len(self._open) - 1, 0, -1):
                if self._open[depth].tag == tag:
                    self._close_from(depth)
                    break
                if self._open[depth].tag == "table" and tag not in ("body", "html"):
                    break

    def _close(self, tags: frozenset[str], bounds: frozenset[str]) -> None:
        outermost = len(self._open)
        for depth in range(outermost - 1, 0, -1) if any(map(self.is_open, tags)) else ():
            if self._open[depth].tag in bounds:
                break
            if self._open[depth].tag in tags:
                outermost = depth
        self._close_from(outermost)

    def _close_from(self, depth: int) -> None:
        while len(self._open) > depth:
            self._counts[self._open.pop().tag] -= 1

    def handle_data(self, data: str) -> None:
        start, text = self._offset(), self._source.text
        # With an entity in it, the data is shorter than its source.
        end = start + len(data) if self.cdata_elem or text[start] == "<" else text.find("<", start, self._end)
        self._open[-1].children.append(Span(self._source, start, self._end if end < 0 else end))

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Read "<![" as browsers do. The inherited method raises on any keyword that it does not know."""
        return self.parse_bogus_comment(i)
