"""Judging one seat's play in a finished deal. It loads numba, so it runs in the expert's process."""

from collections.abc import Sequence

from tables.bots import counting
from tables.engine import scoring
from tables.engine.cards import Cards, names_of
from tables.engine.deal import Deal, Move, make
from tables.engine.rules import RuleSet
from tables.engine.solver import is_quick
from tables.engine.view import seat_view
from tables.web.serializers import Json

LESSONS_SHOWN = 3


def judge(rules: RuleSet, steps: Sequence[Deal], seat: int, points: int) -> Json:
    """As it is stored: the outlook after each move, and the costliest moves, a missed forced win before any other."""
    from tables.bots.review import Outlook, outlook, weigh_move

    by_points, views = rules.scoring.by_points, [seat_view(rules, deal, seat) for deal in steps]
    result = Outlook(float(steps[-1].winner == seat), points)
    outlooks = [result if steps[0].turn is None else outlook(views[0], 0)]
    lessons: list[tuple[tuple[bool, float], Json]] = []
    for number, move in enumerate(steps[-1].moves):
        deal, is_last = steps[number], steps[number + 1].turn is None
        if move.seat != seat:
            outlooks.append(result if is_last else outlook(views[number + 1], number))
            continue
        played, better = weigh_move(views[number], move.cards, number)
        outlooks.append(result if is_last else played)
        # What the clock or a stand-in played is no lesson for the player.
        if move.by != "player":
            continue
        on_turn, proof = deal.turn == seat, {}
        if on_turn and (line := counting.missed_win(rules, deal, move.cards)):
            better = line[0], Outlook(0, _points_after(rules, deal, line))
            ending = counting.counted(rules, deal)
            proof = {"forced": True, "puzzle": ending is not None and is_quick(rules, ending)}
        elif on_turn and better and _only_it_wins(rules, deal, move.cards, better[0]):
            better = None
        if better:
            cards, instead = better
            lesson = {"move": number, "cards": names_of(cards), "chance": instead.chance, **proof}
            gain = instead.points - played.points if by_points else instead.chance - played.chance
            lessons.append(((bool(proof), gain), lesson | {"points": instead.points} if by_points else lesson))
    costliest = sorted(lessons, key=lambda each: each[0], reverse=True)[:LESSONS_SHOWN]
    return {
        "chances": [each.chance for each in outlooks],
        **({"points": [each.points for each in outlooks]} if by_points else {}),
        "better": [lesson for cost, lesson in lessons if (cost, lesson) in costliest],
    }


def _only_it_wins(rules: RuleSet, deal: Deal, move: Cards, other: Cards) -> bool:
    """Proof outranks the guesses, whose bots may not find the win."""
    return counting.keeps_a_forced_win(rules, deal, move) and not counting.keeps_a_forced_win(rules, deal, other)


def _points_after(rules: RuleSet, deal: Deal, line: Sequence[Cards]) -> int:
    """Of the seat on turn."""
    seat = deal.turn
    for cards in line:
        assert deal.turn is not None
        deal = make(rules, deal, Move(deal.turn, cards))
    assert seat is not None
    return scoring.points(scoring.payments(rules, deal), seat)
