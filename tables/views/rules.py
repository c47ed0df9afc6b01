"""The rules page: one game whole, and then what the others do differently."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tables import timing
from tables.engine import penalties, session
from tables.engine.cards import parse
from tables.engine.games import GAMES, Game
from tables.engine.rules import THREE_PAIRS, RuleSet
from tables.engine.scoring_systems import CARDS, PLACES
from tables.web import labels
from tables.web.game_choice import chosen_game

# The hands that the page pictures. Each is worth what it would cost as leftovers, or if it were chopped.
PICTURED = {
    "black_two": "2S",
    "red_two": "2H",
    "three_pairs": "4S 4H 5C 5D 6S 6H",
    "four": "9S 9C 9D 9H",
    "higher_four": "KS KC KD KH",
    "four_pairs": "7S 7D 8C 8H 9S 9D TC TH",
    "left": "9C 2S 2H",
    "overlapping": "4S 4C 5S 5C 6S 6C 6D 6H",
}


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    game = chosen_game(request, "game")
    first = _sections(game)
    rest = dict.fromkeys(section for each in GAMES.values() for section in _sections(each) if section not in first)
    priced = _priced(game)
    worth = {
        name: priced.scoring.penalty_factor * penalties.leftovers(priced, parse(hand.split()))
        for name, hand in PICTURED.items()
    }
    has_pairs = THREE_PAIRS in priced.shapes
    context = {
        "game": game,
        "regions": [(_nearest(rules, game), label) for rules, label in labels.RULE_NAMES.items()],
        "scorings": [(each, labels.SCORING_NAMES[each.scoring]) for each in GAMES.values() if each.rules == game.rules],
        "gist": labels.GAME_GISTS[game.name],
        "first": first,
        "rest": list(rest),
        "hands": PICTURED,
        "worth": worth | {"chop_of_a_chop": worth["red_two"] + worth["three_pairs" if has_pairs else "four"]},
        "priced_in": priced.scoring,
        "has_pairs": has_pairs,
        "has_instant_wins": bool(priced.instant_wins),
        "places": PLACES,
        "by_cards": CARDS,
        "usual": {each.scoring: session.new_terms(each.scoring) for each in GAMES.values()},
        "turn_seconds": f"{timing.pace().turn / 1000:g}",
    }
    return render(request, "tables/rules/page.html", context)


def _nearest(rules: str, game: Game) -> Game:
    """The game of some rules that has the same scoring, or else their first."""
    own = [each for each in GAMES.values() if each.rules == rules]
    return max(own, key=lambda each: each.scoring == game.scoring)


def _priced(game: Game) -> RuleSet:
    """The rules by which penalties are shown: this game's, or else the nearest that have any."""
    having = [each for each in GAMES.values() if each.rule_set.scoring.penalty_factor]
    return max(having, key=lambda each: (each == game, each.rules == game.rules)).rule_set


def _sections(game: Game) -> list[str]:
    names = [game.rules, game.scoring, *["penalties"] * bool(game.rule_set.scoring.penalty_factor)]
    return [f"tables/rules/{name}.html" for name in names]
