from collections import Counter
from contextlib import suppress
from functools import partial

import pytest
from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError
from django.test import Client

from accounts.mail import addresses
from accounts.models import User
from accounts.services import create_guest
from ledger.models import Transfer
from players import refills
from tables import services
from tables.clock import sweep
from tables.engine.cards import THREE_OF_SPADES
from tables.engine.shuffle import Shuffle
from tables.models import RatingChange, Seat, Table
from tables.state import TableState
from tables.steps import play
from tables.storage import store
from tests.support.cards import cards
from tests.support.racing import race
from tests.support.site import PASSWORD
from tests.support.world import balance_of, new_player
from tienlen_site.maintenance import audit

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db(transaction=True)]


@pytest.fixture(autouse=True)
def _the_books_stay_right(world):
    yield
    assert list(audit.faults()) == []


def outcomes(results):
    return Counter("done" if result is None or isinstance(result, TableState) else result for result in results)


def test_ten_accounts_race_for_one_seat_and_one_is_seated_and_charged(world):
    table_id, _ = world.table(3, stake=100)
    rivals = [new_player() for _ in range(10)]
    assert outcomes(race(*(partial(services.join, user, table_id) for user in rivals))) == {"done": 1, "table_full": 9}
    assert sorted(map(balance_of, rivals)) == [9_300] + [10_000] * 9


def test_one_account_joining_several_tables_at_once_gets_one(world):
    user = new_player()
    joins = [partial(services.join, user, world.table(1, stake=100)[0]) for _ in range(4)]
    create = partial(services.create, user, stake=100, rules="standard", private=False)
    assert outcomes(race(*joins, create)) == {"done": 1, "already_seated": 4}
    assert (balance_of(user), Seat.objects.filter(user=user).count()) == (9_300, 1)


def test_eight_who_press_play_together_fill_two_tables(world):
    race(*(partial(services.quick_play, create_guest(), stake=0, rules="standard") for _ in range(8)))
    assert list(Table.objects.values_list("status", flat=True)) == ["playing"] * 2


def test_a_refill_sent_several_times_at_once_grants_once(world):
    user = new_player(balance=150)
    assert outcomes(race(*[partial(refills.refill, user)] * 6)) == {"done": 1, "not_eligible": 5}
    assert balance_of(user) == 7_000


@pytest.mark.parametrize("who", ["strangers with one name", "one guest"])
def test_a_sign_up_sent_several_times_at_once_grants_once(world, who):
    clients = [Client() for _ in range(6)]
    if who == "one guest":
        guest = create_guest()
        for client in clients:
            client.force_login(guest)

    def sign_up(number):
        name = "Đức" if who == "strangers with one name" else f"Đức {number}"
        email = f"duc{number}@example.org"
        form = {"username": name, "email": email, "password1": PASSWORD, "password2": PASSWORD}
        return clients[number].post("/accounts/signup/", form).status_code

    assert set(race(*(partial(sign_up, number) for number in range(6)))) <= {200, 302}
    assert (User.objects.count(), Transfer.objects.count()) == (1, 1)


def test_an_address_that_several_accounts_confirm_at_once_goes_to_one(world):
    rows = [EmailAddress.objects.create(user=new_player(), email="duc@example.org") for _ in range(4)]

    def confirm(row):
        with suppress(ValidationError):
            addresses.confirm(row)

    race(*(partial(confirm, row) for row in rows))
    assert User.objects.filter(email="duc@example.org").count() == 1
    assert EmailAddress.objects.filter(verified=True).count() == 4  # the others keep their old one


def test_settlement_run_several_times_at_once_pays_and_rates_once(world):
    table_id, users = world.table(stake=100)
    finished = world.play(table_id, until=lambda state: state.status == "finished")
    race(*[partial(services.settle, table_id)] * 4)
    assert [balance_of(user) for user in users] == [10_000 + finished.nets[seat] for seat in range(4)]
    assert (store.read(table_id).version, RatingChange.objects.count()) == (finished.version + 1, 4)


def test_a_move_sent_twice_that_races_its_timeout_on_two_workers_has_one_effect(world):
    for _ in range(5):
        table_id, _ = world.table()
        other_worker = sweep.Sweep(print)
        other_worker.run()
        state = store.read(table_id)
        world.pass_time(state.turn.deadline - world.now - 1)
        world.now += 1
        step = partial(play.player_move, user=state.player(state.mover).user, turn=state.turn.id, cards=THREE_OF_SPADES)
        move = partial(store.commit_together, [store.Change(table_id, step, state)])
        race(move, move, world.sweep.run, other_worker.run)
        assert len(store.read(table_id).deal.moves) == 1


def test_a_chop_out_of_turn_that_races_the_next_seats_move_gives_one_order(world, monkeypatch):
    hands = ("3S 2S 9S", "2H 4S", "5S 6S", "7S 7C 8S 8C 9C 9D TS TC KH")
    monkeypatch.setattr(Shuffle, "hands", lambda shuffle: tuple(map(cards, hands)))
    chop = cards(hands[3]) & ~cards("KH")
    for _ in range(5):
        table_id, users = world.table(rules="southern")
        for played in ("3S", "", "", "", "2S"):
            state = world.move(table_id, lambda view, played=played: cards(played))
        steps = [
            partial(play.player_move, user=users[seat].pk, turn=state.turn.id, cards=played)
            for seat, played in ((1, cards("2H")), (3, chop))
        ]
        results = race(*(partial(store.change, table_id, step) for step in steps))
        assert outcomes(results) == {"done": 1, "stale_turn": 1}
        assert store.read(table_id) in results


def test_two_tables_that_want_the_same_people_do_not_deadlock():
    for _ in range(5):
        users = [new_player() for _ in range(4)]
        both = (partial(services.open_seated, each, rules="standard", stake=100) for each in (users, users[::-1]))
        assert outcomes(race(*both)) == {"done": 1, "already_seated": 1}
