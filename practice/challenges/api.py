"""The challenge routes."""

from django.http import HttpRequest
from ninja import Query, Router

from accounts.auth.access import caller, signed_in
from accounts.models import User
from plumbing.refusal import Refusal
from practice.models import Challenge
from practice.schemas import ChallengeOut
from tables.api import checked, shown
from tables.engine.games import GAMES, Game
from tables.web import serializers
from tables.web.refusals import refuses
from tables.web.schemas import GameIn, StateOut
from tables.web.serializers import Json

from . import selectors, services

router = Router(tags=["challenges"])

ANY_GAME = GameIn()


@router.get("/challenges/daily/", response=ChallengeOut)
def daily(request: HttpRequest, game: Query[GameIn]) -> Json:
    """Today's challenge in one game."""
    return _shown(services.daily(_game(game)), signed_in(request))


@router.post("/challenges/", response=ChallengeOut, openapi_extra=refuses("rate_limited"))
def create_challenge(request: HttpRequest, body: GameIn = ANY_GAME) -> Json:
    """A challenge with fresh cards. While nobody has begun the caller's last in that game, it is that one."""
    user = caller(request, "new_table")
    return _shown(services.create(user, _game(body)), user)


@router.get("/challenges/{challenge_id}/", response=ChallengeOut)
def get_challenge(request: HttpRequest, challenge_id: str) -> Json:
    """`par` and each result's `table` are null until the caller has finished it."""
    return _shown(selectors.find(checked(challenge_id)), signed_in(request))


@router.post(
    "/challenges/{challenge_id}/play/", response=StateOut, openapi_extra=refuses("not_eligible", "rate_limited")
)
def play(request: HttpRequest, challenge_id: str) -> Json:
    """The state of the caller's table: the same one until it is over, and then `not_eligible`."""
    return shown(request, services.play(caller(request, "new_table"), selectors.find(checked(challenge_id))))


def _game(wanted: GameIn) -> Game:
    for game in GAMES.values():
        if (game.rules, game.scoring) == (wanted.rules, wanted.scoring):
            return game
    raise Refusal("bad_request", why="bad_scoring")


def _shown(challenge: Challenge, user: User | None) -> Json:
    entry, board = selectors.entry_of(user, challenge), selectors.board(challenge, user)
    finished = entry is not None and entry.points is not None
    listed = [*board.top, *([board.own] if board.own and board.own not in board.top else [])]
    return {
        "id": challenge.id,
        "rules": challenge.rules,
        "terms": serializers.terms(challenge.rules, challenge.terms),
        "date": challenge.date,
        "par": challenge.par if finished else None,
        "players": board.players,
        "results": [each._asdict() | {"table": each.table if finished else None} for each in listed],
        "you": entry and {"table": entry.table_id, "points": entry.points, "counts": entry.counts},
    }
