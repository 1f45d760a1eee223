"""A trace's events, arranged by who did what."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from tieout.runs.record import events
from tieout.runs.record.events import OUTSIDE, AnyEvent, Exit, Keep, Read, Reply, Write

_LONGEST_NAME = 120


@dataclass(eq=False)
class Command:
    """One program from its start to its end, with the copies that it forked of itself."""

    pid: int
    parent: "Command | None"
    argv: list[str]
    began: int = 0
    time: float = 0.0
    cwd: str = ""
    program: str = ""
    env: dict[str, str] = field(default_factory=dict)
    stdin: int = 0
    exit: Exit | None = None
    cpu_s: float = 0.0
    reads: list[Read] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    passages: dict[int, "Passage"] = field(default_factory=dict)
    children: list["Command"] = field(default_factory=list)
    run: str = ""
    """Named where there are several."""

    @property
    def name(self) -> str:
        line = " ".join(shlex.join(self.argv).split())
        line = line[:_LONGEST_NAME] + "…" * (len(line) > _LONGEST_NAME)
        return f"process {self.pid}{f' of {self.run}' * bool(self.run)} ({line})"

    @cached_property
    def tool(self) -> str:
        """The program's name, without a version: python for /usr/bin/python3.11."""
        name = PurePosixPath(self.program).name
        if name in ("busybox", "coreutils") and self.argv:
            name = PurePosixPath(self.argv[0]).name
        return re.sub(r"(?<=[a-z])(?<!base)[\d.]+t?$", "", name)

    def descendants(self) -> Iterator["Command"]:
        pending = self.children[::-1]
        while pending:
            yield (command := pending.pop())
            pending += command.children[::-1]


@dataclass(eq=False)
class Passage:
    """All that one command wrote to one file or pipe."""

    writer: Command
    writes: list[Write] = field(default_factory=list)

    @property
    def path(self) -> str:
        return self.writes[-1].path

    @property
    def is_pipe(self) -> bool:
        return self.path.startswith(("pipe:", "socket:"))

    @property
    def is_whole(self) -> bool:
        return all(write.text is not None or write.data is not None for write in self.writes)

    @cached_property
    def content(self) -> bytes:
        return b"".join(write.content or b"" for write in self.writes)

    @property
    def is_binary(self) -> bool:
        return b"\0" in self.content[:4096] or not self.content


class History:
    def __init__(self, trace: Iterable[AnyEvent]) -> None:
        self.outside = Command(OUTSIDE, None, ["standard input"])
        self.commands: list[Command] = []
        self.passages: defaultdict[int, list[Passage]] = defaultdict(list)
        """By file."""
        self.others: list[tuple[Command, AnyEvent]] = []
        """The events that are not held by a command."""
        self.keeps: defaultdict[str, list[Keep]] = defaultdict(list)
        """The earlier versions of each path, in order."""
        self.outputs: dict[str, int] = {}
        """The file that stands at each path in the end."""
        self._current = {OUTSIDE: self.outside}
        for event in trace:
            self._add(event, self._current.get(event.pid, self.outside))

    def _add(self, event: AnyEvent, command: Command) -> None:
        match event:
            case Write():
                if event.file not in command.passages:
                    command.passages[event.file] = Passage(command)
                    self.passages[event.file].append(command.passages[event.file])
                command.passages[event.file].writes.append(event)
            case Read():
                command.reads.append(event)
            case events.Fork():
                self._current[event.pid] = self._current.get(event.parent, self.outside)
            case events.Exec():
                self._begin(event, command)
            case Exit():
                command.cpu_s += event.cpu_s
                command.exit = event if event.pid == command.pid else command.exit
            case Reply():
                command.replies.append(event)
            case _:
                self.others.append((command, event))
                if isinstance(event, Keep):
                    self.keeps[event.path].append(event)
                elif isinstance(event, events.Output):
                    self.outputs[event.path] = event.file

    def _begin(self, event: events.Exec, starter: Command) -> None:
        command = Command(
            event.pid, starter, event.argv, event.n, event.time, event.cwd, event.program, stdin=event.stdin
        )
        command.env = starter.env | event.env if event.env else starter.env
        starter.children.append(command)
        self.commands.append(command)
        self._current[event.pid] = command
