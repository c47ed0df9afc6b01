"""A finished deal's positions: its review's reasons, a missed win as a puzzle, and playing on."""

import pytest

from tables.bots import baseline, counting
from tables.engine.cards import names_of
from tables.engine.rules import SOUTHERN
from tables.engine.session import new_terms
from tables.history import replays, reviews
from tables.models import FinishedDeal, Review
from tables.storage import store

PLACES = new_terms("places", length=1)


def post(client, path, moves):
    return client.post(f"/api/{path}/", {"moves": moves}, content_type="application/json").json()


def played(world):
    table_id, users = world.table(rules="southern", private=True, terms=PLACES)
    world.play(table_id, choose=baseline.choose)
    steps = replays.positions(FinishedDeal.objects.get(table=table_id))
    return (table_id, users, steps) if len(steps) > 20 else played(world)  # a deal may be won as dealt


@pytest.mark.slow
def test_a_review_tells_of_a_missed_forced_win_which_opens_as_an_unrated_puzzle(world, client):
    rules, missed = SOUTHERN.under(PLACES), None
    while missed is None:
        table_id, users, steps = played(world)
        turns = enumerate(zip(steps, steps[-1].moves, strict=False))
        missed = next((at for at, (deal, move) in turns if counting.missed_win(rules, deal, move.cards)), None)
    user = users[steps[missed].turn]
    client.force_login(user)
    reviews.ask(user, table_id, 1)
    reviews.make(Review.objects.get().pk)
    told = client.get(f"/api/tables/{table_id}/deals/1/review/").json()["better"]
    [lesson] = [each for each in told if each["move"] == missed]
    assert (lesson["forced"], lesson["puzzle"], lesson["why"][:20]) == (True, True, "You had a forced win")

    puzzle = f"puzzles/{table_id}-1-{missed}"
    assert client.get(f"/{puzzle}/").status_code == 200
    assert post(client, f"{puzzle}/moves", [names_of(steps[-1].moves[missed].cards)])["status"] == "failed"
    line = post(client, f"{puzzle}/solution", [])["line"]
    assert line[0] == lesson["cards"]
    assert post(client, f"{puzzle}/moves", line[::2]).items() >= {"status": "solved", "attempt": None}.items()
    for elsewhere in ("1-0", "1-999", "2-1"):
        assert client.get(f"/api/puzzles/{table_id}-{elsewhere}/").status_code == 404


def test_a_position_is_played_on_against_normal_bots_to_the_end_and_nothing_is_stored(world, client):
    table_id, [user, *_], steps = played(world)
    client.force_login(user)
    path, moves, version = f"tables/{table_id}/deals/1/moves/5/play-on", [], store.read(table_id).version
    [state] = post(client, path, moves)["states"]
    assert (state["you"]["seat"], state["you"]["hand"]) == (steps[5].turn, names_of(steps[5].hands[steps[5].turn]))
    assert [seat["bot"] for seat in state["seats"]].count("normal") == 3
    while state["turn"]:
        assert (state["turn"]["seat"], bool(state["you"]["legal"])) == (steps[5].turn, True) or not moves
        moves.append(max(state["you"]["legal"], key=len, default=[]))
        states = post(client, path, moves)["states"]
        assert states[0]["last"]["cards"] == moves[-1]
        state = states[-1]
    assert sorted(state["result"]["places"]) == [0, 1, 2, 3]
    assert post(client, path, [*moves, []])["why"] == "line_is_over"
    assert post(client, path, [["2H", "3S"]])["code"] == "bad_request"
    assert store.read(table_id).version == version


def test_a_deal_in_play_gives_no_position(world, client):
    table_id, [user, *_] = world.table(rules="southern", private=True, terms=PLACES)
    world.play(table_id, until=lambda state: len(state.deal.out) == 2)
    client.force_login(user)
    moves = len(store.read(table_id).deal.moves)
    for path in (f"/tables/{table_id}/deals/1/moves/{moves}/", f"/puzzles/{table_id}-1-{moves}/"):
        assert client.get(path).status_code == 404
