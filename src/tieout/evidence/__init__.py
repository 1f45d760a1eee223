"""One reader per evidence format, giving observations."""
