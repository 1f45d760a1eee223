"""Readers of the formats that are not text: workbooks, Parquet, NumPy arrays and SQLite."""
