"""One deal, from the first lead to the first empty hand."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from .cards import SEATS, THREE_OF_SPADES, Cards, each
from .combos import Combo, combos_in
from .rules import RuleSet

Mover: TypeAlias = Literal["player", "bot", "timeout"]
PASS: Cards = 0
NOBODY_PASSED = (False,) * SEATS


class IllegalMove(Exception):
    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


class Move(NamedTuple):
    seat: int
    cards: Cards
    by: Mover = "player"


@dataclass(frozen=True, slots=True)
class Deal:
    # Left out of repr so that no log or error report can show a live hand.
    hands: tuple[Cards, ...] = field(repr=False)
    turn: int | None
    opening: bool = False  # the next play must hold 3♠
    moves: tuple[Move, ...] = ()
    top: Move | None = None
    passed: tuple[bool, ...] = NOBODY_PASSED
    trick_start: int = 0  # where in `moves` the open trick begins
    winner: int | None = None
    instant_win: str | None = None

    @property
    def dealt(self) -> tuple[Cards, ...]:
        return tuple(
            hand | sum(move.cards for move in self.moves if move.seat == seat) for seat, hand in enumerate(self.hands)
        )


def begin(rules: RuleSet, hands: tuple[Cards, ...], previous: Deal | None = None) -> Deal:
    for name, holds in rules.instant_wins:
        if lucky := [seat for seat, hand in enumerate(hands) if holds(hand)]:
            winner = max(lucky, key=lambda seat: max(map(rules.power, each(hands[seat]))))
            return Deal(hands, None, winner=winner, instant_win=name)
    if rules.winner_leads and previous and not previous.instant_win:
        return Deal(hands, previous.winner)
    leader = next(seat for seat, hand in enumerate(hands) if hand & THREE_OF_SPADES)
    return Deal(hands, leader, opening=True)


def top_combo(rules: RuleSet, deal: Deal) -> Combo | None:
    return None if deal.top is None else rules.combo(deal.top.cards)


def legal_plays(rules: RuleSet, deal: Deal, seat: int) -> list[Combo]:
    """Every play that a seat may make now, in every choice of suits. Passing is not a play."""
    if seat != deal.turn:
        return _cut_ins(rules, deal, seat)
    hand, top = deal.hands[seat], top_combo(rules, deal)
    if top is not None:
        return list(rules.answers(hand, top))
    return [combo for combo in rules.leads(hand) if not deal.opening or combo.cards & THREE_OF_SPADES]


def timeout_cards(rules: RuleSet, deal: Deal, seat: int) -> Cards:
    """What the clock plays for a seat that ran out of time."""
    if deal.top is not None:
        return PASS
    return THREE_OF_SPADES if deal.opening else 1 << min(each(deal.hands[seat]), key=rules.power)


def make(rules: RuleSet, deal: Deal, move: Move) -> Deal:
    """The deal after a move. Raises IllegalMove with the first rule that the move breaks."""
    if move.seat != deal.turn and all(move.cards != combo.cards for combo in _cut_ins(rules, deal, move.seat)):
        raise IllegalMove("not_your_turn")
    return _play(rules, deal, move) if move.cards else _pass(deal, move)


def _cut_ins(rules: RuleSet, deal: Deal, seat: int) -> list[Combo]:
    if not rules.cuts_in or deal.turn is None or deal.top is None or deal.top.seat == seat:
        return []
    held = [combo for shape in rules.cuts_in for combo in combos_in(deal.hands[seat], shape)]
    return [combo for combo in held if (top := top_combo(rules, deal)) and rules.beats(combo, top)]


def _next_seat(seat: int, passed: tuple[bool, ...]) -> int:
    return next(later % SEATS for later in range(seat + 1, seat + SEATS) if not passed[later % SEATS])


def _play(rules: RuleSet, deal: Deal, move: Move) -> Deal:
    if move.cards & ~deal.hands[move.seat]:
        raise IllegalMove("not_in_hand")
    combo, top = rules.combo(move.cards), top_combo(rules, deal)
    if combo is None:
        raise IllegalMove("not_a_combo")
    if deal.opening and not move.cards & THREE_OF_SPADES:
        raise IllegalMove("must_open")
    if top is not None and not rules.beats(combo, top):
        raise IllegalMove("does_not_beat")

    hands = tuple(hand & ~move.cards for hand in deal.hands)
    won = not hands[move.seat]
    passed = deal.passed if rules.pass_locks_out and combo.shape not in rules.cuts_in else NOBODY_PASSED
    return Deal(
        hands,
        turn=None if won else _next_seat(move.seat, passed),
        passed=passed,
        moves=(*deal.moves, move),
        top=move,
        trick_start=deal.trick_start,
        winner=move.seat if won else None,
    )


def _pass(deal: Deal, move: Move) -> Deal:
    if deal.top is None:
        raise IllegalMove("must_lead")
    moves = (*deal.moves, move)
    passed = tuple(already or seat == move.seat for seat, already in enumerate(deal.passed))
    if sum(passed) == SEATS - 1:
        return Deal(deal.hands, deal.top.seat, moves=moves, trick_start=len(moves))
    next_seat = _next_seat(move.seat, passed)
    return Deal(deal.hands, next_seat, moves=moves, top=deal.top, passed=passed, trick_start=deal.trick_start)
