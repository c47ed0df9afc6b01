"""The front page, and the feed that keeps it current."""
