"""The LaTeX reader: tokens, macro expansion, then text and tables."""
