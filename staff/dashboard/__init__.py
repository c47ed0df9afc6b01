"""What the pages in `staff.admin` are built from."""
