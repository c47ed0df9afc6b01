"""What signing up, in and out do to a seat, and to where the visitor was going."""

import re
from datetime import datetime, timedelta
from html import unescape
from urllib.parse import parse_qs, urlsplit

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from accounts.models import User
from players import refills
from tables import chat, selectors, services
from tables.storage import store
from tests.support.forms import name_of, sign_in, sign_up, signed_in, words
from tests.support.site import PASSWORD
from tests.support.world import new_player, set_balance
from tienlen_site.maintenance import audit

pytestmark = pytest.mark.usefixtures("world")


@pytest.mark.both_databases
def test_a_seated_guest_who_signs_in_keeps_seat_hand_and_chat(world):
    account = new_player("Đức")
    table_id, [guest, _] = world.table(2, bots="easy")
    chat.say(table_id, guest.pk, "chào")
    client = signed_in(guest)
    before = client.get(f"/api/tables/{table_id}/").json()
    assert sign_in(client, "Đức").status_code == 302
    after = client.get(f"/api/tables/{table_id}/").json()
    assert (after["you"], after["seats"][0]["name"], after["rated"]) == (before["you"], "Đức", False)
    assert (selectors.table_of(guest.pk), chat.history(table_id)["lines"][0]["name"]) == (None, "Đức")
    world.play(table_id)
    assert (selectors.totals(account)["sessions"], list(audit.faults())) == (1, [])


def test_one_who_signs_in_before_the_table_starts_plays_it_rated(world):
    new_player("Đức")
    table_id, [guest] = world.table(1)
    services.join(new_player(), table_id)
    sign_in(signed_in(guest), "Đức")
    assert store.read(table_id).rated


@pytest.mark.parametrize("same_table", [False, True], ids=["seated elsewhere", "left this table"])
def test_where_the_account_cannot_take_the_seat_the_guest_is_warned_first(world, same_table):
    account = new_player("Đức")
    table_id, [guest] = world.table(1)
    if same_table:
        services.join(account, table_id)
    services.call_bots(guest, table_id, "easy")
    services.leave(account, table_id) if same_table else world.table([account])
    client = signed_in(guest)
    assert "cannot take over" not in sign_in(client, "Đức", "wrong").text
    warning = sign_in(client, "Đức").text
    assert ("cannot take over" in warning, f'href="/tables/{table_id}/"' in warning) == (True, True)
    assert (name_of(client), selectors.table_of(guest.pk)) == (guest.username, table_id)
    sign_in(client, "Đức", give_up_seat="")
    assert (name_of(client), store.read(table_id).player(0).left) == ("Đức", True)


def test_signing_out_from_a_seat_warns(world):
    _, [guest] = world.table(1, bots="easy")
    assert "a bot will play it" in signed_in(guest).get("/accounts/logout/").text


def ways_on(page):
    links = re.findall(r'href="(/accounts/(?:login|signup|password/reset)/[^"]*)"', page.text)
    return [parse_qs(urlsplit(unescape(link)).query).get("next", [None])[0] for link in links]


def test_every_way_in_remembers_the_table(world, client):
    table = f"/tables/{world.table(1, stake=100)[0]}/"
    for page in (table, f"/accounts/signup/?next={table}", f"/accounts/login/?next={table}"):
        found = ways_on(client.get(page))
        assert (len(found) >= 3, set(found)) == (True, {table})


def test_a_stake_card_leads_through_signing_up_to_that_stake(client):
    chosen = [way for way in ways_on(client.get("/")) if way][1]
    lobby = client.get(sign_up(client, next=chosen).url)
    assert "You chose a stake of 1,000, with a buy-in of 7,000. Sit down" in words(lobby)


def test_a_tab_with_an_old_token_can_switch_language(client):
    client.handler.enforce_csrf_checks = True
    assert client.post("/language/", {"language": "vi", "csrfmiddlewaretoken": "x" * 64}).status_code == 302


def test_a_lobby_whose_sign_in_has_ended_reloads_and_says_so():
    user = new_player()
    client = signed_in(user)
    reloaded = f"/?player={user.pk}&stake=100&signed-out"
    assert "You have been signed out" not in client.get(reloaded, follow=True).text
    client.logout()
    page = client.get(reloaded, follow=True)
    assert (page.redirect_chain, "You have been signed out" in page.text) == ([("/?stake=100", 302)], True)


def test_a_suspended_player_is_told_so(world):
    table_id, [user] = world.table([new_player()], bots="easy")
    client = signed_in(user)
    assert "suspended this" not in client.get(f"/tables/{table_id}/").text
    User.objects.update(is_active=False)
    for page in ("/", f"/tables/{table_id}/"):
        assert "Staff have suspended this account" in client.get(page).text


def test_a_player_who_is_short_is_told_that_a_refill_is_due_or_when():
    user = new_player(balance=7_000)
    client = signed_in(user)

    def told():
        lobby, statement = (
            re.findall(r"Low on chips\? (\w+)", client.get(page).text) for page in ("/", "/me/statement/")
        )
        assert lobby == statement
        return lobby, client.get("/api/me/").json().get("refill_in_ms")

    assert told() == ([], None)
    set_balance(user, 6_999)
    assert told() == (["Top"], 0)
    refills.refill(user)
    set_balance(user, 0)
    assert told() == (["Your"], pytest.approx(24 * 3600 * 1000, rel=0.01))
    [shown] = re.findall(r'due on <time datetime="([^"]+)"', client.get("/").text)
    assert abs(datetime.fromisoformat(shown) - timezone.now() - timedelta(days=1)) < timedelta(minutes=5)


def test_no_session_holds_a_name_or_address_that_would_outlast_its_account(client):
    sign_up(client, "Duc Tran")
    for login in ("duc@example.org", "Duc Tran"):
        sign_in(Client(), login)
    Client().post("/accounts/password/reset/", {"email": "duc@example.org"})
    client.post("/me/delete/", {"password": PASSWORD})
    stored = [str(row.get_decoded()) for row in Session.objects.all()]
    assert len(stored) >= 3
    assert not re.search("duc@|Duc Tran", "".join(stored))


def test_the_download_has_plain_keys_and_the_history_of_each_rating(world):
    table_id, users = world.table(stake=100)
    world.play(table_id)
    download = signed_in(users[0]).get("/me/data/")
    [rating], [session] = download.json()["ratings"], download.json()["sessions"]
    assert "__" not in download.text
    assert rating["history"] == [{"table": table_id, "points": rating["points"], "at": session["ended_at"]}]
    assert (session["stake"], session["rules"]) == (100, "standard")
