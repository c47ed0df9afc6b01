"""Runs the browser code's unit tests under `node --test`, with cases from the engine."""

import json
import os
import random
import shutil
import subprocess
from itertools import product
from pathlib import Path

from accounts import names
from tables.engine.cards import NAMES, each, gather, names_of
from tables.engine.combos import Kind
from tables.engine.deal import Deal
from tables.engine.rules import RULE_SETS
from tables.engine.shuffle import Shuffle
from tables.storage import records
from tables.web.rules_for_pages import rules_for_display
from tests.support.programs import missing
from tests.support.site import ROOT

KINDS = {kind: kind.name.lower() for kind in Kind} | {Kind.CONSECUTIVE_PAIRS: "pairs"}
NAMES_SHOWN = ["Lan", "Lan (Guest 4821)", "Guest 4821", "Khách 4821", "Deleted 7", "Bot Cúc", "Bot Hai", "007", "?", ""]


def cases(rules, chance):
    def some_of(rank, count):
        return gather(4 * rank + suit for suit in chance.sample(range(4), count))

    def kind_of(cards):
        return [names_of(cards), (combo := rules.combo(cards)) and KINDS[combo.shape.kind]]

    def hand(cards):
        weakest_first = [NAMES[card] for card in sorted(each(cards), key=rules.power)]
        combos = [",".join(sorted(names_of(combo.cards))) for combo in rules.leads(cards)]
        return {"weakestFirst": weakest_first, "combos": combos}

    # Every run of ranks at every width, and each of those with one card more or less.
    spans = [range(low, high + 1) for low in range(13) for high in range(low, 13)]
    runs = [sum(some_of(rank, width) for rank in span) for span, width in product(spans, range(1, 5))]
    runs += [sum(suits << 4 * rank for rank in span) for span in spans for suits in (0b0001, 0b1000, 0b1100, 0b0110)]
    near = [run ^ 1 << chance.randrange(52) for run in runs for _ in range(5)]
    return {
        "name": rules.name,
        "rules": rules_for_display(rules),
        "kinds": [kind_of(cards) for cards in runs + near if 0 < cards.bit_count() <= 13],
        "hands": [hand(gather(chance.sample(range(52), 13))) for _ in range(100)],
    }


def test_the_scripts_unit_tests_pass(tmp_path):
    chance = random.Random(1)
    shuffles = [Shuffle(chance.randbytes(32), tuple(chance.randbytes(32) for _ in range(4))) for _ in range(20)]
    told = {
        "profiles": {name: names.has_profile(name) for name in NAMES_SHOWN},
        "ruleSets": [cases(rules, chance) for rules in RULE_SETS.values()],
        "records": [records.of_deal(1, Deal(shuffle.hands(), 0), shuffle) for shuffle in shuffles],
    }
    (tmp_path / "cases.json").write_text(json.dumps(told))
    node = shutil.which("node") or missing("No Node.js. Install it (apt-get install nodejs).")
    files = sorted(Path(__file__).parent.glob("*.test.js"))
    ran = subprocess.run(
        [node, "--import", "./tests/scripts/setup.js", "--test", *files],
        env=os.environ | {"ENGINE_CASES": str(tmp_path / "cases.json")},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert (len(files), ran.returncode) == (2, 0), ran.stdout + ran.stderr
