"""A rule set is a value. Everything in which one game differs from another is a field of it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from .cards import CLUBS, DIAMONDS, HEARTS, SPADES, SUITS, TWO, TWOS, Card, Cards, each, rank_counts
from .combos import (
    BOMB,
    MIXED,
    PAIR,
    SINGLE,
    TRIPLE,
    Combo,
    Kind,
    Shape,
    combos_in,
    consecutive_pairs,
    shape_of,
    straight,
)
from .scoring_systems import SCORINGS, WINNER, Scoring
from .terms import HOUSE_RULES, House, Terms

# The first four can only take away what a rule set has, so they are on even where it has nothing to take.
_PLAIN_HOUSE = House(
    instant_wins=True,
    winner_leads=True,
    pass_locks_out=True,
    penalties=True,
    finish_on_two=True,
    suited_straights=False,
)


@cache
def _strongest(order: str, suits: int) -> int:
    """The place in an order of the strongest of some suits, given as a bit for each."""
    return max(order.index(SUITS[suit]) for suit in each(suits))


@dataclass(frozen=True, slots=True)
class RuleSet:
    name: str
    suits: str  # weakest first
    shapes: tuple[Shape, ...]  # of each kind, shortest first
    suit_decides: frozenset[Kind]  # between two combos with the same top rank
    chops: Callable[[Combo], tuple[Shape, ...]]  # the other shapes that beat a combo, weakest first
    # A combo of such a kind takes all its cards from one of these sets, which share none. For a run, each is a suit.
    drawn_from: Mapping[Kind, tuple[Cards, ...]] = field(default_factory=dict)
    follow_suit: bool = False  # an answer has the suits of the combo that it beats, unless it is of 2s
    pass_locks_out: bool = False  # until the trick closes
    winner_leads: bool = False  # the next deal; otherwise 3♠ opens every deal
    cuts_in: tuple[Shape, ...] = ()  # may be played out of turn, and clears every pass
    instant_wins: tuple[tuple[str, Callable[[Cards], bool]], ...] = ()  # strongest first
    scorings: tuple[Scoring, ...] = (WINNER,)  # those that a table may choose
    house_rules: tuple[str, ...] = ()  # those that a private table may change
    scoring: Scoring = WINNER
    house: House = _PLAIN_HOUSE  # with every flag given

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
            return 4 * (rank := combo.rank) + _strongest(self.suits, combo.cards >> 4 * rank)
        return 4 * combo.rank

    def combo(self, cards: Cards) -> Combo | None:
        shape = shape_of(cards)
        if shape is None or shape not in self.shapes:
            return None
        sets = self.drawn_from.get(shape.kind)
        return Combo(shape, cards) if sets is None or any(not cards & ~within for within in sets) else None

    def follows(self, combo: Combo, top: Combo) -> bool:
        """Whether its suits let a combo answer one of the same shape."""
        if self.follow_suit:
            return combo.suits == top.suits or combo.rank == TWO
        if self.house.suited_straights and top.shape.kind == Kind.STRAIGHT:
            return top.suits == MIXED or combo.suits != MIXED
        return True

    def beats(self, combo: Combo, top: Combo) -> bool:
        if combo.shape == top.shape:
            return self.follows(combo, top) and self.strength(combo) > self.strength(top)
        return combo.shape in self.chops(top)

    def may_leave(self, left: Cards) -> bool:
        """Whether a play may leave its player with these cards."""
        return bool(self.house.finish_on_two or left & ~TWOS or not left)

    def held(self, hand: Cards, shape: Shape) -> Iterator[Combo]:
        """Every combo of one of these rules' shapes in a hand."""
        if (sets := self.drawn_from.get(shape.kind)) is None:
            return combos_in(hand, shape)
        return (combo for within in sets for combo in combos_in(hand & within, shape))

    def leads(self, hand: Cards) -> Iterator[Combo]:
        """Every combo in a hand."""
        lacking: set[Kind] = set()  # a hand with no run of some length has no longer one
        for shape in self.shapes:
            if shape.kind not in lacking:
                held = list(self.held(hand, shape))
                yield from held
                if not held:
                    lacking.add(shape.kind)

    def answers(self, hand: Cards, top: Combo) -> Iterator[Combo]:
        """Every combo in a hand that beats `top`."""
        to_beat = self.strength(top)
        too_low = 4 * (top.rank - top.shape.length + 1)
        for combo in self.held(hand >> too_low << too_low, top.shape):
            if self.follows(combo, top) and self.strength(combo) > to_beat:
                yield combo
        for shape in self.chops(top):
            yield from self.held(hand, shape)

    def plays(self, hand: Cards, top: Combo | None) -> list[Combo]:
        """What a hand may play in its turn: on `top`, or as a lead that need hold no opening card."""
        combos = self.leads(hand) if top is None else self.answers(hand, top)
        return [combo for combo in combos if self.may_leave(hand ^ combo.cards)]


@cache
def _varied(rules: RuleSet, scoring_name: str, chosen: House) -> RuleSet:
    scoring, house = SCORINGS[scoring_name], replace(rules.house, **chosen.flags())
    return replace(
        rules,
        house=house,
        instant_wins=rules.instant_wins if house.instant_wins else (),
        winner_leads=rules.winner_leads and bool(house.winner_leads),
        pass_locks_out=rules.pass_locks_out and bool(house.pass_locks_out),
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
    house_rules=HOUSE_RULES,
)


def _northern_chops(top: Combo) -> tuple[Shape, ...]:
    return (BOMB,) if top.shape == SINGLE and top.rank == TWO else ()


NORTHERN = replace(
    SOUTHERN,
    name="northern",
    shapes=(*_PLAIN_SHAPES, BOMB),
    drawn_from={
        Kind.PAIR: ((SPADES | CLUBS) & ~TWOS, (DIAMONDS | HEARTS) & ~TWOS, TWOS),
        Kind.STRAIGHT: (SPADES, CLUBS, DIAMONDS, HEARTS),
    },
    follow_suit=True,
    chops=_northern_chops,
    cuts_in=(),
    instant_wins=(),
    house_rules=("winner_leads", "pass_locks_out", "penalties", "finish_on_two"),
    house=replace(_PLAIN_HOUSE, instant_wins=False, finish_on_two=False),
)

RULE_SETS = {rules.name: rules for rules in (STANDARD, SOUTHERN, NORTHERN)}
