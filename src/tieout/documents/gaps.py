"""What a reader leaves unread, for the report's `skipped`."""

from tieout.model.document import Span
from tieout.model.report import Skipped

IMAGE = "figure: numbers in images are not read"
DRAWING = "figure: numbers in drawings are not read"
CODE = "numbers in source code are not claims"


def place_of(span: Span) -> str:
    return span.position.locator or f"line {span.position.line}"


def skipped_in(name: str, gaps: list[tuple[str, str]]) -> tuple[Skipped, ...]:
    """Each gap is a locator, which may be empty, and a reason."""
    return tuple(
        Skipped(source=name, reason=f"{place}: {reason}" if place else reason)
        for place, reason in dict.fromkeys(gaps)
    )
