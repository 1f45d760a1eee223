"""PDF, whose paragraphs and tables must be rebuilt from where the characters stand."""
