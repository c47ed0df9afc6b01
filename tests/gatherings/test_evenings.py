"""Evenings, their record, a second host, and people who change phones."""

import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from accounts.services import create_guest, give_nickname
from gatherings import claims, history, hosts, people, services, tallies
from gatherings.models import Member, Sitting
from gatherings.web import changes, serializers
from plumbing.refusal import Refusal
from tables import selectors
from tables import services as tables
from tables.bots import baseline
from tables.storage import store
from tests.support.evening import Evening, arrangement, check_scores
from tests.support.world import new_player
from tests.tables.web.test_api import post, signed_in

from .test_lasting import days_go_by


def play_rounds(evening, rounds=1, *present):
    for _ in range(rounds):
        evening.start(*present)
        evening.play_out()


def next_evening(evening):
    services.end(evening.host, evening.id)
    services.begin_evening(evening.host, evening.id)


def scores(evening, field="score"):
    return {each.id: getattr(each, field) for each in evening.state.members}


def why(action, *arguments, **options):
    with pytest.raises(Refusal) as refused:
        action(*arguments, **options)
    return refused.value.details.get("why")


def sheet(evening, query=""):
    text = signed_in().get(f"/gatherings/{evening.id}/standings.csv{query}").content.decode("utf-8-sig")
    return {name: int(score) for _, name, score, *_ in list(csv.reader(io.StringIO(text)))[1:]}


@pytest.mark.both_databases
def test_the_next_evening_starts_rounds_and_scores_again_and_keeps_totals(world):
    play_rounds(evening := Evening(world, 4), 2)
    first, path = scores(evening), f"gatherings/{evening.id}/evening/"
    assert post(signed_in(evening.host), path).json()["code"] == "not_eligible"
    services.rest(evening.users[1], evening.id, resting=True)
    services.end(evening.host, evening.id)
    assert post(signed_in(evening.users[1]), path).json()["code"] == "not_eligible"
    shown, again = (post(signed_in(evening.host), path).json() for _ in range(2))
    assert (shown["evening"], shown["round"], shown["status"], shown["tables"]) == (2, 0, "open", [])
    assert {(each["score"], each["place"], each["resting"]) for each in shown["members"]} == {(0, None, False)}
    assert ({each["id"]: each["total"] for each in shown["members"]}, again["code"]) == (first, "not_eligible")

    play_rounds(evening)
    check_scores(evening.id)
    names = scores(evening, "name")
    for query, expected in (("", scores(evening)), ("?evening=1", first), ("?evening=ALL", scores(evening, "total"))):
        assert sheet(evening, query) == {names[id]: score for id, score in expected.items()}
    winners = [[each.member.id for each in past.winners] for past in history.evenings(evening.state, [1, 2])]
    assert winners == [[max(each, key=each.get)] for each in (first, scores(evening))]
    for page in ("record/?evening=all", "record/", "rounds/?evening=1", "evenings/", "screen/", "old-rows/"):
        assert signed_in().get(f"/gatherings/{evening.id}/{page}").status_code == 200
    for asked in ("0", "3", "-1", "x", "9" * 5000):
        assert signed_in().get(f"/gatherings/{evening.id}/record/?evening={asked}").status_code == 404


def test_a_table_that_outlives_its_evening_is_stopped_and_counts_for_that_one(world):
    evening = Evening(world, 4, length=4)
    [table] = evening.start()
    world.play(table, until=lambda state: state.deal_number == 2)
    next_evening(evening)
    evening.wait(100)
    world.play(table)
    assert (set(scores(evening).values()), evening.state.status) == ({0}, "open")
    assert any(scores(evening, "total").values())
    check_scores(evening.id)


def test_a_tournament_has_one_evening(world):
    evening = Evening(world, [new_player(), new_player()], starts_in=0, public=True, rounds=1)
    services.end(evening.host, evening.id)
    assert why(services.begin_evening, evening.host, evening.id) == "tournament_is_final"


@pytest.mark.both_databases
def test_honours_and_the_chart_come_from_the_records_and_old_rounds_are_counted_later(world):
    evening = Evening(world, 4, length=4)
    for _ in range(2):
        world.play(*evening.start(), choose=lambda view: 0 if view.top and view.seat == 0 else baseline.choose(view))
    frozen = dict.fromkeys(scores(evening), 0)
    for sitting in Sitting.objects.all():
        paid = [each for deal in selectors.records(sitting.match_id) for each in deal["payments"]]
        frozen[sitting.member_id] += sum(each["kind"] == "frozen" and each["from"] == sitting.seat for each in paid)
    results = history.results(evening.state, None)
    assert {each.member.id: each.frozen for each in results} == frozen
    assert all(any(getattr(each, name) for each in results) for name in ("frozen", "twos"))
    assert ("frozen", max(frozen.values())) in [each[:2] for each in history.honours(results)]
    chart = history.running_score(evening.state, 1, results, None)
    heights = [float(points.split(",")[-1]) for _, points in chart["series"]]
    assert (heights, chart["last"]) == (sorted(heights), 2)
    Sitting.objects.update(chops=None, frozen=None, twos=None)
    tallies.catch_up()
    assert history.results(evening.state, None) == results


def test_many_evenings_cost_the_page_no_query_and_an_update_no_byte_but_their_digits(world):
    def cost(evening):
        evening.start()
        before = evening.state
        services.rest(evening.host, evening.id, resting=True)
        update, client = changes.between(before, evening.state), signed_in(evening.host)
        client.get(f"/gatherings/{evening.id}/")
        with CaptureQueriesContext(connection) as queries:
            for page in ("", "record/", "screen/"):
                client.get(f"/gatherings/{evening.id}/{page}")
        evening.play_out()
        whole = serializers.public(before)
        return len(queries), len(update["members"]), len(whole["members"]), len(whole["tables"])

    first = cost(evening := Evening(world, 4))
    for _ in range(6):
        next_evening(evening)
        play_rounds(evening)
    next_evening(evening)
    assert cost(evening) == first


@pytest.mark.both_databases
def test_a_second_host_does_as_the_host_but_cannot_push_them_out_and_inherits(world):
    evening = Evening(world, 3)
    host, oldest, second = evening.users
    ids = [evening.member(each).pk for each in evening.users]
    assert why(hosts.name_second, second, evening.id, ids[2]) == "not_the_host"
    assert why(hosts.name_second, host, evening.id, ids[0]) == "host_already"
    hosts.name_second(host, evening.id, ids[2])
    services.end(second, evening.id)
    services.begin_evening(second, evening.id)
    assert why(hosts.hand_over, second, evening.id, ids[2]) == "not_the_host"
    assert why(services.remove, second, evening.id, ids[0]) == "host_stays"
    assert why(services.lock, oldest, evening.id, locked=True) == "not_the_host"
    services.leave(host, evening.id)
    assert (evening.state.host, evening.state.second_host) == (ids[2], None)


def test_with_the_host_long_gone_a_member_begins_the_evening_and_with_everyone_gone_a_newcomer(world):
    play_rounds(evening := Evening(world, 2))
    services.end(evening.host, evening.id)
    days_go_by(world, 31)
    assert serializers.private(evening.state, evening.users[1].pk)["may_begin"]
    services.begin_evening(evening.users[1], evening.id)
    services.end(evening.users[1], evening.id)
    assert why(services.join, create_guest(), evening.id) == "gathering_ended"
    days_go_by(world, 401)
    services.join(newcomer := create_guest(), evening.id)
    services.begin_evening(newcomer, evening.id)
    assert (evening.state.evening, evening.state.host) == (3, None)


def claim(evening, user, row):
    claims.make(user, evening.id, row)
    return serializers.private(evening.state, user.pk)["claim"]


@pytest.mark.both_databases
@pytest.mark.parametrize("days", [360, 401])
def test_a_new_phone_gets_its_old_row_and_the_scores_join_once(world, days):
    play_rounds(evening := Evening(world, 3))
    *others, old = evening.users
    row, then = evening.member(old).pk, evening.member(old).total
    days_go_by(world, days, seen=others)
    next_evening(evening)
    services.join(new := create_guest(), evening.id)
    play_rounds(evening, 1, *others, new)
    tonight, asked = evening.member(new).score, claim(evening, new, row)
    assert claim(evening, new, row) == asked
    for stranger in (new, others[1]):
        assert why(claims.answer, stranger, evening.id, asked, agree=True) == "not_the_host"
    rival = claim(evening, create_guest(), row)
    claims.answer(evening.host, evening.id, asked, agree=True)
    for again in (asked, rival):
        assert why(claims.answer, evening.host, evening.id, again, agree=True) == "no_such_claim"
    joined = evening.member(new)
    assert (joined.pk, joined.score, joined.total, Member.objects.count()) == (row, tonight, then + tonight, 3)
    assert evening.state.member_of(old.pk) is None
    check_scores(evening.id)


@pytest.mark.both_databases
def test_these_rows_cannot_be_claimed(world):
    registered, banned, *guests = new_player(), *(create_guest() for _ in range(3))
    play_rounds(evening := Evening(world, [*guests, registered, banned]))
    row = {user: evening.member(user).pk for user in evening.users}
    User.objects.filter(pk=banned.pk).update(is_active=False)
    elsewhere = Evening(world, 1)
    for taken in (row[registered], row[banned], elsewhere.member(elsewhere.host).pk):
        assert why(claims.make, create_guest(), evening.id, taken) == "not_claimable"
    assert why(claims.make, guests[0], evening.id, row[guests[1]]) == "played_together"
    asked = claim(evening, create_guest(), row[guests[1]])
    guests[1].register()
    assert why(claims.answer, evening.host, evening.id, asked, agree=True) == "not_claimable"
    claims.answer(evening.host, evening.id, asked, agree=False)
    assert (evening.state.claims, evening.member(guests[1]).pk) == ([], row[guests[1]])


def test_a_host_agrees_only_to_the_row_that_they_were_shown(world):
    evening, stranger = Evening(world, 3), create_guest()
    shown = claim(evening, stranger, evening.member(evening.users[1]).pk)
    claim(evening, stranger, evening.state.host)
    assert why(claims.answer, evening.host, evening.id, shown, agree=True) == "no_such_claim"


@pytest.mark.both_databases
def test_the_host_comes_back_through_a_locked_door_and_takes_their_seat_in_mid_round(world):
    evening = Evening(world, 3)
    hosts.name_second(evening.host, evening.id, evening.member(evening.users[1]).pk)
    services.lock(evening.host, evening.id, locked=True)
    [table], new = evening.start(), create_guest()
    tables.leave(evening.host, table)
    world.now += 120_000
    claims.answer(evening.users[1], evening.id, claim(evening, new, evening.state.host), agree=True)
    assert (evening.state.host, store.read(table).seat_of(evening.host.pk)) == (evening.member(new).pk, None)
    assert store.read(table).seat_of(new.pk) is not None


def test_a_second_host_cannot_take_the_hosts_row(world):
    evening, stranger = Evening(world, 2), create_guest()
    second, row = evening.users[1], evening.state.host
    hosts.name_second(evening.host, evening.id, evening.member(second).pk)
    assert why(claims.answer, second, evening.id, claim(evening, stranger, row), agree=True) == "host_is_here"
    world.pass_time(120_000)
    assert why(claims.answer, second, evening.id, claim(evening, second, row), agree=True) == "host_is_here"
    assert not serializers.private(evening.state, second.pk)["may_appoint"]


def test_a_nameless_claimant_gets_the_rows_nickname_and_picture(world):
    old = give_nickname(create_guest(), "Lan")
    evening, new = Evening(world, [create_guest(), old]), create_guest()
    claims.answer(evening.host, evening.id, claim(evening, new, evening.member(old).pk), agree=True)
    new.refresh_from_db()
    assert (new.nickname, new.shown_avatar) == ("Lan", old.shown_avatar)


def test_a_claim_is_withdrawn_when_its_guest_signs_in(world):
    evening, guest = Evening(world, 2), create_guest()
    claim(evening, guest, evening.member(evening.users[1]).pk)
    people.carry_memberships_over(guest, new_player())
    assert evening.state.claims == []


def test_a_public_club_goes_on_after_a_timed_evening_and_is_not_listed_again_once_staff_end_it(world):
    next_evening(evening := Evening(world, [new_player(), new_player()], public=True))
    services.rearrange(evening.host, evening.id, arrangement(rounds=3), starts_at=timezone.now())
    services.end_as_staff(evening.id)
    services.begin_evening(evening.host, evening.id)
    assert (evening.state.evening, evening.state.public) == (3, False)
