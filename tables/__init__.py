"""Tables: the engine, seats, live play, the clock and settlement."""
