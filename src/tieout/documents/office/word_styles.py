"""What a Word document's styles and numbering say about a paragraph or a run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tieout.documents.office.package import Element, Part, children, find, is_on, value, whole
from tieout.model.document import BlockKind

_LONGEST_DESCENT = 20
_BODY_LEVEL = 9
_CODE_STYLE = re.compile(r"source (?:code|text)|preformatted|verbatim|\bcode\b|macro")
_FIXED_FONT = re.compile(r"courier|consolas|menlo|monaco|\bmono\b|lucida console", re.IGNORECASE)
_CONTENTS = re.compile(r"(?:toc|contents|index) \d|table of figures")


class Role(NamedTuple):
    kind: BlockKind
    depth: int = 0
    marker: str = ""


class Look(NamedTuple):
    script: str
    is_code: bool
    is_hidden: bool


class Styles:
    def __init__(self, document: Part) -> None:
        self._styles = {
            value(style, "styleId"): style
            for part in document.related("styles")
            for style in children(part.root, "style")
        }
        self._descents: dict[str, list[Element]] = {}
        self._levels: dict[tuple[str, int], tuple[Element, int]] = {}
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        for part in document.related("numbering"):
            self._read_numbering(part.root)

    def _read_numbering(self, root: Element) -> None:
        patterns = {value(p, "abstractNumId"): children(p, "lvl")[:9] for p in children(root, "abstractNum")}
        for listing in children(root, "num"):
            changes = {whole(change, "ilvl"): change for change in children(listing, "lvlOverride")}
            for level in patterns.get(value(find(listing, "abstractNumId")), ()):
                depth = whole(level, "ilvl")
                start = whole(find(changes.get(depth), "startOverride"), default=whole(find(level, "start")))
                self._levels[value(listing, "numId"), depth] = level, start

    def _descent(self, style_id: str) -> list[Element]:
        """Return a style and those that it is based on."""
        if style_id not in self._descents:
            found: list[Element] = []
            next_id = style_id
            while next_id in self._styles and len(found) < _LONGEST_DESCENT:
                found.append(self._styles[next_id])
                next_id = value(find(found[-1], "basedOn"))
            self._descents[style_id] = found
        return self._descents[style_id]

    def _names(self, style_id: str) -> list[str]:
        """Built-in styles keep their English name in every language, though not their id."""
        return [value(find(style, "name")).lower() for style in self._descent(style_id)] or [style_id.lower()]

    def _stated(self, own: Element | None, style_id: str, group: str, *path: str) -> Iterator[Element]:
        for properties in (own, *(find(style, group) for style in self._descent(style_id))):
            if (found := find(properties, *path)) is not None:
                yield found

    def look_of(self, properties: Element | None) -> Look:
        if properties is None:
            return Look("", False, False)
        style = value(find(properties, "rStyle"))
        shift, font, vanish = (
            next(self._stated(properties, style, "rPr", name), None)
            for name in ("vertAlign", "rFonts", "vanish")
        )
        is_code = _FIXED_FONT.search(value(font, "ascii")) or any(map(_CODE_STYLE.search, self._names(style)))
        return Look(
            {"superscript": "^", "subscript": "_"}.get(value(shift), ""), bool(is_code), is_on(vanish)
        )

    def role_of(self, properties: Element | None) -> Role | None:
        """Call this for each paragraph in turn. An entry in a table of contents has no role."""
        style = value(find(properties, "pStyle"))
        names = self._names(style)

        def stated(*path: str) -> Element | None:
            return next(self._stated(properties, style, "pPr", *path), None)

        if _CONTENTS.fullmatch(names[0]):
            return None
        level = whole(stated("outlineLvl"), default=_BODY_LEVEL) + 1
        if level <= _BODY_LEVEL:
            return Role(BlockKind.HEADING, level)
        if heading := re.fullmatch(r"heading ?([1-9])|title", names[0]):
            return Role(BlockKind.HEADING, int(heading[1] or 1))
        if any("caption" in name for name in names) and "captioned figure" not in names:
            return Role(BlockKind.CAPTION)
        if any(map(_CODE_STYLE.search, names)):
            return Role(BlockKind.OUTPUT)
        return self._item(value(stated("numPr", "numId")), whole(stated("numPr", "ilvl")))

    def _item(self, listing: str, depth: int) -> Role:
        if (listing, depth) not in self._levels:
            return Role(BlockKind.PROSE)
        level, start = self._levels[listing, depth]
        layout, sign = value(find(level, "numFmt")), value(find(level, "lvlText"))
        if not sign.strip():
            return Role(BlockKind.PROSE)  # a further paragraph of the item above
        counts = self._counts[listing]
        self._counts[listing] = {above: count for above, count in counts.items() if above < depth}
        number = self._counts[listing][depth] = counts.get(depth, start - 1) + 1
        return Role(BlockKind.ITEM, depth + 1, f"{number}." if layout == "decimal" else "•")
