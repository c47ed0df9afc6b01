"""Every sentence of a review must be true of its position. Each is checked here another way: by playing it out."""

import random
from collections import Counter
from dataclasses import replace
from typing import get_args

from tables.bots import arena, counting
from tables.bots.faults import Kind, fault_of
from tables.engine import scoring
from tables.engine.cards import DECK, TWOS, highest_rank, names_of
from tables.engine.deal import PASS, IllegalMove, Move, begin, legal_plays, make, playing
from tables.engine.games import GAMES
from tables.engine.rules import SOUTHERN
from tables.engine.session import new_terms
from tables.web import faults
from tests.support.cards import after, cards, position


def is_legal(rules, deal, move):
    try:
        return bool(make(rules, deal, move))
    except IllegalMove:
        return False


def is_true(fault, rules, steps, at, better):
    deal, (move, *later) = steps[at], steps[-1].moves[at:]
    seat, played, hand = move.seat, move.cards, deal.hands[move.seat]
    instead, combos = make(rules, deal, Move(seat, better)), [combo.cards for combo in rules.leads(hand)]
    plays = [(number, each) for number, each in enumerate(later, at + 1) if each.cards]
    others = [each for each in playing(rules, deal) if each != seat]
    match fault.kind:
        case "could_go_out":
            return seat in instead.out
        case "let_out":
            number, answer = plays[0]
            went_out = fault.seat in steps[number + 1].out and steps[number].top == move
            on_better = replace(steps[number], top=Move(seat, better))
            return answer[:2] == (fault.seat, fault.cards) and went_out and not is_legal(rules, on_better, answer)
        case "gave_the_lead":
            number, answer = plays[0]
            led = steps[number].top is None and answer.seat == fault.seat
            return played == PASS and led and fault.seat in steps[number + 1].out
        case "risked_freezing":
            has_played = any(each.cards for each in deal.moves if each.seat == seat)
            return not (played or has_played or deal.out) and fault.points == rules.scoring.frozen > 0
        case "risked_leftovers":
            hands = tuple(hand ^ played if each == seat else 0 for each in range(2 * len(deal.hands)))[
                : len(deal.hands)
            ]
            caught = replace(
                deal, hands=hands, turn=None, winner=fault.seat, moves=(Move(fault.seat, 1), Move(seat, 2))
            )
            by_cards = replace(rules, scoring=replace(rules.scoring, by_place=(), frozen=0))
            owed = [paid.points for paid in scoring.payments(by_cards, caught) if paid.kind == "leftovers"]
            return owed == [fault.points] and fault.seat in others and fault.held == deal.hands[fault.seat].bit_count()
        case "fed_short_hand":
            return (
                deal.top is None and fault.seat in others and deal.hands[fault.seat].bit_count() == played.bit_count()
            )
        case "broke_up":
            return fault.cards in combos and 0 < (fault.cards & played).bit_count() < fault.cards.bit_count()
        case "missed_the_lead":
            unseen = DECK & ~hand & ~sum(each.cards for each in deal.moves)
            # A rival who held every unseen card could not answer.
            return (
                bool(better)
                and not list(rules.answers(unseen, rules.combo(better)))
                and wins_the_lead(rules, instead, seat)
            )
        case "spent_a_two":
            return bool(played & TWOS) and instead.hands[seat] & TWOS == hand & TWOS
        case "overpaid" | "led_high":
            return (deal.top is None) == (fault.kind == "led_high") and 0 <= highest_rank(better) < highest_rank(played)
        case "passed_a_spare":
            return played == PASS and all(each & better in (0, each) for each in combos)
        case "shed_fewer":
            return deal.top is None and better.bit_count() > played.bit_count()


def wins_the_lead(rules, deal, seat):
    while deal.top:
        if any(legal_plays(rules, deal, other) for other in range(len(deal.hands))):
            return False
        deal = make(rules, deal, Move(deal.turn, PASS))
    return deal.turn == seat


def test_every_sentence_is_true_of_its_position():
    said = Counter()
    for game in GAMES.values():
        for seed in range(22):
            rules, dice = game.rule_set, random.Random(seed)
            steps = list(arena.play(rules, begin(rules, arena.shuffled_hands(dice)), ["easy", "normal"] * 2, dice))
            for at, move in enumerate(steps[-1].moves):
                moves = [combo.cards for combo in legal_plays(rules, steps[at], move.seat)] + [PASS] * bool(
                    steps[at].top
                )
                others = [each for each in moves if each != move.cards and move.seat == steps[at].turn]
                # No move is better than going out.
                for better in (
                    dice.sample(others, min(3, len(others))) if move.cards != steps[at].hands[move.seat] else ()
                ):
                    if fault := fault_of(rules, steps[at], steps[-1].moves[at:], better):
                        assert is_true(fault, rules, steps, at, better), (game.name, seed, at, names_of(better), fault)
                        said[fault.kind] += 1
    assert said.total() > 3_000
    assert set(said) == set(get_args(Kind)) - {"forced_win", "could_go_out", "gave_the_lead"}


def test_a_pass_that_gave_the_lead_to_someone_who_then_went_out():
    steps = [after(SOUTHERN, position("9S 4D 4H", "5S 6S 6C", "3C", "3D", turn=1), "5S", "pass", "pass")]
    steps += [after(SOUTHERN, steps[0], "pass", "6S 6C")]
    fault = fault_of(SOUTHERN, steps[0], steps[1].moves[3:], cards("9S"))
    assert (fault.kind, fault.seat) == ("gave_the_lead", 1)


def test_every_kind_has_its_sentence():
    assert faults.SENTENCES.keys() == set(get_args(Kind))
    deal = position("5S 6S 7S 9D", "4S 8C", "4C", "4D 4H", turn=1)
    deal = after(SOUTHERN, deal, "4S", "pass", "pass")
    assert faults.in_words(fault_of(SOUTHERN, deal, [Move(0, cards("5S"))], cards("9D")), []) == "It broke up 5♠ 6♠ 7♠."
    last = replace(deal, hands=(cards("9D"), *deal.hands[1:]))
    assert fault_of(SOUTHERN, last, [Move(0, PASS)], cards("9D")).kind == "could_go_out"


def test_a_hand_is_counted_only_where_every_unseen_card_is_in_it():
    rules, counted = SOUTHERN.under(new_terms("places")), 0
    for seed in range(30):
        dice = random.Random(seed)
        hands = arena.shuffled_hands(dice)[: 3 + (seed % 3 > 0)]
        for deal in arena.play(rules, begin(rules, hands), ["easy"] * len(hands), dice):
            if ending := counting.counted(rules, deal):
                assert DECK & ~ending.hand & ~sum(move.cards for move in deal.moves) == ending.rival
                counted += 1
    assert counted > 50
