"""The lobby, seats, live play, the clock and settlement."""

import plumbing.old_paths  # noqa: F401
