"""Claims and observations in, verdicts out. Nothing here reads or writes a file."""
