"""What a page is told of the rules, so that its scripts state none. It is all found by asking the engine."""

from functools import cache, lru_cache
from typing import Any

from tables.engine.cards import RANKS, SEATS, THREE_OF_SPADES, TWO, suit_letters
from tables.engine.combos import BOMB, MIXED, SINGLE, Combo, Kind, Shape, specimens
from tables.engine.rules import RuleSet

from . import labels

KINDS = {kind: kind.name.lower() for kind in Kind} | {Kind.CONSECUTIVE_PAIRS: "pairs"}


def rules_for_display(rules: RuleSet, size: int = SEATS) -> dict[str, Any]:
    """Enough to sort cards, and to name combos, places and payments. Only the server says what is legal."""
    return {
        "suits": rules.suits,
        "shapes": _shapes(rules),
        "sortBySuit": rules.follow_suit,
        "passLocksOut": rules.pass_locks_out,
        "bombBeatsAll": BOMB in rules.chops(Combo(SINGLE, THREE_OF_SPADES)),
        "byPoints": rules.scoring.by_points,
        "penalties": rules.scoring.penalty_factor > 0,
        "placeNames": labels.place_names(size) if rules.scoring.plays_on else [],
        "paymentKinds": {kind: str(name) for kind, name in labels.PAYMENT_KINDS.items()},
    }


def to_follow(rules: RuleSet, top: Combo) -> dict[str, Any] | None:
    """What the suits of an answer must respect, such as `{"suits": "H", "twos": True, "one_suit": False}`, if anything.

    `suits` are those that it must have, `twos` says that 2s need not, and `one_suit` that any one suit will do.
    """
    return None if top.rank == TWO else _to_follow(rules, top.shape, top.suits)


@lru_cache(maxsize=1024)  # it is asked for every state that is sent
def _to_follow(rules: RuleSet, shape: Shape, suits: int) -> dict[str, Any] | None:
    combos = _combos(rules, shape)
    top = next(combo for combo in combos if combo.suits == suits)
    following = [combo for combo in combos if rules.follows(combo, top)]
    if following == combos:
        return None
    same = suits != MIXED and all(combo.suits == suits for combo in following if combo.rank != TWO)
    return {
        "suits": suit_letters(suits) if same else None,
        "twos": any(combo.rank == TWO and combo.suits != suits for combo in following),
        "one_suit": not same and all(combo.suits != MIXED for combo in following),
    }


@cache
def _shapes(rules: RuleSet) -> list[dict[str, Any]]:
    chops_of_a_two = rules.chops(Combo(SINGLE, 1 << 4 * TWO))
    return [_shape(rules, shape) | {"chops": shape in chops_of_a_two} for shape in rules.shapes]


def _shape(rules: RuleSet, shape: Shape) -> dict[str, Any]:
    """`suits` has a list for each rank, of the sets of suits that the rank may have in such a combo."""
    combos = _combos(rules, shape)
    by_rank = [{combo.cards >> 4 * rank & 0b1111 for combo in combos} - {0} for rank in range(len(RANKS))]
    return {
        "kind": KINDS[shape.kind],
        "width": shape.width,
        "length": shape.length,
        "suits": [[suit_letters(suits) for suits in sorted(allowed)] for allowed in by_rank],
        "alike": shape.length > 1 and all(combo.suits != MIXED for combo in combos),
    }


def _combos(rules: RuleSet, shape: Shape) -> list[Combo]:
    return [combo for combo in specimens(shape) if rules.combo(combo.cards)]
