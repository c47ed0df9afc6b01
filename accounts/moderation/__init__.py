"""Reports, and what staff may do about them."""
