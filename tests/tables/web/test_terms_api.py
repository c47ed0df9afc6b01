"""Terms and results as programs and pages meet them."""

import json
import re

import pytest
from django.test import Client

from accounts.services import create_guest
from tables import services
from tables.bots import baseline
from tables.engine.cards import names_of
from tables.engine.deal import PASS
from tables.engine.games import GAMES
from tables.engine.session import new_terms
from tables.engine.shuffle import NO_SEED, Shuffle
from tables.history import reviews
from tables.models import FinishedDeal, Rating, Seat, Table, Winnings
from tables.storage import quarantine, store
from tests.support.world import balance_of, new_player
from tests.tables.web.test_api import post, refusal, signed_in
from tienlen_site.maintenance import audit

pytestmark = pytest.mark.usefixtures("world")
HOUSE = dict.fromkeys(("instant_wins", "winner_leads", "pass_locks_out", "penalties", "finish_on_two"), True)
HOUSE["suited_straights"] = False
SOUTHERN = {"rules": "southern"}


def test_a_table_has_the_rule_sheets_terms_unless_it_asks(settings):
    settings.TIENLEN_PACE_MS = (15_000, 0, 0)
    usual = {"scoring": "winner", "size": 4, "length": 3, "turn_seconds": 15, "timed": True, "house": HOUSE}
    assert post(signed_in(), "tables/").json()["terms"] == post(signed_in(), "tables/", usual).json()["terms"] == usual


def test_a_private_table_has_the_terms_that_it_asks_for_however_they_are_spelt():
    asked = {"scoring": " Cards ", "size": 2.0, "length": 12, "turn_seconds": 6e1, "house": {"penalties": False}}
    table = post(signed_in(), "tables/", SOUTHERN | asked | {"private": True}).json()
    house = HOUSE | {"penalties": False}
    pace = {"length": 12, "turn_seconds": 60, "timed": True}
    assert table["terms"] == {"scoring": "cards", "size": 2, "house": house, **pace}
    assert (len(table["seats"]), json.loads(Table.objects.get().state)["format"]) == (2, 3)


@pytest.mark.parametrize("language", ["en", "vi"])
@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"scoring": "places"}, "scoring"),
        ({"scoring": "bridge"}, "scoring"),
        ({"size": 5}, "size"),
        ({"size": True}, "size"),
        ({"length": 2}, "length"),
        ({"length": 6, "private": True}, "length"),
        ({"length": 2, "private": True, "stake": 100}, "length"),
        ({"length": 10**30, "private": True}, "length"),
        ({"turn_seconds": 60}, "turn_seconds"),
        ({"turn_seconds": 301, "private": True}, "turn_seconds"),
        ({"turn_seconds": 0, "private": True}, "turn_seconds"),
        ({"turn_seconds": "60", "private": True}, "turn_seconds"),
        ({"house": {"penalties": False}, "private": True}, "house"),
        (SOUTHERN | {"house": {"penalties": False}}, "house"),
        (SOUTHERN | {"house": {"penalty": False}, "private": True}, "house"),
    ],
)
def test_a_choice_that_a_table_may_not_have_is_refused_by_name(body, named, language):
    client = signed_in(new_player())
    client.cookies["django_language"] = language
    answer = post(client, "tables/", body)
    assert (refusal(answer), named in answer.json()["message"], Table.objects.count()) == (
        (400, "bad_request"),
        True,
        0,
    )


def test_quick_play_seats_together_only_those_who_want_one_scoring():
    places, cards, again = (
        post(signed_in(), "quick-play/", SOUTHERN | {"scoring": each}).json() for each in ("places", "cards", "places")
    )
    assert (places["id"] == again["id"] != cards["id"], cards["terms"]["scoring"]) == (True, "cards")
    assert refusal(post(signed_in(), "quick-play/", {"scoring": "cards"})) == (400, "bad_request")


def test_the_list_shows_every_table_unless_it_is_filtered(world, client):
    usual, small, places = (
        world.table(1, rules="southern", terms=terms)[0] for terms in (None, new_terms(size=2), new_terms("places"))
    )

    def listed(query):
        return {table["id"] for table in client.get(f"/api/tables/?{query}").json()["items"]}

    assert listed("") == listed("scoring=&size=") == listed("rules=southern") == {usual, small, places}
    assert (listed("size=2"), listed("scoring=PLACES"), listed("scoring=winner")) == ({small}, {places}, {usual, small})
    assert listed("scoring=Any&size=any") == {usual, small, places}
    assert refusal(client.get("/api/tables/?size=5")) == (400, "bad_request")
    assert all(table in client.get("/").text for table in (usual, small, places))
    assert [table in client.get("/?game=places").text for table in (usual, places)] == [False, True]


@pytest.mark.parametrize("size", [2, 3, 4])
@pytest.mark.parametrize("way", ["winner", "places", "cards"])
def test_a_paid_session_is_explained_by_its_payments_everywhere(world, way, size):
    table_id, users = world.table(size, stake=100, terms=new_terms(way, size), **SOUTHERN)
    buy_in = 100 * new_terms(way, size).buy_in
    assert {balance_of(user) for user in users} == {10_000 - buy_in}
    world.play(table_id)
    state, record = (Client().get(f"/api/tables/{table_id}/{part}").json() for part in ("", "record/"))
    payments = [payment for deal in record["deals"] for payment in deal["payments"]]
    assert (record["terms"], record["names"], record["stake"]) == (
        state["terms"],
        [user.username for user in users],
        100,
    )
    assert all(deal["ended_at"] and len(deal["hands"]) == size for deal in record["deals"])
    for deal in record["deals"]:
        secret, *seeds = map(bytes.fromhex, [deal["shuffle"]["secret"], *deal["shuffle"]["seeds"]])
        assert (seeds, deal["hands"]) == ([NO_SEED] * 4, list(map(names_of, Shuffle(secret, seeds).hands()[:size])))
    assert (state["result"]["places"], state["result"]["payments"]) == tuple(
        map(record["deals"][-1].get, ("places", "payments"))
    )
    for seat, user in enumerate(users):
        own = [
            each["points"] * (1 if each["to"] == seat else -1)
            for each in payments
            if seat in (each["from"], each["to"])
        ]
        assert (
            100 * sum(own)
            == 100 * state["seats"][seat]["points"]
            == state["seats"][seat]["net"]
            == balance_of(user) - 10_000
        )
        [line] = [line for line in signed_in(user).get("/me/statement/").context["lines"] if line.get("payments")]
        assert [change for *_, change in line["payments"]] == [100 * points for points in own]
    assert (state["rated"], Rating.objects.count(), Winnings.objects.exists()) == (
        size == 4,
        4 * (size == 4),
        size == 4,
    )
    assert Client().get(f"/tables/{table_id}/deals/").text.count(" pays ") == len(payments)
    assert Client().get(f"/tables/{table_id}/deals/{state['deal']}/").status_code == 200
    assert list(audit.faults()) == []


def only_seat_0_plays(view):
    return PASS if view.seat and view.top else baseline.choose(view)


def test_a_seat_that_runs_out_loses_exactly_its_buy_in_and_ends_the_session(world):
    table_id, users = world.table(2, stake=100, terms=new_terms("cards", 2), **SOUTHERN)
    end = world.play(table_id, choose=only_seat_0_plays)
    assert ([balance_of(user) for user in users], end.ending, end.winner) == ([17_000, 3_000], "won", 0)
    assert list(audit.faults()) == []
    last = FinishedDeal.objects.get(number=end.deal_number)
    last.record["payments"][-1]["points"] += 1
    last.save()
    assert any(f"deal {last.number} at table {table_id} is stored as" in fault for fault in audit.faults())


def test_ratings_follow_points_and_not_deals_won(world):
    table_id, _ = world.table([new_player() for _ in range(4)], terms=new_terms("cards"), **SOUTHERN)
    end = world.play(table_id)
    assert sorted(end.rating_changes) == [
        change for _, change in sorted(zip(end.points, end.rating_changes, strict=True))
    ]
    assert list(Seat.objects.order_by("number").values_list("points", flat=True)) == end.points


def test_a_seat_that_has_gone_out_has_its_place_at_once_and_sees_no_hand(world):
    table_id, users = world.table(terms=new_terms("places"), **SOUTHERN)
    live = world.play(table_id, until=lambda state: state.turn and state.deal.out)
    [first] = live.deal.out
    view = signed_in(users[first]).get(f"/api/tables/{table_id}/").json()
    assert (view["seats"][first]["place"], view["result"], view["you"]["hand"], view["you"]["legal"]) == (
        1,
        None,
        [],
        [],
    )
    assert [seat["points"] for seat in view["seats"]] == live.points
    assert Client().get(f"/api/tables/{table_id}/record/").json()["deals"][live.deal_number - 1 :] == []


@pytest.mark.slow
def test_a_review_is_in_points_and_ends_on_what_was_paid(world):
    table_id, users = world.table(3, terms=new_terms("places", 3), **SOUTHERN)
    end = world.play(table_id, until=lambda state: state.session.winners)
    reviews.ask(users[0], table_id, 1)
    reviews.make(reviews.claim_next())
    review = signed_in(users[0]).get(f"/api/tables/{table_id}/deals/1/review/").json()
    assert len(review["points"]) == len(review["chances"]) == len(end.deal.moves) + 1
    assert review["points"][-1] == end.points[0]
    assert all(each["points"] > review["points"][each["move"] + 1] for each in review["better"])


def test_a_small_table_with_a_broken_state_returns_its_buy_ins_and_keeps_its_game(world):
    table_id, users = world.table(2, stake=100, terms=new_terms("places", 2), **SOUTHERN)
    Table.objects.update(state="{")
    for _ in range(quarantine.TRIES + 1):
        world.pass_time(60_000)
    assert quarantine.return_buy_ins(table_id)
    assert ({balance_of(user) for user in users}, store.read(table_id).terms) == ({10_000}, new_terms("places", 2))


def test_the_terms_are_in_words_for_someone_who_has_not_sat_down(client):
    body = SOUTHERN | {
        "scoring": "places",
        "size": 3,
        "stake": 100,
        "private": True,
        "turn_seconds": 45,
        "house": {"instant_wins": False},
    }
    page = client.get(f"/tables/{post(signed_in(new_player()), 'tables/', body).json()['id']}/").text
    for words in (
        "3 players, 4 deals, 45 seconds a turn.",
        "Last pays First 2 points.",
        "No instant wins.",
        "The buy-in, 2,000,",
    ):
        assert words in page
    assert "Third pays" not in page


@pytest.mark.parametrize(
    ("language", "sites_own", "remembered", "game"),
    [
        ("en", "", "", "standard"),
        ("vi", "", "", "places"),
        ("vi", "cards", "", "cards"),
        ("vi", "cards", "southern", "southern"),
        ("en", "", "x", "standard"),
    ],
)
def test_the_lobby_and_the_rules_start_on_the_last_choice_else_the_sites_else_the_languages(
    client, settings, language, sites_own, remembered, game
):
    settings.TIENLEN_DEFAULT_GAME = sites_own
    client.cookies.load({"django_language": language, "game": remembered})
    chosen = re.findall(r'name="quick-(?:rules|scoring)" value="(\w+)" checked', client.get("/").text)
    assert chosen == [GAMES[game].rules, GAMES[game].scoring]
    sections = re.findall(r'<h2 id="(\w+)"', client.get("/rules/").text)
    first = {"standard": ["standard", "winner"], "southern": ["southern", "winner"]}.get(
        game, ["southern", game, "penalties"]
    )
    assert sections[: len(first)] == first
    assert sorted(sections) == sorted(
        ["standard", "southern", "northern", "winner", "places", "cards", "penalties", "tips", "controls"]
    )


def test_a_rematch_of_a_small_table_keeps_its_terms_and_its_bot(world):
    terms = new_terms("places", 2, length=1)
    table_id, [user] = world.table([create_guest()], private=True, terms=terms, bots="easy", **SOUTHERN)
    world.play(table_id)
    new = services.rematch(user, table_id)
    assert (new.terms, new.status, new.player(1).bot) == (terms, "playing", "easy")
