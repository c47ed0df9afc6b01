"""A position of a finished deal, played on against bots at a table that is never stored."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from accounts.models import User
from plumbing.refusal import Refusal
from tables.bots import levels
from tables.engine.cards import Cards
from tables.engine.deal import Move, legal_plays
from tables.engine.session import new_terms
from tables.engine.view import seat_view
from tables.history import replays
from tables.state import TableState
from tables.steps import play
from tables.storage import store
from tables.web.serializers import Json

from . import lines, scripted


def table_at(table_id: str, number: int, move: int, user: User | None) -> TableState:
    deal, played = replays.position(table_id, number, move, user.pk if user else None)[1], store.read(table_id)
    if deal.turn is None:
        raise Refusal("not_found")
    terms = new_terms(played.terms.scoring, played.terms.size, house=played.terms.house)
    name = user.username if user else _("Learner")
    return scripted.table(played.rules, terms, deal, name=name, user=user, seat=deal.turn, level=levels.DEFAULT)


def states_after(state: TableState, moves: Sequence[Cards]) -> list[Json]:
    """From the last of the player's moves until they have a choice again. A pass that is forced is made for them."""
    seat, shown = state.mover, [state]
    for cards in moves:
        if state.turn is None or state.deal is None:
            raise Refusal("bad_request", why="line_is_over")
        move = lines.checked(state.rule_set, state.deal, cards)
        shown = [state := _after(state, move)]
        while state.deal and (mover := state.mover) is not None:
            if mover == seat and legal_plays(state.rule_set, state.deal, mover):
                break
            chosen = levels.choose_quickly(levels.DEFAULT, seat_view(state.rule_set, state.deal, mover))
            shown.append(state := _after(state, Move(mover, chosen, "bot")))
    return [scripted.view(each) for each in shown]


def _after(state: TableState, move: Move) -> TableState:
    assert state.turn is not None
    return play.act(state, scripted.MOMENT, turn=state.turn.id, move=move)
