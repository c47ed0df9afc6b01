"""Playing puzzles through the API, and the ratings that come of it."""

import pytest
from django.test import Client

from accounts.services import create_guest
from players import personal_data
from practice.models import Attempt, PlayerRating, PuzzleRating
from practice.puzzles import catalogue, selectors, services
from practice.puzzles.proof import as_deal
from tables.engine.cards import names_of, parse
from tables.engine.deal import Move, make
from tables.engine.solver import Solver
from tests.support.racing import race
from tests.support.site import PASSWORD
from tests.support.world import new_player

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]
PUZZLE = next(each for each in catalogue.of_rules("southern").values() if each.depth > 4 and not each.ending.top)
LINE = [names_of(move) for move in Solver(PUZZLE.rules, PUZZLE.ending).line(PUZZLE.ending)]
SOLUTION = LINE[::2]
_solver = Solver(PUZZLE.rules, PUZZLE.ending)
WRONG = names_of(next(move for move in _solver.moves(PUZZLE.ending) if _solver.wins(PUZZLE.ending.after(move))))


@pytest.fixture
def guest(client):
    client.post("/api/guest/")
    return client


def send(client, moves, route="moves", puzzle=PUZZLE):
    return client.post(f"/api/puzzles/{puzzle.id}/{route}/", {"moves": moves}, content_type="application/json")


def results():
    return list(Attempt.objects.values_list("result", flat=True))


def test_a_stranger_may_see_the_page_and_its_preview_but_must_be_someone_for_the_api(client):
    page = client.get(f"/puzzles/{PUZZLE.id.upper()}/").text
    assert 'og:title" content="Can you go out first? · Southern' in page
    assert "You hold " in page
    assert client.get("/api/puzzles/next/").json()["code"] == "login_required"
    assert [client.get(path).status_code for path in ("/puzzles/", "/vi/puzzles/", "/puzzles/nothing/")] == [
        200,
        200,
        404,
    ]


def test_right_moves_get_the_longest_defence_and_the_last_solves_it_once(guest):
    shown = guest.get(f"/api/puzzles/{PUZZLE.id}/").json()
    assert (shown["top"], shown["rating"], SOLUTION[0] in shown["legal"]) == (None, PUZZLE.first_rating, True)
    for made in range(1, len(SOLUTION)):
        answer = send(guest, SOLUTION[:made]).json()
        assert (answer["status"], answer["reply"], results()) == ("playing", LINE[2 * made - 1], [])
        assert "why" not in answer
    first, again = (send(guest, SOLUTION).json() for _ in range(2))
    assert (first["status"], first["why"], again) == ("solved", selectors.main_idea(PUZZLE), first)
    assert first["attempt"]["rating"] == 1200 + first["attempt"]["change"] > 1200
    assert guest.get(f"/api/puzzles/{PUZZLE.id}/").json()["rating"] < PUZZLE.first_rating
    assert (results(), PuzzleRating.objects.get().attempts) == (["solved"], 1)


def test_a_wrong_move_is_refuted_to_the_end_and_a_later_solution_is_not_rated(guest):
    answer, deal = send(guest, [WRONG]).json(), as_deal(PUZZLE.ending)
    for move in (WRONG, *answer["refutation"]):
        deal = make(PUZZLE.rules, deal, Move(deal.turn, parse(move)))
    assert (answer["status"], deal.winner, answer["attempt"]["change"] < 0) == ("failed", 1, True)
    assert send(guest, SOLUTION).json().items() >= {"status": "solved", "attempt": answer["attempt"]}.items()


def test_the_solution_ends_the_attempts_rating(guest):
    assert send(guest, SOLUTION[:1], "solution").json()["line"] == LINE[2:]
    assert send(guest, SOLUTION).json()["attempt"] == {"result": "helped", "rating": 1200, "change": 0}
    assert (PlayerRating.objects.count(), PuzzleRating.objects.count()) == (0, 0)


def test_cards_may_be_spelt_in_any_order_and_case(guest):
    assert (
        send(guest, [[f" {card.lower().replace('t', '10')}" for card in move[::-1]] for move in SOLUTION]).json()[
            "status"
        ]
        == "solved"
    )


@pytest.mark.parametrize(
    ("moves", "why"),
    [
        ([["1X"]], None),
        ([[3]], None),
        ("3S", None),
        ([SOLUTION[0] * 2], None),
        ([[]] * 61, None),
        ([[]], "must_lead"),
        ([names_of(PUZZLE.ending.rival)[:1]], "not_in_hand"),
        ([WRONG, []], "line_is_over"),
        ([*SOLUTION, []], "line_is_over"),
    ],
)
def test_a_line_that_could_not_be_played_is_refused_and_is_no_attempt(guest, moves, why):
    for route in ("moves", "solution"):
        answer = send(guest, moves, route)
        assert (answer.status_code, answer.json()["code"], answer.json().get("why")) == (400, "bad_request", why)
    assert results() == []


def test_the_next_is_untried_and_near_the_players_strength():
    user = create_guest()
    for strength in (1000, 1600):
        PlayerRating.objects.update_or_create(user=user, defaults={"mu": strength, "sigma": 80})
        for _ in range(10):
            puzzle = selectors.next_for(user, "northern")
            assert (puzzle.rules.name, selectors.attempt_at(user, puzzle)) == ("northern", None)
            assert abs(puzzle.first_rating - strength) < 200
            services.count(user, puzzle, Attempt.HELPED)


def test_a_guest_keeps_their_rating_on_signing_up_or_in_and_it_goes_with_the_account(guest):
    rating = send(guest, SOLUTION).json()["attempt"]["rating"]
    form = {"username": "Lan", "email": "lan@example.org", "password1": PASSWORD, "password2": PASSWORD}
    guest.post("/accounts/signup/", form)
    assert guest.get("/me/data/").json()["puzzles"]["rating"] == rating

    account, other = new_player(), Client()
    other.post("/api/guest/")
    rating = send(other, [WRONG]).json()["attempt"]["rating"]
    other.post("/accounts/login/", {"login": account.username, "password": PASSWORD})
    assert (selectors.rating_of(account).points, selectors.recent_results(account)) == (rating, ["failed"])
    personal_data.delete(account)
    assert (results(), PlayerRating.objects.count()) == (["solved"], 1)


@pytest.mark.django_db(transaction=True)
def test_two_tabs_that_finish_together_make_one_attempt():
    user = create_guest()
    race(*(lambda result=result: services.count(user, PUZZLE, result) for result in ("solved", "failed")))
    assert (len(results()), PlayerRating.objects.get().attempts, PuzzleRating.objects.get().attempts) == (1, 1, 1)
