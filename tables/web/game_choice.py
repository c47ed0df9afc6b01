"""The game that a visitor is offered first."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import get_language

from tables.engine.games import GAMES, Game

COOKIE = "game"  # set by the lobby's script
BY_LANGUAGE = {"vi": "places"}


def chosen_game(request: HttpRequest, parameter: str) -> Game:
    """That which the address names, else their last choice, the site's default, or the one known in their language."""
    named = request.GET.get(parameter, "").strip().lower()
    wanted = (named, request.COOKIES.get(COOKIE), settings.TIENLEN_DEFAULT_GAME, BY_LANGUAGE.get(get_language()))
    return next((GAMES[name] for name in wanted if name in GAMES), next(iter(GAMES.values())))
