"""Which numbers are claims, and what each is about."""
