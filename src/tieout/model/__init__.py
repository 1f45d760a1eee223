"""Immutable data that every other package shares."""
