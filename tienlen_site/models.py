"""The models of `staff` and `players` have this app's label. Without this file, they would get no permissions."""
