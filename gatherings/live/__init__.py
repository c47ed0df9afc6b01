"""A gathering's socket: its state, its chat and who is present."""
