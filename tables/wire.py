"""States and records as clients get them. Each is built from a list of what may be seen."""

from typing import Any, TypeAlias

from .engine.cards import names_of
from .engine.deal import Deal, Move, legal_plays
from .engine.session import buy_in
from .engine.shuffle import Shuffle, commitment
from .state import Player, TableState

Json: TypeAlias = dict[str, Any]


def view(state: TableState, user: int | None, now: int) -> Json:
    return {**public(state, now), "you": private(state, state.seat_of(user))}


def public(state: TableState, now: int) -> Json:
    deal, turn, awaited = state.deal, state.turn, state.awaited(now)
    return {
        "type": "state",
        **summary(state),
        "version": state.version,
        "private": state.private,
        "rated": state.rated,
        "deal": state.deal_number,
        "turn": turn and {"id": turn.id, "seat": state.mover, "ms_left": max(0, turn.deadline - now)},
        "opening": bool(turn and deal and deal.opening),
        "top": deal and deal.top and {"seat": deal.top.seat, "cards": names_of(deal.top.cards)},
        "last": _move(deal.moves[-1]) if deal and deal.moves else None,
        "trick": [_move(move) for move in deal.moves[deal.trick_start :] if move.cards] if deal else [],
        "result": _result(deal) if deal and deal.winner is not None else None,
        "winner": state.session.winner,
        "ending": state.ending,
        "bots_in_ms": state.bots_at and max(0, state.bots_at - now),
        "next_commitment": commitment(state.next_secret),
        "rematch": state.rematch,
        "rating_changes": state.rating_changes,
        "held": {"names": [each.name for each in awaited], "ms_left": state.held_until - now} if awaited else None,
    }


def summary(state: TableState) -> Json:
    return {
        "id": state.id,
        "status": state.status,
        "stake": state.stake,
        "buy_in": buy_in(state.stake),
        "rules": state.rules,
        "seats": [player and _seat(state, seat, player) for seat, player in enumerate(state.seats)],
    }


def private(state: TableState, seat: int | None) -> Json | None:
    if seat is None:
        return None
    deal, seed = state.deal, state.player(seat).seed
    legal = legal_plays(state.rule_set, deal, seat) if deal and state.turn else []
    return {
        "seat": seat,
        "hand": names_of(deal.hands[seat]) if deal else [],
        "legal": [names_of(combo.cards) for combo in legal],
        "seed": seed and seed.hex(),
    }


def record(number: int, deal: Deal, shuffle: Shuffle) -> Json:
    """A finished deal, with nothing left to hide."""
    return {
        "number": number,
        "hands": [names_of(hand) for hand in deal.dealt],
        "moves": [_move(move) for move in deal.moves],
        "winner": deal.winner,
        "instant_win": deal.instant_win,
        "shuffle": {
            "commitment": commitment(shuffle.secret),
            "secret": shuffle.secret.hex(),
            "seeds": [seed.hex() for seed in shuffle.seeds],
        },
    }


def _seat(state: TableState, seat: int, player: Player) -> Json:
    deal = state.deal
    return {
        "name": player.name,
        "bot": player.bot,
        "away": player.away,
        "left": player.left,
        "rating": player.rating,
        "provisional": player.provisional,
        "cards": deal.hands[seat].bit_count() if deal else 0,
        "passed": deal.passed[seat] if deal else False,
        "wins": state.session.wins(seat),
        "net": state.session.net(seat, state.stake),
    }


def _move(move: Move) -> Json:
    return {"seat": move.seat, "cards": names_of(move.cards), "by": move.by}


def _result(deal: Deal) -> Json:
    return {"winner": deal.winner, "hands": [names_of(hand) for hand in deal.hands], "instant_win": deal.instant_win}
