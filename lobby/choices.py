"""What a visitor has asked the lobby to show. The page and its socket both carry it in their query strings."""

from typing import Any, NamedTuple

from django.http import HttpRequest
from django.utils.translation import get_language
from pydantic import ValidationError

from tables.engine.games import GAMES, Game
from tables.engine.session import STAKES
from tables.web.game_choice import chosen_game
from tables.web.schemas import TableFilter


class Filter(NamedTuple):
    """None is any."""

    stake: int | None = None
    status: str | None = None
    rules: str | None = None
    scoring: str | None = None
    size: int | None = None


class Choices(NamedTuple):
    language: str
    wanted: Filter
    game: str  # whose stakes are priced
    stake: int | None  # one that they picked before they signed up


def read(request: HttpRequest) -> Choices:
    stake = next((each for each in STAKES if str(each) == request.GET.get("play")), None)
    return Choices(get_language(), _filter(request), chosen_game(request, "chosen").name, stake)


def listed_game(request: HttpRequest) -> Game | None:
    return GAMES.get(request.GET.get("game", "").strip().lower())


def _filter(request: HttpRequest) -> Filter:
    game = listed_game(request)
    of_game: dict[str, Any] = {"rules": game.rules, "scoring": game.scoring} if game else {}
    try:
        wanted = TableFilter.model_validate(request.GET.dict() | of_game | {"size": None})
    except ValidationError:
        wanted = TableFilter.model_validate(of_game)
    return Filter(**wanted.columns)
