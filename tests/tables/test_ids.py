import pytest

from accounts.services import create_guest
from tables import services
from tables.models import Table


@pytest.mark.both_databases
def test_an_id_that_a_table_has_is_not_given_again(world, monkeypatch):
    taken = services.create(create_guest(), stake=0, rules="standard", private=False).id
    letters = iter(taken + "a" * 10)
    monkeypatch.setattr(services.secrets, "choice", lambda _: next(letters))
    assert services.unused_id(Table) == "a" * 10
