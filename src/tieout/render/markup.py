"""The one way in which text enters a page's markup."""

from html import escape

from tieout.render.text import printable


def text(untrusted: str) -> str:
    """Safe between tags, and in an attribute's quotes."""
    return escape(printable(untrusted))
