"""Chip accounts and the transfers between them. Knows nothing of cards or users."""
