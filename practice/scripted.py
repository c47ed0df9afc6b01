"""A table that no database has, for a page that is given its states."""

from msgspec.structs import replace

from accounts.models import User
from tables import state as states
from tables.engine.deal import Deal
from tables.engine.shuffle import NO_SEED
from tables.engine.terms import Terms
from tables.state import Player, TableState
from tables.steps import Moment, Pace, pace, seating
from tables.web import serializers

PLAYER = 1  # stands for a user's id
MOMENT = Moment(0, Pace(turn=1, bot=0, pause=0))


def table(rules: str, terms: Terms, deal: Deal, *, name: str, user: User | None, seat: int, level: str) -> TableState:
    """In mid-deal, with bots in every other seat."""
    state = states.empty(table_id="0lesson000", stake=0, rules=rules, private=True, terms=terms, next_secret=NO_SEED)
    state = state.with_seat(seat, Player(name, PLAYER, avatar=user.shown_avatar if user else None))
    return pace.new_turn(replace(seating.seat_bots(state, MOMENT, level=level), deal=deal, deal_number=1), MOMENT)


def view(state: TableState) -> serializers.Json:
    """Nobody chops out of turn here, as the other seats' moves are made beforehand."""
    shown = serializers.view(state, PLAYER, 0)
    if state.mover != shown["you"]["seat"]:
        shown["you"]["legal"] = []
    return shown
