"""A table in a web process: its room, and the writer that commits its moves."""
