"""SIMULATION_SEEDS=100-199 runs other seeds, and SIMULATION_SEEDS=7 runs one again."""

import os
from collections import Counter

import pytest

from gatherings.models import PLAYING, Gathering
from tables.engine.shuffle import Shuffle, commitment
from tables.history import replays
from tables.models import FinishedDeal, Rating, RatingChange, Seat, Table, Winnings
from tests.faults import books
from tests.faults.simulation import ENDED, Simulation
from tests.support.evening import check_scores
from tests.support.world import balance_of
from tienlen_site.maintenance import audit

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db(transaction=True)]


def seeds():
    # These meet every wanted event within 600 rounds. Some seeds take thousands.
    own = "9" if os.environ.get("TEST_DATABASE") == "postgresql" else "2"
    first, _, last = os.environ.get("SIMULATION_SEEDS", own).partition("-")
    return range(int(first), int(last or first) + 1)


@pytest.mark.parametrize("seed", seeds(), ids="SIMULATION_SEEDS={}".format)
def test_whatever_happens_every_table_ends_and_the_books_are_right(world, monkeypatch, seed):
    simulation = Simulation(world, monkeypatch, seed)
    simulation.run()

    assert list(audit.faults()) == []
    assert not Table.objects.exclude(status__in=ENDED, due_at=None).exists()
    assert not Seat.objects.filter(occupied=True).exists()
    for gathering in Gathering.objects.all():
        assert gathering.status != PLAYING
        check_scores(gathering.id)
    chips, winnings, rated = Counter(), Counter(), []
    for table_id, history in simulation.history.items():
        deals, end = list(FinishedDeal.objects.filter(table=table_id).order_by("number")), history[-1]
        assert tuple(deal.winner for deal in deals) == end.session.winners
        for deal in deals:
            check_record(deal, history)
        registered = [player.user for _, player in end.people if player.rating is not None]
        on_the_boards = not end.private and not end.drop_in and len(end.seats) == 4
        if deals and on_the_boards and len(registered) > 1:
            rated += [(user, end.rules, table_id) for user in registered]
        for seat, player in end.people:
            net = books.paid([deal.record for deal in deals], seat, end.stake)
            chips[player.user] += net
            winnings[player.user] += net if len(end.people) == 4 and on_the_boards else 0

    assert sorted(RatingChange.objects.values_list("rating__user", "rating__rules", "table")) == sorted(rated)
    sessions = {(rating.user_id, rating.rules): rating.sessions for rating in Rating.objects.all()}
    assert sessions == Counter((user, rules) for user, rules, _ in rated)
    assert Counter(dict(Winnings.objects.filter(week=Winnings.ALL_TIME).values_list("user", "chips"))) == winnings
    for user in simulation.users:
        if not user.is_guest:
            assert balance_of(user) == books.WELCOME_CHIPS + chips[user.pk]


def check_record(deal, history):
    """It replays to its winner, was dealt from the secret that was promised, and holds each position that was shown."""
    positions, shuffle = replays.positions(deal), deal.record["shuffle"]
    assert positions[-1].winner == deal.winner
    secret = bytes.fromhex(shuffle["secret"])
    dealt = Shuffle(secret, tuple(map(bytes.fromhex, shuffle["seeds"]))).hands()
    assert dealt[: history[-1].terms.size] == positions[0].hands
    for state in history:
        if state.deal_number == deal.number:
            assert state.deal == positions[len(state.deal.moves)]
        elif state.deal_number == deal.number - 1:
            assert commitment(state.next_secret) == shuffle["commitment"]
