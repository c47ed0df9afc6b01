"""One deal, from the first lead to the first empty hand or, where places count, to the last but one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from .cards import SEATS, TWOS, Cards, each
from .combos import Combo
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
    opening: bool = False  # the next play must hold `opener`
    moves: tuple[Move, ...] = ()
    top: Move | None = None
    passed: tuple[bool, ...] = NOBODY_PASSED  # of four seats, at a table of any size
    trick_start: int = 0  # where in `moves` the open trick begins
    winner: int | None = None  # the first out, once the deal is over
    instant_win: str | None = None

    @property
    def dealt(self) -> tuple[Cards, ...]:
        return tuple(
            hand | sum(move.cards for move in self.moves if move.seat == seat) for seat, hand in enumerate(self.hands)
        )

    @property
    def opener(self) -> Cards:
        """The card that the next play must hold, if any: 3♠, or the first after it that was dealt."""
        return _first_card(self.hands) if self.opening else 0

    @property
    def out(self) -> tuple[int, ...]:
        """The seats with no cards left, in the order in which they went out."""
        if all(self.hands):
            return ()
        last_plays = {move.seat: number for number, move in enumerate(self.moves) if not self.hands[move.seat]}
        return tuple(sorted(last_plays, key=last_plays.__getitem__))

    def was_played_by(self, seat: int) -> bool:
        """Whether a seat's person made any move, and not only the clock or a bot."""
        return any(move.seat == seat and move.by == "player" for move in self.moves)

    def seats_after(self, seat: int) -> list[int]:
        """The others, in turn order."""
        return [(seat + later) % len(self.hands) for later in range(1, len(self.hands))]


def begin(rules: RuleSet, hands: tuple[Cards, ...], previous: Deal | None = None) -> Deal:
    for name, holds in rules.instant_wins:
        if lucky := [seat for seat, hand in enumerate(hands) if holds(hand)]:
            winner = max(lucky, key=lambda seat: max(map(rules.power, each(hands[seat]))))
            return Deal(hands, None, winner=winner, instant_win=name)
    if rules.winner_leads and previous and not previous.instant_win:
        return Deal(hands, previous.winner)
    leader = next(seat for seat, hand in enumerate(hands) if hand & _first_card(hands))
    return Deal(hands, leader, opening=True)


def frozen(rules: RuleSet, deal: Deal) -> tuple[int, ...]:
    """The seats that had played no card when the winner went out, in turn order from the winner."""
    if not rules.scoring.frozen or not (out := deal.out):
        return ()
    played = {move.seat for move in deal.moves if move.cards}
    return tuple(seat for seat in deal.seats_after(out[0]) if seat not in played)


def playing(rules: RuleSet, deal: Deal) -> list[int]:
    """The seats that are neither out nor frozen."""
    idle = frozen(rules, deal)
    return [seat for seat, hand in enumerate(deal.hands) if hand and seat not in idle]


def places(rules: RuleSet, deal: Deal) -> dict[int, int]:
    """Each seat's place from 1, as far as is settled, first to last. Where play stops at the winner, only theirs."""
    if not rules.scoring.plays_on or deal.instant_win:
        return {} if deal.winner is None else {deal.winner: 1}
    ahead = [*deal.out, *(playing(rules, deal) if deal.turn is None else ())]
    behind = frozen(rules, deal)
    numbered = (*enumerate(ahead, 1), *enumerate(behind, len(deal.hands) - len(behind) + 1))
    return {seat: place for place, seat in numbered}


def top_combo(rules: RuleSet, deal: Deal) -> Combo | None:
    return None if deal.top is None else rules.combo(deal.top.cards)


def legal_plays(rules: RuleSet, deal: Deal, seat: int) -> list[Combo]:
    """Every play that a seat may make now, in every choice of suits. Passing is not a play."""
    return [combo for combo in _fitting(rules, deal, seat) if rules.may_leave(deal.hands[seat] ^ combo.cards)]


def barred_plays(rules: RuleSet, deal: Deal, seat: int) -> list[Combo]:
    """Those that would be legal, but for the cards that they leave."""
    if rules.house.finish_on_two or not deal.hands[seat] & TWOS:
        return []
    return [combo for combo in _fitting(rules, deal, seat) if not rules.may_leave(deal.hands[seat] ^ combo.cards)]


def timeout_cards(rules: RuleSet, deal: Deal, seat: int) -> Cards:
    """What the clock plays for a seat that ran out of time: a pass, or a leader's lowest legal single."""
    if deal.top is not None:
        return PASS
    legal = legal_plays(rules, deal, seat)
    return min(legal, key=lambda combo: (combo.cards.bit_count(), rules.strength(combo))).cards


def make(rules: RuleSet, deal: Deal, move: Move) -> Deal:
    """The deal after a move. Raises IllegalMove with the first rule that the move breaks."""
    if move.seat != deal.turn and all(move.cards != combo.cards for combo in _cut_ins(rules, deal, move.seat)):
        raise IllegalMove("not_your_turn")
    return _play(rules, deal, move) if move.cards else _pass(rules, deal, move)


def _fitting(rules: RuleSet, deal: Deal, seat: int) -> Iterable[Combo]:
    """The combos of a seat that fit the table now, whatever they leave."""
    if seat != deal.turn:
        return _cut_ins(rules, deal, seat)
    hand, top = deal.hands[seat], top_combo(rules, deal)
    if top is not None:
        return rules.answers(hand, top)
    opener = deal.opener
    return (combo for combo in rules.leads(hand) if combo.cards & opener == opener)


def _cut_ins(rules: RuleSet, deal: Deal, seat: int) -> list[Combo]:
    if not rules.cuts_in or deal.turn is None or deal.top is None or deal.top.seat == seat:
        return []
    held = [combo for shape in rules.cuts_in for combo in rules.held(deal.hands[seat], shape)]
    if held and seat in frozen(rules, deal):
        return []
    return [combo for combo in held if (top := top_combo(rules, deal)) and rules.beats(combo, top)]


def _first_card(hands: tuple[Cards, ...]) -> Cards:
    dealt = sum(hands)
    return dealt & -dealt


def _play(rules: RuleSet, deal: Deal, move: Move) -> Deal:
    if move.cards & ~deal.hands[move.seat]:
        raise IllegalMove("not_in_hand")
    combo, top = rules.combo(move.cards), top_combo(rules, deal)
    if combo is None:
        raise IllegalMove("not_a_combo")
    if deal.opener & ~move.cards:
        raise IllegalMove("must_open")
    if top is not None and not rules.beats(combo, top):
        raise IllegalMove("does_not_beat")
    if not rules.may_leave(deal.hands[move.seat] ^ move.cards):
        raise IllegalMove("twos_last")

    hands = tuple(hand & ~move.cards for hand in deal.hands)
    passed = deal.passed if rules.pass_locks_out and combo.shape not in rules.cuts_in else NOBODY_PASSED
    after = Deal(hands, None, moves=(*deal.moves, move), top=move, passed=passed, trick_start=deal.trick_start)
    if not hands[move.seat] and (not rules.scoring.plays_on or len(playing(rules, after)) <= 1):
        return replace(after, winner=after.out[0])
    return _hand_on(rules, after, move)


def _pass(rules: RuleSet, deal: Deal, move: Move) -> Deal:
    if deal.top is None:
        raise IllegalMove("must_lead")
    passed = tuple(already or seat == move.seat for seat, already in enumerate(deal.passed))
    moves = (*deal.moves, move)
    return _hand_on(rules, Deal(deal.hands, None, False, moves, deal.top, passed, deal.trick_start), deal.top)


def _hand_on(rules: RuleSet, deal: Deal, top: Move) -> Deal:
    """Give the turn to the next seat that may answer `top`. If there is none, close the trick."""
    still_in = playing(rules, deal)
    for seat in deal.seats_after(deal.moves[-1].seat):
        if seat in still_in and seat != top.seat and not deal.passed[seat]:
            return Deal(deal.hands, seat, False, deal.moves, top, deal.passed, deal.trick_start)
    leader = next(seat for seat in (top.seat, *deal.seats_after(top.seat)) if seat in still_in)
    return Deal(deal.hands, leader, moves=deal.moves, trick_start=len(deal.moves))
