"""With the real expert: the same moves get the same answers."""

import pytest

from practice.challenges import services
from tables import selectors
from tables.bots import levels
from tables.steps import preset
from tables.storage import store
from tests.support.challenges import finish, today
from tests.support.world import new_player

pytestmark = pytest.mark.slow


def moves_of(records):
    return [[(move["seat"], move["cards"]) for move in record["moves"]] for record in records]


def test_a_player_who_makes_the_experts_moves_scores_par_move_for_move(world):
    user, challenge = new_player(), today()
    table = services.play(user, challenge).id
    finish(world, challenge, user, lambda view: levels.choose("expert", view, preset.bots_seed(store.read(table))))
    assert moves_of(selectors.records(table)) == moves_of(challenge.par_deals)
    assert user.challenge_entries.get().points == challenge.par
