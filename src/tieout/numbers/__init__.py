"""The one grammar for numbers, units and rounding, and the bulk scanner."""
