"""Parses JSON, YAML and printed Python values into plain data, keeping numbers as they are spelled."""

import ast
import json
import re
import warnings
from collections.abc import Iterable
from typing import Any

from tieout.patterns import lazy_regex

DEEPEST = 100
MOST_ALIASED = 200_000
"""Characters that the aliases of a YAML file may add to it, or as many as it has if that is more."""


class Literal(str):
    """A number as the file spells it."""

    __slots__ = ()


JSON = json.JSONDecoder(parse_float=Literal, parse_int=Literal, parse_constant=Literal, strict=False)

_WRAPPED_NUMBER = lazy_regex(r"\b(?:np\.\w+|tensor|array)\((\[[^()\[\]]*\]|[^(),]*)(?:,[^()]*)?\)")
_NOT_FINITE = lazy_regex(r"(?<=[\s:\[,])-?(?:nan|inf)\b")
_LONGEST_PRINTED = 200_000
_YAML_NUMBER = lazy_regex(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)


def parse_printed(text: str) -> Any:
    """Return the dict or list that a program printed, or None if the text is not one."""
    try:
        return JSON.decode(text)
    except (ValueError, RecursionError):
        pass
    if len(text) > _LONGEST_PRINTED:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            data = ast.literal_eval(_NOT_FINITE.sub("None", _WRAPPED_NUMBER.sub(r"\1", text)))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    return data if isinstance(data, dict | list) else None


def parse_yaml(text: str) -> list[Any]:
    """Return the documents of a YAML file. Nothing is constructed, so any tag is safe."""
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    converted: dict[int, Any] = {}

    def plain(node: yaml.Node) -> Any:
        if isinstance(node, yaml.ScalarNode):
            if node.tag.endswith(":bool"):
                return node.value.lower() in ("true", "yes", "on")
            digits = node.value.replace("_", "") if node.tag.endswith((":int", ":float")) else node.value
            return Literal(digits) if _YAML_NUMBER.fullmatch(digits) else node.value
        if id(node) not in converted:
            converted[id(node)] = None  # what an alias to an enclosing node gets
            if isinstance(node, yaml.MappingNode):
                pairs = ((key.value, value) for key, value in node.value if isinstance(key, yaml.ScalarNode))
                converted[id(node)] = {key: plain(value) for key, value in pairs}
            else:
                converted[id(node)] = [plain(item) for item in node.value]
        return converted[id(node)]

    try:
        _check_extent(yaml.parse(text, Loader=loader), max(MOST_ALIASED, len(text)))
        return [plain(node) for node in list(yaml.compose_all(text, Loader=loader))]
    except yaml.YAMLError as error:
        raise ValueError(
            " ".join(str(error).replace('in "<unicode string>",', "at").split())[:200]
        ) from error


def _check_extent(events: Iterable[Any], most_aliased: int) -> None:
    """Refuse nesting that would overflow libyaml's stack, and aliases that multiply each other."""
    import yaml

    size = aliased = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in events:
        if isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value)
            size += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            added = sizes.get(event.anchor, 0)
            size, aliased = size + added, aliased + added
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = size - start
        if len(opened) > DEEPEST:
            raise ValueError(f"nested deeper than {DEEPEST} levels")
        if aliased > most_aliased:
            raise ValueError(f"its aliases repeat more than {most_aliased:,} characters")
