"""A hint's reason is the rule that chose its move."""

from typing import get_args

import pytest

from tables.bots import normal
from tables.bots.advice import Reason
from tables.engine.games import GAMES
from tables.engine.view import seat_view
from tables.web import hints

from .positions import cards, random_positions, view_of


@pytest.mark.parametrize(
    ("hand", "situation", "move", "reason"),
    [
        ("5S 5H", {}, "5S 5H", "goes_out"),
        ("4S 6H 9D", {"top": "KS"}, "", "cannot_beat"),
        ("4S 7H 9D JC KS", {}, "4S", "sheds_low"),
        ("4S 9D KS", {"top": "3H", "sizes": (1, 9, 9)}, "KS", "shuts_out"),
        ("4S 6H 9D JC KS", {"top": "3H"}, "4S", "spare_answer"),
    ],
)
def test_a_plain_position_gets_its_plain_reason(hand, situation, move, reason):
    assert normal.advise(view_of(hand, **situation)) == (cards(move), reason)


def test_every_reason_has_words_and_they_say_pass_exactly_when_the_move_is_one():
    assert hints.REASONS.keys() == set(get_args(Reason))
    for game in GAMES.values():
        for seed in range(25):
            for deal in random_positions(game.rule_set, seed):
                view = seat_view(game.rule_set, deal, deal.turn)
                move, reason = normal.advise(view)
                assert str(hints.REASONS[reason]).startswith("Pass:") == (not move)
                assert (reason == "goes_out") == (move == view.hand)
                assert (reason == "cannot_beat") == (not view.legal)
