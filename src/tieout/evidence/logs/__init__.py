"""Free-form logs, from a few lines to gigabytes."""
