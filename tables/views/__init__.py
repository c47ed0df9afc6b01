"""The pages of tables, replays and rules."""
