"""Settings, URLs, processes, the staff dashboard, and whatever needs several apps."""
