"""Ties every number in a document to the evidence behind it.

Only the names in `__all__` are public.
"""

from typing import TYPE_CHECKING

from tieout.errors import TieoutError
from tieout.model.report import Claim, Evidence, Finding, Report, Scores, Skipped

__all__ = ["Claim", "Evidence", "Finding", "Report", "Scores", "Skipped", "TieoutError", "check"]

if TYPE_CHECKING:
    from tieout.checking import check
else:

    def __getattr__(name: str) -> object:
        # The engine loads on first use, so that `--help` is quick and the command can prepare for NumPy.
        if name == "check":
            from tieout.checking import check

            return check
        raise AttributeError(f"module 'tieout' has no attribute {name!r}")
