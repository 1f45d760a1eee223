"""A server for the Model Context Protocol, with which an agent checks its own numbers."""
