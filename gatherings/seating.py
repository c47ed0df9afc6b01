"""Who sits with whom in a round. Pure: the same entrants and seed always give the same tables."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

SPLIT, ROTATE = WAYS = ("split", "rotate")
SWAPS_WEIGHED = 1_500  # bounds the fresh starts, so that a large round is seated as quickly as a small one

Tables: TypeAlias = list[list[int]]


class Entrant(NamedTuple):
    id: int
    score: int = 0
    wins: int = 0
    sat_out: int = 0  # how many rounds
    last_sat_out: int = 0  # which round
    just_came: bool = False  # was not an entrant in the round before


class Seating(NamedTuple):
    tables: Tables  # the best placed first
    watching: list[int]
    sat_out: dict[int, int]  # each entrant's count, with this round


def seat(
    entrants: Sequence[Entrant],
    *,
    size: int,
    way: str,
    seed: int,
    bots: bool = False,
    earlier: Iterable[Sequence[int]] = (),
) -> Seating:
    """`earlier` has the people of each table in the rounds before."""
    dice = random.Random(seed)
    sat_out = _with_rounds_missed(entrants)
    sizes = table_sizes(len(entrants), size=size, way=way, bots=bots)
    # The sorts are stable, so the shuffle settles every tie.
    in_line = dice.sample(sorted(entrants), len(entrants))
    in_line.sort(key=lambda each: (-sat_out[each.id], -each.last_sat_out))
    ranked = [each.id for each in sorted(in_line[: sum(sizes)], key=lambda each: (-each.score, -each.wins))]
    return as_given(in_line, [dice.sample(table, len(table)) for table in _grouped(ranked, sizes, earlier, dice)])


def as_given(entrants: Sequence[Entrant], tables: Tables) -> Seating:
    """Whoever is at no table watches."""
    watching = [each.id for each in entrants if not any(each.id in table for table in tables)]
    sat_out = {id: count + (id in watching) for id, count in _with_rounds_missed(entrants).items()}
    return Seating(tables, watching, sat_out)


def table_sizes(people: int, *, size: int, way: str, bots: bool = False) -> list[int]:
    """How many people each table has. With bots, nobody sits out."""
    if not bots:
        if people < 2:
            return []
        if people >= size and (way == ROTATE or size == 2):
            return [size] * (people // size)
    tables = math.ceil(people / size)
    return [(people + place) // tables for place in reversed(range(tables))]


def _with_rounds_missed(entrants: Sequence[Entrant]) -> dict[int, int]:
    """Whoever missed the last round is among the first to be seated, however many more they missed."""
    fewest = min((each.sat_out for each in entrants if not each.just_came), default=-1)
    return {each.id: max(each.sat_out, fewest + 1) if each.just_came else each.sat_out for each in entrants}


def _grouped(ranked: list[int], sizes: list[int], earlier: Iterable[Sequence[int]], dice: random.Random) -> Tables:
    met = Counter(pair for table in earlier for pair in combinations(sorted(table), 2))
    # One repeated pair outweighs any gaps in standing.
    a_repeat = len(ranked) ** 3
    cost = [
        [a_repeat * met[min(one, other), max(one, other)] + abs(high - low) for low, other in enumerate(ranked)]
        for high, one in enumerate(ranked)
    ]

    def total(tables: Tables) -> int:
        return sum(cost[one][other] for table in tables for one, other in combinations(table, 2))

    places = list(range(len(ranked)))
    best = _improved(_cut(places, sizes), cost)
    for _ in range(SWAPS_WEIGHED // max(16, len(ranked) ** 2 // 2) if met else 0):
        best = min(best, _improved(_cut(dice.sample(places, len(places)), sizes), cost), key=total)
    return [[ranked[place] for place in table] for table in sorted(best, key=min)]


def _cut(places: list[int], sizes: list[int]) -> Tables:
    in_turn = iter(places)
    return [[next(in_turn) for _ in range(size)] for size in sizes]


def _improved(tables: Tables, cost: list[list[int]]) -> Tables:
    """Swap two people between tables for as long as that helps."""

    def beside(table: list[int], without: int) -> Callable[[int], int]:
        return lambda person: sum(cost[person][other] for other in table if other != without)

    swapped = True
    while swapped:
        swapped = False
        for first, second in combinations(tables, 2):
            for here in range(len(first)):
                for there in range(len(second)):
                    one, other = first[here], second[there]
                    at_first, at_second = beside(first, one), beside(second, other)
                    if at_first(other) + at_second(one) < at_first(one) + at_second(other):
                        first[here], second[there], swapped = other, one, True
    return tables
