"""A first deal with a guide: scripted, and played through the real steps."""
