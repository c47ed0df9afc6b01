"""The lesson's page is the table's, given every state beforehand. It needs no account and stores nothing."""

from collections.abc import Iterator
from dataclasses import replace as replace_field

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from msgspec.structs import replace

from accounts.auth.access import signed_in
from tables import state as states
from tables.bots import baseline, levels
from tables.engine.cards import DECK, HAND_SIZE, SEATS, each, gather, names_of, parse
from tables.engine.deal import Deal, Move, begin, make
from tables.engine.session import new_terms
from tables.engine.shuffle import NO_SEED
from tables.engine.view import seat_view
from tables.state import Player, TableState
from tables.steps import Moment, Pace, pace, play, seating
from tables.views import tables
from tables.web import serializers
from tables.web.game_choice import chosen_game

from .lessons import Script, script_for

LEARNER = 1  # stands for a user's id
MOMENT = Moment(0, Pace(turn=1, bot=0, pause=0))


@require_safe
def lesson(request: HttpRequest) -> HttpResponse:
    game, user = chosen_game(request, "game"), signed_in(request)
    script = script_for(game)
    table = _table(script, Player(_("Learner"), LEARNER, avatar=user.shown_avatar if user else None))
    context = tables.table_context(table, LEARNER)
    context["setup"]["lesson"] = list(steps(script, table))
    return render(
        request, "practice/lesson.html", context | {"closing_words": script.closing_words, "next_game": game.name}
    )


def steps(script: Script, state: TableState) -> Iterator[serializers.Json]:
    """Each state, with what the guide says in it and the move that it waits for."""
    moves = iter(script.moves)
    while state.turn and state.deal and state.mover is not None:
        move = next(moves, None)
        if move is None:
            cards, words = baseline.choose(seat_view(state.rule_set, state.deal, state.mover)), ""
        else:
            cards, words = _cards(move), "" if isinstance(move, str) else str(move[1])
        yield {"state": serializers.view(state, LEARNER, 0), "says": words, "wants": names_of(cards) if words else None}
        state = play.act(state, MOMENT, turn=state.turn.id, move=Move(state.mover, cards, "player" if words else "bot"))
    yield {"state": serializers.view(state, LEARNER, 0), "says": "", "wants": None}


def _table(script: Script, learner: Player) -> TableState:
    terms = new_terms(script.game.scoring)
    state = states.empty(
        table_id="0lesson000", stake=0, rules=script.game.rules, private=True, terms=terms, next_secret=NO_SEED
    )
    state = seating.seat_bots(seating.sit(state, MOMENT, player=learner), MOMENT, level=levels.BASELINE)
    return pace.new_turn(replace(state, deal=begin(state.rule_set, _hands(script)), deal_number=1), MOMENT)


def _hands(script: Script) -> tuple[int, ...]:
    """Each seat holds what the script has it play, and the cards that are over go round."""
    rules, hands = script.game.rule_set, [0] * SEATS
    deal = Deal((DECK,) * SEATS, 0)
    for move in script.moves:
        assert deal.turn is not None
        hands[deal.turn] |= _cards(move)
        deal = replace_field(make(rules, deal, Move(deal.turn, _cards(move))), hands=(DECK,) * SEATS)
    for card in each(DECK & ~sum(hands)):
        hands[min(range(SEATS), key=lambda seat: hands[seat].bit_count())] |= gather([card])
    assert all(hand.bit_count() == HAND_SIZE for hand in hands)
    return tuple(hands)


def _cards(move: str | tuple[str, object]) -> int:
    return parse((move if isinstance(move, str) else move[0]).split())
