"""Northern rules at a table: what a player is told, the terms, the pace and the books."""

import random

import pytest
from msgspec.structs import replace

from plumbing.refusal import Refusal
from tables import state as states
from tables.bots import normal
from tables.engine.deal import Move
from tables.engine.games import GAMES, game_of
from tables.engine.scoring_systems import SCORINGS
from tables.engine.session import new_terms
from tables.engine.terms import House
from tables.engine.view import seat_view
from tables.models import Rating
from tables.state import Player
from tables.steps import Moment, Pace, automatic, pace, play, seating
from tables.web import labels, refusals, serializers, terms_form
from tests.support.cards import cards, position
from tests.support.world import balance_of
from tests.tables.web.test_api import post, refusal, signed_in
from tienlen_site.maintenance import audit

PACE = Pace(turn=15_000, bot=1_000, pause=4_000)
START = Moment(0, PACE)
SWEEP_MS = 100


def seated(rules, terms, secret=bytes(32)):
    """One person and bots."""
    state = states.empty(table_id="k3x9q2m7wd", stake=0, rules=rules, private=True, terms=terms, next_secret=secret)
    return seating.seat_bots(seating.sit(state, START, player=Player("An", user=1)), START, level="normal")


def facing(top, hand, rules="northern", **house):
    deal = position(hand, "QS", "KS", "AS", top=top and Move(3, cards(top)))
    return pace.new_turn(replace(seated(rules, new_terms(house=House(**house))), deal=deal), START)


def told(state, played):
    with pytest.raises(Refusal) as raised:
        play.player_move(state, START, user=1, turn=state.turn.id, cards=cards(played))
    described = refusals.describe(raised.value)
    return described["code"], described["message"]


@pytest.mark.parametrize(
    ("top", "played", "code", "message"),
    [
        ("7H", "9D", "does_not_beat", "Follow with hearts, or play a 2."),
        ("7H", "5H", "does_not_beat", "That does not beat the cards on the table."),
        ("2S", "9D", "does_not_beat", "That does not beat the cards on the table."),
        ("7S 7C", "9D 9H", "does_not_beat", "Follow with a black pair, or play as many 2s."),
        ("5S 5C 5D", "8S 8C 8H", "does_not_beat", "Follow with ♠ ♣ ♦, or play as many 2s."),
        ("3C 4C 5C", "6D 7D 8D", "does_not_beat", "Follow with a straight in clubs."),
        (None, "7S 7H", "not_a_combo", "A pair must be of one colour, unless it is of 2s."),
        (None, "3H 4H 5D", "not_a_combo", "A straight must be all of one suit."),
        (None, "3S 3C 4S 4C 5S 5C", "not_a_combo", "Those cards are not a combo."),
        ("7H", "9H", "twos_last", "You cannot finish on a 2, and that would leave you nothing but 2s."),
    ],
)
def test_a_refused_play_says_why(top, played, code, message):
    assert told(facing(top, f"{played} 2H"), played) == (code, message)


def test_a_mixed_straight_is_told_that_it_needs_one_suit():
    state = facing("3H 4H 5H", "6D 7D 8S 9S", "southern", suited_straights=True)
    assert told(state, "6D 7D 8S") == ("does_not_beat", "Only a straight of one suit beats a straight of one suit.")


def test_the_state_says_what_to_follow_and_which_plays_the_twos_bar():
    view = serializers.view(facing("7H", "9H 2S"), 1, 0)
    assert view["top"]["follow"] == {"suits": "H", "twos": True, "one_suit": False}
    assert (view["you"]["legal"], view["you"]["barred"]) == ([["2S"]], [["9H"]])
    assert serializers.view(facing("7H", "9H 2S"), None, 0)["you"] is None


def test_a_flag_that_is_left_out_has_the_default_of_the_rules(world):
    def house(rules, **asked):
        answer = post(signed_in(), "tables/", {"rules": rules, "private": True, "house": asked})
        return answer.json()["terms"]["house"] if answer.status_code < 400 else refusal(answer)

    on = {"winner_leads": True, "pass_locks_out": True, "penalties": True}
    usual = on | {"instant_wins": False, "finish_on_two": False, "suited_straights": False}
    assert house("northern") == house("northern", **usual) == usual
    assert house("northern", penalties=False) == usual | {"penalties": False}
    assert house("southern", suited_straights=True) == dict.fromkeys(usual, True)
    assert house("northern", instant_wins=True) == house("standard", finish_on_two=False) == (400, "bad_request")
    assert terms_form.for_scripts()["northern_places"]["house"] == on | {"finish_on_two": False}


def test_the_terms_in_words_tell_whether_one_may_finish_on_a_two():
    def said(rules, **house):
        lines = labels.terms_in_brief(rules, new_terms(house=House(**house)), turn_ms=15_000)
        return [line for line in lines if "finish" in line]

    assert said("northern") == said("southern", finish_on_two=False) == ["You cannot finish on a 2."]
    assert (said("northern", finish_on_two=True), said("southern")) == (["You may finish on a 2."], [])


@pytest.mark.parametrize("way", SCORINGS)
def test_a_paid_session_is_settled_rated_and_replayed(world, client, way):
    table_id, users = world.table(stake=100, rules="northern", terms=new_terms(way))
    state = world.play(table_id, choose=normal.choose)
    assert [balance_of(user) - 10_000 for user in users] == state.nets
    assert (list(audit.faults()), {rating.rules for rating in Rating.objects.all()}) == ([], {"northern"})
    assert labels.game_name("northern", way) in client.get(f"/tables/{table_id}/deals/2/").text


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_rules_page_begins_with_the_game_and_prices_only_its_chops(db, client, game):
    page = client.get("/rules/", {"game": game.name}).text
    assert page.index(f'<h2 id="{game.rules}"') < page.index('id="others"')
    assert ("Three pairs: " in page) == (game.rules != "northern")
    assert ('href="?game=northern_cards"' in page) == (game.scoring == "cards" or game.rules == "northern")


def waited_ms(game, seed):
    """For the bots of one deal, each of which moves at the first sweep after it is due."""
    state = seated(game.rules, new_terms(game.scoring), random.Random(seed).randbytes(32))
    state, now = play.start_deal(state, START, next_secret=bytes(32)), 0
    while state.turn:
        if state.player(state.mover).present:
            move = normal.choose(seat_view(state.rule_set, state.deal, state.mover))
            state = play.player_move(state, Moment(now, PACE), user=1, turn=state.turn.id, cards=move)
        else:
            now = (automatic.due_at(state, PACE) // SWEEP_MS + 1) * SWEEP_MS
            state = automatic.tick(state, Moment(now, PACE), resumed_at=0, next_secret=bytes(32))
    return now


@pytest.mark.slow
@pytest.mark.parametrize("way", SCORINGS)
def test_a_player_waits_no_longer_in_a_deal_than_under_southern_rules(way):
    north, south = (
        sum(waited_ms(game_of(rules, way), seed) for seed in range(40)) for rules in ("northern", "southern")
    )
    assert north <= south
