"""A report together with what it was made from, for the review page, `explain` and `approve`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from tieout.examination import Examination
from tieout.model.report import Report
from tieout.policy.binding import Binding, binding_of
from tieout.policy.items import Item, open_items


@dataclass(frozen=True)
class Checked:
    report: Report
    examination: Examination
    """Its `statements` stand in the order of the report's claims."""
    command: Literal["check", "audit"] = "check"
    is_partial: bool = False
    """Some of the documents' numbers were left out, as older than a commit."""

    def with_report(self, report: Report) -> "Checked":
        return replace(self, report=report)

    @cached_property
    def items(self) -> list[Item]:
        """What a person has to decide."""
        return open_items(self.report, self.examination)

    @cached_property
    def binding(self) -> Binding:
        """Reads all the evidence again, to hash it."""
        return binding_of(self.examination)
