import pytest

from tables.engine.games import GAMES
from tests.support.forms import signed_in


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_guided_deal_is_of_the_game_that_was_asked_for(db, client, game):
    context = client.get("/learn/", {"game": game.name}).context
    steps = context["setup"]["lesson"]
    said = " ".join([*(step["says"] for step in steps), str(context["closing_words"])])
    assert (steps[0]["state"]["terms"]["scoring"], bool(steps[-1]["state"]["result"])) == (game.scoring, True)
    assert ("places" in said) == (game.scoring == "places")
    assert ("pays you" in said) == ("costs points" in said) == (game.scoring != "winner")


def test_a_finished_record_keeps_the_clock_that_it_was_played_with(world, settings):
    table_id, [user] = world.table(1, bots="easy")
    world.play(table_id)
    settings.TIENLEN_PACE_MS = (40_000, 1_000, 4_000)
    for path in ("", "record/"):
        assert signed_in(user).get(f"/api/tables/{table_id}/{path}").json()["terms"]["turn_seconds"] == 15


def test_a_game_with_no_lesson_of_its_own_is_taught_the_standard_one(db, client, monkeypatch):
    monkeypatch.setitem(GAMES, "new", GAMES["northern"]._replace(name="new"))
    steps = client.get("/learn/", {"game": "new"}).context["setup"]["lesson"]
    assert steps[0]["state"]["rules"] == "standard"
