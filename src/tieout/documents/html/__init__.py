"""HTML, as a page of its own or within Markdown."""
