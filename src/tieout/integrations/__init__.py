"""Thin shells that put tieout where people and agents work."""
