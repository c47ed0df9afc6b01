"""Each kind of step, crashed at every one of its SQL statements in turn."""

from functools import partial
from itertools import count

import pytest

from ledger.models import Account, Transfer
from tables import services
from tables.bots import baseline
from tables.engine.view import seat_view
from tables.models import FinishedDeal, Rating, RatingChange, Seat, Table, Winnings
from tables.storage import store
from tests.faults.crashes import crash_after
from tests.support.world import new_player
from tienlen_site.maintenance import audit

pytestmark = [pytest.mark.both_databases, pytest.mark.django_db(transaction=True)]


def everything():
    models = (Table, Seat, FinishedDeal, Account, Transfer, Rating, RatingChange, Winnings)
    return [list(model.objects.order_by("pk").values_list()) for model in models]


def all_or_nothing(step):
    before = everything()
    for statements in count():
        with crash_after(statements) as crash:
            state = step()
        if not crash.happened:
            break
        assert everything() == before, f"a crash after {statements} statements left something behind"
    assert everything() != before
    assert list(audit.faults()) == []
    return state


def about_to_win(state):
    return baseline.choose(seat_view(state.rule_set, state.deal, state.mover)) == state.deal.hands[state.mover]


def test_a_paid_table_from_opening_to_rematch(world):
    host, *others = (new_player() for _ in range(4))
    table_id = all_or_nothing(partial(services.quick_play, host, stake=100, rules="standard")).id
    all_or_nothing(partial(services.join, others[0], table_id))
    all_or_nothing(partial(services.leave, others[0], table_id))
    for user in others[:2]:
        services.join(user, table_id)
    all_or_nothing(partial(services.join, others[2], table_id))
    world.next_event(table_id)
    world.play(table_id, until=about_to_win)
    assert all_or_nothing(partial(world.move, table_id)).session.winners
    all_or_nothing(partial(services.leave, others[0], table_id))
    all_or_nothing(partial(services.stop, table_id))
    all_or_nothing(partial(services.settle, table_id))
    assert RatingChange.objects.count() == 4
    rematch = all_or_nothing(partial(services.rematch, host, table_id)).id
    all_or_nothing(partial(services.call_bots, host, rematch, "expert"))
    assert store.read(rematch).status == "playing"
