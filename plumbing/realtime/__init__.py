"""WebSockets: consumers join rooms, and a hub in each web process keeps the rooms current."""
