"""Who goes out first when two hands are open, and by which moves. It is exact, and asks the rule set what is legal."""

from collections.abc import Iterator
from typing import NamedTuple

from .cards import Cards
from .deal import PASS, Deal, playing
from .rules import RuleSet

NEVER = 1_000  # turns
QUICK_POSITIONS = 12_000  # as many as take about 50 ms


class Ending(NamedTuple):
    """As the seat on turn sees it. A pass gives the other the lead."""

    hand: Cards
    rival: Cards
    top: Cards = 0  # the rival's combo to beat; none for a lead

    def after(self, move: Cards) -> "Ending":
        """As the rival then sees it."""
        return Ending(self.rival, self.hand ^ move, move)


class TooDeep(Exception):
    """The solver has looked at as many positions as it was allowed."""


def ending_of(rules: RuleSet, deal: Deal) -> Ending | None:
    """None unless two seats are left, and the trick is theirs alone."""
    left = playing(rules, deal)
    if deal.turn is None or len(left) != 2 or deal.opening:
        return None
    rival = sum(left) - deal.turn
    if deal.top and deal.top.seat != rival:
        return None
    return Ending(deal.hands[deal.turn], deal.hands[rival], deal.top.cards if deal.top else 0)


class Solver:
    """Negamax with a transposition table, for one ending and all that can follow from it."""

    def __init__(self, rules: RuleSet, start: Ending, *, most_positions: float = float("inf")) -> None:
        self._rules, self._start, self._most = rules, start, most_positions
        self._combos: dict[tuple[Cards, Cards], list[Cards]] = {}
        self._legal: dict[tuple[Cards, Cards], list[Cards]] = {}
        self._wins: dict[tuple[Cards, Cards, Cards], bool] = {}
        self._bounds: dict[tuple[Cards, Cards, Cards], tuple[int, int]] = {}  # turns that are too few, and enough
        self._plays_needed: dict[Cards, int] = {}

    @property
    def positions(self) -> int:
        """How many it has looked at, which measures its work the same on every machine."""
        return len(self._wins) + len(self._bounds)

    def moves(self, ending: Ending) -> list[Cards]:
        """Every legal move: the longest plays first, then the lowest, and last a pass."""
        return self._moves(ending.hand, ending.top)

    def wins(self, ending: Ending) -> bool:
        """Whether the seat on turn goes out first against any defence."""
        return self._is_won(*ending)

    def winning_moves(self, ending: Ending) -> list[Cards]:
        return [move for move in self.moves(ending) if not self.wins(ending.after(move))]

    def best(self, ending: Ending) -> Cards:
        """The quickest win, or else the longest defence."""
        if self.wins(ending):
            turns = self._turns_to_win(ending)
            return next(move for move in self.moves(ending) if self._forces(ending.hand, ending.rival, move, turns))
        longest, turns = PASS, 0
        for move in self.moves(ending):
            if not self._is_won_within(*ending.after(move), turns):
                longest, turns = move, self._turns_to_win(ending.after(move), turns + 1)
        return longest

    def line(self, ending: Ending) -> Iterator[Cards]:
        """The best moves of both seats in turn, to the end."""
        while ending.rival:
            yield (move := self.best(ending))
            ending = ending.after(move)

    def _moves(self, hand: Cards, top: Cards) -> list[Cards]:
        if (known := self._legal.get((hand, top))) is not None:
            return known
        # The rules are asked once for each combo on the table, about the whole hand. What is left of it is a subset.
        whole = self._start.hand if hand & self._start.hand else self._start.rival
        if (combos := self._combos.get((whole, top))) is None:
            rules = self._rules
            found = rules.answers(whole, beaten) if top and (beaten := rules.combo(top)) else rules.leads(whole)
            combos = sorted((combo.cards for combo in found), key=lambda cards: (-cards.bit_count(), cards))
            self._combos[whole, top] = combos
        may_leave = self._rules.may_leave
        plays = [cards for cards in combos if cards & hand == cards and may_leave(hand ^ cards)]
        self._legal[hand, top] = [*plays, PASS] if top else plays
        return self._legal[hand, top]

    def _is_won(self, hand: Cards, rival: Cards, top: Cards) -> bool:
        if not rival:
            return False
        if (won := self._wins.get((hand, rival, top))) is None:
            if self.positions >= self._most:
                raise TooDeep
            won = False
            for move in self._moves(hand, top):
                if won := not self._is_won(rival, hand ^ move, move):
                    break
            self._wins[hand, rival, top] = won
        return won

    def _turns_to_win(self, ending: Ending, at_least: int = 1) -> int:
        """Of a won ending: the winner's own turns, passes included. Iterative deepening."""
        turns = at_least
        while not self._is_won_within(*ending, turns):
            turns += 1
        return turns

    def _is_won_within(self, hand: Cards, rival: Cards, top: Cards, turns: int) -> bool:
        too_few, enough = self._bounds.get((hand, rival, top)) or (self._fewest_plays(hand) - 1, NEVER)
        if too_few < turns < enough:
            if self.positions >= self._most:
                raise TooDeep
            won = any(self._forces(hand, rival, move, turns) for move in self._moves(hand, top))
            too_few, enough = self._bounds[hand, rival, top] = (too_few, turns) if won else (turns, enough)
        return turns >= enough

    def _forces(self, hand: Cards, rival: Cards, move: Cards, turns: int) -> bool:
        if not (left := hand ^ move):
            return True
        if self._fewest_plays(left) >= turns or rival in (replies := self._moves(rival, move)):
            return False
        if self._wins.get((rival, left, move)):
            return False
        return all(self._is_won_within(left, rival ^ reply, reply, turns - 1) for reply in replies)

    def _fewest_plays(self, hand: Cards) -> int:
        """That would empty a hand if nobody answered, which no win can be quicker than."""
        if hand and hand not in self._plays_needed:
            self._plays_needed[hand] = 1 + min(self._fewest_plays(hand ^ cards) for cards in self._moves(hand, 0))
        return self._plays_needed.get(hand, 0)


def is_quick(rules: RuleSet, ending: Ending) -> bool:
    """Whether every first move can be answered, and played out to the end, while a player waits."""
    try:
        for move in Solver(rules, ending).moves(ending):
            list(Solver(rules, ending, most_positions=QUICK_POSITIONS).line(ending.after(move)))
    except TooDeep:
        return False
    return True
