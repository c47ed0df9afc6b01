"""The project's wiring: settings, URLs, routing, processes and maintenance."""
