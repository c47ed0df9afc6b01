import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatherings.seating import ROTATE, SPLIT, WAYS, Entrant, seat, table_sizes
from tables.engine.terms import SIZES


def evening(people, rounds, *, seed, comes=lambda id, dice: True, **options):
    """Each round's entrants and seating, with results drawn at random."""
    dice, earlier = random.Random(seed), []
    everyone = {id: Entrant(id) for id in range(people)}
    for number in range(1, rounds + 1):
        entrants = [each for each in everyone.values() if comes(each.id, dice)]
        plan = seat(entrants, seed=seed + number, earlier=earlier, **options)
        yield entrants, plan
        earlier += plan.tables
        for id, each in everyone.items():
            everyone[id] = each._replace(
                score=each.score + dice.randrange(-9, 10),
                sat_out=plan.sat_out.get(id, each.sat_out),
                last_sat_out=number if id in plan.watching else each.last_sat_out,
                just_came=id not in plan.sat_out,
            )


def repeats(tables):
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    return sum(met.values()) - len(met)


@pytest.mark.parametrize(
    ("people", "size", "way", "bots", "sizes"),
    [
        (5, 4, SPLIT, False, [3, 2]),
        (9, 4, SPLIT, False, [3, 3, 3]),
        (4, 3, SPLIT, False, [2, 2]),
        (5, 2, SPLIT, False, [2, 2]),
        (1, 4, SPLIT, False, []),
        (5, 4, ROTATE, False, [4]),
        (11, 4, ROTATE, False, [4, 4]),
        (3, 4, ROTATE, False, [3]),
        (5, 4, ROTATE, True, [3, 2]),
        (1, 4, SPLIT, True, [1]),
        (0, 4, SPLIT, True, []),
    ],
)
def test_the_sizes_of_tables(people, size, way, bots, sizes):
    assert table_sizes(people, size=size, way=way, bots=bots) == sizes


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("size", SIZES)
def test_at_every_number_nobody_sits_twice_or_alone_and_tables_are_even(size, way):
    for people in range(2, 65):
        [(_, plan)] = evening(people, 1, seed=people, size=size, way=way)
        sizes = [len(table) for table in plan.tables]
        assert sorted([id for table in plan.tables for id in table] + plan.watching) == list(range(people))
        assert 2 <= min(sizes) <= max(sizes) <= min(size, min(sizes) + 1)
        if way == ROTATE:
            assert sizes == ([size] * (people // size) or [people])
        else:
            assert len(plan.watching) == (size == 2 and people % 2)
            assert (len(sizes) - 1) * size < sum(sizes)


@settings(max_examples=25)
@given(st.integers(2, 64), st.sampled_from(SIZES), st.sampled_from(WAYS), st.integers(0, 10**6))
def test_as_others_come_and_go_those_who_stay_sit_out_equally(people, size, way, seed):
    staying, sat_out = range(max(2, people // 2)), Counter()

    def comes(id, dice):
        return id in staying or dice.random() < 0.5

    for entrants, plan in evening(people, 7, seed=seed, comes=comes, size=size, way=way):
        assert sorted([id for table in plan.tables for id in table] + plan.watching) == [each.id for each in entrants]
        assert min(map(len, plan.tables)) >= 2
        sat_out.update(plan.watching)
        assert max(sat_out[id] for id in staying) - min(sat_out[id] for id in staying) <= 1


def test_of_five_at_one_table_each_sits_out_in_turn_and_never_twice_running():
    watching = [plan.watching[0] for _, plan in evening(5, 15, seed=1, size=4, way=ROTATE)]
    assert sorted(watching[:5]) == list(range(5))
    assert watching == watching[:5] * 3


def test_a_latecomer_plays_at_once():
    entrants = [*map(Entrant, range(4)), Entrant(4, just_came=True)]
    assert {seat(entrants, size=4, way=ROTATE, seed=seed).watching[0] for seed in range(40)} == {0, 1, 2, 3}


def test_the_first_round_is_drawn_from_the_seed_alone():
    entrants = [Entrant(id) for id in range(8)]
    assert seat(entrants, size=4, way=SPLIT, seed=7) == seat(entrants[::-1], size=4, way=SPLIT, seed=7)
    draws = {frozenset(seat(entrants, size=4, way=SPLIT, seed=seed).tables[0]) for seed in range(30)}
    assert len(draws) > 15


def test_people_of_like_standing_sit_together_where_no_pair_repeats():
    entrants = [Entrant(id, score=-id) for id in range(16)]
    columns = [list(range(first, 16, 4)) for first in range(4)]
    plan = seat(entrants, size=4, way=SPLIT, seed=1, earlier=columns)
    assert [sorted(table) for table in plan.tables] == [list(range(first, first + 4)) for first in range(0, 16, 4)]


def test_sixteen_over_three_rounds_repeat_far_fewer_pairs_than_by_chance():
    ours = by_chance = 0
    for seed in range(20):
        ours += repeats(table for _, plan in evening(16, 3, seed=seed, size=4, way=SPLIT) for table in plan.tables)
        draws = [random.Random(f"{seed} {number}").sample(range(16), 16) for number in range(3)]
        by_chance += repeats(draw[first : first + 4] for draw in draws for first in range(0, 16, 4))
    assert ours * 10 < by_chance
