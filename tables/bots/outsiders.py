"""Bots of your own, named as `module:function`."""

import inspect
import pkgutil
from collections.abc import Callable
from functools import cache

from tables.engine.cards import Cards, names_of
from tables.engine.deal import PASS
from tables.engine.view import SeatView


class BadBot(ValueError):
    pass


def is_one(name: str) -> bool:
    return ":" in name


@cache
def load(name: str) -> Callable[[SeatView, int], object]:
    """The function takes a view and a seed, or a view alone."""
    try:
        function = pkgutil.resolve_name(name)
        takes_a_seed = len(inspect.signature(function).parameters) > 1
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise BadBot(f"{name} is no function that can be imported: {error}") from error
    return lambda view, seed: function(view, seed) if takes_a_seed else function(view)


def choose(name: str, view: SeatView, seed: int) -> Cards:
    move = load(name)(view, seed)
    allowed = [combo.cards for combo in view.legal] + [PASS] * (view.top is not None)
    if not isinstance(move, int) or move not in allowed:
        raise BadBot(
            f"{name} chose {move!r} with {' '.join(names_of(view.hand))} in hand. It must give the `cards` of one of"
            " `view.legal`, or 0 to pass, which a lead may not."
        )
    return move
