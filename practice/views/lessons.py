"""The lesson's page is the table's, given every state beforehand. It needs no account and stores nothing."""

from collections.abc import Iterator
from dataclasses import replace as replace_field

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.auth.access import signed_in
from accounts.models import User
from practice import scripted
from practice.lessons import Script, script_for
from tables.bots import baseline, levels
from tables.engine.cards import DECK, HAND_SIZE, SEATS, each, gather, names_of, parse
from tables.engine.deal import Deal, Move, begin, make
from tables.engine.session import new_terms
from tables.engine.view import seat_view
from tables.state import TableState
from tables.steps import play
from tables.views import tables
from tables.web import serializers
from tables.web.game_choice import chosen_game


@require_safe
def lesson(request: HttpRequest) -> HttpResponse:
    game, user = chosen_game(request, "game"), signed_in(request)
    script = script_for(game)
    table = _table(script, user)
    context = tables.table_context(table, scripted.PLAYER)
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
        yield {"state": scripted.view(state), "says": words, "wants": names_of(cards) if words else None}
        state = play.act(
            state, scripted.MOMENT, turn=state.turn.id, move=Move(state.mover, cards, "player" if words else "bot")
        )
    yield {"state": scripted.view(state), "says": "", "wants": None}


def _table(script: Script, user: User | None) -> TableState:
    game, deal = script.game, begin(script.game.rule_set, _hands(script))
    terms = new_terms(game.scoring)
    return scripted.table(game.rules, terms, deal, name=_("Learner"), user=user, seat=0, level=levels.BASELINE)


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
