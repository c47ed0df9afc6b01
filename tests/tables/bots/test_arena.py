import json
import random
import sys
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tables.bots import arena, levels
from tables.engine.deal import Deal, Move, make
from tables.engine.rules import SOUTHERN, STANDARD
from tables.engine.session import new_terms
from tests.tables.bots.positions import cards


def run(line):
    out, err = StringIO(), StringIO()
    call_command("arena", *line.split(), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def test_json_goes_to_stdout_and_progress_to_stderr():
    out, err = run("Normal EASY --deals 20 --seed 5 --rules Southern --json")
    report = json.loads(out)
    assert (report["bot"], report["rival"], report["rules"], report["deals"]) == ("normal", "easy", "southern", 20)
    assert report["interval"][0] < report["win_rate"] == report["wins"] / 20 < report["interval"][1]
    assert 0 < report["ms_per_move"] < report["slowest_move_ms"]
    assert "20/20" in err


def test_reports_points_at_any_size():
    report = json.loads(run("normal easy --deals 20 --scoring Cards --size 3 --json")[0])
    points = arena.contest(SOUTHERN, "normal", "easy", deals=20, seed=0, terms=new_terms("cards", 3)).points
    assert (report["rules"], report["size"], report["points_per_deal"]) == ("southern", 3, sum(points) / 20)
    assert arena.Score(points=[-2, 2] * 50).points_interval == pytest.approx((-0.394, 0.394), abs=1e-3)


def test_says_the_result_in_words():
    wins = arena.contest(STANDARD, "normal", "easy", deals=20, seed=5).wins
    out, _ = run("normal easy --deals 20 --seed 5")
    assert f"normal won {wins} of 20 standard deals against three easy: {wins / 20:.1%} (95% interval" in out


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("genius easy", "BOT: invalid choice"),
        ("easy genius", "RIVAL: invalid choice"),
        ("easy easy --deals 0", "1 or more"),
        ("easy easy --deals many", "1 or more"),
        ("easy easy --seed x", "--seed: invalid"),
        ("easy easy --rules standard --scoring places", "no places scoring"),
        ("easy easy --size 5", "--size: invalid choice"),
        ("easy easy --rules western", "--rules: invalid choice"),
    ],
)
def test_refuses_bad_input(line, complaint):
    with pytest.raises(CommandError, match=complaint):
        run(line)


def test_a_seed_decides_the_deals():
    def lengths(seed):
        return len(arena.contest(STANDARD, "normal", "easy", deals=12, seed=seed).move_ms)

    assert lengths(1) == lengths(1) != lengths(2)


def test_the_bot_takes_each_seat_in_turn(monkeypatch):
    seats = []

    def choose(level, view, seed):
        if level == "normal" and view.seat not in seats:
            seats.append(view.seat)
        return levels.choose_quickly(level, view)

    monkeypatch.setattr(levels, "choose", choose)
    arena.contest(STANDARD, "normal", "easy", deals=4, seed=1)
    assert seats == [0, 1, 2, 3]


def test_bots_cut_in():
    chop = cards("5S 5C 6S 6C 7S 7C 8S 8C")
    hands = (cards("2H 3S"), cards("4S"), chop | cards("KS"), cards("4C"))
    deal = make(SOUTHERN, Deal(hands, 0), Move(0, cards("2H")))
    *_, end = arena.play(SOUTHERN, deal, ["normal"] * 4, random.Random(1))
    assert end.moves[1] == Move(2, chop, "bot")


def test_the_interval_is_wilsons():
    assert arena.Score(deals=100, wins=50).interval == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert arena.Score(deals=10, wins=0).interval == pytest.approx((0, 0.2775), abs=1e-4)


def test_a_function_of_your_own_plays_from_the_current_folder_with_or_without_a_seed(tmp_path, monkeypatch):
    source = (
        "from tables.bots import baseline\nseeded = lambda view, seed: baseline.choose(view)\nlazy = lambda view: 0"
    )
    (tmp_path / "Own_Bot.py").write_text(source)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each])

    def wins(line):
        return json.loads(run(f"{line} --deals 20 --json")[0])["wins"]

    assert wins("Own_Bot:seeded tables.bots.normal:choose") == wins("easy normal")
    for name, complaint in {
        "Own_Bot:lazy": "a lead may not",
        "Own_Bot:nothing": "no function",
        ":": "no function",
    }.items():
        with pytest.raises(CommandError, match=complaint):
            run(f"{name} easy")
