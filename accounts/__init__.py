"""Users, guests and sign-up."""

import plumbing.old_paths  # noqa: F401
