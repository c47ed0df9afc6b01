"""A rule set is a value: one that is made up here plays with no other change, and with no weights of its own."""

import pytest

from tables.bots import arena, levels
from tables.bots.compiled.networks import trained_game
from tables.engine.games import GAMES
from tables.engine.rules import RULE_SETS
from tables.engine.session import new_terms
from tables.history import replays
from tables.models import FinishedDeal
from tables.web import serializers
from tables.web.schemas import StateOut
from tests.tables.bots.positions import INVENTED, cards
from tienlen_site.maintenance import audit


@pytest.mark.parametrize("level", levels.LEVELS)
def test_each_bot_plays_a_session_at_a_real_table(world, monkeypatch, level):
    monkeypatch.setitem(RULE_SETS, INVENTED.name, INVENTED)
    terms = new_terms("places", length=2)
    table_id, [user] = world.table(1, rules=INVENTED.name, private=True, terms=terms, bots=level)
    state = world.play(table_id)
    assert (state.ending, state.stand_ins, list(audit.faults())) == ("won", (), [])
    assert StateOut.model_validate(serializers.view(state, user.pk, 0)).rules == "invented"
    ends = [replays.positions(finished)[-1] for finished in FinishedDeal.objects.order_by("number")]
    assert tuple(end.winner for end in ends) == state.session.winners
    assert any(move.cards.bit_count() > 1 for end in ends for move in end.moves if move.by == "bot")


def test_its_own_rules_hold():
    tried = ("3S 4S", "3S 3H", "3S 4H", "3S 3C", "3S 4S 5S 6S")
    assert [text for text in tried if INVENTED.combo(cards(text))] == ["3S 4S", "3S 3H"]
    assert INVENTED.beats(INVENTED.combo(cards("3S 3C 3D")), INVENTED.combo(cards("2S")))


def test_the_expert_wins_more_than_an_even_share_with_borrowed_weights():
    assert arena.contest(INVENTED, "expert", "easy", deals=60, seed=3).interval[0] > 0.25


def test_a_game_has_its_own_weights_and_other_rules_the_nearest():
    assert [trained_game(game.rule_set) for game in GAMES.values()] == list(GAMES)
    assert trained_game(INVENTED.under(new_terms("places"))) == "places"
