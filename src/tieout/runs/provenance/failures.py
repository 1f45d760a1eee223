"""Tells how a command failed, and which experiments failed for good."""

import posixpath
import re
import signal

from tieout.runs.provenance.experiments import Experiments
from tieout.runs.provenance.history import Command
from tieout.runs.provenance.intake import INTERPRETERS, SHELLS, Intakes
from tieout.runs.provenance.work import COPIERS, LEAST_WORK_S
from tieout.runs.record.events import End

_NEVER_STARTED = (2, 126, 127)
"""The statuses of a wrong option, or of a program that was not found."""
_BROKEN_PIPE = 13
_TRACEBACK = b"Traceback (most recent call last)"
_LAST_WORDS = 100_000


class Failures:
    def __init__(self, intakes: Intakes, experiments: Experiments) -> None:
        self._intakes = intakes
        self._experiments = experiments
        self._timed_out = any(
            isinstance(e, End) and e.outcome == "timeout" for _, e in intakes.history.others
        )
        self.all_runs = [self]
        """A failure may be mended in any of these."""

    def ending(self, command: Command) -> str:
        """Say how a command ended, if not well."""
        end = command.exit
        if end is None or end.status == 0 or _lost_its_reader(command):
            return ""
        if end.stopped:
            return "was stopped at the time limit" if self._timed_out else ""
        if end.status > 0:
            return f"exited with status {end.status}"
        names = {int(number): number.name for number in signal.Signals}
        return f"was killed by {names.get(-end.status, f'signal {-end.status}')}"

    def trouble(self, command: Command) -> str:
        """Say how a command failed, also if it went on afterwards."""
        swallowed = not self.ending(command) and _TRACEBACK in _last_words(command)
        is_own = swallowed and not command.replies and command.tool not in COPIERS and not command.children
        return "caught an exception" if is_own and not _lost_its_reader(command) else self.ending(command)

    def was_mended(self, failed: Command) -> bool:
        """Tell whether it later ran well, here or in another run, with its code changed or not."""
        was_miscalled = (
            failed.exit and failed.exit.status in _NEVER_STARTED
        ) or b"No such file" in _last_words(failed)
        program, values, lines = self._program(failed), self._values(failed), self._lines(failed)
        return any(
            later.time > failed.time
            and later.exit
            and later.exit.status == 0
            and (run._program(later) == program or 2 * len(lines & run._lines(later)) > len(lines))
            and (was_miscalled or run._values(later) == values)
            and not run.trouble(later)
            for run in self.all_runs
            for later in run._intakes.history.commands
        )

    def unmended(self) -> list[Command]:
        """Return the innermost of those that failed and were never mended, since a failure is passed up."""
        failed = [c for c in self._intakes.history.commands if self._is_experiment(c) and self.trouble(c)]
        all_failed = set(failed)
        return [c for c in failed if all_failed.isdisjoint(c.descendants()) and not self.was_mended(c)]

    def _lines(self, command: Command) -> set[bytes]:
        """A script may be mended under another name."""
        scripts = self._intakes.of(command).scripts.values()
        return {
            line for text in list(scripts)[:1] for line in re.split(rb"[\n;]", text.content) if line.strip()
        }

    def _values(self, command: Command) -> list[str]:
        return [value or name for name, value in self._experiments.arguments(command)]

    def _program(self, command: Command) -> str:
        scripts = [path for path in self._intakes.of(command).scripts if path.startswith("/")]
        return posixpath.basename(scripts[0]) if scripts else command.tool

    def _is_experiment(self, command: Command) -> bool:
        """A search that finds nothing, or a line that probes for a package, is none. Nor is a test."""
        if not {"pytest", "unittest"}.isdisjoint(map(posixpath.basename, command.argv[:3])):
            return False
        has_file = any(path.startswith("/") for path in self._intakes.of(command).scripts)
        if command.tool in INTERPRETERS and has_file:
            return True
        is_first = command.pid == 1
        is_own_program = any(read.path == command.program and not read.library for read in command.reads)
        return is_first or is_own_program or (command.cpu_s >= LEAST_WORK_S and command.tool not in SHELLS)


def _last_words(command: Command) -> bytes:
    return b"".join(passage.content[-_LAST_WORDS:] for passage in command.passages.values())


def _lost_its_reader(command: Command) -> bool:
    """As under `| head`."""
    return bool(command.exit and command.exit.status == -_BROKEN_PIPE) or b"BrokenPipeError" in _last_words(
        command
    )
