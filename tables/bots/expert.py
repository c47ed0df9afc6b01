"""The `expert` bot: it tries its likeliest moves in guessed deals, and drops the worse half after each round."""

from tables.engine.cards import DECK, HAND_SIZE, SEATS, Cards, each, gather
from tables.engine.deal import Deal, Move, make
from tables.engine.rules import RULE_SETS
from tables.engine.view import SeatView, seat_view

from .compiled.encoding import encode_rules
from .sampling import Sampler

GUESSES = 320
GUESSES_BY_SUIT = 160  # where plays follow suit, a deal takes twice as long to play out
ROUNDS = 4
CANDIDATES = 8
HOPELESS = -9.0  # a move with a lower logit is not tried
INSTINCT = 0.008  # the share of a win that a logit counts for, which steadies a choice between close results
CLEAR_LEAD = 0.12  # over the guesses of one round; it shrinks as rounds are added


def choose(view: SeatView, seed: int) -> Cards:
    sampler = Sampler(view, seed)
    instincts = sampler.instincts()
    moves = candidates(instincts)
    if len(moves) == 1:
        return moves[0]
    guesses = sampler.guess(GUESSES_BY_SUIT if view.rules.follow_suit else GUESSES)
    totals = dict.fromkeys(moves, 0.0)
    for done in range(1, ROUNDS + 1):
        for move in moves:
            totals[move] += sampler.worth(sampler.outcomes(guesses[done - 1 :: ROUNDS], move)).sum()
        worth = {move: totals[move] / (done * len(guesses) / ROUNDS) + INSTINCT * instincts[move] for move in moves}
        moves.sort(key=worth.__getitem__, reverse=True)
        close = worth[moves[0]] - CLEAR_LEAD / done**0.5
        moves = [move for move in moves[: max(2, (len(moves) + 1) // 2)] if worth[move] >= close]
        if len(moves) == 1:
            break
    return moves[0]


def candidates(instincts: dict[Cards, float]) -> list[Cards]:
    return [move for move, logit in instincts.items() if logit > HOPELESS][:CANDIDATES]


def tabulate_rules() -> None:
    """Fill the search's tables, which needs no compiled code."""
    for rules in RULE_SETS.values():
        encode_rules(rules)


def warm_up() -> None:
    """Compile each function, or load it from numba's cache, by thinking about one position in each rule set."""
    cards = list(each(DECK))
    hands = tuple(gather(cards[HAND_SIZE * seat : HAND_SIZE * (seat + 1)]) for seat in range(SEATS))
    for rules in RULE_SETS.values():
        deal = make(rules, Deal(hands, turn=0), Move(0, 1 << cards[0]))
        sampler = Sampler(seat_view(rules, deal, 1), seed=0)
        sampler.instincts()
        sampler.outcomes(sampler.guess(1))
