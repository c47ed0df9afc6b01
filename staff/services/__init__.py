"""What staff do. Each action writes a line of the staff log."""
