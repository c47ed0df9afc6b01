"""The staff dashboard."""
