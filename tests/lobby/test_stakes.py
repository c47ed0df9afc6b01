"""Chips have no dead end."""

import re

import pytest

from accounts.services import create_guest
from players import refills
from tables.engine.games import GAMES
from tables.engine.session import STAKES, new_terms
from tests.support.forms import signed_in, words
from tests.support.world import new_player, set_balance
from tests.tables.web.test_api import post


def part(page, pattern):
    return re.search(pattern, page.text, re.S)[0]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@pytest.mark.parametrize("balance", [0, 1_500, 6_999])
def test_a_refill_reaches_the_lowest_stake_of_every_game(world, game, balance):
    client = signed_in(new_player(balance=balance))
    assert post(client, "me/refill/").status_code == 200
    assert post(client, "quick-play/", {"stake": STAKES[1], "rules": game.rules, "scoring": game.scoring}).json()["you"]


def test_someone_who_is_short_is_shown_a_way_on_at_the_stake_and_in_the_row(world):
    table_id, _ = world.table(1, stake=100, rules="southern", terms=new_terms("places"))
    client = signed_in(user := new_player(balance=1_500))

    def shown():
        page = client.get("/?chosen=places")
        return part(page, f'<li id="table-{table_id}".*?</li>'), part(page, 'data-stake="100".*?</article>')

    assert all("data-refill" in each for each in shown())
    refills.refill(user)
    set_balance(user, 1_500)
    row, tier = shown()
    assert ("Choose a lower stake" in row, "Play for free until your refill" in tier) == (True, True)


def test_a_guest_is_not_sent_to_sign_up_for_more_than_a_new_account_has(world):
    table_id, _ = world.table([new_player(balance=50_000)], stake=1_000, rules="southern", terms=new_terms("places"))
    client = signed_in(create_guest())
    lobby, table = client.get("/?chosen=places"), client.get(f"/tables/{table_id}/")
    assert words(lobby).count("Sign up to play") == 1  # the stake of 100
    assert ("more than a new account has" in words(table), "Sign up to play" in words(table)) == (True, False)
