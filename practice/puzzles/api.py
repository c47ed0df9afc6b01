"""The routes for puzzles, and for playing a finished deal's position on."""

from django.http import HttpRequest
from ninja import Query, Router

from accounts.auth.access import caller
from plumbing.refusal import Refusal
from practice import playing_on
from practice.lines import LineIn
from practice.models import Attempt
from practice.schemas import PlayedOnOut, ProgressOut, PuzzleOut, RulesIn, SolutionOut
from tables.api import checked
from tables.web.refusals import refuses
from tables.web.serializers import Json

from . import playing, selectors, serializers, services

router = Router(tags=["puzzles"])

SOLVING = refuses("rate_limited", "not_eligible")
NO_MOVES = LineIn()


@router.get("/puzzles/next/", response=PuzzleOut, openapi_extra=refuses("rate_limited"))
def next_puzzle(request: HttpRequest, wanted: Query[RulesIn]) -> Json:
    """One that the caller has not tried, near their strength."""
    user = caller(request, "puzzle")
    return serializers.puzzle(selectors.next_for(user, wanted.rules), user)


@router.get("/puzzles/{puzzle_id}/", response=PuzzleOut, openapi_extra=SOLVING)
def get_puzzle(request: HttpRequest, puzzle_id: str) -> Json:
    """An ending between two open hands, in which the caller is on turn and can go out first."""
    user = caller(request, "puzzle")
    return serializers.puzzle(selectors.find(puzzle_id, user), user)


@router.post("/puzzles/{puzzle_id}/moves/", response=ProgressOut, exclude_unset=True, openapi_extra=SOLVING)
def move(request: HttpRequest, puzzle_id: str, body: LineIn = NO_MOVES) -> Json:
    """How the puzzle stands after all the caller's moves so far. Their first `solved` or `failed` is rated."""
    user = caller(request, "puzzle")
    puzzle = selectors.find(puzzle_id, user)
    with playing.solving(puzzle) as solver:
        status, ending, reply = playing.follow(puzzle, solver, body.cards)
        if status == "playing":
            [answer] = [None] if reply is None else serializers.moves([reply])
            return {"status": status, "reply": answer, **serializers.choices(puzzle, ending)}
        told = (
            {"refutation": serializers.moves(solver.line(ending))} if status == "failed" else serializers.lesson(puzzle)
        )
    return {"status": status, "attempt": serializers.counted(services.count(user, puzzle, status)), **told}


@router.post("/puzzles/{puzzle_id}/solution/", response=SolutionOut, openapi_extra=SOLVING)
def solution(request: HttpRequest, puzzle_id: str, body: LineIn = NO_MOVES) -> Json:
    """How to win from the caller's moves so far, for a hint too. Their attempt is then not rated."""
    user = caller(request, "puzzle")
    puzzle = selectors.find(puzzle_id, user)
    with playing.solving(puzzle) as solver:
        progress = playing.follow(puzzle, solver, body.cards)
        if progress.status != "playing":
            raise Refusal("bad_request", why="line_is_over")
        line = serializers.moves(solver.line(progress.ending))
    attempt = services.count(user, puzzle, Attempt.HELPED)
    return {"line": line, "attempt": serializers.counted(attempt), **serializers.lesson(puzzle)}


@router.post(
    "/tables/{table_id}/deals/{int:number}/moves/{int:move}/play-on/",
    response=PlayedOnOut,
    openapi_extra=SOLVING,
)
def play_on(request: HttpRequest, table_id: str, number: int, move: int, body: LineIn = NO_MOVES) -> Json:
    """Take the seat that was on turn before a finished deal's move, against normal bots. Nothing is stored."""
    start = playing_on.table_at(checked(table_id), number, move, caller(request, "puzzle"))
    return {"states": playing_on.states_after(start, body.cards)}
