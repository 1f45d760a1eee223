"""The parts of an Office file, and the links between them.

Names are compared without their namespace, of which each has two: the transitional and the strict.
"""

import io
import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from lxml import etree

from tieout.archives import Archive
from tieout.errors import TieoutError

MOST_UNPACKED = 100_000_000
"""Bytes of XML. Pictures are never unpacked."""
MOST_NODES = 4_000_000
"""Tags and attributes, each of which takes over 100 bytes of memory. A page has a few thousand."""

Element: TypeAlias = etree._Element

_KINDS = {"document": "DOCX", "presentation": "PPTX", "workbook": "XLSX"}


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def find(element: Element | None, *path: str) -> Element | None:
    for name in path:
        element = None if element is None else next(element.iterchildren("{*}" + name), None)
    return element


def children(element: Element | None, *names: str) -> list[Element]:
    return [] if element is None else [child for child in content(element) if name_of(child) in names]


def content(element: Element) -> Iterator[Element]:
    """Yield the children. Of content that is saved twice, for old and new programs, take the new."""
    for child in element:
        if name_of(child) != "AlternateContent":
            yield child
        elif len(child):
            yield from content(child[0])


def value(element: Element | None, name: str = "val") -> str:
    attributes = () if element is None else element.items()
    return next((str(said) for key, said in attributes if str(key).rpartition("}")[2] == name), "")


def whole(element: Element | None, name: str = "val", default: int = 0) -> int:
    digits = value(element, name)
    return int(digits) if digits.isdecimal() and len(digits) < 10 else default


def is_on(switch: Element | None) -> bool:
    return switch is not None and value(switch) not in ("0", "false", "off")


class Relation(NamedTuple):
    kind: str
    target: str
    """A part's name, or an address."""


class Package:
    def __init__(self, data: bytes, kind: str) -> None:
        self._kind = kind
        self._archive = Archive(io.BytesIO(data), kind, MOST_UNPACKED)
        self._names = {unquote(name).replace("\\", "/").lower(): name for name in self._archive.names}
        self._nodes = 0

    def main(self) -> "Part":
        starts = [r.target for r in self.relations_of("").values() if r.kind == "officeDocument"]
        if not starts:
            what = "an OpenDocument file" if "content.xml" in self._names else "some other zip file"
            raise TieoutError(f"is {what}, whatever its name says; save it as {self._kind}")
        part = Part(self, starts[0])
        if (kind := _KINDS.get(name_of(part.root), "another format")) != self._kind:
            raise TieoutError(f"is {kind}, whatever its name says; correct its extension")
        return part

    def relations_of(self, part: str) -> dict[str, Relation]:
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for entry in self.parse(listing) if listing.lower() in self._names else ():
            target = value(entry, "Target")
            if value(entry, "TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")
            found[value(entry, "Id")] = Relation(value(entry, "Type").rpartition("/")[2], target)
        return found

    def parse(self, part: str) -> Element:
        if part.lower() not in self._names:
            raise self.damaged(f"{part[:100]} is missing")
        data = self._archive.read(self._names[part.lower()])
        self._nodes += data.count(b"<") - data.count(b"</") + data.count(b"=")
        if self._nodes > MOST_NODES:
            raise TieoutError(f"the {self._kind} file has more than the limit of {MOST_NODES:,} XML nodes")
        # Without the NULs, it is found in UTF-16 too.
        if b"<!DOCTYPE" in data.replace(b"\0", b""):
            raise TieoutError(f"{part[:100]} declares XML entities or a DTD, which {self._kind} forbids")
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            is_deep = "depth" in str(error)
            cause = "is nested past the limit of 256 levels" if is_deep else "is not valid XML"
            raise self.damaged(f"{part[:100]} {cause}") from error
        etree.strip_elements(root, etree.Entity)
        return root

    def damaged(self, cause: str) -> TieoutError:
        return TieoutError(f"the {self._kind} file is damaged: {cause}")


class Part:
    def __init__(self, package: Package, name: str) -> None:
        self.name = name
        self.root = package.parse(name)
        self._package = package

    @cached_property
    def _relations(self) -> dict[str, Relation]:
        return self._package.relations_of(self.name)

    def related(self, kind: str) -> Iterator["Part"]:
        targets = dict.fromkeys(r.target for r in self._relations.values() if r.kind == kind)
        return (Part(self._package, target) for target in targets)

    def target(self, element: Element | None, attribute: str = "id") -> str:
        """Return what an element points at, if anything."""
        for key, said in () if element is None else element.items():
            if str(key).endswith(f"relationships}}{attribute}") and said in self._relations:
                return self._relations[str(said)].target
        return ""

    def follow(self, element: Element, attribute: str = "id") -> "Part":
        if not (target := self.target(element, attribute)):
            raise self._package.damaged(f"{self.name[:100]} points at a part that is missing")
        return Part(self._package, target)
