"""How late play is, for /metrics."""

from plumbing.metrics import Tally, Timing

MOVE_TIME = Timing("tienlen_move_seconds", "From a move's arrival until it is committed and sent to the table.")
CLOCK_LATENESS = Timing("tienlen_clock_lateness_seconds", "How late timeouts, quick bots' moves and deals were stored.")
LATE_BOT_MOVES = Tally("tienlen_late_bot_moves", "Moves that `normal` made because the expert had not within a turn.")
