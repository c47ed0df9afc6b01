from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from accounts.services import create_guest
from ledger.models import Transfer
from plumbing.prepared import prepared
from plumbing.sql import among
from tests.support.world import new_player

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


def fields(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def test_it_is_built_once_and_gives_what_the_orm_does_for_each_value():
    users, built = [new_player(), new_player(), create_guest()], []

    def named(name):
        built.append(name)
        return User.objects.filter(username=name, is_active=True)

    query = prepared(named)
    for user in users:
        assert fields(query.first(user.username)) == fields(User.objects.get(pk=user.pk))
    assert [query(name) for name in ("", "%s", "' OR ''='")] == [[], [], []]
    assert len(built) == 1


def test_it_takes_times_and_lists_of_ids():
    def welcomes(ids, since):
        return Transfer.objects.filter(among("target_id", ids), at__gte=since).order_by("pk").values_list("pk", "at")

    wallets, query, now = [new_player().wallet_id for _ in range(3)], prepared(welcomes), timezone.now()
    for ids, since, count in [(wallets[1:], now - timedelta(hours=1), 2), (wallets, now, 0), ([], now, 0)]:
        assert query(ids, since) == list(welcomes(ids, since))
        assert len(query(ids, since)) == count
