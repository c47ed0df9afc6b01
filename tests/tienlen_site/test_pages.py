import re

import pytest
from django.core.management import call_command
from msgspec.structs import replace

from accounts.models import User
from accounts.services import create_guest
from ledger.models import Transfer
from tables import chat, services
from tables.engine.session import Session
from tables.models import ChatLine, Table
from tables.state import encode
from tables.storage import store
from tests.support.site import PASSWORD
from tests.support.world import new_player, set_balance
from tienlen_site.maintenance import audit

pytestmark = pytest.mark.usefixtures("world")


def words(response):
    return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())


def test_the_lobby_counts_each_tier_states_its_buy_in_and_says_what_is_missing(world, client):
    world.table(2, stake=100)
    world.table(4, stake=100)
    private, _ = world.table(1, stake=100, private=True)
    client.force_login(new_player(balance=6_999))
    page = client.get("/")
    assert "100 Buy-in 700 7 players · 1 open table Find a table" in words(page)
    assert "Buy-in 7,000 You need 1 more chips" in words(page)
    assert private not in page.text


def test_the_lobby_offers_a_guest_sign_up_and_the_way_back_to_that_table(world, client):
    paid, _ = world.table(1, stake=100)
    own, [guest] = world.table(1, private=True)
    client.force_login(guest)
    page = client.get("/").text
    assert f'href="/accounts/signup/?next=/tables/{paid}/"' in page
    assert f'href="/tables/{own}/">Back to your table' in page


def test_the_lobby_filters(world, client):
    free, _ = world.table(1)
    paid, _ = world.table(1, stake=100, rules="southern")
    for query in ("stake=100", "rules=southern"):
        assert re.findall(r'id="row-(\w+)"', client.get(f"/?{query}").text) == [paid]
    page = client.get("/?stake=nonsense")
    assert free in page.text


def test_lobbies_share_a_list_of_tables_but_nothing_that_is_one_viewers_own(world, client):
    table_id, [host] = world.table(1, stake=100)

    def poll(user, language="en"):
        client.force_login(user)
        page = client.get("/", headers={"Accept-Language": language}).text
        offer = re.search(f'id="row-{table_id}"[^>]*>([^<]+)', page)[1]
        return offer, re.findall(r'id="balance"[^>]*>([^<]+)', page), page.count('id="row-')

    assert poll(new_player()) == ("Sit down", ["10,000"], 1)
    assert poll(host) == ("Return", ["9,300"], 1)
    assert poll(new_player(balance=699)) == ("Refill", ["699"], 1)
    assert poll(create_guest()) == ("Sign up to play", [], 1)
    assert poll(new_player(), "vi")[0] != "Sit down"
    world.table(1)
    assert poll(new_player(balance=9_000)) == ("Sit down", ["9,000"], 2)


def test_held_chips_count_against_a_refill(world, client):
    user = new_player(balance=7_000)
    client.force_login(user)
    table_id, _ = world.table([user], stake=100)
    assert client.post("/api/me/refill/").json()["code"] == "not_eligible"
    services.leave(user, table_id)
    set_balance(user, 6_999)
    assert "data-refill" in client.get("/").text
    assert client.post("/api/me/refill/").json()["balance"] == 7_000
    client.force_login(create_guest())
    assert client.post("/api/me/refill/").json()["code"] == "account_required"


def test_a_session_that_cost_its_whole_buy_in_says_so_on_the_buy_ins_line(world, client):
    table_id, [user, *_] = world.table(stake=100)
    lost = Session((1, 2, 3, 1, 2, 3, 1))
    Table.objects.update(state=encode(replace(store.read(table_id), session=lost)))
    client.force_login(user)
    assert "result" not in words(client.get("/me/statement/"))
    services.stop(table_id)
    services.settle(table_id)
    assert "Buy-in Session's result: −700" in words(client.get("/me/statement/"))


def test_a_tables_link_has_a_preview(world, client):
    page = client.get(f"/tables/{world.table([new_player('Lan')], stake=100)[0]}/").text
    assert 'property="og:title" content="Lan invites you to Tiến Lên · Standard · 100"' in page
    assert 'property="og:image" content="http://testserver/static/site/icon-512.png"' in page


def test_the_statement_is_paged_and_a_payout_opens_to_its_deals(world, client):
    table_id, users = world.table(stake=100)
    state = world.play(table_id)
    winner, net = users[state.winner], state.nets[state.winner]
    client.force_login(winner)
    lines = client.get("/api/me/statement/?limit=2").json()
    assert [(line["amount"], line["balance"], line["table"]) for line in lines["items"]] == [
        (700 + net, 10_000 + net, table_id),
        (-700, 9_300, table_id),
    ]
    assert f'<a href="/tables/{table_id}/deals/">Payout</a>' in client.get("/me/statement/").text
    assert re.findall(r"result: (\S+)", words(client.get("/me/statement/"))) == [f"+{net}"]
    assert words(client.get(f"/tables/{table_id}/deals/")).count("+300") >= len(state.session.winners)
    assert f"Against people 1 / 1 3 / {len(state.session.winners)} Against bots 0 / 0 0 / 0 Chips won +{net}" in words(
        client.get("/me/")
    )

    for balance in range(30):
        set_balance(winner, balance)
    assert ["Welcome chips" in client.get(f"/me/statement/?page={page}").text for page in ("1", "2", "x")] == [
        False,
        True,
        False,
    ]


def test_a_player_downloads_their_own_data(world, client):
    table_id, [user, other] = world.table(2, stake=100)
    chat.say(table_id, user.pk, "chào")
    client.force_login(user)
    download = client.get("/me/data/")
    data = download.json()
    assert (data["name"], len(data["statement"]), data["chat"][0]["text"]) == (user.username, 2, "chào")
    assert user.email in download.text
    assert other.username not in download.text
    assert user.password not in download.text


@pytest.mark.both_databases
def test_deleting_an_account_in_mid_session_anonymises_it_and_leaves_the_books_whole(world, client):
    user = new_player("Hường")
    table_id, _ = world.table([user, *(new_player() for _ in range(3))], stake=100)
    chat.say(table_id, user.pk, "my address is…")
    client.force_login(user)
    assert "That is not your password" in client.post("/me/delete/", {"password": "wrong"}).text
    transfers = Transfer.objects.count()
    client.post("/me/delete/", {"password": PASSWORD})

    assert client.get("/api/me/").json()["name"] is None
    assert (Transfer.objects.count(), ChatLine.objects.count()) == (transfers, 0)
    remains = str([*User.objects.values(), *Table.objects.values()])
    assert not any(trace in remains for trace in ("Hường", "huong", user.email))
    world.play(table_id)
    assert (list(audit.faults()), store.read(table_id).player(0).name) == ([], f"Deleted {user.pk}")
    assert new_player("Hường").pk != user.pk


@pytest.mark.parametrize(
    ("path", "status", "heading"),
    [
        ("/nowhere/", 404, "Page not found"),
        ("/tables/nosuchtabl/", 404, "Page not found"),
        ("/admin/", 403, "Not allowed"),
    ],
)
def test_errors_are_pages_in_the_sites_look(client, path, status, heading):
    client.force_login(new_player())
    page = client.get(path, follow=True)
    assert (page.status_code, f"<h1>{heading}</h1>" in page.text, "site-header" in page.text) == (status, True, True)


def test_a_bug_gives_the_500_page(client, monkeypatch):
    monkeypatch.setattr("tables.selectors.tiers", None)
    client.raise_request_exception = False
    page = client.get("/")
    assert (page.status_code, "Your table and your chips are safe" in page.text) == (500, True)


def test_healthz_names_what_is_down(world, client):
    assert client.get("/healthz").status_code == 200
    world.now += 3_001
    answer = client.get("/healthz")
    assert (answer.status_code, answer.json()["down"]) == (503, ["worker"])


def test_the_models_have_their_migrations():
    assert call_command("makemigrations", "--check", "--dry-run") is None
