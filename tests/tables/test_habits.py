from tables.engine import scoring
from tables.engine.rules import SOUTHERN
from tables.engine.session import new_terms
from tables.engine.shuffle import NO_SEED, Shuffle
from tables.history.habits import Habits, of_deal
from tables.storage import records
from tests.support.cards import after, position

RULES = SOUTHERN.under(new_terms("cards"))


def habits_after(hands, *moves):
    deal = after(RULES, position(*hands), *moves)
    record = records.of_deal(1, deal, Shuffle(NO_SEED, (NO_SEED,) * 4), scoring.payments(RULES, deal), RULES)
    return [of_deal(RULES, record, seat) for seat in range(4)]


def test_a_chop_a_win_a_frozen_seat_and_a_2_are_each_counted_for_their_own_seat():
    hands = ("2S 2H", "4S 4C 4D 4H 3S", "5S 5C 5D 5H 9S", "6S")
    assert habits_after(hands, "2S", "4S 4C 4D 4H", "pass", "pass", "pass", "3S") == [
        Habits(1, left_with_a_two=1),
        Habits(1, out_first=1, chopped=1),
        Habits(1, frozen=1),
        Habits(1, frozen=1),
    ]


def test_four_of_a_kind_that_is_led_is_no_chop():
    assert habits_after(("4S 4C 4D 4H", "5S", "6S", "7S"), "4S 4C 4D 4H")[0] == Habits(1, out_first=1)
