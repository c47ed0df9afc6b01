"""The expert's inner loops, compiled by numba. Here a card's bit is its power, so a higher bit is a stronger card."""
