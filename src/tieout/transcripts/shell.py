"""Reads a command line for the programs that it runs and what it tells them. Nothing is run."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tieout.runs.provenance.intake import INTERPRETERS, SHELLS

_HERE_DOCUMENT = re.compile(
    r"""<<-?[ \t]*(["']?)(\w+)\1([^\n]*)\n(.*?)(?:^[ \t]*\2[ \t]*$|\Z)""", re.DOTALL | re.MULTILINE
)
_DESCRIPTOR = re.compile(r"(?<!\S)\d?>&\d|(?<!\S)\d(?=>)")
_ASSIGNMENT = re.compile(r"\w+=")
_PREFIXES = frozenset("time sudo nice nohup env exec do then else if while ! { uv poetry run timeout".split())
_IDLE = frozenset("cd pushd popd export source . set for done fi } mkdir sleep wait true rm chmod".split())
_LONGEST_LINE = 20_000
"""Characters, here-documents aside. The lexer takes one at a time."""


class Command(NamedTuple):
    program: str
    arguments: list[str]
    variables: list[str]
    outputs: list[str]
    """The files that it is redirected to."""


class Line(NamedTuple):
    commands: list[Command]
    programs: list[str]
    """The code that it holds: here-documents, and what follows `-c`."""


def parse(line: str) -> Line:
    programs = [match[4] for match in _HERE_DOCUMENT.finditer(line)]
    line = _DESCRIPTOR.sub(" ", _HERE_DOCUMENT.sub(r"\3", line).replace("\\\n", " "))
    commands = []
    for command in filter(None, map(_command, _split(line[:_LONGEST_LINE]))):
        flags = [at for at, word in enumerate(command.arguments[:-1]) if word in ("-c", "-lc", "-e")]
        if not flags or command.program not in INTERPRETERS:
            commands.append(command)
        elif command.program in SHELLS:
            inner = parse(command.arguments[flags[0] + 1])
            commands += inner.commands
            programs += inner.programs
        else:
            programs.append(command.arguments[flags[0] + 1])
            commands.append(command._replace(arguments=command.arguments[flags[0] + 2 :]))
    return Line(commands, programs)


def _split(line: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(line, posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        tokens = [*lexer]
    except ValueError:  # an open quote, or another shell's syntax
        tokens = line.split()
    words: list[str] = []
    for token in [*tokens, ";"]:
        if token and not token.strip("();|&\n"):
            yield words
            words = []
        else:
            words.append(token)


def _command(words: list[str]) -> Command | None:
    outputs = [after for word, after in pairwise(words) if word in (">", ">>", "&>")]
    words = [word for word in words if word not in (">", ">>", "&>", "<", *outputs)]
    start = 0
    while start < len(words) and (
        words[start] in _PREFIXES or _ASSIGNMENT.match(words[start]) or words[start][:1].isdigit()
    ):
        start += 1
    if start == len(words) or words[start] in _IDLE or words[start].startswith("#"):
        return None
    program = re.sub(r"(?<=python)[\d.]+$", "", posixpath.basename(words[start]))
    arguments = words[start + 1 :]
    outputs += [word for word in arguments if program == "tee" and not word.startswith("-")]
    return Command(program, arguments, [word for word in words[:start] if _ASSIGNMENT.match(word)], outputs)
