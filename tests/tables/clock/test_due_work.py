"""Work that fails, waits or lies in a future that the date has been set back from."""

import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.mail import outbox
from accounts.models import OutgoingMail
from accounts.services import create_guest
from tables import services, tasks
from tables.bots import review as judge
from tables.clock import heartbeats
from tables.clock.metrics import LATE_BOT_MOVES
from tables.history import reviews
from tables.models import Review, Table
from tables.storage import store
from tienlen_site.celery import app

HOUR_MS = 3_600_000


def down(client):
    return client.get("/healthz").json()["down"]


def ask_for_reviews(world, count):
    table_id, users = world.table()
    world.play(table_id, until=lambda state: state.session.winners)
    for user in users[:count]:
        reviews.ask(user, table_id, 1)
        world.now += 1
    return table_id, users


def test_a_review_that_raises_is_given_up_and_the_next_is_made(world, monkeypatch):
    table_id, users = ask_for_reviews(world, 2)
    monkeypatch.setattr(judge, "outlook", lambda view, seed: judge.Outlook(1 / view.seat, 0))
    monkeypatch.setattr(judge, "weigh_move", lambda *_: judge.Weighing(judge.Outlook(0.5, 0)))
    while claimed := reviews.claim_next():
        reviews.make(claimed)
    world.now += HOUR_MS
    assert reviews.claim_next() is None
    assert [reviews.find(user, table_id, 1)["status"] for user in users[:2]] == ["failed", "done"]
    assert reviews.ask(users[0], table_id, 1)["status"] == "working"


def test_so_is_one_that_ends_its_process(world, monkeypatch):
    table_id, users = ask_for_reviews(world, 1)
    monkeypatch.setattr(judge, "outlook", lambda *_: sys.exit())
    for _ in range(reviews.TRIES):
        with pytest.raises(SystemExit):
            reviews.make(reviews.claim_next())
        world.now += reviews.RETRY_MS
    reviews.make(reviews.claim_next())
    assert (reviews.find(users[0], table_id, 1)["status"], Review.objects.get().due_at) == ("failed", None)


def test_long_work_takes_only_one_task_process():
    second = []
    assert tasks.in_spare_time(lambda: second.append(tasks.in_spare_time(print)))
    assert second == [False]


def test_redis_hands_out_payouts_then_bots_then_the_rest(redis):
    sent = ["site.hourly", reviews.TASK, "tables.think", outbox.TASK, "tables.settle"]
    with app.connection_for_write() as connection, connection.SimpleQueue("tienlen") as queue:
        queue.clear()
        for task in sent:
            app.send_task(task, connection=connection)
        taken = [queue.get(timeout=5) for _ in sent]
        for message in taken:
            message.ack()
    assert [message.headers["task"] for message in taken[:2]] == ["tables.settle", "tables.think"]


def test_a_move_that_the_expert_was_late_for_is_counted_and_logged(world, caplog):
    def counted():
        LATE_BOT_MOVES.send()
        return LATE_BOT_MOVES.collect().samples[0].value

    table_id, users = world.table(1, bots="expert")
    services.leave(users[0], table_id)
    before = counted()
    while not world.next_event(table_id, run_tasks=False).session.winners:
        pass
    assert counted() > before
    assert "so `normal` made them" in caplog.text


def test_health_names_a_turn_that_is_not_timed_out(world, client):
    world.table()
    assert down(client) == []
    world.now = Table.objects.get().due_at + 11_000
    heartbeats.Heartbeat.objects.update(at=world.now)
    assert (client.get("/healthz").status_code, down(client)) == (503, ["turns"])
    world.pass_time(0)
    assert down(client) == []


def test_health_names_a_payout_that_is_not_made(world, client):
    table_id, _ = world.table(stake=100)
    world.play(table_id, until=lambda state: state.status == "finished")
    Table.objects.update(ended_at=timezone.now() - timedelta(seconds=31))
    assert down(client) == ["payouts"]
    world.next_event(table_id)
    assert down(client) == []


def test_health_names_mail_that_is_not_sent(world, client):
    outbox.queue(to="an@example.org", subject="s", body="b")
    assert down(client) == []
    OutgoingMail.objects.update(created_at=timezone.now() - timedelta(seconds=31))
    assert down(client) == ["mail"]
    outbox.send_due()
    assert down(client) == []


@pytest.mark.both_databases
def test_every_kind_of_wait_ends_on_time_after_the_date_is_set_back(world):
    owed, _ = world.table(stake=100)
    world.play(owed, until=lambda state: state.status == "finished")
    Table.objects.filter(pk=owed).update(due_at=world.now + 2_000)
    playing, _ = world.table()
    undealt, _ = world.table(dealt=False)
    idle, _ = world.table(1, private=True)
    quick = services.quick_play(create_guest(), stake=0, rules="standard").id

    world.now -= HOUR_MS
    for _ in range(70):
        heartbeats.beat(heartbeats.WEB, resuming=False)
        world.now += 1_000
        world.sweep.run()
        while world.tasks:
            services.settle(world.tasks.pop()[1])
    assert [store.read(table_id).status for table_id in (owed, idle)] == ["settled", "closed"]
    assert all(store.read(table_id).deal.moves for table_id in (playing, undealt, quick))
