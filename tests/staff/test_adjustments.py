from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from uuid import uuid4

import pytest
from django.db import connection

from accounts.services import create_guest
from ledger.models import Transfer
from staff.models import StaffAction
from staff.services import actions
from tests.support.world import balance_of, new_player, set_balance
from tienlen_site.maintenance import audit

pytestmark = pytest.mark.both_databases


def url(player):
    return f"/admin/accounts/user/{player.pk}/adjust/"


def review(client, player, amount, reason="Mất kết nối"):
    """The fields that the confirmation form would send."""
    shown = client.post(url(player), {"amount": amount, "reason": reason}).context
    return {name: shown[name] for name in ("amount", "reason", "key")}


def adjust(client, player, amount):
    client.post(url(player), review(client, player, amount))
    return Transfer.objects.latest("pk")


def reverse(client, transfer):
    return client.post(f"/admin/ledger/transfer/{transfer.pk}/reverse/", {"reason": "Wrong player"})


def test_nothing_moves_until_it_is_confirmed_and_then_only_once(manager):
    player = new_player()
    confirmation = review(manager, player, "1.000")
    assert balance_of(player) == 10_000
    assert [manager.post(url(player), confirmation).status_code for _ in range(2)] == [302, 302]

    assert balance_of(player) == 11_000
    made, line = Transfer.objects.get(kind="adjustment"), StaffAction.objects.get()
    assert (made.staff_id, made.reason) == (manager.user.pk, "Mất kết nối")
    assert (line.staff, line.player, line.transfer, line.detail) == (manager.user, player, made, "+1,000")
    assert list(audit.faults()) == []


def test_a_double_click_that_empties_a_wallet_is_no_overdraft(manager):
    player = new_player()
    confirmation = review(manager, player, "-10,000")
    assert [manager.post(url(player), confirmation).status_code for _ in range(2)] == [302, 302]
    assert balance_of(player) == 0


def test_two_clicks_at_the_same_instant_make_one(transactional_db):
    staff, player, key, together = new_player(), new_player(), uuid4(), Barrier(2)

    def click(_):
        try:
            together.wait()
            return actions.adjust(staff, player, amount=500, reason="why", key=key).pk
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(click, range(2)))) == 1
    assert (balance_of(player), StaffAction.objects.count()) == (10_500, 1)


def test_edit_goes_back_to_the_filled_form(manager):
    player = new_player()
    page = manager.post(url(player), review(manager, player, "250") | {"edit": ""})
    assert 'name="amount" value="250"' in page.text
    assert balance_of(player) == 10_000


@pytest.mark.parametrize(
    ("amount", "reason", "message"),
    [
        ("1.5", "typed", "whole numbers"),
        ("-10,001", "typed", "has 10,000 chips in their wallet"),
        ("5", " \u200b ", "Give a reason"),
        ("5", "x" * 201, "at most 200"),
    ],
)
def test_a_refusal_keeps_what_was_typed(manager, amount, reason, message):
    player = new_player()
    for key in {}, {"key": uuid4()}:
        page = manager.post(url(player), {"amount": amount, "reason": reason, **key}).text
        assert message in page
        assert f'value="{amount}"' in page
        assert f'value="{reason}"' in page
    assert (balance_of(player), StaffAction.objects.count()) == (10_000, 0)


def test_chips_spent_after_the_review_are_not_taken(manager):
    player = new_player()
    confirmation = review(manager, player, "-9000")
    set_balance(player, 3_000)
    assert "has 3,000 chips" in manager.post(url(player), confirmation).text
    assert balance_of(player) == 3_000


def test_a_used_key_moves_nothing_else(manager):
    player = new_player()
    confirmation = review(manager, player, "5")
    manager.post(url(player), confirmation)
    assert "used for another" in manager.post(url(player), confirmation | {"amount": "6"}).text
    assert balance_of(player) == 10_005


def test_no_chips_move_if_the_log_cannot_be_written(db, monkeypatch):
    staff, player = new_player(), new_player()
    monkeypatch.setattr(StaffAction, "save", lambda *args, **options: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        actions.adjust(staff, player, amount=5, reason="why", key=uuid4())
    assert balance_of(player) == 10_000


def test_a_guest_has_nothing_to_adjust(manager):
    assert "A guest has no wallet" in manager.get(url(create_guest()), follow=True).text


@pytest.mark.parametrize("amount", ["700", "-700"])
def test_an_adjustment_is_reversed_once_by_another_transfer(manager, amount):
    player = new_player()
    mistake = adjust(manager, player, amount)
    assert [reverse(manager, mistake).status_code for _ in range(2)] == [302, 302]
    reversal = Transfer.objects.get(kind="reversal")
    assert (balance_of(player), reversal.reason, reversal.staff_id) == (10_000, "Wrong player", manager.user.pk)
    assert StaffAction.objects.get(kind="reverse").transfer == reversal
    assert "/reverse/" not in manager.get(f"/admin/ledger/transfer/{mistake.pk}/change/").text
    assert f"Transfer {mistake.pk}<" in manager.get(f"/admin/ledger/transfer/{reversal.pk}/change/").text


def test_a_reversal_cannot_overdraw(manager):
    player = new_player()
    mistake = adjust(manager, player, "700")
    set_balance(player, 699)
    assert "700 cannot be taken" in reverse(manager, mistake).text
    assert balance_of(player) == 699


def test_only_adjustments_are_reversed(manager):
    assert "Only an adjustment" in reverse(manager, Transfer.objects.get(kind="welcome")).text
    assert Transfer.objects.count() == 1
