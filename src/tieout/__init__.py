"""Ties every number in a document to the evidence behind it.

Only the names in `__all__` are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tieout.errors import SealError, TieoutError
from tieout.model.report import Claim, Evidence, Finding, Report, Scores, Skipped

__all__ = [
    "Benchmark",
    "Claim",
    "Context",
    "Evidence",
    "Finding",
    "InMemory",
    "NoEvidence",
    "Report",
    "Run",
    "Scores",
    "SealError",
    "Skipped",
    "SourceStore",
    "TieoutError",
    "audit",
    "bench",
    "check",
    "context",
    "evaluate",
    "report_schema",
    "run",
    "verify",
]

_HOMES = {
    "Benchmark": "measurements.bench.record",
    "Context": "sources.outcome",
    "InMemory": "in_memory",
    "NoEvidence": "sources.outcome",
    "Run": "model.run",
    "SourceStore": "sources.store",
    "audit": "measurements.auditing",
    "bench": "measurements.bench.timing",
    "check": "checking",
    "context": "sources.rewriting",
    "evaluate": "evaluation.evaluating",
    "report_schema": "schema",
    "run": "runs.recorder",
    "verify": "runs.record.verification",
}

if TYPE_CHECKING:
    from tieout.checking import check
    from tieout.evaluation.evaluating import evaluate
    from tieout.in_memory import InMemory
    from tieout.measurements.auditing import audit
    from tieout.measurements.bench.record import Benchmark
    from tieout.measurements.bench.timing import bench
    from tieout.model.run import Run
    from tieout.runs.record.verification import verify
    from tieout.runs.recorder import run
    from tieout.schema import report_schema
    from tieout.sources.outcome import Context, NoEvidence
    from tieout.sources.rewriting import context
    from tieout.sources.store import SourceStore
else:

    def __getattr__(name: str) -> object:
        # Each part loads on first use, so that `--help` is quick and the command can prepare for NumPy.
        if name in _HOMES:
            return getattr(import_module(f"tieout.{_HOMES[name]}"), name)
        raise AttributeError(f"module 'tieout' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
