import pytest

from tables.engine.shuffle import Shuffle
from tables.history import replays
from tables.models import FinishedDeal
from tables.storage import store
from tables.web import serializers
from tests.support.cards import cards
from tests.support.world import balance_of

FOUR_PAIRS = "7S 7C 8S 8C 9C 9D TS TC"


@pytest.fixture
def rig(monkeypatch):
    """Fix the next deal. Later ones are shuffled as usual."""

    def deal_next(*hands):
        rigged, honest = [tuple(map(cards, hands))], Shuffle.hands
        monkeypatch.setattr(Shuffle, "hands", lambda shuffle: rigged.pop() if rigged else honest(shuffle))

    return deal_next


def moves(world, table_id, *plays):
    for played in plays:
        state = world.move(table_id, lambda view, played=played: cards(played))
    return state


def test_a_player_who_passed_and_reloads_is_still_locked_out(world, rig, client):
    rig("3S 9S KS", "2H 4S", "5S QS", "6S 6C")
    table_id, users = world.table(rules="southern")
    moves(world, table_id, "3S", "", "5S", "", "9S")
    client.force_login(users[1])
    view = client.get(f"/api/tables/{table_id}/").json()
    assert (view["seats"][1]["passed"], view["turn"]["seat"], view["you"]["legal"]) == (True, 2, [])


def test_a_chop_out_of_turn_appears_in_that_seats_legal_plays_alone(world, rig):
    rig("3S 2S 9S", "2H 4S", "5S 6S", f"{FOUR_PAIRS} KH")
    table_id, users = world.table(rules="southern")
    state = moves(world, table_id, "3S", "", "", "", "2S")
    legal = [serializers.view(state, user.pk, 0)["you"]["legal"] for user in users]
    assert legal == [[], [["2H"]], [], [FOUR_PAIRS.split()]]


@pytest.mark.parametrize(("level", "chops"), [("easy", False), ("normal", True), ("expert", True)])
def test_the_stronger_bots_chop_out_of_turn_at_their_usual_pace(world, rig, level, chops):
    rig("3S 2S 9S", "2H JS", "5S 6S", f"{FOUR_PAIRS} 3C")
    table_id, _ = world.table(3, rules="southern", bots=level)
    moves(world, table_id, "3S", "JS", "")
    assert world.next_event(table_id).deal.passed[3]
    moves(world, table_id, "2S")
    world.pass_time(1_000)
    assert store.read(table_id).deal.top.cards == cards(FOUR_PAIRS if chops else "2S")


def test_an_instant_win_is_one_state_shown_to_all_and_paid_as_a_deal(world, rig):
    rig("3S 9S", "2S 2C 2D 2H", "5S", "6S")
    table_id, users = world.table(stake=100, rules="southern")
    view = serializers.view(store.read(table_id), None, 0)
    assert (view["deal"], view["turn"], view["result"]["instant_win"]) == (1, None, "four_twos")
    assert [(seat["wins"], seat["net"]) for seat in view["seats"]] == [(0, -100), (1, 300), (0, -100), (0, -100)]
    assert view["result"]["hands"][1] == ["2S", "2C", "2D", "2H"]
    state = world.play(table_id)
    assert balance_of(users[1]) == 10_000 + state.nets[1]
    assert [replays.positions(deal)[-1].winner for deal in FinishedDeal.objects.order_by("number")] == [
        *state.session.winners
    ]
