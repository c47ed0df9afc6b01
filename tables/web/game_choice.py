"""The game, and the bots, that a visitor is offered first."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import get_language

from tables.bots import levels
from tables.engine.games import GAMES, Game

COOKIE, LEVEL_COOKIE = "game", "level"  # set by the pages' scripts
BY_LANGUAGE = {"vi": "places"}


def chosen_game(request: HttpRequest, parameter: str) -> Game:
    """That which the address names, else their last choice, the site's default, or the one known in their language."""
    named = request.GET.get(parameter, "").strip().lower()
    wanted = (named, request.COOKIES.get(COOKIE), settings.TIENLEN_DEFAULT_GAME, BY_LANGUAGE.get(get_language()))
    return next((GAMES[name] for name in wanted if name in GAMES), next(iter(GAMES.values())))


def chosen_level(request: HttpRequest) -> str:
    level = request.COOKIES.get(LEVEL_COOKIE, "")
    return level if level in levels.LEVELS else levels.DEFAULT
