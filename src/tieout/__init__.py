"""Ties every number in a document to the evidence behind it.

Only the names in `__all__` are public.
"""

from tieout.checking import check
from tieout.errors import TieoutError
from tieout.model.report import Claim, Evidence, Finding, Report, Scores, Skipped

__all__ = ["Claim", "Evidence", "Finding", "Report", "Scores", "Skipped", "TieoutError", "check"]
