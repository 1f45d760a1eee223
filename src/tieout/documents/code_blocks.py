"""Tells the output that an author pasted, whose numbers are claims, from source code."""

import re

_OUTPUT_LANGUAGES = frozenset(
    ["", *"text txt plain plaintext console output log logs terminal markdown md none shell-session".split()]
)
_SOURCE_CODE = re.compile(
    r"^[ \t]*+(?:def |class \w+[:(]|import |from \S+ import|for \w.*[:{]$|return |function |fn |#include|"
    r"(?:let|const|var) |Algorithm\b)|[;{][ \t]*+$",
    re.MULTILINE,
)
_COMMAND = re.compile(r" --?[a-z][\w-]*(?:[ =]|$)| \\$|; (?:do|then)$|^(?:python3?|pip|bash|cd|git|export) ")
_SHELL = re.compile(rf"{_COMMAND.pattern}|^(?:#|--?[a-z]|[A-Z_][A-Z\d_]*=)|^\D*$")


def is_output(language: str, body: str) -> bool:
    return language in _OUTPUT_LANGUAGES and not _SOURCE_CODE.search(body)


def is_printed_output(body: str) -> bool:
    """Print has lost the language of a block. A session has output between its commands, and is read."""
    lines = [line.strip() for line in body.splitlines() if line.strip()]
    is_script = all(_SHELL.search(line) for line in lines) and any(map(_COMMAND.search, lines))
    return is_output("", body) and not is_script
