"""One reader per document format, giving blocks and tables with source positions."""
