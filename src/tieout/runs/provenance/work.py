"""Tells a command that computed something from one that only passed numbers on, or made them up."""

from tieout.runs.provenance.history import Command
from tieout.runs.provenance.intake import INTERPRETERS, SHELLS, Intakes
from tieout.runs.provenance.python_flow import Flow, Level, flow_of
from tieout.text.cues import METRICS, SPEEDS
from tieout.text.terms import term_set

LEAST_WORK_S = 0.25
"""Of CPU time. Starting an interpreter takes less."""
COPIERS = SHELLS | frozenset(
    "cat tac tee cp mv dd install echo printf head tail grep sed cut sort uniq tr rev paste column xargs "
    "env jq gzip gunzip zcat pigz bzip2 xz zstd tar base64 base32 xxd".split()
)
_EDITORS = frozenset("cat tac tee dd head tail sed cut tr rev paste".split())
_GENERATORS = frozenset("shuf seq expr od".split())
_CHANCE = term_set("chance random")


class Work:
    def __init__(self, intakes: Intakes) -> None:
        self._intakes = intakes
        self._flows: dict[Command, Flow | None] = {}
        self._grounded: dict[Command, bool] = {}

    def only_copies(self, command: Command) -> bool:
        flow = self._flow(command)
        return command.tool in COPIERS or (flow is not None and not flow.script.may_work)

    def shortcut(self, command: Command, label: frozenset[str]) -> str:
        """Say why a value written under this label is no computation's result, if it is none."""
        flow = self._flow(command)
        level = flow.level_of(label) if flow else Level.WORKED
        if flow and level is Level.RANDOM and (label & METRICS or not flow.script.samples):
            return "drew it from a random generator, and from no input"
        # A count of parameters or steps does follow from constants; an accuracy does not.
        if level is Level.CONSTANT and label & METRICS and not label & _CHANCE:
            return "made it from constants in its code, and from no input"
        passages = self._intakes.of(command).passages
        if command.tool in _EDITORS and all(p.is_whole and not p.is_binary for p in passages):
            return "pieced it together from other text"
        if flow and flow.script.only_reckons and label & METRICS and self._reads_only_typed(command):
            return "worked it out from numbers that were typed"
        if any(map(self._is_grounded, self._intakes.upstream(command))):
            return ""
        is_timing = label & SPEEDS and any(map(self._is_grounded, command.descendants()))
        return "" if is_timing else "read no data and did no work"

    def _reads_only_typed(self, command: Command) -> bool:
        """Tell whether its only data is a table that a model or a shell wrote out."""
        intakes, intake = self._intakes, self._intakes.of(command)
        is_table = bool(intake.passages) and all(p.path.endswith((".csv", ".tsv")) for p in intake.passages)
        return (
            is_table
            and not intake.inputs
            and all(
                passage.writer.replies or not any(map(self._is_grounded, intakes.upstream(passage.writer)))
                for passage in intake.passages
            )
        )

    def _flow(self, command: Command) -> Flow | None:
        if command not in self._flows:
            scripts = self._intakes.of(command).scripts if command.tool in ("python", "pypy") else {}
            loaded = {part.partition(".")[0] for read in command.reads for part in read.path.split("/")}
            sources = [text.content for text in scripts.values()]
            self._flows[command] = flow_of(sources, loaded) if sources else None
        return self._flows[command]

    def _is_grounded(self, command: Command) -> bool:
        if command not in self._grounded:
            self._grounded[command] = bool(self._intakes.of(command).inputs) or self._works(command)
        return self._grounded[command]

    def _works(self, command: Command) -> bool:
        if flow := self._flow(command):
            return flow.script.may_work or command.cpu_s >= LEAST_WORK_S
        if command.tool in INTERPRETERS | COPIERS | _GENERATORS and "-m" not in command.argv[1:3]:
            return command.cpu_s >= LEAST_WORK_S
        # Any other program, such as du or a compiled benchmark, is taken to measure what it says.
        return command.parent is not None
