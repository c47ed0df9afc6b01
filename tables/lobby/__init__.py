"""The first page, and the ways from it to a seat."""
