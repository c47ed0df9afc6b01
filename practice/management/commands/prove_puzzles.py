from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from practice.puzzles import catalogue
from tables.engine.rules import RULE_SETS


class Command(BaseCommand):
    help = "Solve every shipped puzzle afresh, and check its id, its depth and its ideas."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        wrong = []
        for name in RULE_SETS:
            puzzles = catalogue.of_rules(name).values()
            shown = tqdm(puzzles, name, disable=None)
            faulty = [each.id for each in shown if catalogue.proven(each.rules, each.ending) != each]
            self.stdout.write(f"{name}: {len(puzzles) - len(faulty)} of {len(puzzles)} proven")
            wrong += faulty
        if wrong:
            raise CommandError(f"Not as stored: {', '.join(wrong)}")
