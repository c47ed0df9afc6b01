"""What HTTP serves, and what any client is shown."""
