"""A move, with the rule of `normal`'s that chose it."""

from typing import Literal, NamedTuple, TypeAlias

from tables.engine.cards import Cards

Reason: TypeAlias = Literal[
    "goes_out",
    "cannot_beat",
    "opens_low",
    "keeps_the_lead",
    "hard_to_beat",
    "avoids_short_hand",
    "sheds_low",
    "only_strong_left",
    "shuts_out",
    "stops_short_hand",
    "takes_a_free_lead",
    "chops",
    "spare_answer",
    "worth_it_late",
    "saves_strong",
    "saves_combo",
    "avoids_freezing",
    "sheds_penalty",
    "spends_twos",
    "or_whole",
    "or_breaking",
    "or_passing",
]


class Advice(NamedTuple):
    cards: Cards
    reason: Reason
