"""Playing alone: the guided deal."""
