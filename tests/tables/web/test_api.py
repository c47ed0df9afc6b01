import pytest
from django.test import Client

from accounts.models import Report
from accounts.services import create_guest
from tables import chat, services
from tables.bots import levels
from tables.engine.cards import names_of
from tables.engine.shuffle import Shuffle, commitment
from tables.engine.view import seat_view
from tables.history import reviews
from tables.models import Review, Table
from tables.storage import store
from tests.support.world import new_player

pytestmark = pytest.mark.usefixtures("world")


def signed_in(user=None):
    client = Client()
    client.force_login(user or create_guest())
    return client


def post(client, path, body=""):
    return client.post(f"/api/{path}", body, content_type="application/json")


def refusal(response):
    assert response.json()["message"]
    return response.status_code, response.json()["code"]


def test_a_stranger_becomes_a_guest_once(client):
    me = client.get("/api/me/")
    assert me.json() == {"name": None, "guest": False, "balance": 0, "held": 0, "table": None}
    assert "csrftoken" in me.cookies
    assert refusal(post(client, "tables/")) == (401, "login_required")
    guest = post(client, "guest/").json()
    assert (guest["guest"], guest["name"][:6]) == (True, "Guest ")
    assert post(client, "guest/").json() == guest


def test_a_post_without_the_csrf_token_is_refused():
    assert refusal(post(Client(enforce_csrf_checks=True), "guest/")) == (403, "csrf_failed")


def test_a_table_is_made_with_defaults_and_one_person_sits_at_one_table():
    client = signed_in()
    table = post(client, "tables/").json()
    assert (table["status"], table["stake"], table["rules"], table["deal"]) == ("waiting", 0, "standard", 0)
    assert (table["you"]["seat"], table["seats"][1:]) == (0, [None] * 3)
    assert client.get("/api/me/").json()["table"] == table["id"]
    assert post(client, f"tables/{table['id'].upper()}/join/").json()["version"] == table["version"]
    assert refusal(post(client, "tables/")) == refusal(post(client, "quick-play/")) == (409, "already_seated")


@pytest.mark.parametrize(
    "body",
    [
        "{",
        "[]",
        '"x"',
        b"\xff",
        "[" * 50_000,
        {"stake": True},
        {"stake": 50},
        {"stake": -100},
        {"stake": "100"},
        {"stake": 100.5},
        {"stake": None},
        {"rules": "western"},
        {"private": "yes"},
        {"rules": "x" * 60_000},
    ],
    ids=lambda body: str(body)[:20],
)
def test_a_bad_body_is_refused_and_makes_nothing(body):
    assert refusal(post(signed_in(new_player()), "tables/", body)) == (400, "bad_request")
    assert not Table.objects.exists()


def test_ordinary_variation_in_a_body_is_accepted():
    table = post(signed_in(new_player()), "tables/", '{"stake": 1e2, "rules": " Southern "}').json()
    assert (table["stake"], table["rules"]) == (100, "southern")


@pytest.mark.parametrize(
    ("method", "path", "expected"),
    [
        ("get", "tables/nosuchtabl/", (404, "not_found")),
        ("get", "tables/%00/record/", (404, "not_found")),
        ("get", "nothing/", (404, "not_found")),
        ("get", "guest/", (405, "method_not_allowed")),
        ("delete", "tables/", (405, "method_not_allowed")),
        ("get", "tables/?stake=5", (400, "bad_request")),
        ("get", "tables/?status=open", (400, "bad_request")),
        ("get", "tables/?limit=0", (400, "bad_request")),
        ("get", f"tables/?offset={10**30}", (400, "bad_request")),
        ("get", "me/statement/", (401, "login_required")),
    ],
)
def test_every_refusal_has_the_protocols_shape(client, method, path, expected):
    assert refusal(getattr(client, method)(f"/api/{path}")) == expected


def test_the_list_holds_open_public_tables_filtered_and_paged(world, client):
    waiting, playing = world.table(1, stake=100)[0], world.table(rules="southern")[0]
    private = world.table(1, private=True)[0]
    services.stop(world.table()[0])

    def listed(query):
        page = client.get(f"/api/tables/?{query}").json()
        return [item["id"] for item in page["items"]], page["count"]

    assert listed("stake=&status=&rules=") == ([waiting, playing], 2)
    assert listed("stake=100") == listed("status=WAITING") == ([waiting], 1)
    assert listed("stake=0") == listed("rules=southern") == ([playing], 1)
    assert listed("limit=1&offset=1") == ([playing], 2)
    assert post(signed_in(), f"tables/{private}/join/").json()["you"]["seat"] == 1


def test_quick_play_takes_the_fullest_table_that_quick_play_made(world):
    world.table(3)
    (emptier, _), (fuller, _) = world.table(1), world.table(2)
    Table.objects.filter(pk__in=(emptier, fuller)).update(quick=True)
    client = signed_in()
    assert [post(client, "quick-play/").json()["id"] for _ in range(2)] == [fuller] * 2
    assert post(signed_in(), "quick-play/", {"rules": "southern"}).json()["id"] not in (emptier, fuller)


def test_a_watcher_sees_no_hand_and_may_do_nothing(world):
    table_id, _ = world.table()
    client = signed_in()
    assert client.get(f"/api/tables/{table_id}/").json()["you"] is None
    assert refusal(post(client, f"tables/{table_id}/join/")) == (409, "table_full")
    for action in ("leave", "bots", "rematch", "hint"):
        assert refusal(post(client, f"tables/{table_id}/{action}/")) == (403, "not_seated")


def test_the_record_holds_finished_deals_only_and_each_follows_from_its_shuffle(world, client):
    table_id, _ = world.table(dealt=False)
    promised = commitment(store.read(table_id).next_secret)
    world.play(table_id, until=lambda state: state.deal_number == 2)
    [deal] = client.get(f"/api/tables/{table_id}/record/").json()["deals"]
    shuffle = Shuffle(bytes.fromhex(deal["shuffle"]["secret"]), tuple(map(bytes.fromhex, deal["shuffle"]["seeds"])))
    assert deal["hands"] == [names_of(hand) for hand in shuffle.hands()]
    assert deal["shuffle"]["commitment"] == commitment(shuffle.secret) == promised
    assert (deal["number"], deal["moves"][-1]["seat"]) == (1, deal["winner"])
    assert [client.get(f"/tables/{table_id}/deals/{number}/").status_code for number in (1, 2)] == [200, 404]


def test_a_hint_is_the_normal_bots_play_on_your_turn_only(world):
    table_id, users = world.table()
    state = store.read(table_id)
    expected = names_of(levels.choose_quickly("normal", seat_view(state.rule_set, state.deal, state.mover)))
    assert post(signed_in(users[state.mover]), f"tables/{table_id}/hint/").json()["cards"] == expected
    assert refusal(post(signed_in(users[state.mover - 1]), f"tables/{table_id}/hint/")) == (409, "not_your_turn")


def test_anyone_may_read_the_tricks_so_far_which_hold_no_card_that_is_in_a_hand(world):
    table_id, _ = world.table(rules="southern")
    state = world.play(table_id, until=lambda state: state.deal.trick_start > 10 and state.deal.top)
    told = Client().get(f"/api/tables/{table_id}/tricks/").json()
    moves = [(move["seat"], move["cards"]) for trick in told["tricks"] for move in trick]
    assert (told["deal"], moves) == (1, [(move.seat, names_of(move.cards)) for move in state.deal.moves])
    assert len(told["tricks"][-1]) == len(state.deal.moves) - state.deal.trick_start
    assert [sum(not move["cards"] for move in trick) for trick in told["tricks"][:-1]] == [3] * (
        len(told["tricks"]) - 1
    )


def test_a_review_is_made_once_on_request_one_at_a_time_and_kept(world):
    table_id, users = world.table()
    state = world.play(table_id, until=lambda state: state.session.winners)
    path, [winner] = f"tables/{table_id}/deals/1/review/", state.session.winners
    client = signed_in(users[winner])
    assert client.get(f"/api/{path}").json()["status"] == "none"
    assert [post(client, path).json()["status"] for _ in range(2)] == ["working"] * 2
    world.now += 1
    post(signed_in(users[winner - 1]), path)
    assert Review.objects.count() == 2

    first = reviews.claim_next()
    assert reviews.claim_next() is None
    reviews.make(first)
    review = client.get(f"/api/{path}").json()
    assert (review["status"], len(review["chances"]), review["chances"][-1]) == ("done", len(state.deal.moves) + 1, 1)
    assert 0 < review["chances"][0] < 1

    lost = reviews.claim_next()
    world.now += reviews.RETRY_MS
    assert reviews.claim_next() == lost != first
    assert refusal(post(signed_in(), path)) == (403, "not_seated")
    assert refusal(post(client, f"tables/{table_id}/deals/2/review/")) == (404, "not_found")


def test_a_seated_player_reports_anothers_line_once(world):
    table_id, users = world.table()
    body, path = {"line": chat.say(table_id, users[0].pk, "rude")["id"]}, f"tables/{table_id}/report/"
    assert [post(signed_in(users[1]), path, body).status_code for _ in range(2)] == [200, 200]
    assert refusal(post(signed_in(users[0]), path, body)) == (404, "not_found")
    assert refusal(post(signed_in(), path, body)) == (403, "not_seated")
    assert [(report.case.lines[0]["text"], report.reporter) for report in Report.objects.all()] == [("rude", users[1])]


def test_guests_and_new_tables_are_rate_limited():
    assert [post(Client(), "guest/").status_code for _ in range(151)] == [200] * 150 + [429]
    assert 0 < int(post(Client(), "guest/")["Retry-After"]) <= 60
    client = signed_in()
    for _ in range(15):
        post(client, f"tables/{post(client, 'tables/').json()['id']}/leave/")
    assert refusal(post(client, "tables/")) == (429, "rate_limited")


def test_a_body_over_the_limit_is_called_too_large():
    answer = post(signed_in(), "tables/", {"rules": "x" * 100_000})
    page = Client().post("/accounts/login/", {"login": "x" * 100_000})
    assert (answer.status_code, answer.json()["why"], page.status_code) == (413, "too_large", 413)
    assert "too large" in page.text


def test_a_form_in_place_of_json_is_a_bad_request():
    client = Client(enforce_csrf_checks=True)
    headers = {"X-CSRFToken": client.get("/api/me/").cookies["csrftoken"].value}
    assert refusal(client.post("/api/tables/", {"stake": 0}, headers=headers)) == (400, "bad_request")


def test_joins_and_reviews_are_rate_limited_by_account(world):
    table_id, users = world.table()
    world.play(table_id, until=lambda state: state.session.winners)
    for path, allowed in ((f"tables/{table_id}/join/", 60), (f"tables/{table_id}/deals/1/review/", 10)):
        client = signed_in(users[0])
        assert [post(client, path).status_code for _ in range(allowed + 1)] == [200] * allowed + [429]
        assert post(signed_in(users[1]), path).status_code == 200


def test_reviews_are_rate_limited_by_address_too(world, settings):
    settings.ACCOUNT_RATE_LIMITS = {"review": settings.ACCOUNT_RATE_LIMITS["review"].replace("130/m/ip", "30/m/ip")}
    table_id, users = world.table()
    world.play(table_id, until=lambda state: state.session.winners)
    asked = [post(signed_in(user), f"tables/{table_id}/deals/1/review/") for user in users for _ in range(8)]
    assert [answer.status_code for answer in asked] == [200] * 30 + [429] * 2
