import pytest
from django.contrib.auth.models import Group
from django.test import Client

from tests.support.world import new_player


@pytest.fixture
def signed_in(db):
    """Gives a client for a user, who is its `user`."""

    def client_of(user):
        client = Client()
        client.force_login(user)
        client.user = user
        return client

    return client_of


@pytest.fixture
def member_of(signed_in):
    def client_in(group):
        user = new_player(is_staff=True)
        user.groups.add(Group.objects.get(name=group))
        return signed_in(user)

    return client_in


@pytest.fixture
def support(member_of):
    return member_of("Support")


@pytest.fixture
def manager(member_of):
    return member_of("Managers")


@pytest.fixture
def superuser(signed_in):
    return signed_in(new_player(is_staff=True, is_superuser=True))
