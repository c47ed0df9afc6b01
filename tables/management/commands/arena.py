import json
import sys
from argparse import ArgumentTypeError
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from tables.bots import arena, levels, outsiders
from tables.engine.games import GAMES
from tables.engine.rules import RULE_SETS
from tables.engine.scoring_systems import SCORINGS, WINNER
from tables.engine.session import new_terms
from tables.engine.terms import SIZES

RIVALS = {2: "one", 3: "two", 4: "three"}


def deal_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number, 1 or more, not {text!r}")
    return int(text)


def bot_name(text: str) -> str:
    if not outsiders.is_one(text):
        if text.strip().lower() not in levels.LEVELS:
            raise ArgumentTypeError(
                f"invalid choice: {text!r} (choose from {', '.join(levels.LEVELS)}, or module:function)"
            )
        return text.strip().lower()
    if "" not in sys.path:
        sys.path.append("")  # the current folder, which an installed command does not look in
    try:
        outsiders.load(text.strip())
    except outsiders.BadBot as error:
        raise ArgumentTypeError(str(error)) from None
    return text.strip()


class Command(BaseCommand):
    help = "Play one bot against a table of another, and report what it wins. Needs no database or Redis."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        names = ", ".join(levels.LEVELS)
        parser.add_argument("bot", metavar="BOT", type=bot_name, help=f"one of {names}, or module:function")
        parser.add_argument("rival", metavar="RIVAL", type=bot_name, help="the others")
        parser.add_argument("--deals", type=deal_count, default=1000, help="default: %(default)s")
        parser.add_argument("--seed", type=int, default=0, help="the same seed plays the same deals; default: 0")
        parser.add_argument(
            "--rules", type=str.lower, choices=RULE_SETS, help="default: the first that has the scoring"
        )
        parser.add_argument("--scoring", type=str.lower, choices=SCORINGS, default=WINNER.name)
        parser.add_argument("--size", type=int, choices=SIZES, default=SIZES[0], help="seats; default: %(default)s")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, **options: Any) -> None:
        bot, rival, rules, deals, seed = (options[name] for name in ("bot", "rival", "rules", "deals", "seed"))
        terms = new_terms(options["scoring"], options["size"])
        rules = rules or next(game.rules for game in GAMES.values() if game.scoring == terms.scoring)
        if SCORINGS[terms.scoring] not in RULE_SETS[rules].scorings:
            raise CommandError(f"The {rules} rules have no {terms.scoring} scoring.")
        hidden = not options["verbosity"]
        with tqdm(total=deals, unit="deal", file=options.get("stderr", sys.stderr), disable=hidden) as progress:
            try:
                score = arena.contest(
                    RULE_SETS[rules], bot, rival, deals=deals, seed=seed, after_deal=progress.update, terms=terms
                )
            except outsiders.BadBot as error:
                raise CommandError(error) from None
        (low, high), (least, most) = score.interval, score.points_interval
        if options["json"]:
            report = {
                "bot": bot,
                "rival": rival,
                "rules": rules,
                "scoring": terms.scoring,
                "size": terms.size,
                "seed": seed,
                "deals": score.deals,
                "wins": score.wins,
                "win_rate": score.win_rate,
                "interval": [round(low, 4), round(high, 4)],
                "points_per_deal": round(score.points_per_deal, 4),
                "points_interval": [round(least, 4), round(most, 4)],
                "ms_per_move": round(score.ms_per_move, 4),
                "slowest_move_ms": round(score.slowest_move_ms, 4),
            }
            self.stdout.write(json.dumps(report))
            return
        self.stdout.write(
            f"{bot} won {score.wins:,} of {score.deals:,} {rules} deals against {RIVALS[terms.size]} {rival}: "
            f"{score.win_rate:.1%} (95% interval {low:.1%} to {high:.1%}; an even share is {1 / terms.size:.0%}).\n"
            f"Points a deal, scored as {terms.scoring}: {score.points_per_deal:+.2f} ({least:+.2f} to {most:+.2f}).\n"
            f"CPU a move: {score.ms_per_move:.2f} ms on average, {score.slowest_move_ms:.1f} ms at most."
        )
