"""Other people and other sites: following, blocking, and signing in through Google or Facebook."""
