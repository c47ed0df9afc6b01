"""What one seat may know of a deal. It is built from a list of what may be seen, never by hiding the rest."""

from dataclasses import dataclass, field

from .cards import Cards
from .combos import Combo
from .deal import Deal, Move, frozen, legal_plays, top_combo
from .rules import RuleSet


@dataclass(frozen=True, slots=True)
class SeatView:
    rules: RuleSet
    seat: int
    hand: Cards = field(repr=False)
    legal: tuple[Combo, ...] = field(repr=False)
    hand_sizes: tuple[int, ...]
    turn: int | None
    top: Combo | None
    top_seat: int | None
    passed: tuple[bool, ...]
    moves: tuple[Move, ...]
    out: tuple[int, ...] = ()  # in the order in which they went out
    frozen: tuple[int, ...] = ()

    @property
    def rivals(self) -> list[int]:
        """The other seats that are still playing."""
        idle = (self.seat, *self.frozen)
        return [seat for seat, size in enumerate(self.hand_sizes) if size and seat not in idle]


def seat_view(rules: RuleSet, deal: Deal, seat: int) -> SeatView:
    return SeatView(
        rules=rules,
        seat=seat,
        hand=deal.hands[seat],
        legal=tuple(legal_plays(rules, deal, seat)),
        hand_sizes=tuple(hand.bit_count() for hand in deal.hands),
        turn=deal.turn,
        top=top_combo(rules, deal),
        top_seat=None if deal.top is None else deal.top.seat,
        passed=deal.passed[: len(deal.hands)],
        moves=deal.moves,
        out=deal.out,
        frozen=frozen(rules, deal),
    )
