"""Live tables in a web process: sockets, rooms, and the way from a move to the database and back."""
