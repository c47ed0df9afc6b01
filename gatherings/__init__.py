"""One lasting link for a group: its members, rounds and standings."""
