"""Settings, URLs, processes, the staff dashboard, and whatever needs several apps."""

import plumbing.old_paths  # noqa: F401
