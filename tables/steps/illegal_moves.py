"""The refusal for a move that breaks a rule, with a `why` where the game has more to say than the code does."""

from plumbing.refusal import Refusal
from tables.engine.cards import THREE_OF_SPADES, TWO, Cards, names_of, suit_letters
from tables.engine.combos import SINGLE, Combo, Kind, shape_of
from tables.engine.deal import Deal, top_combo
from tables.engine.rules import RuleSet

_WRONGLY_SUITED = {Kind.PAIR: "mixed_pair", Kind.STRAIGHT: "mixed_straight"}


def refusal(rules: RuleSet, deal: Deal, cards: Cards, code: str) -> Refusal:
    shape, combo, top = shape_of(cards), rules.combo(cards), top_combo(rules, deal)
    if code == "must_open" and deal.opener != THREE_OF_SPADES:
        return Refusal(code, why="must_open_with", card=names_of(deal.opener)[0])
    if code == "not_a_combo" and shape and shape in rules.shapes and shape.kind in _WRONGLY_SUITED:
        return Refusal(code, why=_WRONGLY_SUITED[shape.kind])
    if code == "does_not_beat" and combo and top and _fails_to_follow(rules, combo, top):
        return _follow(rules, top)
    return Refusal(code)


def _fails_to_follow(rules: RuleSet, combo: Combo, top: Combo) -> bool:
    """Against 2s, following suit would not help."""
    return combo.shape == top.shape and top.rank != TWO and not rules.follows(combo, top)


def _follow(rules: RuleSet, top: Combo) -> Refusal:
    if not rules.follow_suit:
        return Refusal("does_not_beat", why="follow_in_one_suit")
    why = "follow_in_a_run" if top.shape.length > 1 else "follow_or_two" if top.shape == SINGLE else "follow_or_twos"
    return Refusal("does_not_beat", why=why, suits=suit_letters(top.suits))
