"""Challenges, with `easy`'s moves in the experts' seats for speed. test_same_cards.py has the real ones."""

from datetime import date, datetime, timedelta
from functools import partial

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from accounts.services import create_guest
from accounts.social import relations
from players import personal_data
from practice.challenges import par, selectors, services
from practice.models import Challenge, Entry
from tables import selectors as tables
from tables import services as table_services
from tables import tasks, timing
from tables.bots import baseline, levels
from tables.clock import sweep
from tables.engine.cards import names_of
from tables.engine.games import GAMES
from tables.history import export
from tables.models import Table
from tables.ranking.ratings import week_of
from tables.steps import play
from tables.storage import quarantine, store
from tests.support.challenges import DAY, finish, today, visitor
from tests.support.racing import race
from tests.support.site import PASSWORD
from tests.support.world import TASKS, new_player

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _quick_experts(monkeypatch):
    monkeypatch.setattr(levels, "choose", lambda level, view, seed: baseline.choose(view))


def timid(view):
    return 0 if view.top else baseline.choose(view)


def at(world, moment):
    world.pass_time(int(datetime.fromisoformat(moment).timestamp() * 1000) - world.now)


def own_turn(state):
    return state.mover == 0


def test_days_and_weeks_turn_at_midnight_in_the_sites_zone(world, settings):
    at(world, "2036-01-06T16:59:59+00:00")  # a Sunday
    before, week = today(), week_of(world.now)
    assert (before.date, today(), timing.ms_to_tomorrow()) == (date(2036, 1, 6), before, 1000)
    world.pass_time(1000)
    assert (today().date, week_of(world.now)) == (date(2036, 1, 7), week + 1)
    assert len({bytes(each.secret) for each in (before, today(), today("cards"))}) == 3
    settings.TIENLEN_TIME_ZONE = "UTC"
    assert (today(), week_of(world.now)) == (before, week)


@pytest.mark.parametrize("day", ["tomorrow", "2001-01-01", "31/12", "0000-00-00"])
def test_no_day_to_come_or_long_gone_is_dealt(world, client, day):
    day = timing.today() + timedelta(days=1) if day == "tomorrow" else day
    assert (client.get(f"/daily/?date={day}").status_code, Challenge.objects.count()) == (404, 0)


@pytest.mark.both_databases
def test_par_and_tables_are_kept_from_whoever_has_not_finished(world):
    first, table = finish(world, challenge := today())
    second = create_guest()
    shown = visitor(second).get("/api/challenges/daily/?rules=southern&scoring=places").json()
    result = {"name": first.username, "avatar": first.shown_avatar, "points": table.points[0], "place": 1}
    assert (shown["id"], shown["par"], shown["results"]) == (challenge.id, None, [result | {"table": None}])
    finish(world, challenge, second)
    shown = visitor(second).get(f"/api/challenges/{challenge.id.upper()}/").json()
    assert (shown["par"], shown["results"][0]) == (table.points[0], result | {"table": table.id})
    assert [each["place"] for each in shown["results"]] == [1, 1]
    assert visitor(second).post(f"/api/challenges/{challenge.id}/play/").json()["code"] == "not_eligible"


def ways_to_the_cards(table, challenge):
    api = [f"/api/tables/{table}/{rest}" for rest in ("", "record/", "tricks/", "deals/1/review/")]
    pages = [f"/tables/{table}/{rest}" for rest in ("", "latest/", "deals/", "deals/1/", "deals/1/moves/3/")]
    puzzles = [f"{root}/puzzles/{table}-1-{move}/" for root in ("", "/api") for move in (3, 40)]
    return [*api, *pages, *puzzles, f"/challenges/{challenge.id}/deals/1/?with={table}"]


def test_nobody_gets_the_cards_before_finishing(world, client):
    owner, table = finish(world, challenge := today(), new_player())
    halfway, other_day = create_guest(), finish(world, today("cards"))[0]
    world.play(services.play(halfway, challenge).id, until=own_turn)
    for outsider in (client, visitor(halfway), visitor(other_day)):
        for path in ways_to_the_cards(table.id, challenge):
            assert outsider.get(path).status_code in (302, 401, 403, 404, 409), path
        for path in ("deals/1/review/", "deals/1/moves/3/play-on/", "join/", "rematch/", "hint/"):
            reply = outsider.post(f"/api/tables/{table.id}/{path}", {"moves": []}, content_type="application/json")
            assert reply.status_code >= 400, path
        assert list(export.lines(owner)) == []
        assert table.id not in outsider.get(f"/challenges/{challenge.id}/").text
    assert f"/challenges/{challenge.id}/" in client.get(f"/tables/{table.id}/").text
    world.play(halfway.challenge_entries.get().table_id)
    for path in (f"/api/tables/{table.id}/record/", f"/tables/{table.id}/deals/1/"):
        assert visitor(halfway).get(path).status_code == 200


def test_staff_who_have_not_played_see_no_cards_either(world):
    _, table = finish(world, challenge := today())
    manager = new_player(is_staff=True, is_superuser=True)
    assert visitor(manager).get(f"/admin/tables/table/{table.id}/change/").context["deals"] == []
    finish(world, challenge, manager)
    assert len(visitor(manager).get(f"/admin/tables/table/{table.id}/change/").context["deals"]) == 4


def test_seeds_are_ignored_and_hints_refused_and_the_record_says_so(world):
    user, challenge = create_guest(), today()
    table = services.play(user, challenge).id
    store.change(table, partial(play.offer_seed, user=user.pk, seed=b"7" * 32, meant_for=None))
    world.play(table, until=own_turn)
    assert visitor(user).post(f"/api/tables/{table}/hint/").json()["code"] == "not_eligible"
    world.play(table)
    _, other = finish(world, challenge, choose=timid)
    mine, theirs = tables.records(table), tables.records(other.id)
    assert [each["hands"] for each in mine] == [each["hands"] for each in theirs]
    assert [each["moves"][0]["seat"] for each in mine] == [each["moves"][0]["seat"] for each in theirs]
    assert all(each["shuffle"]["preset"] for each in mine)
    assert len({each["shuffle"]["secret"] for each in mine} - {bytes(challenge.secret).hex()}) == 4


def test_it_can_be_put_down_for_another_table_and_no_move_is_made(world):
    user = create_guest()
    before = world.play(services.play(user, today()).id, until=own_turn)
    visitor(user).post(f"/api/tables/{before.id}/leave/")
    world.play(world.table([user], bots="easy")[0])
    world.pass_time(20 * DAY)
    assert store.read(before.id).deal == before.deal
    assert f'id="pick-up" class="button" href="/tables/{before.id}/"' in visitor(user).get("/").text
    assert world.play(before.id).ending == "won"


def test_one_that_is_left_for_a_month_ends_with_no_result(world):
    user, challenge = create_guest(), today()
    table = world.play(services.play(user, challenge).id, until=own_turn).id
    world.pass_time(31 * DAY)
    world.pass_time(1000)
    assert (store.read(table).ending, Entry.objects.get().points) == ("abandoned", None)
    assert "has no result" in visitor(user).get(f"/challenges/{challenge.id}/").text


def test_the_table_waits_for_a_late_expert(world):
    table = services.play(create_guest(), today()).id
    before = world.play(table, until=lambda state: state.mover)
    for _ in range(20):
        world.pass_time(600_000, run_tasks=False)
    after = store.read(table)
    assert (after.status, after.stand_ins, after.mover != 0) == ("playing", (), True)
    assert len(after.deal.moves) < len(before.deal.moves) + 4
    assert "stand_in" not in str(tables.records(world.play(table).id))


@pytest.mark.both_databases
@pytest.mark.django_db(transaction=True)
def test_two_devices_get_one_table_and_a_double_tap_one_challenge():
    user = create_guest()
    [challenge] = set(race(*[today] * 3))
    assert len({state.id for state in race(*[partial(services.play, user, challenge)] * 3)}) == 1
    assert len(set(race(*[partial(services.create, user, GAMES["cards"])] * 3))) == 1
    assert (Table.objects.count(), Challenge.objects.count()) == (1, 2)


def sign_in(client, account):
    assert client.post("/accounts/login/", {"login": account.username, "password": PASSWORD}).status_code == 302


@pytest.mark.both_databases
def test_a_guest_who_signs_in_half_way_goes_on_at_the_same_table(world):
    guest, account, challenge = create_guest(), new_player(), today()
    table = world.play(services.play(guest, challenge).id, until=lambda state: state.deal_number == 2).id
    sign_in(client := visitor(guest), account)
    assert client.post(f"/api/challenges/{challenge.id}/play/").json()["id"] == table
    world.play(table)
    assert [each.name for each in selectors.board(challenge, None).top] == [account.username]


def test_an_account_that_has_played_keeps_its_own_attempt(world):
    account, table = finish(world, challenge := today(), new_player(), timid)
    guest, _ = finish(world, challenge)
    sign_in(visitor(guest), account)
    assert [each.table for each in selectors.board(challenge, None).top] == [table.id]


def test_a_session_counts_for_the_day_on_which_it_began_and_a_past_day_for_nothing(world):
    at(world, "2036-03-01T23:59:50+07:00")
    user, first = create_guest(), today()
    finish(world, first, user)
    assert (timing.today(), selectors.streak(user)) == (date(2036, 3, 2), 1)
    late, _ = finish(world, first)
    assert (selectors.streak(late), selectors.board(first, late)[1:]) == (0, (None, [], 1))
    finish(world, today("northern"), user)
    assert selectors.streak(user) == 2
    world.pass_time(DAY)
    assert selectors.streak(user) == 2
    world.pass_time(DAY)
    finish(world, services.daily(GAMES["places"], date(2036, 3, 3)), user)
    assert selectors.streak(user) == 0


@pytest.mark.both_databases
def test_par_is_worked_out_once_and_again_only_if_its_task_is_lost(world):
    assert (today().par, par.claim_next()) == (None, None)
    for _ in range(2):
        services.play(create_guest(), challenge := today())
    assert (par.claim_next(), par.claim_next()) == (challenge.id, None)
    world.pass_time(par.RETRY_MS, run_tasks=False)
    par.work_out(par.claim_next())
    services.play(create_guest(), challenge)
    world.pass_time(par.RETRY_MS, run_tasks=False)
    assert (par.claim_next(), len(today().par_deals)) == (None, 4)


def test_the_board_has_the_followed_and_no_program_or_suspended_player(world):
    viewer, friend, cheat = (new_player() for _ in range(3))
    program = User.objects.create(username="robot", owner=viewer)
    for user, choose in ((viewer, timid), (friend, baseline.choose), (cheat, baseline.choose), (program, timid)):
        finish(world, challenge := today(), user, choose)
    visitor(viewer).post(f"/api/players/{friend.username}/follow/", {}, content_type="application/json")
    User.objects.filter(pk=cheat.pk).update(is_active=False)
    board = selectors.board(challenge, viewer)
    assert relations.of_kind(viewer.pk, relations.FOLLOW).get() == friend
    assert [(each.name, each.place) for each in board.top] == [(friend.username, 1), (viewer.username, 2)]
    assert (board.followed, board.own, board.players) == (board.top[:1], board.top[1], 2)


def test_the_page_takes_as_many_queries_with_many_players_as_with_two(world):
    viewer, _ = finish(world, challenge := today())
    _, other = finish(world, challenge)

    def queries():
        client = visitor(viewer)
        client.get("/daily/?game=places")
        with CaptureQueriesContext(connection) as made:
            client.get("/daily/?game=places")
        return len(made)

    few = queries()
    for points in range(-30, 30):
        user = create_guest()
        Entry.objects.filter(table=services.play(user, challenge).id).update(points=min(points, other.points[0]))
    assert queries() == few


def test_the_maker_hears_of_a_friends_result_once(world):
    maker = create_guest()
    challenge = services.create(maker, GAMES["places"])
    finish(world, challenge, maker)
    assert "challenge-news" not in visitor(maker).get("/").text
    assert f"{maker.username} challenges you" in Client().get(f"/challenges/{challenge.id}/").text
    world.pass_time(30 * DAY)
    friend, table = finish(world, challenge, choose=timid)
    assert f"{friend.username} has played your challenge" in visitor(maker).get("/").text
    page = visitor(maker).get(f"/challenges/{challenge.id}/?with={table.id}")
    assert sum(deal.rival for deal in page.context["deals"]) == table.points[0]
    assert "challenge-news" not in visitor(maker).get("/").text


def test_the_comparison_opens_where_the_two_part_and_what_is_shared_has_no_card(world):
    user, table = finish(world, challenge := today(), choose=timid)
    setup = visitor(user).get(f"/challenges/{challenge.id}/deals/1/").context["setup"]
    mine, experts = (side["record"]["moves"] for side in setup["sides"])
    move = setup["parting"]
    assert [each["cards"] for each in mine[:move]] == [each["cards"] for each in experts[:move]]
    assert (mine[move]["seat"], mine[move]["cards"], bool(experts[move]["cards"])) == (0, [], True)
    shared = visitor(user).get(f"/challenges/{challenge.id}/").context["to_share"]
    assert len(shared.splitlines()) == 3
    assert not {*names_of(2**52 - 1), table.id} & set(shared.split())


@pytest.mark.both_databases
def test_progress_is_drawn_downloaded_and_deleted(world):
    user, table = finish(world, challenge := today(), new_player(), timid)
    unfinished = services.play(user, today("cards"))
    progress = visitor(user).get("/me/").context["progress"]
    assert progress["against_par"][0][:3] == ("places", 1, table.points[0] - challenge.par)
    assert progress["against_bots"]["expert"].deals_played == 4
    assert progress["habits"].out_first == table.session.winners.count(0)
    data = personal_data.own_data(user)
    assert [(each["points"], each["par"]) for each in data["challenges"]] == [
        (table.points[0], challenge.par),
        (None, None),
    ]
    personal_data.delete(user)
    assert (Entry.objects.count(), store.read(unfinished.id).ending) == (0, "stopped")


def test_there_is_no_rematch(world):
    user, table = finish(world, today())
    assert visitor(user).post(f"/api/tables/{table.id}/rematch/").json()["code"] == "not_eligible"
    assert table_services.latest_after(table.id) == table.id


@pytest.mark.both_databases
def test_a_finished_guests_attempt_replaces_one_that_the_account_only_began(world):
    account, challenge = new_player(), today()
    begun = services.play(account, challenge)
    guest, table = finish(world, challenge)
    sign_in(visitor(guest), account)
    assert (selectors.board(challenge, account).own.table, store.read(begun.id).ending) == (table.id, "stopped")


def test_an_expert_that_keeps_failing_sets_the_table_aside_and_its_cards_stay_sealed(world, client, monkeypatch):
    table = services.play(create_guest(), challenge := today()).id
    world.play(table, until=lambda state: state.deal_number == 2 and state.turn)
    monkeypatch.setattr(levels, "choose", lambda level, view, seed: 1 / 0)
    monkeypatch.setitem(TASKS, sweep.THINK, tasks.think)
    monkeypatch.setattr(tasks.long_connections, "drop_if_broken", lambda: None)
    while Table.objects.get().status == "playing":
        world.move(table) if store.read(table).mover == 0 else world.pass_time(sweep.RETRY_MS)
    assert quarantine.return_buy_ins(table)
    assert client.get(f"/tables/{table}/deals/1/").status_code == 404
    with pytest.raises(ZeroDivisionError):
        par.work_out(par.claim_next())
    world.pass_time(par.RETRY_MS)
    assert (par.claim_next(), Challenge.objects.get(pk=challenge.pk).par) == (None, None)


@pytest.mark.both_databases
def test_a_table_that_is_put_down_is_not_live(world):
    table = world.play(services.play(create_guest(), today()).id, until=own_turn).id
    other, _ = world.table(4)
    assert ([each.pk for each in tables.put_down()], [each.pk for each in tables.attended_tables()]) == (
        [table],
        [other],
    )
