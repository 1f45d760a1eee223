"""Reads `tieout.toml`, or `[tool.tieout]` in `pyproject.toml`, and says what is wrong with it."""

import posixpath
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Any, get_args

import msgspec
from msgspec import Struct

from tieout.errors import TieoutError
from tieout.policy.configuration import (
    VERIFYING,
    VERSION,
    ApprovalOptions,
    AuditOptions,
    CheckOptions,
    Configuration,
    DeclaredMeasurement,
    DeclaredTolerance,
    DeclaredWaiver,
    Pattern,
    Setting,
)
from tieout.text.decoding import decode
from tieout.text.terms import terms

OWN, SHARED = "tieout.toml", "pyproject.toml"
MOST_ALIASES = 1_000
_LARGEST = 1_000_000


def configuration_in(folder: Path) -> tuple[Path, Configuration] | None:
    """Return None if the folder has none."""
    own, shared = folder / OWN, folder / SHARED
    if own.is_symlink() or own.exists():
        return own, _converted(_parsed(_text_of(own), own), own)
    if not shared.is_file() or "tieout" not in (text := _text_of(shared)):
        return None
    table = _own_table(_parsed(text, shared))
    return None if table is None else (shared, _converted(table, shared))


def read_configuration(path: Path) -> Configuration:
    """Read a file that the user named."""
    if not path.exists():
        raise TieoutError(f"{path}: no such file")
    data = _parsed(_text_of(path.resolve() if path.is_symlink() else path), path)
    table = _own_table(data)
    if table is None and path.name == SHARED:
        raise TieoutError(f"{path}: has no [tool.tieout]")
    return _converted(data if table is None else table, path)


def _own_table(data: dict[str, Any]) -> object:
    tools = data.get("tool")
    return tools.get("tieout") if isinstance(tools, dict) else None


def _text_of(path: Path) -> str:
    # An error would quote from whatever a link leads to.
    if not path.is_file() or not path.resolve().is_relative_to(path.parent.resolve()):
        raise TieoutError(f"{path}: is not a regular file in its own folder")
    if path.stat().st_size > _LARGEST:
        raise TieoutError(f"{path}: is larger than the limit of {_LARGEST // 10**6} MB for a configuration")
    try:
        return decode(path.read_bytes())
    except UnicodeDecodeError as error:
        raise TieoutError(f"{path}: is not UTF-8 text (byte {error.start}); save it as UTF-8") from error


def _parsed(text: str, path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TieoutError(f"{path}: is not valid TOML: {error}") from error


def _converted(data: object, path: Path) -> Configuration:
    try:
        if isinstance(data, dict) and isinstance(data.get("version"), int) and data["version"] != VERSION:
            raise ValueError(f"version is {data['version']!r}, and this tieout reads version {VERSION}")
        _refuse_unknown_keys(data, "")
        if isinstance(data, dict):
            _refuse_unknown_values(data)
        found = msgspec.convert(data, Configuration, dec_hook=_pattern)
        _refuse_empty_names(found)
        return found
    except (ValueError, msgspec.ValidationError) as error:
        message = str(error).replace(r"`str` matching regex '\\S'", "a text that is not empty")
        raise TieoutError(f"{path}: {message.replace('`$.', '`')}") from error


def _pattern(_: type, value: object) -> Pattern:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError("Expected a path")
    path = posixpath.normpath(value.replace("\\", "/"))
    if PureWindowsPath(path).anchor or path.partition("/")[0] == "..":
        raise ValueError(f"{value} is outside the configuration's folder")
    if path.count("*") > 8:
        raise ValueError(f"{value} has too many wildcards")
    return Pattern(path)


_TABLES: dict[str, type[Struct]] = {
    "": Configuration,
    "audit": AuditOptions,
    "measurement": DeclaredMeasurement,
    "waiver": DeclaredWaiver,
    "check": CheckOptions,
    "tolerance_for": DeclaredTolerance,
    "approval": ApprovalOptions,
}


def _refuse_unknown_keys(data: object, table: str) -> None:
    for entry in data if isinstance(data, list) else [data]:
        for key, value in entry.items() if isinstance(entry, dict) else ():
            if key not in _TABLES[table].__struct_fields__:
                raise ValueError(
                    f"unknown key `{key}`{f' in [{table}]' if table else ''}; {_advice(key, table)}"
                )
            if key in _TABLES:
                _refuse_unknown_keys(value, key)


def _advice(key: str, table: str) -> str:
    import difflib

    for likeness in (1.0, 0.7):  # a key in the wrong table, before a misspelt one
        for other in (table, *_TABLES):
            if close := difflib.get_close_matches(key, _TABLES[other].__struct_fields__, 1, likeness):
                where = "" if other == table else f" in [{other}]" if other else " at the top"
                return f"did you mean `{close[0]}`{where}?"
    return f"the keys are {', '.join(_TABLES[table].__struct_fields__)}"


def _refuse_unknown_values(data: dict[str, Any]) -> None:
    rules, origins = data.get("rules"), data.get("origins")
    for rule, setting in rules.items() if isinstance(rules, dict) else ():
        _refuse_unknown_rule(rule)
        if setting not in get_args(Setting):
            advice = suggestion(str(setting), get_args(Setting))
            raise ValueError(f"`{rule}` in [rules] cannot be {setting!r}; {advice}")
    for origin in origins if isinstance(origins, list) else ():
        if origin == "generated":
            raise ValueError("`origins` cannot hold `generated`: what a model typed never verifies a result")
        if origin not in VERIFYING:
            raise ValueError(f"unknown origin `{origin}`; {suggestion(str(origin), VERIFYING)}")


def _refuse_unknown_rule(rule: str) -> None:
    from tieout.rules.catalogue import configurable_rules, explanations

    if rule in configurable_rules():
        return
    if rule in explanations():
        kind = "a rule whose severity is fixed" if explanations()[rule].fixed else "a verdict, not a rule"
        raise ValueError(f"`{rule}` in [rules] is {kind}")
    if rule in Configuration.__struct_fields__:
        raise ValueError(f"unknown rule `{rule}` in [rules]; did you mean `{rule}` at the top?")
    raise ValueError(f"unknown rule `{rule}` in [rules]; {suggestion(rule, configurable_rules())}")


def _refuse_empty_names(found: Configuration) -> None:
    if len(found.aliases) > MOST_ALIASES:
        raise ValueError(f"[aliases] has more than the limit of {MOST_ALIASES:,} names")
    metrics = (entry.metric for entry in found.tolerance_for if entry.metric)
    for name in (*found.aliases.values(), *metrics):
        if not terms(name):
            raise ValueError(f"`{name}` has no word that could tell one value from another")
    if blank := [name for name in found.aliases if not any(map(str.isalnum, name))]:
        raise ValueError(f"`{blank[0]}` in [aliases] is no name")


def suggestion(given: str, known: Iterable[str]) -> str:
    import difflib

    choices = list(known)
    close = difflib.get_close_matches(given.lower(), choices, 1)
    return f"did you mean `{close[0]}`?" if close else f"the choices are {', '.join(choices)}"
