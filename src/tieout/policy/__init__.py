"""Scores and the decision."""
