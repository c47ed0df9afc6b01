import random
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from staff import flows
from staff.models import PairFlow
from tables import services
from tests.support.world import new_player

pytestmark = pytest.mark.both_databases


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(flows, "BATCH", 2)


def play(world, users, *, deals=1, stake=100):
    """A session that has ended but is not paid yet: its id, and the winner of each deal."""
    table_id, _ = world.table(users, stake=stake)
    state = world.play(table_id, until=lambda state: len(state.session.winners) == deals)
    services.stop(table_id)
    return table_id, [users[seat] for seat in state.session.winners]


def fold_now(monkeypatch, world):
    """Fold as if the test's clock were the real one."""
    monkeypatch.setattr(flows, "MARGIN", timedelta(milliseconds=timezone.now().timestamp() * 1000 - world.now - 500))
    flows.fold()
    world.now += 60_000


def test_the_report_matches_the_deals_whenever_totals_were_folded(world, monkeypatch):
    chance, people = random.Random(1), [new_player() for _ in range(6)]
    won, shared = Counter(), Counter()
    for session in range(7):
        users, stake = chance.sample(people, 4), 0 if session == 1 else 100
        table_id, winners = play(world, users, deals=2, stake=stake)
        services.settle(table_id)
        won.update({(loser, winner): stake * winners.count(winner) for loser in users for winner in users})
        shared.update((one, other) for one in users for other in users if stake)
        if session in (3, 4):
            fold_now(monkeypatch, world)
        net = {(a, b, won[a, b] - won[b, a], shared[a, b]) for a, b in won if won[a, b] > won[b, a]}
        assert set(flows.largest()) == net
    assert PairFlow.objects.exists()
    monkeypatch.setattr(flows, "SHOWN", 3)
    assert [flow.chips for flow in flows.largest()] == sorted((chips for _, _, chips, _ in net), reverse=True)[:3]


def test_a_late_payout_is_not_skipped(world, monkeypatch):
    owed, _ = play(world, [new_player() for _ in range(4)])
    fold_now(monkeypatch, world)
    services.settle(owed)
    for _ in range(2):
        assert [flow.chips for flow in flows.largest()] == [100] * 3
        fold_now(monkeypatch, world)


def test_the_page_finds_fresh_accounts_and_their_tables(world, support, monkeypatch):
    users = [new_player() for _ in range(4)]
    table_id, (winner,) = play(world, users)
    services.settle(table_id)
    fresh = next(user for user in users if user != winner)
    User.objects.exclude(pk=fresh.pk).update(registered_at=timezone.now() - timedelta(days=90))
    for _ in range(2):
        page = support.get("/admin/tienlen_site/pairflow/?days=7")
        assert page.context["flows"] == [(fresh, winner, 100, 1)]
        assert page.text.count(">New<") == 1
        assert f"?player={fresh.username}&amp;rival={winner.username}" in page.text
        fold_now(monkeypatch, world)
