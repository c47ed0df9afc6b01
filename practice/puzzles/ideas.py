"""The ideas that a puzzle needs, found from its solution."""

from django.utils.translation import gettext_lazy as _

from tables.engine.cards import TWOS, Cards, highest_rank, lowest_rank, of_rank
from tables.engine.rules import RuleSet
from tables.engine.solver import Ending, Solver

from .proof import baselines_move, own_turns, ranks_of

MOST = 3

# A name, and a sentence that names no card and so serves as a hint too. The first that applies is the main one.
IDEAS = {
    "pass": (_("Let it go"), _("Pass although you could beat it: those cards are needed later.")),
    "right_suit": (_("The right suit"), _("The ranks are the obvious ones, but not the suits.")),
    "break_pair": (_("Break a pair"), _("Split cards of one rank: apart, they do more than together.")),
    "break_run": (_("Break a run"), _("Break up a run: its cards do more apart than together.")),
    "spend_two": (_("Spend the 2"), _("Play a 2 at once. Kept for later, it comes too late.")),
    "beat_high": (_("Beat it high"), _("Beat it with more than it takes: the cheapest answer loses.")),
    "no_answer": (_("Keep the lead"), _("Lead what your rival cannot answer, and the lead stays yours.")),
    "lead_low": (_("Lead low"), _("Lead from your lowest cards, but not the longest combo that they make.")),
    "lead_high": (_("Lead high"), _("Lead your highest card first, and keep the low ones for later.")),
    "draw_out": (
        _("Draw them out"),
        _("Lead from the middle of your hand: your rival must spend a card, or let it go."),
    ),
    "save_two": (_("Save the 2"), _("Hold your 2 back: played now, it loses.")),
    "pass_later": (_("Wait for it"), _("Later on, only a pass keeps the win, although you could beat it.")),
    "low_last": (_("Lowest last"), _("Keep your lowest card to go out with.")),
    "chop": (_("Chop"), _("Keep your chop whole, for the moment when it wins the lead.")),
}


def ideas_in(rules: RuleSet, solver: Solver, ending: Ending) -> list[str]:
    """What is said of the first move holds for every first move that wins."""
    keys, turns = solver.winning_moves(ending), list(own_turns(solver, ending))
    found = set.intersection(*(_of_first_move(rules, solver, ending, key) for key in keys))
    if any(len(solver.moves(at)) > 1 and solver.winning_moves(at) == [0] for at, _ in turns[1:]):
        found.add("pass_later")
    if turns[-1][1] == of_rank(ending.hand, lowest_rank(ending.hand)) and turns[-1][1].bit_count() == 1:
        found.add("low_last")
    if any(at.top and move and move.bit_count() != at.top.bit_count() for at, move in turns):
        found.add("chop")
    return [idea for idea in IDEAS if idea in found][:MOST]


def _of_first_move(rules: RuleSet, solver: Solver, ending: Ending, key: Cards) -> set[str]:
    hand, plain, left = ending.hand, baselines_move(rules, ending), ending.hand ^ key
    kept = {(combo.shape, combo.rank) for combo in rules.leads(left)}
    touched = (combo for combo in rules.leads(hand) if combo.cards & key and combo.cards & left)
    broken = [combo.shape for combo in touched if (combo.shape, combo.rank) not in kept]
    is_lead, is_answered = not ending.top, len(solver.moves(ending.after(key))) > 1
    is_low = bool(key) and lowest_rank(key) == lowest_rank(hand)
    is_high = bool(key) and highest_rank(key) == highest_rank(hand)
    holds = {
        "pass": not key,
        "right_suit": ranks_of(key) == ranks_of(plain),
        "break_pair": any(shape.length == 1 for shape in broken),
        "break_run": any(shape.length > 1 for shape in broken),
        "spend_two": bool(key & TWOS),
        "beat_high": not is_lead and key.bit_count() == plain.bit_count() and highest_rank(key) > highest_rank(plain),
        "no_answer": is_lead and not is_answered,
        "lead_low": is_lead and is_low and key.bit_count() < plain.bit_count(),
        "lead_high": is_lead and is_high and not is_low and not key & TWOS,
        "draw_out": is_lead and is_answered and not is_low and not is_high,
        "save_two": not key & TWOS and any(move & TWOS for move in solver.moves(ending)),
    }
    return {idea for idea, is_so in holds.items() if is_so}
