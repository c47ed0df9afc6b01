"""Keeping a site sound, and telling whether it is."""
