"""Tries moves in guessed deals."""

from .guess import STYLES
from .jit import Ints, compiled
from .policy import Mind, play_out
from .rulebook import POSITION_SIZE, TURN, advance

NO_MOVE = -1


@compiled
def try_move(mind: Mind, guesses: Ints, seat: int, play: int, position: Ints, wins: Ints) -> None:
    """Fill `wins` with whether the seat wins each guessed deal after a move, or after NO_MOVE as things stand."""
    for number in range(len(guesses)):
        for place in range(POSITION_SIZE):
            position[place] = guesses[number, place]
        if play != NO_MOVE:
            position[TURN] = seat
            advance(mind.rules, position, play)
        wins[number] = play_out(mind, position, guesses[number, STYLES]) == seat
