"""Rounds that a host starts, and the members who might hold one up."""

from functools import partial

import pytest
from django.test import Client

from accounts.models import User
from accounts.services import create_guest
from gatherings import services
from gatherings.live import presence
from gatherings.models import Member
from players import personal_data
from plumbing.refusal import Refusal
from staff.services import actions
from tables import selectors
from tables import services as tables
from tables.steps import pausing
from tables.storage import quarantine, store
from tests.support.evening import Evening, arrangement, check_scores
from tests.support.site import PASSWORD
from tests.support.world import new_player
from tienlen_site.maintenance import audit

pytestmark = pytest.mark.both_databases


def why(call, *arguments, **options):
    with pytest.raises(Refusal) as refused:
        call(*arguments, **options)
    return refused.value.details.get("why")


def users_at(table_ids):
    return {player.user for table_id in table_ids for _, player in store.read(table_id).people}


def signed_in_as(guest, account):
    client = Client()
    client.force_login(guest)
    assert client.post("/accounts/login/", {"login": account.username, "password": PASSWORD}).status_code == 302


@pytest.mark.parametrize("scoring", ["winner", "places", "cards"])
def test_five_play_three_and_two_and_their_points_add_up_until_the_last_round(world, scoring):
    evening = Evening(world, 5, scoring=scoring, rounds=2)
    for number in (1, 2):
        first, second = evening.start()
        assert [store.read(each).terms.size for each in (first, second)] in ([3, 2], [2, 3])
        assert {selectors.table_of(user.pk) for user in evening.users} == {first, second}
        assert why(evening.start) == "round_in_play"
        evening.play_out()
        assert (evening.state.round, evening.state.status) == (number, ["open", "ended"][number - 1])
    check_scores(evening.id)
    results = [(member.score, member.wins) for member in evening.state.members]
    assert results == sorted(results, reverse=True)
    assert results[0][0] > 0
    assert why(evening.start) == "gathering_ended"
    assert list(audit.faults()) == []


def test_bots_fill_the_tables_so_that_nobody_sits_out(world):
    evening = Evening(world, 5, seating="rotate", bots="easy")
    seats = [[player.bot for _, player in store.read(each).players] for each in evening.start()]
    assert sorted(seats, key=str) == [[None, None, "easy", "easy"], [None, None, None, "easy"]]


def test_sixty_four_are_seated_in_pairs_and_a_sixty_fifth_is_refused(world):
    evening = Evening(world, 64, size=2)
    assert why(services.join, create_guest(), evening.id) == "gathering_full"
    assert len(evening.start()) == 32


def test_those_who_rest_are_absent_sit_elsewhere_or_are_suspended_are_passed_over(world):
    evening = Evening(world, 6)
    host, other, resting, _absent, elsewhere, suspended = evening.users
    evening.start()
    evening.play_out()
    scores = {user: evening.member(user).score for user in evening.users[2:]}
    services.rest(resting, evening.id, resting=True)
    own_table = tables.create(elsewhere, stake=0, rules="standard", private=True).id
    User.objects.filter(pk=suspended.pk).update(is_active=False)
    world.now += services.PRESENT_FOR_MS + 2_001
    assert users_at(evening.start(host, other, resting, elsewhere, suspended)) == {host.pk, other.pk}
    assert selectors.table_of(elsewhere.pk) == own_table
    evening.play_out()
    assert {user: evening.member(user).score for user in scores} == scores

    services.rest(resting, evening.id, resting=False)
    tables.stop(own_table)
    assert users_at(evening.start()) == {user.pk for user in evening.users} - {suspended.pk}


def test_one_person_without_bots_cannot_start(world):
    evening = Evening(world, 1)
    assert why(evening.start) == "too_few"
    assert evening.state.round == 0


def test_a_table_at_which_nobody_moves_ends_by_itself_and_scores(world):
    evening = Evening(world, 2, length=4)
    [table_id] = evening.start()
    while evening.state.status == "playing":
        world.next_event(table_id)
    assert store.read(table_id).ending == "abandoned"
    assert [member.sessions for member in evening.state.members] == [1, 1]
    check_scores(evening.id)


def test_a_host_who_leaves_in_mid_round_keeps_the_result_and_the_longest_there_takes_over(world):
    evening = Evening(world, 3)
    [table_id] = evening.start()
    services.leave(evening.host, evening.id)
    assert selectors.table_of(evening.host.pk) is None
    assert evening.state.host == evening.member(evening.users[1]).pk
    world.play(table_id)
    [left] = [member for member in evening.state.members if member.left]
    assert (left.user, left.sessions) == (evening.host.pk, 1)
    services.lock(evening.users[1], evening.id, locked=True)
    services.join(evening.host, evening.id)
    assert evening.member(evening.host).score == left.score
    assert evening.state.host == evening.member(evening.users[1]).pk
    check_scores(evening.id)


def test_the_next_to_come_hosts_a_gathering_that_all_have_left(world):
    evening, newcomer = Evening(world, 1), create_guest()
    services.leave(evening.host, evening.id)
    assert (evening.state.host, evening.state.members) == (None, [])
    services.join(newcomer, evening.id)
    assert evening.state.host == evening.member(newcomer).pk


def test_someone_removed_in_mid_round_loses_their_seat_for_good(world):
    evening = Evening(world, 3)
    [table_id], pest = evening.start(), evening.users[2]
    services.remove(evening.host, evening.id, evening.member(pest).pk)
    assert why(tables.join, pest, table_id) == "removed"
    assert why(services.join, pest, evening.id) == "removed_from_gathering"
    world.play(table_id)
    assert (len(evening.state.members), evening.state.status) == (2, "open")


def test_ending_in_mid_round_stops_the_tables_and_counts_their_finished_deals(world):
    evening = Evening(world, 2, length=4)
    [table_id] = evening.start()
    world.play(table_id, until=lambda state: state.deal_number == 2 and state.turn)
    services.end(evening.host, evening.id)
    evening.wait(0)
    assert world.play(table_id).ending == "stopped"
    assert (evening.state.status, sum(member.wins for member in evening.state.members)) == ("ended", 1)
    check_scores(evening.id)


def test_a_table_that_is_set_aside_ends_its_round_and_scores_if_it_is_paid_later(world):
    evening = Evening(world, 2, length=4)
    [table_id] = evening.start()
    world.play(table_id, until=lambda state: state.deal_number == 2 and state.turn)
    quarantine.put(table_id, "a fault")
    assert evening.wait(0).status == "open"
    [next_table] = evening.start()
    quarantine.try_to_pay(table_id)
    world.play(table_id)
    assert (evening.state.status, sum(member.wins for member in evening.state.members)) == ("playing", 1)
    world.play(next_table)
    check_scores(evening.id)


@pytest.mark.parametrize(("people", "starts_in", "may"), [(1, None, True), (3, None, False), (1, 0, False)])
def test_only_a_table_that_nobody_waits_for_can_be_paused(world, people, starts_in, may):
    evening = Evening(world, people, size=2, bots="easy", starts_in=starts_in)
    evening.wait(10_000) if starts_in == 0 else evening.start()
    [lone] = [state for state in map(store.read, evening.tables()) if len(state.people) == 1]
    pause = partial(store.change, lone.id, partial(pausing.pause, user=lone.player(0).user, automatic=True))
    assert pause().pause if may else why(pause) == "no_pause"


def test_terms_change_between_rounds_only(world):
    evening = Evening(world, 2)
    evening.start()
    change = partial(services.rearrange, evening.host, evening.id)
    assert why(change, arrangement(scoring="places")) == "round_in_play"
    evening.play_out()
    assert why(change, arrangement(rounds=1)) == "rounds_are_played"
    change(arrangement(scoring="places", length=2))
    terms = store.read(evening.start()[0]).terms
    assert (terms.scoring, terms.length, terms.size) == ("places", 2, 2)


def test_a_guest_who_signs_up_half_way_keeps_seat_and_score_under_the_new_name(world):
    evening, client = Evening(world, 2), Client()
    evening.start()
    evening.play_out()
    [table_id] = evening.start()
    client.force_login(evening.host)
    form = {"username": "Bà Tư", "email": "tu@example.org", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post("/accounts/signup/", form).status_code == 302
    world.play(table_id)
    own = evening.state.member_of(evening.host.pk)
    assert (own.name, own.sessions, evening.state.host) == ("Bà Tư", 2, own.id)
    check_scores(evening.id)


@pytest.mark.parametrize("played_before", [False, True])
def test_a_guest_who_signs_in_half_way_brings_seat_score_and_hosting_to_the_account(world, played_before):
    account, evening = new_player(), Evening(world, 2)
    guest, other = evening.users
    if played_before:
        services.join(account, evening.id)
        services.rest(guest, evening.id, resting=True)
        evening.start()
        evening.play_out()
        services.leave(account, evening.id)
        services.rest(guest, evening.id, resting=False)
    [table_id] = evening.start()
    signed_in_as(guest, account)
    assert selectors.table_of(account.pk) == table_id
    world.play(table_id)
    own = evening.state.member_of(account.pk)
    assert (own.sessions, evening.state.host) == (1 + played_before, own.id)
    assert {member.user for member in evening.state.members} == {account.pk, other.pk}
    check_scores(evening.id)


def test_a_guests_score_is_not_added_to_an_account_that_played_the_same_round(world):
    account, guest = new_player(), create_guest()
    evening = Evening(world, [account, guest])
    evening.start()
    evening.play_out()
    before = evening.member(account).score
    signed_in_as(guest, account)
    assert (evening.member(account).score, evening.member(guest).left) == (before, True)
    assert before != 0


def test_standings_outlive_an_expired_guest_and_forget_a_deleted_name(world):
    player = new_player("Chú Năm")
    evening = Evening(world, [player, create_guest(), create_guest()])
    evening.start()
    evening.play_out()
    assert personal_data.own_data(player)["gatherings"][0]["sessions"] == 1
    expired = evening.users[1]
    User.objects.filter(pk=expired.pk).delete()
    personal_data.delete(player)
    state = evening.state
    assert {member.name for member in state.members} >= {expired.username, f"Deleted {player.pk}"}
    assert "Năm" not in f"{state} {list(Member.objects.values())}"
    assert state.host == evening.member(evening.users[2]).pk


def test_presence_lasts_a_minute_after_a_socket_to_the_gathering_or_one_of_its_tables(world):
    evening = Evening(world, 3)
    [table_id], (at_page, at_table, elsewhere) = evening.start(), evening.users
    world.now += 2 * services.PRESENT_FOR_MS
    presence.arrive(evening.id, at_page.pk)
    presence.stamp({}, {table_id: {at_table.pk}, "abcdefghjk": {elsewhere.pk}})
    world.now += services.PRESENT_FOR_MS - 1
    shown = evening.state
    assert [member.present for member in shown.members] == [True, True, False]
    presence.touch_outdated({evening.id: shown})
    assert evening.state.version == shown.version
    world.now += 2_001
    presence.touch_outdated({evening.id: shown})
    assert (evening.state.version, any(member.present for member in evening.state.members)) == (
        shown.version + 1,
        False,
    )


def test_in_a_public_gathering_an_account_that_has_played_gains_no_guests_score(world):
    account, guest = new_player(), create_guest()
    evening = Evening(world, [account, create_guest(), guest], public=True)
    for resting in (guest, account):
        services.rest(resting, evening.id, resting=True)
        evening.start()
        evening.play_out()
        services.rest(resting, evening.id, resting=False)
    signed_in_as(guest, account)
    assert (evening.member(account).sessions, evening.member(guest).sessions) == (1, 1)


def test_a_removed_account_gets_no_seat_by_way_of_a_guest(world):
    account, guest = new_player(), create_guest()
    evening = Evening(world, [create_guest(), account, guest])
    services.remove(evening.host, evening.id, evening.member(account).pk)
    [table_id] = evening.start()
    signed_in_as(guest, account)
    assert (selectors.table_of(account.pk), why(tables.join, account, table_id)) == (None, "removed")


def test_the_suspension_of_an_absent_host_hands_over(world, django_capture_on_commit_callbacks):
    evening = Evening(world, 2)
    with django_capture_on_commit_callbacks(execute=True):
        actions.set_suspended(new_player(is_staff=True), evening.host, suspended=True, reason="why")
    assert evening.state.host == evening.member(evening.users[1]).pk
