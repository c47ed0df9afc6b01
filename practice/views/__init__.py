"""The pages for playing alone."""
