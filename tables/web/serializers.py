"""A table's state as JSON for clients. Each view is built from an allow-list, never by hiding fields."""

from typing import Any, TypeAlias

from msgspec.structs import replace

from accounts import avatars
from tables import timing
from tables.engine import penalties, scoring
from tables.engine.cards import names_of
from tables.engine.deal import Deal, Move, barred_plays, frozen, legal_plays, places
from tables.engine.rules import RULE_SETS, RuleSet
from tables.engine.shuffle import commitment
from tables.engine.terms import Terms
from tables.state import Player, TableState, Turn
from tables.steps import pace, pausing, untimed
from tables.storage import records

from .rules_for_pages import to_follow

Json: TypeAlias = dict[str, Any]


def view(state: TableState, user: int | None, now: int) -> Json:
    return {**public(state, now), "you": private(state, state.seat_of(user))}


def public(state: TableState, now: int) -> Json:
    steady = without_the_deal(state)
    return {**lasting(steady), **fleeting(state, sitters(steady), now)}


def without_the_deal(state: TableState) -> TableState:
    """All that `lasting` and `sitters` go by. Most moves leave it equal, so a room need not build those again."""
    return replace(state, version=0, deal=None, turn=None, turns_given=0)


def lasting(state: TableState) -> Json:
    return {
        "type": "state",
        **_heading(state),
        "private": state.private,
        "rated": state.rated,
        "drop_in": state.drop_in,
        "preset": state.source is not None,
        "host": state.host,
        "hosted": state.hosted,
        "pausable": state.pausable and not state.stake,
        "paused": state.pause is not None,
        "fast": pace.is_fast(state),
        "deal": state.deal_number,
        "winner": state.winner,
        "ending": state.ending,
        "next_commitment": commitment(state.next_secret),
        "rematch": state.rematch,
        "rating_changes": state.rating_changes,
    }


def fleeting(state: TableState, seated: list[Json | None], now: int) -> Json:
    deal, turn, awaited, pause = state.deal, state.turn, state.awaited(now), state.pause
    clock = pause.since if pause else now
    return {
        "version": state.version,
        "seats": _with_hands(state, seated),
        "pause": pause
        and {
            "automatic": pause.automatic,
            "open": pause.open,
            "held": pause.held,
            "ms_left": max(0, pausing.ends_at(pause) - now),
        },
        "turn": turn and _turn(state, turn, clock),
        "opening": bool(turn and deal and deal.opening),
        "top": deal and deal.top and _top(state.rule_set, deal.top),
        "last": records.of_move(deal.moves[-1]) if deal and deal.moves else None,
        "trick": [records.of_move(move) for move in deal.moves[deal.trick_start :] if move.cards] if deal else [],
        "chop": chop(state.rule_set, deal) if deal else None,
        "result": _result(state, deal) if deal and deal.winner is not None else None,
        "bots_in_ms": state.bots_at and max(0, state.bots_at - now),
        "held": {"names": [each.name for each in awaited], "ms_left": state.held_until - now} if awaited else None,
    }


def _turn(state: TableState, turn: Turn, now: int) -> Json:
    if not untimed.waits_for_a_person(state):
        return {"id": turn.id, "seat": state.mover, "ms_left": max(0, turn.deadline - now)}
    patience = max(0, turn.started_at + untimed.PATIENCE_MS - now)
    return {"id": turn.id, "seat": state.mover, "ms_left": None, "bot_in_ms": patience}


def summary(state: TableState) -> Json:
    return {**_heading(state), "seats": _with_hands(state, sitters(state))}


def _heading(state: TableState) -> Json:
    return {
        "id": state.id,
        "status": state.status,
        "stake": state.stake,
        "buy_in": state.buy_in,
        "rules": state.rules,
        "terms": terms(state.rules, state.terms, state.sites_turn_ms),
    }


def about(state: TableState) -> Json:
    """What a reader of a table's records needs beside them."""
    names = [player and player.name for player in state.seats]
    programs = [seat for seat, player in state.players if player.program]
    return {
        "rules": state.rules,
        "stake": state.stake,
        "terms": terms(state.rules, state.terms, state.sites_turn_ms),
        "names": names,
        "programs": programs,
    }


def terms(rules: str, own: Terms, sites_turn_ms: int | None = None) -> Json:
    seconds = own.turn_seconds or (sites_turn_ms or timing.pace().turn) / 1000
    return {
        "scoring": own.scoring,
        "size": own.size,
        "length": own.length,
        "turn_seconds": int(seconds) if seconds == int(seconds) else seconds,
        "house": RULE_SETS[rules].under(own).house.flags(),
        "timed": own.timed,
    }


def private(state: TableState, seat: int | None) -> Json | None:
    if seat is None:
        return None
    deal, seed = state.deal, state.player(seat).seed
    legal = legal_plays(state.rule_set, deal, seat) if deal and state.turn else []
    barred = barred_plays(state.rule_set, deal, seat) if deal and state.turn else []
    return {
        "seat": seat,
        "hand": names_of(deal.hands[seat]) if deal else [],
        "legal": [names_of(combo.cards) for combo in legal],
        "barred": [names_of(combo.cards) for combo in barred],
        "seed": seed and seed.hex(),
        "may_review": bool(deal and deal.winner is not None and deal.was_played_by(seat)),
    }


def avatar_of(player: Player, seat: int) -> str:
    return avatars.OF_BOTS[seat] if player.bot else player.avatar or avatars.given_to(player.user or seat)


def sitters(state: TableState) -> list[Json | None]:
    points = state.points

    def shown(seat: int, player: Player) -> Json:
        return {
            "name": player.name,
            "avatar": avatar_of(player, seat),
            "bot": player.bot,
            "program": player.program,
            "away": player.away,
            "left": player.left,
            "rating": player.rating,
            "provisional": player.provisional,
            "wins": state.session.wins(seat),
            "points": points[seat],
            "net": points[seat] * state.stake,
        }

    return [shown(seat, player) if player else None for seat, player in enumerate(state.seats)]


def _with_hands(state: TableState, seated: list[Json | None]) -> list[Json | None]:
    deal, rules = state.deal, state.rule_set
    placed, idle = (places(rules, deal), frozen(rules, deal)) if deal and (deal.out or deal.turn is None) else ({}, ())
    return [
        sitter
        and {
            **sitter,
            "cards": deal.hands[seat].bit_count() if deal else 0,
            "passed": deal.passed[seat] if deal else False,
            "place": placed.get(seat),
            "frozen": seat in idle,
        }
        for seat, sitter in enumerate(seated)
    ]


def _top(rules: RuleSet, top: Move) -> Json:
    combo = rules.combo(top.cards)
    return {"seat": top.seat, "cards": names_of(top.cards), "follow": combo and to_follow(rules, combo)}


def chop(rules: RuleSet, deal: Deal) -> Json | None:
    latest = penalties.latest_chop(rules, deal)
    return latest and records.of_payments((scoring.chop_payment(rules, latest),))[0]


def _result(state: TableState, deal: Deal) -> Json:
    return {
        "winner": deal.winner,
        "places": list(places(state.rule_set, deal)),
        "hands": [names_of(hand) for hand in deal.hands],
        "instant_win": deal.instant_win,
        "payments": records.of_payments(paid[-1] if (paid := state.payments_by_deal) else ()),
    }
