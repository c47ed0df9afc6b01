"""Tries moves in guessed deals."""

from .guess import STYLES
from .jit import Ints, compiled
from .policy import Mind, play_out
from .rulebook import TURN
from .scoresheet import POSITION_SIZE, make_move, points_of, winner_of

NO_MOVE = -1
WON, POINTS_WON = range(2)


@compiled
def try_move(mind: Mind, guesses: Ints, seat: int, play: int, position: Ints, outcomes: Ints) -> None:
    """Fill `outcomes` with how each guessed deal ends for the seat after a move, or after NO_MOVE as things stand."""
    for number in range(len(guesses)):
        for place in range(POSITION_SIZE):
            position[place] = guesses[number, place]
        if play != NO_MOVE:
            position[TURN] = seat
            make_move(mind.rules, mind.tariff, position, play)
        play_out(mind, position, guesses[number, STYLES])
        outcomes[WON, number] = winner_of(position) == seat
        outcomes[POINTS_WON, number] = points_of(mind.rules, mind.tariff, position, seat)
