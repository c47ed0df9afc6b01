"""Why a move was worse than another: a fact of its position, or of what the record says came of it."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from tables.engine import penalties
from tables.engine.cards import HAND_SIZE, TWOS, Cards, highest_rank
from tables.engine.deal import Deal, Move
from tables.engine.rules import RuleSet
from tables.engine.view import SeatView, seat_view

from .options import unseen
from .split import split

NEARLY_OUT = 5  # cards

Kind: TypeAlias = Literal[
    "could_go_out",
    "forced_win",
    "let_out",
    "gave_the_lead",
    "risked_freezing",
    "risked_leftovers",
    "fed_short_hand",
    "broke_up",
    "missed_the_lead",
    "spent_a_two",
    "overpaid",
    "passed_a_spare",
    "shed_fewer",
    "led_high",
]


class Fault(NamedTuple):
    kind: Kind
    seat: int | None = None  # the rival that it is about
    cards: Cards = 0
    held: int = 0  # cards, by that rival
    points: int = 0


class _Case(NamedTuple):
    view: SeatView
    played: Cards
    better: Cards
    later: Sequence[Move]  # the deal's moves after this one
    hands: tuple[Cards, ...]


def fault_of(rules: RuleSet, deal: Deal, moves: Sequence[Move], better: Cards) -> Fault | None:
    """`moves` are those that were made from `deal` on. None where no fact that is looked for tells the two apart."""
    move, *later = moves
    if move.seat != deal.turn:
        return None
    case = _Case(seat_view(rules, deal, move.seat), move.cards, better, later, deal.hands)
    return next((fault for check in _CHECKS if (fault := check(case))), None)


def _could_go_out(case: _Case) -> Fault | None:
    return Fault("could_go_out") if case.better == case.view.hand else None


def _let_out(case: _Case) -> Fault | None:
    """The very next play was a rival's last, on top of this one, and would not have beaten the better one."""
    rules, rivals = case.view.rules, len(case.view.rivals)
    answer = next((move for move in case.later[:rivals] if move.cards), None)
    if not answer or answer.seat == case.view.seat or answer.cards != case.hands[answer.seat]:
        return None
    theirs, played, better = (
        rules.combo(cards) if cards else None for cards in (answer.cards, case.played, case.better)
    )
    if theirs and played and better and rules.beats(theirs, played) and not rules.beats(theirs, better):
        return Fault("let_out", answer.seat, answer.cards)
    return None


def _gave_the_lead(case: _Case) -> Fault | None:
    """After a pass nobody else played either, and the combo's owner went out with their next play."""
    owner, answer = case.view.top_seat, next((move for move in case.later if move.cards), None)
    if case.played or not answer or answer.seat != owner or answer.cards != case.hands[owner]:
        return None
    return Fault("gave_the_lead", owner)


def _risked_freezing(case: _Case) -> Fault | None:
    cost = case.view.rules.scoring.frozen
    is_at_risk = cost and not case.played and case.view.hand.bit_count() == HAND_SIZE
    return Fault("risked_freezing", points=cost) if is_at_risk else None


def _risked_leftovers(case: _Case) -> Fault | None:
    view, rules = case.view, case.view.rules
    kept, instead = (penalties.leftovers(rules, view.hand ^ cards) for cards in (case.played, case.better))
    nearest = min(view.rivals, key=view.hand_sizes.__getitem__)
    # Where play goes on for places, only the last seat is left with cards.
    is_near = view.hand_sizes[nearest] <= NEARLY_OUT and (len(view.rivals) == 1 or not rules.scoring.plays_on)
    if not rules.scoring.penalty_factor or kept <= instead or not is_near:
        return None
    return Fault("risked_leftovers", nearest, held=view.hand_sizes[nearest], points=rules.scoring.penalty_factor * kept)


def _fed_short_hand(case: _Case) -> Fault | None:
    view, size = case.view, case.played.bit_count()
    short = [seat for seat in view.rivals if view.hand_sizes[seat] == size <= 3]
    if view.top or not short or case.better.bit_count() == size or not _can_be_beaten(view, case.played):
        return None
    return Fault("fed_short_hand", short[0])


def _broke_up(case: _Case) -> Fault | None:
    rules, left = case.view.rules, case.view.hand ^ case.played
    still_held = {(combo.shape, combo.rank) for combo in rules.leads(left)}
    for combo in split(rules, case.view.hand):
        is_broken = combo.cards & case.played and combo.cards & left and (combo.shape, combo.rank) not in still_held
        if is_broken and combo.cards & case.better in (0, combo.cards):
            return Fault("broke_up", cards=combo.cards)
    return None


def _missed_the_lead(case: _Case) -> Fault | None:
    view = case.view
    if case.better and not _can_be_beaten(view, case.better) and (not case.played or _can_be_beaten(view, case.played)):
        return Fault("missed_the_lead")
    return None


def _spent_a_two(case: _Case) -> Fault | None:
    return Fault("spent_a_two") if case.played & TWOS and not case.better & TWOS else None


def _overpaid_or_led_high(case: _Case) -> Fault | None:
    is_alike = case.better and case.played.bit_count() == case.better.bit_count()
    if is_alike and highest_rank(case.played) > highest_rank(case.better):
        return Fault("overpaid" if case.view.top else "led_high")
    return None


def _passed_a_spare(case: _Case) -> Fault | None:
    needed = (combo.cards for combo in case.view.rules.leads(case.view.hand) if combo.cards & ~case.better)
    return None if case.played or any(cards & case.better for cards in needed) else Fault("passed_a_spare")


def _shed_fewer(case: _Case) -> Fault | None:
    return Fault("shed_fewer") if not case.view.top and case.better.bit_count() > case.played.bit_count() else None


def _can_be_beaten(view: SeatView, cards: Cards) -> bool:
    """By anything that the seat has not seen, a chop included."""
    combo = view.rules.combo(cards)
    return combo is not None and next(view.rules.answers(unseen(view), combo), None) is not None


# The most telling first.
_CHECKS: tuple[Callable[[_Case], Fault | None], ...] = (
    _could_go_out,
    _let_out,
    _gave_the_lead,
    _risked_freezing,
    _risked_leftovers,
    _fed_short_hand,
    _broke_up,
    _missed_the_lead,
    _spent_a_two,
    _overpaid_or_led_high,
    _passed_a_spare,
    _shed_fewer,
)
