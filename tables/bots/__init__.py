"""From what a seat sees to a move. Bots import only the engine."""
