"""Sets a project up: its configuration, and what its coding agents are told."""
