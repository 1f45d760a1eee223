"""The exception that callers catch."""


class TieoutError(Exception):
    """tieout could not do its job. The message is one line that names the cause."""
