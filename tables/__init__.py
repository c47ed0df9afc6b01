"""The lobby, seats, live play, the clock and settlement."""
