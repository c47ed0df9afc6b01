"""A rule set is a value. Everything in which one game differs from another is a field of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from .cards import SUITS, TWO, Card, Cards, each, of_rank, rank_counts
from .combos import BOMB, PAIR, SINGLE, TRIPLE, Combo, Kind, Shape, combos_in, consecutive_pairs, shape_of, straight
from .scoring_systems import SCORINGS, WINNER, Scoring
from .terms import House, Terms


@dataclass(frozen=True, slots=True)
class RuleSet:
    name: str
    suits: str  # weakest first
    shapes: tuple[Shape, ...]  # of each kind, shortest first
    suit_decides: frozenset[Kind]  # between two combos with the same top rank
    chops: Callable[[Combo], tuple[Shape, ...]]  # the other shapes that beat a combo, weakest first
    pass_locks_out: bool = False  # until the trick closes
    winner_leads: bool = False  # the next deal; otherwise 3♠ opens every deal
    cuts_in: tuple[Shape, ...] = ()  # may be played out of turn, and clears every pass
    instant_wins: tuple[tuple[str, Callable[[Cards], bool]], ...] = ()  # strongest first
    scorings: tuple[Scoring, ...] = (WINNER,)  # those that a table may choose
    has_house_rules: bool = False
    scoring: Scoring = WINNER

    def __hash__(self) -> int:
        return hash(self.name)  # it is looked up several times a move, and all its fields take long to hash

    def under(self, terms: Terms) -> "RuleSet":
        """As a table with these terms plays it."""
        return _varied(self, terms.scoring, terms.house)

    def power(self, card: Card) -> int:
        """A card's place among the 52, weakest first."""
        return (card & ~3) + self.suits.index(SUITS[card & 3])

    def strength(self, combo: Combo) -> int:
        """Orders combos of one shape."""
        if combo.shape.kind in self.suit_decides:
            return max(map(self.power, each(of_rank(combo.cards, combo.rank))))
        return 4 * combo.rank

    def combo(self, cards: Cards) -> Combo | None:
        shape = shape_of(cards)
        return Combo(shape, cards) if shape and shape in self.shapes else None

    def beats(self, combo: Combo, top: Combo) -> bool:
        if combo.shape == top.shape:
            return self.strength(combo) > self.strength(top)
        return combo.shape in self.chops(top)

    def leads(self, hand: Cards) -> Iterator[Combo]:
        lacking: set[Kind] = set()  # a hand with no run of some length has no longer one
        for shape in self.shapes:
            if shape.kind not in lacking:
                held = list(combos_in(hand, shape))
                yield from held
                if not held:
                    lacking.add(shape.kind)

    def answers(self, hand: Cards, top: Combo) -> Iterator[Combo]:
        """Every combo in a hand that beats `top`."""
        to_beat = self.strength(top)
        too_low = 4 * (top.rank - top.shape.length + 1)
        high_enough = hand >> too_low << too_low
        yield from (combo for combo in combos_in(high_enough, top.shape) if self.strength(combo) > to_beat)
        for shape in self.chops(top):
            yield from combos_in(hand, shape)


@cache
def _varied(rules: RuleSet, scoring_name: str, house: House) -> RuleSet:
    scoring = SCORINGS[scoring_name]
    return replace(
        rules,
        instant_wins=rules.instant_wins if house.instant_wins else (),
        winner_leads=rules.winner_leads and house.winner_leads,
        pass_locks_out=rules.pass_locks_out and house.pass_locks_out,
        scoring=scoring if house.penalties else replace(scoring, frozen=0, penalty_factor=0),
    )


_PLAIN_SHAPES = (SINGLE, PAIR, TRIPLE, *map(straight, range(3, TWO + 1)))


def _standard_chops(top: Combo) -> tuple[Shape, ...]:
    return () if top.shape == BOMB else (BOMB,)


STANDARD = RuleSet(
    name="standard",
    suits="HDCS",
    shapes=(*_PLAIN_SHAPES, *map(consecutive_pairs, range(2, 7)), BOMB),
    suit_decides=frozenset({Kind.SINGLE}),
    chops=_standard_chops,
)

THREE_PAIRS, FOUR_PAIRS = consecutive_pairs(3), consecutive_pairs(4)

_CHOPS_OF_TWOS = {SINGLE: (THREE_PAIRS, BOMB, FOUR_PAIRS), PAIR: (BOMB, FOUR_PAIRS)}
_CHOPS_OF_CHOPS = {THREE_PAIRS: (BOMB, FOUR_PAIRS), BOMB: (FOUR_PAIRS,)}


def _southern_chops(top: Combo) -> tuple[Shape, ...]:
    return _CHOPS_OF_CHOPS.get(top.shape) or (_CHOPS_OF_TWOS.get(top.shape, ()) if top.rank == TWO else ())


def _is_dragon(hand: Cards) -> bool:
    return all(rank_counts(hand)[:TWO])


def _has_four_twos(hand: Cards) -> bool:
    return rank_counts(hand)[TWO] == 4


def _has_six_pairs(hand: Cards) -> bool:
    return sum(count // 2 for count in rank_counts(hand)) >= 6


SOUTHERN = RuleSet(
    name="southern",
    suits="SCDH",
    shapes=(*_PLAIN_SHAPES, THREE_PAIRS, FOUR_PAIRS, BOMB),
    suit_decides=frozenset(Kind),
    chops=_southern_chops,
    pass_locks_out=True,
    winner_leads=True,
    cuts_in=(FOUR_PAIRS,),
    instant_wins=(("dragon", _is_dragon), ("four_twos", _has_four_twos), ("six_pairs", _has_six_pairs)),
    scorings=tuple(SCORINGS.values()),
    has_house_rules=True,
)

RULE_SETS = {rules.name: rules for rules in (STANDARD, SOUTHERN)}
