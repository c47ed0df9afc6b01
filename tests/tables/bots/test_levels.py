import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tables import services
from tables.bots import baseline, levels, normal
from tables.engine.cards import names_of
from tables.engine.deal import PASS, Move, make
from tables.engine.rules import RULE_SETS, SOUTHERN
from tables.engine.view import seat_view
from tables.history import reviews
from tables.models import FinishedDeal, Review, Table
from tables.state import Player, Turn, encode
from tables.storage import store
from tests.support.world import seed_secrets
from tests.tables.bots.positions import cards, random_positions, view_of, with_other_hidden_cards

every_rule_set = pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)
FOUR_PAIRS = "5S 5C 6S 6C 7S 7C 8S 8C"


@every_rule_set
@settings(max_examples=3)
@given(seed=st.integers(0, 2**32))
def test_bots_make_only_legal_moves(rules, seed):
    for deal in list(random_positions(rules, seed))[seed % 2 :: 2]:
        for level in levels.LEVELS:
            make(rules, deal, Move(deal.turn, levels.choose(level, seat_view(rules, deal, deal.turn), seed)))
            for seat in set(range(4)) - {deal.turn}:
                if chop := levels.cut_in(level, seat_view(rules, deal, seat)):
                    make(rules, deal, Move(seat, chop))


@every_rule_set
def test_at_a_real_table_hidden_cards_change_no_move_or_hint_though_they_would_a_cheats(rules, world, monkeypatch):
    table_id, [user] = world.table(1, rules=rules.name, bots="expert")
    world.play(table_id, until=lambda state: state.turn)
    dealt = store.read(table_id)

    def stored(deal, sitter, **secrets):
        state = replace(dealt, deal=deal, turn=Turn(1, 0, 0), seats=(Player("", bot="easy"),) * 4, **secrets)
        Table.objects.update(state=encode(state.with_seat(deal.turn, sitter)), version=state.version, status="playing")

    def opinions(deal, choose):
        moves = []
        for level in levels.LEVELS:
            seed_secrets(monkeypatch, random.Random(7), bytes)
            stored(deal, Player("", bot=level), next_secret=rng.randbytes(32))
            services.move_bot(table_id, choose=choose)
            moves.append(store.read(table_id).deal.moves[-1])
        stored(deal, Player("An", user.pk))
        return moves, services.hints(user, table_id)

    def cheat(level, view, seed):
        peeked = store.read(table_id).deal.hands[view.seat - 1]
        return random.Random(peeked).choice(view.legal).cards if view.legal else PASS

    rng, caught = random.Random(1), False
    for deal in [each for each in random_positions(rules, 2) if each.hands[each.turn].bit_count() > 6][::4]:
        other = with_other_hidden_cards(deal, deal.turn, rng)
        assert opinions(other, levels.choose) == opinions(deal, levels.choose)
        caught |= opinions(other, cheat) != opinions(deal, cheat)
    assert caught


@every_rule_set
def test_a_review_is_the_same_whoever_held_the_cards_that_were_never_played(rules, world):
    table_id, users = world.table(rules=rules.name)
    world.play(table_id, until=lambda state: state.session.winners)
    deal, verdicts = FinishedDeal.objects.get(), []
    unplayed = store.read(table_id).deal.hands
    one, other = [seat for seat in range(4) if unplayed[seat]][:2]
    swap = [names_of(unplayed[seat])[-1] for seat in (one, other)]
    for _ in range(2):
        reviews.ask(users[deal.winner], table_id, 1)
        reviews.make(reviews.claim_next())
        verdicts.append(reviews.find(users[deal.winner], table_id, 1))
        Review.objects.all().delete()
        hands = deal.record["hands"]
        deal.record["hands"] = [
            [swap[1 - swap.index(card)] if card in swap else card for card in hand] for hand in hands
        ]
        assert deal.record["hands"] != hands
        deal.save()
    assert verdicts[0] == verdicts[1]
    assert verdicts[0]["status"] == "done"


def test_only_the_expert_with_a_real_choice_is_slow():
    choice = view_of("4S 9S", top="8H")
    assert [levels.is_slow(level, choice) for level in levels.LEVELS] == [False, False, True]
    assert not levels.is_slow("expert", view_of("4S 9S", top="KH"))
    assert not levels.is_slow("expert", view_of("9S 9H"))


def test_a_hurried_expert_plays_as_normal():
    view = view_of("4S 5S 6S 9H", top="3H")
    assert levels.choose_quickly("expert", view) == normal.choose(view) != baseline.choose(view)


@pytest.mark.parametrize(("level", "chop"), [("easy", ""), ("normal", FOUR_PAIRS), ("expert", FOUR_PAIRS)])
def test_all_but_the_baseline_cut_in(level, chop):
    view = view_of(f"{FOUR_PAIRS} KS", top="2H", rules=SOUTHERN, turn=1)
    assert levels.cut_in(level, view) == cards(chop)


def test_nobody_cuts_in_without_a_chop():
    assert levels.cut_in("expert", view_of(f"{FOUR_PAIRS} KS", top="AH", rules=SOUTHERN, turn=1)) == PASS


def test_paid_tables_get_the_strongest_bot():
    assert (levels.at_stake(0), levels.at_stake(0, "easy"), levels.at_stake(100, "easy")) == (
        "normal",
        "easy",
        "expert",
    )


def test_importing_the_levels_loads_neither_numba_nor_numpy():
    code = "import sys, tables.bots.levels; print([name for name in ('numba', 'numpy') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
