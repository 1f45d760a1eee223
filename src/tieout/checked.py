"""A report together with what it was made from, for the review page, `explain` and `approve`."""

from dataclasses import dataclass
from functools import cached_property

from tieout.examination import Examination
from tieout.model.report import Report
from tieout.policy.binding import Binding, binding_of
from tieout.policy.items import Item, open_items


@dataclass(frozen=True)
class Checked:
    report: Report
    examination: Examination
    """Its `statements` stand in the order of the report's claims."""

    @cached_property
    def items(self) -> list[Item]:
        """What a person has to decide."""
        return open_items(self.report, self.examination)

    @cached_property
    def binding(self) -> Binding:
        """Reads all the evidence again, to hash it."""
        return binding_of(self.examination)
