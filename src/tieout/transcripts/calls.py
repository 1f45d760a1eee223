"""What a tool call did, and what its command or arguments say of whose its results are."""

import re
import shlex
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import PurePosixPath
from typing import Any

from tieout.evidence.facets import is_name, name_facets
from tieout.model.observation import Facet, FacetKind
from tieout.runs.provenance.intake import INTERPRETERS
from tieout.runs.provenance.work import COPIERS
from tieout.sources.fields import plain_name
from tieout.sources.messages import request_of
from tieout.text.grids import is_numeric
from tieout.transcripts import shell
from tieout.transcripts.turns import as_text, leaves

_SPEAKING = re.compile(
    r"task|.*agents?|think(?:ing|tool)?|sequentialthinking|finalanswer|submit|todo(?:write|read)|updateplan|"
    r"exitplanmode|(?:transferto|handoff|delegate|summari[sz]e).*|conductresearch|ask(?:llm|model|question).*"
)
_READING = re.compile(r"read|view|open|cat|grep|(?:read|view|open|get)(?:text)?file(?:contents?)?")
_WRITING = re.compile(r"(?:multi|notebook)?edit|write|applypatch(?:call)?|(?:write|edit|create|save)file")
_EDITS = ("create", "str_replace", "insert")
_PATHS = ("filepath", "path", "file", "filename", "notebookpath")
_COMMANDS = ("command", "commands", "cmd")
_UNTELLING = frozenset("description timeout timeoutms justification workdir cwd limit offset".split())
_PATCHED = re.compile(r"^\*\*\* (?:Add|Update) File: (.+)$", re.MULTILINE)
_FILE = re.compile(r"[^\s$*?]*[^\W\d][\w-]*\.[A-Za-z]\w{0,7}")
_VIEWERS = COPIERS | {"rg", "nl", "less", "bat", "Get-Content", "type"}
_PRINTERS = ("echo", "printf", "jq", "xargs", "base64", "rev", "tr")
_LONGEST_NAME = 60


class Action(Enum):
    SPEAKS = auto()
    """It hands back a model's words: its own, or a sub-agent's."""
    WRITES = auto()
    READS = auto()
    RUNS = auto()
    OTHER = auto()


class Call:
    def __init__(self, tool: str, arguments: Any, is_agent: bool = False) -> None:
        self.tool = tool
        self.arguments = arguments if isinstance(arguments, dict) else {"input": arguments}
        self.text = as_text(self.arguments)
        self.request = request_of({"name": tool, "arguments": self.arguments})
        self._plain = plain_name(re.split(r"__|\.", tool)[-1])  # without the name of its server
        self._named = {plain_name(key): value for key, value in self.arguments.items()}
        self._path = next((v for key in _PATHS if isinstance(v := self._named.get(key), str)), "")
        self._line = "" if self._path else _command_line(self._named)
        self._commands, self.programs = shell.parse(self._line)
        self._workers = [command for command in self._commands if command.program not in _VIEWERS]
        if isinstance(code := self._named.get("code"), str):
            self.programs.append(code)
        self.action = Action.SPEAKS if is_agent else self._action()

    def _action(self) -> Action:
        # Claude Code's WebFetch returns a small model's answer to the prompt, not the page.
        if _SPEAKING.fullmatch(self._plain) or (self._plain == "webfetch" and "prompt" in self._named):
            return Action.SPEAKS
        if _WRITING.fullmatch(self._plain) or self._named.get("command") in _EDITS:
            return Action.WRITES
        if self._line or self.programs:
            return Action.RUNS if self._workers or not self._line else Action.READS
        is_reading = _READING.fullmatch(self._plain) or self._named.get("command") == "view"
        return Action.READS if is_reading and not self.request.url else Action.OTHER

    @property
    def name(self) -> str:
        """For a locator: enough to recognise the call by."""
        told = self._line or self._path or ", ".join(text for _, text in leaves(self.arguments))
        name = " ".join(f"{self.tool}: {told[:200]}".strip(": ").split())
        return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"

    @property
    def is_tieout(self) -> bool:
        """Its own reports quote the document, wrong numbers included."""
        words = ((c.program, *c.arguments[:3]) for c in self._commands)
        is_run = any("tieout" in w and not {"check", "audit", "explain"}.isdisjoint(w) for w in words)
        return is_run or ("tieout" in self.tool and self._plain != "context")

    @property
    def only_looks(self) -> bool:
        """A search for a figure finds the lines or pages that have it, which is no echo."""
        if self.action is Action.OTHER:
            return bool(self.request.query) and "search" in self._plain
        prints = self.programs or any(map(_prints_its_arguments, self._commands))
        return self.action is Action.READS and not prints

    @property
    def shown(self) -> list[PurePosixPath]:
        """The files whose text it gives."""
        if self.action is not Action.READS:
            return []
        words = [word for c in self._commands for word in c.arguments if word not in c.outputs]
        return [*map(posix_path, [self._path] if self._path else filter(_FILE.fullmatch, words))]

    @property
    def written(self) -> list[PurePosixPath]:
        paths = [self._path] if self.action is Action.WRITES and self._path else []
        paths += [*_PATCHED.findall(self.text), *(path for c in self._commands for path in c.outputs)]
        return [posix_path(path) for path in paths if path != "/dev/null"]

    @property
    def contents(self) -> str:
        """The whole text of the one file that it writes, if it has that."""
        whole = self._named.get("content") or self._named.get("filetext")
        if self.action is Action.WRITES and isinstance(whole, str):
            return whole
        if self.text.count("*** Add File: ") == len(self.written) == 1:
            return "\n".join(line[1:] for line in self.text.split("\n") if line.startswith("+"))
        return self.programs[0] if len(self.programs) == 1 and self._commands[:1] != self._workers[:1] else ""

    @property
    def measure(self) -> str:
        """What a bare number is: `get_accuracy` says so, `Bash` does not."""
        if self.action is Action.OTHER:
            return self.tool
        return self.shown[0].stem if len(self.shown) == 1 else ""

    def facets(self) -> tuple[Facet, ...]:
        if self.action is Action.READS:
            return _shared([[*_file_facets(path)] for path in self.shown])
        if self.action is Action.RUNS:
            return _shared([[*_command_facets(command)] for command in self._workers])
        named = [(key, text) for key, text in leaves(self.arguments) if plain_name(key) not in _UNTELLING]
        keys = [key for key, _ in named]
        told = (facet for key, text in named if keys.count(key) == 1 for facet in _facets(key, text))
        return (*([Facet("tool", self.tool)] if self.tool else []), *told)


def posix_path(text: str) -> PurePosixPath:
    return PurePosixPath(text.strip().replace("\\", "/"))


def _command_line(named: dict[str, Any]) -> str:
    if isinstance(words := named.get("command"), list):
        return shlex.join(map(str, words))
    return "\n".join(text for key in _COMMANDS for _, text in leaves(named.get(key)))


def _prints_its_arguments(command: shell.Command) -> bool:
    if command.program == "sed":
        return any(re.search(r"s\W.*\W.*\W|[aic]\\", word) for word in command.arguments)
    return command.program in _PRINTERS or "<<<" in command.arguments


def _shared(each: list[list[Facet]]) -> tuple[Facet, ...]:
    """The output of several commands or files is one text, so only what all of them say holds for it."""
    return tuple(facet for facet in each[0] if all(facet in other for other in each)) if each else ()


def _file_facets(path: PurePosixPath) -> Iterator[Facet]:
    for depth, name in enumerate(reversed(path.parent.parts[-2:])):
        yield from name_facets(f"folder {depth}", name) if name.strip("/.") else ()
    yield from name_facets("file", path.stem)


def _command_facets(command: shell.Command) -> Iterator[Facet]:
    if command.program not in INTERPRETERS:
        yield Facet("script", posix_path(command.program).stem)
    option = ""
    for word in [*command.variables, *command.arguments, "-"]:
        if re.match(r"--?[A-Za-z]|\w[\w.]*=|-$", word):
            yield from _facets("argument", option) if len(option) > 1 else ()
            option, has_value, word = word.lstrip("-").partition("=")
            if not has_value:
                continue
        if _FILE.fullmatch(word) and not option and command.program in INTERPRETERS:
            yield from name_facets("script", posix_path(word).stem)
        else:
            yield from _facets(option or "argument", word)
        option = ""


def _facets(key: str, value: str) -> Iterator[Facet]:
    if not is_name(value) or "$" in value or value in ("True", "False"):
        return
    if is_numeric(value):
        yield Facet(key.lower(), value, FacetKind.PARAMETER)
    else:
        yield from name_facets(key, posix_path(value).stem if _FILE.fullmatch(value) else value)
