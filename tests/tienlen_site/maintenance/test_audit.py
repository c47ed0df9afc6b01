"""Each fault that the audit names, made on purpose."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, connections
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from accounts.services import create_guest
from ledger import services as ledger
from ledger.models import Account, Transfer
from staff.models import AuditRun
from tables.clock import low_priority
from tables.models import FinishedDeal, Seat
from tests.support.world import new_player
from tienlen_site import tasks
from tienlen_site.maintenance import audit, daily_backups, schedule

pytestmark = pytest.mark.both_databases


def sql(*statements):
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def unguarded_transfers():
    """The test's transaction puts the triggers back."""
    connection.check_constraints()
    sql(*import_module("ledger.migrations.0002_transfers_are_immutable").UNGUARD[connection.vendor])
    return Transfer.objects.filter(pk=Transfer.objects.filter(kind="payout").earliest("pk").pk)


def invent_chips(settled, waiting):
    Account.objects.filter(pk=new_player().wallet_id).update(balance=F("balance") + 1)


def overdraw(settled, waiting):
    connection.check_constraints()
    sqlite = connection.vendor == "sqlite"
    sql("PRAGMA ignore_check_constraints = 1" if sqlite else "ALTER TABLE ledger_account DROP CONSTRAINT no_overdraft")
    Account.objects.filter(kind="wallet").update(balance=-5)
    sql(*["PRAGMA ignore_check_constraints = 0"] * sqlite)


def skim_an_escrow(settled, waiting):
    escrow = Account.objects.get(owner=waiting)
    ledger.transfer(key="skim", kind="adjustment", source=escrow, target=ledger.house(), amount=1)


def change_a_winner(settled, waiting):
    deal = FinishedDeal.objects.get(number=1)
    deal.winner = deal.record["winner"] = (deal.winner + 1) % 4
    deal.save()


def pay_from(kind, owner=""):
    def spoil(settled, waiting):
        source = ledger.account(kind, owner and waiting)
        ledger.transfer(key="extra", kind="payout", source=source, target=new_player().wallet, amount=1)

    return spoil


SPOILERS = {
    "its transfers come to 10000": invent_chips,
    "the total of all balances is 1, not zero": invent_chips,
    "is negative: -5": overdraw,
    "holds 699, but its open seats' buy-ins come to 700": skim_an_escrow,
    "but its record gives": change_a_winner,
    "holds a buy-in of 0": lambda settled, waiting: Seat.objects.filter(table=waiting).update(held=0),
    "states a balance of": lambda *_: unguarded_transfers().update(amount=F("amount") + 1),
    "is 0, but its record gives": lambda *_: unguarded_transfers().delete(),
    "went to another's account": lambda *_: unguarded_transfers().update(target=ledger.house()),
    "matches no seat": pay_from("escrow", "waiting"),
    "comes from no table's escrow": pay_from("mint"),
}


@pytest.mark.parametrize("fault", SPOILERS)
def test_the_audit_names_the_fault(world, capsys, fault):
    settled, _ = world.table(stake=100)
    world.play(settled)
    waiting, _ = world.table(1, stake=100)
    call_command("ledger_audit")
    SPOILERS[fault](settled, waiting)
    with pytest.raises(CommandError) as failure:
        call_command("ledger_audit")
    assert failure.value.returncode == 1
    assert fault in capsys.readouterr().out


@pytest.mark.django_db(transaction=True)
def test_the_worker_audits_once_an_hour_and_keeps_the_result(world):
    invent_chips(None, None)
    sent = []
    schedule.Chores(sent.append).run()
    assert sent == [schedule.UPKEEP]
    tasks.upkeep()
    tasks.upkeep()
    low_priority.thread.submit(connections.close_all).result()
    assert (AuditRun.objects.get().fault_count, schedule.is_due()) == (2, False)
    AuditRun.objects.update(at=F("at") - AuditRun.EVERY)
    assert schedule.is_due()


@pytest.mark.django_db(transaction=True)
def test_an_audit_that_raises_is_a_fault_and_stops_neither_backups_nor_retention(monkeypatch, settings, tmp_path):
    settings.TIENLEN_BACKUP_DIR = tmp_path
    User.objects.filter(pk=create_guest().pk).update(last_seen=timezone.now() - timedelta(days=99))
    monkeypatch.setattr(audit.ledger_audit, "faults", lambda: 1 / 0)
    tasks.upkeep()
    assert "ZeroDivisionError" in AuditRun.objects.get().faults[0]
    assert (len(daily_backups.files()), User.objects.count()) == (1, 0)
    daily_backups.latest().write_bytes(b"")
    tasks.upkeep()  # with no audit due, as after `demo`
    low_priority.thread.submit(connections.close_all).result()
    assert daily_backups.latest().stat().st_size > 0
