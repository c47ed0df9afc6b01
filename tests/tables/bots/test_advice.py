"""A hint's reason is the rule that chose its move."""

from typing import get_args

import pytest

from tables.bots import normal
from tables.bots.advice import Reason
from tables.bots.hints import sensible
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


def test_a_hint_goes_on_to_the_other_sensible_moves():
    answers = [("4S", "spare_answer"), ("KS", "or_whole"), ("", "or_passing")]
    assert sensible(view_of("4S 9D 9H KS", top="3H")) == [(cards(move), reason) for move, reason in answers]
    assert [reason for _, reason in sensible(view_of("4S 4H 9D 9H", top="3H"))][1] == "or_breaking"


def test_sensible_moves_are_legal_and_differ_and_begin_with_the_normal_bots():
    for game in GAMES.values():
        for deal in random_positions(game.rule_set, 1):
            view = seat_view(game.rule_set, deal, deal.turn)
            moves = [move for move, _ in sensible(view)]
            assert (moves[0], len(set(moves))) == (normal.choose(view), len(moves))
            assert set(moves) <= {combo.cards for combo in view.legal} | ({0} if view.top else set())
