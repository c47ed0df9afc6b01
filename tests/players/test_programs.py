"""Programs' accounts, and every route about players as each kind of caller."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.auth import programs
from accounts.models import Relation, Token, User
from accounts.services import create_guest, expire_guests
from accounts.social import relations
from gatherings import services as gatherings
from players import invitations
from players.api import people
from players.api import programs as programs_api
from players.models import Invitation
from tables import selectors, services
from tables.models import Rating
from tests.gatherings.test_rounds import why
from tests.support.evening import Evening, arrangement
from tests.support.site import PASSWORD
from tests.support.world import new_player
from tests.tables.web.test_api import post, refusal, signed_in
from tienlen_site.api import api

from .test_profiles import body_of

pytestmark = [pytest.mark.usefixtures("world"), pytest.mark.both_databases]


def with_token(token):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})


def new_program(owner=None, name=None):
    program, token = programs.create(owner or new_player(), name or f"Máy {User.objects.count()}")
    return program, with_token(token)


def test_a_player_makes_up_to_five_and_no_token_is_stored():
    owner = signed_in(new_player("Owner"))
    made = [
        post(owner, "me/programs/", {"name": f" Máy  {name} "}) for name in ("Ba", "Tư", "Năm", "Sáu", "Bảy", "Tám")
    ]
    assert [each.status_code for each in made] == [200] * 5 + [409]
    name, token = made[0].json().values()
    assert token[-20:] not in f"{list(Token.objects.values())} {list(User.objects.values())} {owner.get('/me/').text}"
    me = {"name": "Máy Ba", "guest": False, "program": True, "balance": 0, "held": 0, "table": None}
    assert with_token(token).get("/api/me/").json() == me
    profile = Client().get(f"/api/players/{name}/").json()
    assert (profile["program"], profile["owner"]) == (True, "Owner")
    assert 'href="/players/Owner/"' in Client().get(f"/players/{name}/").text
    renewed = post(owner, f"me/programs/{name.upper()}/token/").json()["token"]
    assert [with_token(each).get("/api/me/").status_code for each in (token, renewed)] == [401, 200]
    post(owner, f"me/programs/{name}/revoke/")
    assert refusal(with_token(renewed).get("/api/me/")) == (401, "login_required")
    assert post(owner, "me/programs/", {"name": name}).status_code == 200


@pytest.mark.parametrize("name", ["owner", "0wner", "Admin", "Guest 1", "x", "<b>", "a" * 31])
def test_a_programs_name_keeps_to_the_rules_of_any_other(name):
    assert refusal(post(signed_in(new_player("Owner")), "me/programs/", {"name": name})) == (400, "bad_request")


def test_a_token_opens_only_the_api_outranks_a_cookie_and_stops_with_its_owner():
    owner = new_player()
    program, client = new_program(owner)
    assert client.get("/me/").status_code == 302
    client.force_login(owner)
    assert client.get("/api/me/").json()["name"] == program.username
    behind_a_proxy = {"Authorization": "Basic YTpi"}
    assert client.get("/api/me/", headers=behind_a_proxy).json()["name"] == owner.username
    assert refusal(client.post("/api/tables/", headers=behind_a_proxy)) == (403, "csrf_failed")
    assert refusal(client.post("/api/tables/", headers={"Authorization": "Bearer"})) == (401, "login_required")
    User.objects.filter(pk=owner.pk).update(is_active=False)
    assert client.get("/api/me/").status_code == 401
    assert Client().get(f"/players/{program.username}/").status_code == 404


def test_a_program_sits_at_free_tables_only_is_marked_and_makes_one_unrated(world):
    program, client = new_program()
    paid, _ = world.table(1, stake=100)
    for path, body in (
        ("tables/", {"stake": 100}),
        (f"tables/{paid}/join/", {}),
        ("quick-play/", {}),
        ("me/refill/", {}),
    ):
        assert refusal(post(client, path, body)) == (409, "not_eligible")
    table_id, users = world.table([new_player() for _ in range(3)])
    state = post(client, f"tables/{table_id}/join/").json()
    assert ([seat["program"] for seat in state["seats"]], state["rated"]) == ([False] * 3 + [True], False)
    marked = f'{program.username}</a> <span class="badge">Program'
    assert marked in Client().get("/").text
    world.play(table_id)
    assert not Rating.objects.exists()
    for page in (
        f"/tables/{table_id}/deals/",
        f"/tables/{table_id}/deals/1/",
        f"/players/{users[0].username}/",
        "/players/?q=may",
    ):
        assert marked in Client().get(page).text, page
    User.objects.filter(pk=program.pk).update(last_seen=timezone.now() - timedelta(days=90))
    expire_guests()
    assert client.get("/api/me/").status_code == 200


def test_play_against_a_program_counts_as_against_bots(world, client):
    user, (program, _) = new_player(), new_program()
    world.play(world.table([user, program], bots="easy")[0])
    totals = client.get(f"/api/players/{user.username}/").json()["totals"]
    assert (totals["people"]["sessions"], totals["bots"]["sessions"]) == (0, 1)


def test_programs_play_at_a_gathering_only_while_its_host_admits_them_and_never_host(world):
    evening, bots = Evening(world, 1), [new_program()[0] for _ in range(2)]
    assert why(gatherings.join, bots[0], evening.id) == "no_programs"
    gatherings.rearrange(evening.host, evening.id, arrangement(programs=True))
    for each in bots:
        gatherings.join(each, evening.id)
    gatherings.rest(evening.host, evening.id, resting=True)
    [table_id] = evening.start(*bots)
    assert [selectors.table_of(each.pk) for each in bots] == [table_id] * 2
    evening.play_out()
    assert [player.program for player in evening.state.tables[0].players] == [True, True]
    gatherings.rearrange(evening.host, evening.id, arrangement())
    assert why(evening.start, *bots) == "too_few"
    gatherings.leave(evening.host, evening.id)
    assert evening.state.host is None


def test_deleting_an_account_removes_its_profile_follows_invitations_and_programs(world):
    user, other = new_player("Chú Năm"), new_player()
    program, program_client = new_program(user, "Máy Năm")
    for one, another in ((user, other), (other, user), (other, program)):
        relations.begin(one, another, relations.FOLLOW)
    table_id, _ = world.table([user, program])
    invitations.send(user, other, table=table_id)
    assert signed_in(user).get("/me/data/").json()["programs"] == ["Máy Năm"]
    assert signed_in(user).post("/me/delete/", {"password": PASSWORD}).status_code == 302
    for name in ("Chú Năm", "Máy Năm", f"Deleted {user.pk}", f"Deleted {program.pk}"):
        assert Client().get(f"/players/{name}/").status_code == 404
    assert [model.objects.count() for model in (Relation, Token, Invitation)] == [0, 0, 0]
    assert (program_client.get("/api/me/").status_code, selectors.table_of(program.pk)) == (401, None)


ANYONE, PLAYERS, OWNER = (200,) * 5, (401, 403, 200, 200, 409), (401, 403, 404, 404, 409)
# As a stranger, a guest, a player, a player whom the subject blocks, and a program.
DUE = {
    "search_players": ANYONE,
    "get_player": ANYONE,
    "export_deals": ANYONE,
    "follow": PLAYERS,
    "invite": PLAYERS,
    "block": PLAYERS,
    "report_player": (401, 200, 200, 200, 409),
    "list_following": PLAYERS,
    "set_presence": PLAYERS,
    "list_programs": PLAYERS,
    "create_program": PLAYERS,
    "replace_token": OWNER,
    "revoke_program": OWNER,
}


def test_every_route_about_players_gives_each_kind_of_caller_their_due_and_no_more(world):
    subject, player, blocked = new_player("Subject", balance=76_543), new_player(), new_player()
    theirs, their_client = new_program(subject)
    relations.begin(subject, blocked, relations.BLOCK)
    private = world.play(world.table([subject], private=True, bots="easy")[0]).id
    sitting_at = services.create(subject, stake=0, rules="standard", private=True).id
    callers = [Client(), signed_in(create_guest()), signed_in(player), signed_in(blocked), new_program()[1]]
    waiting, _ = world.table([player, blocked])
    routes = {
        operation.view_func.__name__: (operation.methods[0], path)
        for router in (people.router, programs_api.router)
        for path, view in router.path_operations.items()
        for operation in view.operations
    }
    assert routes.keys() == DUE.keys()
    documented, answers = api.get_openapi_schema()["paths"], [[] for _ in callers]
    for route, due in DUE.items():
        method, pattern = routes[route]
        path = pattern.format(name=theirs.username if pattern.startswith("/me/") else "Subject")
        for number, client in enumerate(callers):
            body = {"table": waiting, "hidden": True, "kind": "name", "name": f"Mới {'abcde'[number]}"}
            body |= {"table": None} if route == "report_player" else {}
            reply = client.get(f"/api{path}?q=subject") if method == "GET" else post(client, path[1:], body)
            assert reply.status_code == due[number], (route, number)
            assert reply.status_code in documented[f"/api{pattern}"][method.lower()]["responses"]
            answers[number].append(body_of(reply).decode() if reply.streaming else reply.text)
    for client, seen in zip(callers, answers, strict=True):
        pages = [
            client.get(path).text for path in ("/players/Subject/", "/players/?q=sub", "/players/", "/watch/", "/")
        ]
        for secret in (subject.email, "76543", "76,543", private, sitting_at):
            assert secret not in "".join(seen + pages)
    # Nothing tells a player that they are blocked.
    differing = {route for route, one, other in zip(DUE, answers[2], answers[3], strict=True) if one != other}
    assert differing == {"create_program"}
    assert [call.name for call in invitations.open_to([subject.pk])[subject.pk]] == [player.username]
    assert their_client.get("/api/me/").status_code == 200
    assert list(subject.relations.values_list("other", "kind")) == [(blocked.pk, "block")]


@pytest.mark.parametrize(("name", "status"), [("Duc bot", 200), ("DucBot", 200), ("Bot Mai", 400), ("Easy bot", 400)])
def test_a_program_may_call_itself_a_bot_but_not_one_of_the_sites(world, name, status):
    assert post(signed_in(new_player()), "me/programs/", {"name": name}).status_code == status


def test_the_example_is_a_download_away_from_how_to_write_one(world, client):
    assert "(/bot.py)" in client.get("/api/openapi.json").json()["info"]["description"]
    assert "def choose(" in client.get("/bot.py").text
