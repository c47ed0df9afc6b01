"""Monte Carlo sampling: guess the hidden hands from what a seat has seen, and play moves out in them."""

import random
from typing import NamedTuple

import numpy as np

from tables.engine.cards import HAND_SIZE, SEATS, THREE_OF_SPADES, Cards, each, gather
from tables.engine.deal import PASS
from tables.engine.view import SeatView

from .compiled.encoding import encode_cards, encode_play, encode_rules, encode_tariff
from .compiled.guess import STYLES, fill_guesses
from .compiled.jit import Ints, Reals
from .compiled.networks import load_networks
from .compiled.policy import IMITATION_SHIFT, new_mind, score_moves
from .compiled.rulebook import EVERYONE, OPENER, PLAY_SIZE, RESTING, TURN
from .compiled.scoresheet import CHOP_WORTH, FROZEN, ORDER, POSITION_SIZE, make_move
from .compiled.trials import NO_MOVE, try_move
from .options import distinct_plays, suits_that_matter, swing, unseen

STRONGER_SUIT_PENALTY = 1.0  # in logits: the policy was trained on the weakest suits, and cannot see this cost


class Outcomes(NamedTuple):
    """How each of some guessed deals ends for the seat."""

    wins: Ints  # 1 where it is first out
    points: Ints


class Sampler:
    """Built from a view and a seed alone, so nothing that it gives can depend on a hidden card."""

    def __init__(self, view: SeatView, seed: int) -> None:
        self._view = view
        self._rng = random.Random(seed)
        tariff = encode_tariff(view.rules, len(view.hand_sizes))
        self._mind = new_mind(encode_rules(view.rules), tariff, *load_networks(view.rules))
        self._absent = EVERYONE >> len(view.hand_sizes) << len(view.hand_sizes)
        self._position = self._present(self._any_hands())
        self._history, self._position[CHOP_WORTH:] = self._look_back()

    def instincts(self) -> dict[Cards, float]:
        """The trained policy's logit for each move worth telling apart, best first. The best has 0."""
        view = self._view
        plays = distinct_plays(view)
        moves = [combo.cards for combo in plays] + [PASS] * (view.top is not None)
        position = self._position.copy()
        position[TURN] = view.seat
        self._mind.plays[: len(moves)] = [self._encode(cards) for cards in moves]
        score_moves(self._mind, self._mind.weights, position, len(moves))
        logits = dict(zip(moves, self._mind.scores.tolist(), strict=False))
        weakest_suits: dict[object, Cards] = {}
        for combo in plays:
            alike = combo.shape, combo.rank, suits_that_matter(view.rules, combo)
            if (cheaper := weakest_suits.setdefault(alike, combo.cards)) != combo.cards:
                logits[combo.cards] = logits[cheaper] - STRONGER_SUIT_PENALTY
        best = max(logits.values())
        return {cards: logits[cards] - best for cards in sorted(logits, key=lambda cards: -logits[cards])}

    def guess(self, count: int, *, true_to_form: bool = False) -> Ints:
        """Deals that fit what was played and passed. Neighbours are much alike.

        The seat itself goes on as the trained policy or, if `true_to_form`, in the style that its own moves suggest.
        """
        guesses = np.zeros((count, POSITION_SIZE + 1), np.int64)
        seed, fits = self._rng.getrandbits(32), np.zeros((SEATS, 3))
        walker = self._position.copy()
        walker[:SEATS] = self._any_hands()
        fill_guesses(self._mind, self._history, walker, self._view.seat, seed, guesses, fits)
        if not true_to_form:
            guesses[:, STYLES] &= ~((1 | 1 << IMITATION_SHIFT) << self._view.seat)
        if opener := self._position[OPENER]:
            self._give_to_leader(guesses, opener)
        return guesses

    def outcomes(self, guesses: Ints, move: Cards | None = None) -> Outcomes:
        """After a move, or as things stand."""
        outcomes, position = np.zeros((2, len(guesses)), np.int64), np.zeros(POSITION_SIZE, np.int64)
        play = NO_MOVE if move is None else self._encode(move)
        try_move(self._mind, np.ascontiguousarray(guesses), self._view.seat, play, position, outcomes)
        return Outcomes(*outcomes)

    def worth(self, outcomes: Outcomes) -> Reals:
        """What the seat plays for, on a scale on which a deal won is about 1 more than a deal lost."""
        rules, size = self._view.rules, len(self._view.hand_sizes)
        return outcomes.points / swing(rules, size) if rules.scoring.by_points else outcomes.wins / 1

    def _encode(self, cards: Cards) -> int:
        return encode_play(self._view.rules, self._view.rules.combo(cards))

    def _any_hands(self) -> list[int]:
        view, rules = self._view, self._view.rules
        hidden = list(each(encode_cards(rules, unseen(view))))
        self._rng.shuffle(hidden)
        sizes = (*view.hand_sizes, *[HAND_SIZE] * (SEATS - len(view.hand_sizes)))
        return [
            encode_cards(rules, view.hand) if seat == view.seat else gather(hidden.pop() for _ in range(size))
            for seat, size in enumerate(sizes)
        ]

    def _present(self, hands: list[int]) -> Ints:
        view, position = self._view, np.zeros(POSITION_SIZE, np.int64)
        passed = sum(has << seat for seat, has in enumerate(view.passed))
        top = encode_play(view.rules, view.top)
        position[:RESTING] = [*hands, view.turn or 0, top, view.top_seat or 0, passed, self._opener()]
        position[FROZEN] = gather(view.frozen)
        position[RESTING] = self._absent | gather((*view.out, *view.frozen))
        position[ORDER] = sum(seat + 1 << 3 * place for place, seat in enumerate(view.out))
        return position

    def _opener(self) -> int:
        """The card that the next play must hold. Where a winner may lead or 3♠ be undealt, only the leader can tell."""
        view, all_dealt = self._view, not self._absent
        if view.moves or view.top:
            return 0
        card = THREE_OF_SPADES if all_dealt else view.hand & -view.hand
        if view.turn == view.seat:
            opening = all(combo.cards & card for combo in view.legal)
        else:
            opening = all_dealt and not view.rules.winner_leads
        return encode_cards(view.rules, card) if opening else 0

    def _give_to_leader(self, guesses: Ints, card: int) -> None:
        leader = int(self._position[TURN])
        for guess in guesses:
            for seat in range(SEATS):
                if guess[seat] & card and seat not in (leader, self._view.seat):
                    swapped = card | 1 << self._rng.choice(list(each(int(guess[leader]))))
                    guess[[seat, leader]] ^= swapped

    def _look_back(self) -> tuple[Ints, Ints]:
        """The moves made in turn, in the form that `guess.MOVE` describes, and what their chops have paid."""
        rules, moves = self._view.rules, self._view.moves
        position = np.zeros(POSITION_SIZE, np.int64)
        position[:SEATS], position[RESTING] = self._position[:SEATS], self._absent
        for move in moves:
            position[move.seat] |= encode_cards(rules, move.cards)
        if moves:
            position[TURN] = moves[0].seat
            position[OPENER] = encode_cards(rules, moves[0].cards & THREE_OF_SPADES)
        rows = []
        for move in moves:
            play = self._encode(move.cards)
            if move.seat == position[TURN] and move.by != "timeout":  # the clock's moves say nothing of a hand
                rows.append([*position[:PLAY_SIZE].tolist(), play])
            position[TURN] = move.seat
            make_move(self._mind.rules, self._mind.tariff, position, play)
        history = np.array(rows, np.int64).reshape(-1, PLAY_SIZE + 1)
        history[:, :SEATS] ^= self._position[:SEATS]
        return history, position[CHOP_WORTH:]
