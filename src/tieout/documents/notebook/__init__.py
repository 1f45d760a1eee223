"""Jupyter notebooks: their prose is the document, and their outputs are its evidence."""
